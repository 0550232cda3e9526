//! Measures of a set of points.

use glam::DVec2;

pub(super) fn mean(points: impl ExactSizeIterator<Item = DVec2>) -> DVec2 {
    let count = points.len() as f64;
    points.sum::<DVec2>() / count
}

fn size(points: &[DVec2]) -> DVec2 {
    let extreme = |pick: fn(DVec2, DVec2) -> DVec2| points.iter().copied().reduce(pick).unwrap_or_default();
    extreme(DVec2::max) - extreme(DVec2::min)
}

pub(super) fn width(points: &[DVec2]) -> f64 {
    size(points).x
}

pub(super) fn height(points: &[DVec2]) -> f64 {
    size(points).y
}

/// The area of the convex hull, by Andrew's monotone chain.
pub(super) fn hull_area(points: &[DVec2]) -> f64 {
    let mut sorted = points.to_vec();
    sorted.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let swept = |points: &mut dyn Iterator<Item = &DVec2>| {
        let mut chain: Vec<DVec2> = Vec::with_capacity(sorted.len());
        for &point in points {
            while matches!(chain[..], [.., a, b] if (b - a).perp_dot(point - a) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.windows(2).map(|it| it[0].perp_dot(it[1])).sum::<f64>()
    };
    (swept(&mut sorted.iter()) + swept(&mut sorted.iter().rev())) / 2.0
}

/// Measures how far an object has turned since the start, as Evolution Gym does.
///
/// Whether an object that has hardly turned reads 0, 0.004 or 2π is decided by rounding. So the sums here are taken in the
/// order in which Eigen takes them there.
#[derive(Clone)]
pub(super) struct Protractor {
    /// The direction and the distance of each point from the centre, at the start.
    spokes: Vec<(DVec2, f64)>,
}

impl Protractor {
    pub(super) fn new(points: &[DVec2]) -> Self {
        Self { spokes: spokes(points).collect() }
    }

    /// The mean angle through which the points have turned about their centre, anticlockwise and from 0 to 2π.
    pub(super) fn angle(&self, points: &[DVec2]) -> f64 {
        #[expect(clippy::approx_constant, reason = "Evolution Gym's value")]
        const FULL_TURN: f64 = 2.0 * 3.1415926;
        /// What stands for a cosine that rounding has taken beyond 1, or that has no value.
        const NEARLY_ONE: f64 = 0.99999;
        let (mut angles, mut weights, mut crosses) = (0.0, 0.0, Vec::with_capacity(points.len()));
        for ((now, distance), &(first, weight)) in spokes(points).zip(&self.spokes) {
            let cosine = match now.dot(first) {
                _ if distance * weight < 1e-7 => NEARLY_ONE,
                cosine if cosine.abs() > 1.0 => NEARLY_ONE.copysign(cosine),
                cosine => cosine,
            };
            (angles, weights) = (angles + libm::acos(cosine) * weight, weights + weight);
            crosses.push(now.perp_dot(first));
        }
        if sum_in_fours(&crosses) > 0.0 { FULL_TURN - angles / weights } else { angles / weights }
    }
}

/// The direction and the distance of each point from the centre.
fn spokes(points: &[DVec2]) -> impl Iterator<Item = (DVec2, f64)> {
    let (fours, rest) = points[1..].as_chunks();
    let sum = fours.iter().fold(points[0], |sum, &[a, b, c, d]| sum + ((a + b) + (c + d)));
    let centre = rest.iter().fold(sum, |sum, &it| sum + it) / points.len() as f64;
    points.iter().map(move |&it| it - centre).map(|it| (it / it.length(), it.length()))
}

/// A sum that is kept in four parts until its last three terms.
fn sum_in_fours(terms: &[f64]) -> f64 {
    let (pairs, last) = terms.as_chunks::<2>();
    let (fours, last_pair) = pairs.as_chunks::<2>();
    let part = |half: usize| fours.iter().map(|it| DVec2::from(it[half])).sum::<DVec2>();
    let sums = last_pair.iter().fold(part(0) + part(1), |sum, &it| sum + DVec2::from(it));
    last.iter().fold(sums.x + sums.y, |sum, it| sum + it)
}
