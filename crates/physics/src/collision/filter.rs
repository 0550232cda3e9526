//! Collision filtering: which pairs collide, and with which surfaces.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{LinkId, Model, MountedCollider};
use crate::{ColliderId, ContactMaterial, Scene};

/// The exceptions to the colliders' own layers. The lower index of each pair comes first.
#[derive(Clone, Debug, Default)]
pub(crate) struct CollisionFilter {
    adjacent: BTreeSet<[LinkId; 2]>,
    excluded: BTreeSet<[usize; 2]>,
    explicit: BTreeMap<[ColliderId; 2], ContactMaterial>,
}

impl CollisionFilter {
    pub(crate) fn new(model: &Model, scene: &Scene) -> Self {
        // A body with several joints is several links, so adjacency is decided between bodies.
        let bodies = scene.bodies.iter().zip(&model.bodies).filter(|_| !scene.collides_adjacent);
        Self {
            adjacent: bodies
                .filter_map(|(body, mount)| Some([model.bodies[body.parent?].link?, mount.link?]))
                .collect(),
            excluded: scene.exclusions.iter().map(|&pair| ordered(pair)).collect(),
            explicit: scene.pairs.iter().map(|pair| (ordered(pair.colliders), pair.surface)).collect(),
        }
    }

    /// The surfaces with which two colliders meet, if they do.
    pub(crate) fn surfaces<'a>(
        &'a self,
        a: &'a MountedCollider,
        b: &'a MountedCollider,
    ) -> Option<[&'a ContactMaterial; 2]> {
        let are_adjacent = a.link.zip(b.link).is_some_and(|(a, b)| self.adjacent.contains(&ordered([a, b])));
        let is_excluded = are_adjacent || self.excluded.contains(&ordered([a.body, b.body]));
        let own = (a.surface.can_collide(&b.surface) && !is_excluded).then_some([&a.surface, &b.surface]);
        self.explicit(a.id, b).or(own).filter(|_| a.link != b.link)
    }

    /// The surfaces with which the plane at `index` meets a collider, if it does.
    #[inline(always)]
    pub(crate) fn plane_surfaces<'a>(
        &'a self,
        (index, plane): (usize, &'a ContactMaterial),
        collider: &'a MountedCollider,
    ) -> Option<[&'a ContactMaterial; 2]> {
        let own = plane.can_collide(&collider.surface).then_some([plane, &collider.surface]);
        self.explicit(ColliderId::Plane(index), collider).or(own)
    }

    /// The surfaces of two colliders, if the scene lists them as a pair.
    #[inline(always)]
    pub(crate) fn explicit(&self, a: ColliderId, b: &MountedCollider) -> Option<[&ContactMaterial; 2]> {
        if self.explicit.is_empty() { None } else { self.explicit.get(&ordered([a, b.id])).map(|it| [it; 2]) }
    }
}

fn ordered<T: Ord + Copy>([a, b]: [T; 2]) -> [T; 2] {
    [a.min(b), a.max(b)]
}
