//! The descriptors of a body's shape, after Miras et al. (2018). They are defined for modular robots, on a grid that has a
//! cell for each module. Any other body is measured in the same way, with the true sizes and places of its parts.

use glam::Vec3A;

use crate::Measure;

/// Two parts mirror each other if they are this near in volume, as a share, and in place, as a share of their size.
const TOLERANCE: f32 = 0.05;

/// The measures of shape.
pub const MEASURES: [Measure; 6] = [
    Measure::new("joints", "How many of the robot's parts move on a joint with their parent.").steady(),
    Measure::new("limbs", "The parts that end a limb, as a share of the most that so many parts allow.").steady(),
    Measure::new("branching", "The parts that are joined to four others, as a share of the most that could be.").steady(),
    Measure::new("coverage", "The share of the box around the body that its parts fill.").steady(),
    Measure::new("proportion", "The shorter level side of the box around the body, over the longer.").steady(),
    Measure::new(
        "symmetry",
        "Of the parts off a plane through the first part, the share that have a mirror image, for the best of three planes.",
    )
    .steady(),
];

/// One part of a body as it is built, in the axes of the first part.
#[derive(Clone, Debug)]
pub struct Piece {
    /// The least and the greatest corner of the box around the part.
    pub bounds: [Vec3A; 2],
    /// The part's volume.
    pub volume: f32,
    /// Only a part of the same kind can be its mirror image.
    pub kind: &'static str,
    /// How many other parts it is joined to.
    pub neighbours: usize,
    /// Whether a part of its kind has room for four neighbours.
    pub can_branch: bool,
    /// Whether it moves on a joint with its parent.
    pub is_jointed: bool,
}

impl Piece {
    fn centre(&self) -> Vec3A {
        self.bounds[0].midpoint(self.bounds[1])
    }

    fn tolerance(&self) -> f32 {
        TOLERANCE * (self.bounds[1] - self.bounds[0]).max_element()
    }
}

/// The value of each of the [`MEASURES`] for a body of at least one piece.
pub fn measure(pieces: &[Piece]) -> [f64; MEASURES.len()] {
    let count = |test: fn(&Piece) -> bool| pieces.iter().filter(|it| test(it)).count();
    let ends = pieces[1..].iter().filter(|it| it.neighbours == 1).count();
    // Both limits are reached by a row of parts that has another part on every free side.
    let most_ends = pieces.len() - 1 - pieces.len().saturating_sub(3) / 3;
    let most_branches = (pieces.len().saturating_sub(2) / 3).min(count(|it| it.can_branch));
    let [low, high] = pieces
        .iter()
        .fold(pieces[0].bounds, |[low, high], it| [low.min(it.bounds[0]), high.max(it.bounds[1])]);
    let (sides, volume) = ((high - low).as_dvec3(), pieces.iter().map(|it| f64::from(it.volume)).sum());
    [
        count(|it| it.is_jointed) as f64,
        share(ends as f64, most_ends as f64),
        share(count(|it| it.neighbours >= 4) as f64, most_branches as f64),
        share(volume, sides.element_product()),
        share(sides.x.min(sides.y), sides.x.max(sides.y)),
        (0..3).map(|axis| symmetry(pieces, axis)).fold(0.0, f64::max),
    ]
}

/// A share of nothing is 0, and none is more than 1.
fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { (part / whole).min(1.0) } else { 0.0 }
}

/// The symmetry about the plane through the first piece that is square to an axis.
fn symmetry(pieces: &[Piece], axis: usize) -> f64 {
    let height = |piece: &Piece| (piece.centre() - pieces[0].centre())[axis];
    let off_plane = Vec::from_iter(pieces.iter().filter(|it| height(it).abs() > it.tolerance()));
    let is_mirrored = |own: &Piece| {
        let image = own.centre() - 2.0 * height(own) * Vec3A::AXES[axis];
        off_plane.iter().any(|other| {
            other.centre().distance(image) <= own.tolerance()
                && (other.volume - own.volume).abs() <= TOLERANCE * own.volume
                && other.kind == own.kind
        })
    };
    share(off_plane.iter().filter(|it| is_mirrored(it)).count() as f64, off_plane.len() as f64)
}
