//! Finds which trees are near each other, by sweeping along the axis on which they are most spread out.

use glam::Vec3A;

use crate::model::{Model, Sphere};

/// Shadows are widened by this share, so that rounding never parts those of two spheres that meet.
const ROUNDING: f32 = 1e-5;

#[derive(Clone, Debug)]
pub(super) struct Neighbours {
    /// In their last order, which is seldom far from the next.
    shadows: Vec<Shadow>,
    found: Vec<[usize; 2]>,
}

/// The stretch of the axis that a tree's sphere covers.
#[derive(Clone, Copy, Debug)]
struct Shadow {
    tree: usize,
    start: f32,
    end: f32,
}

impl Neighbours {
    pub(super) fn new(trees: usize) -> Self {
        let shadows = (0..trees).map(|tree| Shadow { tree, start: 0.0, end: 0.0 }).collect();
        Self { shadows, found: Vec::new() }
    }

    /// Each tree with each [partner](Model::packs_of) whose sphere meets its own, in rising order. No partner comes before its tree.
    #[inline(always)]
    pub(super) fn find(&mut self, model: &Model, trees: &[Sphere]) -> &[[usize; 2]] {
        self.found.clear();
        for (tree, own) in trees.iter().enumerate() {
            self.found.push([tree, tree]);
            let near = model.scenery.search(|scenery| own.meets(scenery));
            self.found.extend(near.map(|pack| [tree, trees.len() + pack]));
        }
        if trees.len() > 1 {
            self.sweep(trees);
            self.found.sort_unstable();
        }
        &self.found
    }

    fn sweep(&mut self, trees: &[Sphere]) {
        let centres = || trees.iter().map(|sphere| sphere.centre);
        let spread = centres().fold(Vec3A::MIN, Vec3A::max) - centres().fold(Vec3A::MAX, Vec3A::min);
        let axis = spread.max_position();
        for shadow in &mut self.shadows {
            let Sphere { centre, radius } = trees[shadow.tree];
            let reach = radius + ROUNDING * (radius + centre[axis].abs());
            (shadow.start, shadow.end) = (centre[axis] - reach, centre[axis] + reach);
        }
        self.shadows.sort_unstable_by(|a, b| a.start.total_cmp(&b.start));
        for (place, a) in self.shadows.iter().enumerate() {
            for b in self.shadows[place + 1..].iter().take_while(|b| b.start <= a.end) {
                if trees[a.tree].meets(&trees[b.tree]) {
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
        let mut neighbours = Neighbours::new(60);
        for _ in 0..200 {
            let mut draw = |most| stream.between(0.0, most);
            let room = Vec3A::new(draw(20.0), draw(20.0), draw(20.0));
            let trees: Vec<Sphere> = (0..60)
                .map(|_| Sphere {
                    centre: room * Vec3A::new(draw(1.0), draw(1.0), draw(1.0)),
                    radius: draw(2.0),
                })
                .collect();
            let pairs = (0..60).flat_map(|a| (a..60).map(move |b| [a, b]));
            let expected: Vec<_> = pairs.filter(|&[a, b]| trees[a].meets(&trees[b])).collect();
            assert_eq!(neighbours.find(&Model::default(), &trees), expected);
        }
    }
}
