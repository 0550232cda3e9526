//! A bounding volume hierarchy of spheres, over the packs of scenery.

use std::cell::Cell;

use glam::Vec3A;

use crate::lanes::LANES;
use crate::model::{BoundingSphere, ColliderPack, MountedCollider};

/// A bounding volume hierarchy. The nodes are in depth-first order, so a query needs no stack.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bvh {
    nodes: Vec<Node>,
    /// The number of leaves, each of which is one pack of colliders.
    pub packs: usize,
}

#[derive(Clone, Debug)]
struct Node {
    sphere: BoundingSphere,
    /// The first later node that is not a descendant of this node.
    next: usize,
    /// The pack of scenery, if the node is a leaf.
    pack: Option<usize>,
}

impl Bvh {
    /// Builds the hierarchy, and sorts `colliders` so that each run of eight lies close together and is one
    /// leaf.
    pub(crate) fn build(colliders: &mut [MountedCollider]) -> Self {
        let mut tree = Self::default();
        if !colliders.is_empty() {
            tree.add(colliders);
        }
        tree
    }

    /// Halves the colliders across the axis on which they are most spread out, until one pack is left.
    fn add(&mut self, colliders: &mut [MountedCollider]) {
        let centre = |collider: &MountedCollider| collider.placement.translation;
        let lowest = colliders.iter().map(centre).fold(Vec3A::MAX, Vec3A::min);
        let highest = colliders.iter().map(centre).fold(Vec3A::MIN, Vec3A::max);
        let middle = lowest.midpoint(highest);
        let radius =
            colliders.iter().map(|it| centre(it).distance(middle) + it.geometry.radius).fold(0.0, f32::max);

        let (index, packs) = (self.nodes.len(), colliders.len().div_ceil(LANES));
        let pack = (packs == 1).then_some(self.packs);
        self.nodes.push(Node { sphere: BoundingSphere { centre: middle, radius }, next: 0, pack });
        if pack.is_some() {
            self.packs += 1;
        } else {
            let axis = (highest - lowest).max_position();
            colliders.sort_by(|a, b| centre(a)[axis].total_cmp(&centre(b)[axis]));
            let (lower, upper) = colliders.split_at_mut(packs / 2 * LANES);
            self.add(lower);
            self.add(upper);
        }
        self.nodes[index].next = self.nodes.len();
    }

    /// The largest sphere about a point that meets the bounding sphere of none of the colliders in `packs`, which are this
    /// hierarchy's.
    pub(crate) fn clearing(&self, centre: Vec3A, packs: &[ColliderPack]) -> BoundingSphere {
        let radius = Cell::new(f32::MAX);
        for pack in self
            .query(|sphere| centre.distance(sphere.centre) - sphere.radius < radius.get())
            .map(|it| &packs[it])
        {
            let gaps =
                pack.filled.map(|lane| centre.distance(pack.centre.lane(lane)) - pack.radius.lane(lane));
            radius.set(gaps.fold(radius.get(), f32::min));
        }
        BoundingSphere { centre, radius: radius.get() }
    }

    /// The packs, in ascending order, for which every enclosing sphere passes `is_near`.
    #[inline(always)]
    pub(crate) fn query(&self, is_near: impl Fn(&BoundingSphere) -> bool) -> impl Iterator<Item = usize> {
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
