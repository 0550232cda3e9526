//! Level ground with holes in it. The ground is made of blocks whose tops are at height zero, on a lower floor.

use base::Invalid;
use physics::{Collider, Pose, Shape, Vec2, Vec3A};

use super::terrain::{Gaps, Pit};

/// How far the ground reaches beyond its last hole, in metres.
const MARGIN: f32 = 30.0;

pub(super) fn gaps(gaps: &Gaps, starts: &[Vec3A]) -> Result<Vec<Collider>, Invalid> {
    let [width, depth, spacing, clearing] =
        [gaps.width, gaps.depth, gaps.spacing, gaps.clearing].map(|it| it as f32);
    let near_edge = |gap: usize| clearing + (width + spacing) * gap as f32;
    for start in starts {
        let distance = start.abs().max_element();
        if (0..gaps.count).any(|gap| distance > near_edge(gap) && distance < near_edge(gap) + width) {
            let message =
                format!("a robot would start over a gap, {distance} m from the origin; change the clearing");
            return Err(Invalid::at("clearing", message));
        }
    }
    let ring = |gap: usize| {
        let breadth = if gap + 1 == gaps.count { MARGIN } else { spacing };
        frame(Vec2::ZERO, Vec2::splat(near_edge(gap) + width), breadth, depth)
    };
    let middle = block(Vec2::splat(-clearing), Vec2::splat(clearing), depth);
    Ok((0..gaps.count).flat_map(ring).chain([middle]).collect())
}

pub(super) fn pit(pit: &Pit) -> Vec<Collider> {
    let (centre, half) =
        (Vec2::from(pit.position.map(|it| it.0 as f32)), Vec2::from(pit.size.map(|it| it as f32)) / 2.0);
    frame(centre, half, MARGIN + centre.abs().max_element(), pit.depth as f32).into()
}

/// Four blocks around an oblong hole, which has these half sides.
fn frame(centre: Vec2, inner: Vec2, breadth: f32, depth: f32) -> [Collider; 4] {
    let outer = inner + breadth;
    let end = |side: f32| [Vec2::new(side * inner.x, -outer.y), Vec2::new(side * outer.x, outer.y)];
    let flank = |side: f32| [Vec2::new(-inner.x, side * inner.y), Vec2::new(inner.x, side * outer.y)];
    [end(-1.0), end(1.0), flank(-1.0), flank(1.0)].map(|[a, b]| block(centre + a, centre + b, depth))
}

/// The block between two opposite corners.
fn block(a: Vec2, b: Vec2, depth: f32) -> Collider {
    let pose = Pose::from_translation(Vec3A::from((a + b).extend(-depth)) / 2.0);
    Collider {
        pose,
        ..Collider::new(Shape::Box { half_sides: Vec3A::from((a - b).abs().extend(depth)) / 2.0 }, 1.0)
    }
}
