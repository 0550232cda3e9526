//! The broad phase: sweep and prune between trees, and a bounding volume hierarchy for scenery.

use glam::Vec3A;

use crate::model::{BoundingSphere, Model};

/// Intervals are widened by this fraction, so that rounding never separates the intervals of two spheres that
/// intersect.
const ROUNDING: f32 = 1e-5;

/// How far a tree may stray from the centre of its clearing before it gets another, in metres.
const STRAY: f32 = 1.0;

#[derive(Clone, Debug)]
pub(super) struct BroadPhase {
    /// The trees' intervals in their last sorted order, which is seldom far from the next.
    intervals: Vec<Interval>,
    found: Vec<[usize; 2]>,
    /// Per tree, if there is scenery: a sphere that is clear of it, about a place where the tree has lately been.
    clearings: Vec<Option<BoundingSphere>>,
}

/// The projection of a tree's bounding sphere onto the sweep's axis.
#[derive(Clone, Copy, Debug)]
struct Interval {
    tree: usize,
    start: f32,
    end: f32,
}

impl BroadPhase {
    pub(super) fn new(trees: usize) -> Self {
        let intervals = (0..trees).map(|tree| Interval { tree, start: 0.0, end: 0.0 }).collect();
        Self { intervals, found: Vec::new(), clearings: vec![None; trees] }
    }

    /// Pairs each tree with each [proxy](Model::packs_of) whose bounding sphere intersects the tree's,
    /// including itself. The pairs are in ascending order, and no proxy is numbered below its tree.
    #[inline(always)]
    pub(super) fn find(&mut self, model: &Model, trees: &[BoundingSphere]) -> &[[usize; 2]] {
        self.found.clear();
        for (tree, own) in trees.iter().enumerate() {
            self.found.push([tree, tree]);
            if model.scenery.packs > 0 {
                if self.clearings[tree]
                    .is_none_or(|it| it.centre.distance_squared(own.centre) > STRAY * STRAY)
                {
                    self.clearings[tree] = Some(model.scenery.clearing(own.centre, model.scenery_packs()));
                }
                if !self.is_clear(tree, own.centre, own.radius) {
                    let near = model.scenery.query(|scenery| own.intersects(scenery));
                    self.found.extend(near.map(|pack| [tree, trees.len() + pack]));
                }
            }
        }
        if trees.len() > 1 {
            self.sweep_and_prune(trees);
            self.found.sort_unstable();
        }
        &self.found
    }

    /// Whether all scenery is known to be further than `reach` from a point near a tree.
    #[inline]
    pub(super) fn is_clear(&self, tree: usize, point: Vec3A, reach: f32) -> bool {
        let clearing = self.clearings.get(tree).copied().flatten();
        clearing.is_some_and(|it| (it.centre.distance(point) + reach) * (1.0 + ROUNDING) < it.radius)
    }

    /// Adds the pairs of trees that intersect, by sweeping along the axis on which the trees are most spread
    /// out.
    fn sweep_and_prune(&mut self, trees: &[BoundingSphere]) {
        let centres = || trees.iter().map(|sphere| sphere.centre);
        let spread = centres().fold(Vec3A::MIN, Vec3A::max) - centres().fold(Vec3A::MAX, Vec3A::min);
        let axis = spread.max_position();
        for interval in &mut self.intervals {
            let BoundingSphere { centre, radius } = trees[interval.tree];
            let reach = radius + ROUNDING * (radius + centre[axis].abs());
            (interval.start, interval.end) = (centre[axis] - reach, centre[axis] + reach);
        }
        self.intervals.sort_unstable_by(|a, b| a.start.total_cmp(&b.start));
        for (index, a) in self.intervals.iter().enumerate() {
            for b in self.intervals[index + 1..].iter().take_while(|b| b.start <= a.end) {
                if trees[a.tree].intersects(&trees[b.tree]) {
                    self.found.push([a.tree.min(b.tree), a.tree.max(b.tree)]);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use base::Seed;

    use super::*;

    #[test]
    fn the_sweep_finds_what_a_search_of_every_pair_does() {
        let stream = &mut Seed::new(1).stream();
        let mut broad_phase = BroadPhase::new(60);
        for _ in 0..200 {
            let mut draw = |most| stream.between(0.0, most);
            let room = Vec3A::new(draw(20.0), draw(20.0), draw(20.0));
            let trees: Vec<BoundingSphere> = (0..60)
                .map(|_| BoundingSphere {
                    centre: room * Vec3A::new(draw(1.0), draw(1.0), draw(1.0)),
                    radius: draw(2.0),
                })
                .collect();
            let pairs = (0..60).flat_map(|a| (a..60).map(move |b| [a, b]));
            let expected: Vec<_> = pairs.filter(|&[a, b]| trees[a].intersects(&trees[b])).collect();
            assert_eq!(broad_phase.find(&Model::default(), &trees), expected);
        }
    }
}
