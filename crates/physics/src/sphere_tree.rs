//! A bounding volume hierarchy of spheres, over the packs of scenery.

use glam::Vec3A;

use crate::lanes::LANES;
use crate::model::{Solid, Sphere};

/// The nodes are in depth-first order, so a search needs no stack.
#[derive(Clone, Debug, Default)]
pub(crate) struct SphereTree {
    nodes: Vec<Node>,
    /// How many leaves it has, each of which is one pack.
    pub packs: usize,
}

#[derive(Clone, Debug)]
struct Node {
    sphere: Sphere,
    /// The first node that is not a descendant of this one.
    next: usize,
    /// Which pack it is, if it is a leaf.
    pack: Option<usize>,
}

impl SphereTree {
    /// Sorts the solids so that each run of eight lies close together, and is one leaf.
    pub(crate) fn over(solids: &mut [Solid]) -> Self {
        let mut tree = Self::default();
        if !solids.is_empty() {
            tree.add(solids);
        }
        tree
    }

    /// Halves the solids across the axis on which they are most spread out, until one pack is left.
    fn add(&mut self, solids: &mut [Solid]) {
        let centre = |solid: &Solid| solid.placement.translation;
        let least = solids.iter().map(centre).fold(Vec3A::MAX, Vec3A::min);
        let most = solids.iter().map(centre).fold(Vec3A::MIN, Vec3A::max);
        let middle = least.midpoint(most);
        let radius = solids.iter().map(|it| centre(it).distance(middle) + it.form.radius).fold(0.0, f32::max);

        let (index, packs) = (self.nodes.len(), solids.len().div_ceil(LANES));
        let pack = (packs == 1).then_some(self.packs);
        self.nodes.push(Node { sphere: Sphere { centre: middle, radius }, next: 0, pack });
        if pack.is_some() {
            self.packs += 1;
        } else {
            let axis = (most - least).max_position();
            solids.sort_by(|a, b| centre(a)[axis].total_cmp(&centre(b)[axis]));
            let (lower, upper) = solids.split_at_mut(packs / 2 * LANES);
            self.add(lower);
            self.add(upper);
        }
        self.nodes[index].next = self.nodes.len();
    }

    /// The packs, in rising order, of which every enclosing sphere passes a test.
    #[inline(always)]
    pub(crate) fn search(&self, is_near: impl Fn(&Sphere) -> bool) -> impl Iterator<Item = usize> {
        let mut index = 0;
        std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(index)?;
                let is_entered = is_near(&node.sphere);
                index = if is_entered { index + 1 } else { node.next };
                if is_entered && node.pack.is_some() {
                    return node.pack;
                }
            }
        })
    }
}
