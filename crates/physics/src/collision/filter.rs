//! Collision filtering: the pairs that never collide, whatever their surfaces.

use std::collections::BTreeSet;

use crate::Scene;
use crate::model::{LinkId, Model, MountedCollider};

/// The pairs of links and of bodies that never collide. The lower index of each pair comes first.
#[derive(Clone, Debug, Default)]
pub(crate) struct CollisionFilter {
    adjacent: BTreeSet<[LinkId; 2]>,
    excluded: BTreeSet<[usize; 2]>,
}

impl CollisionFilter {
    pub(crate) fn new(model: &Model, scene: &Scene) -> Self {
        // A body with several joints is several links, so adjacency is decided between bodies.
        let bodies = scene.bodies.iter().zip(&model.bodies);
        Self {
            adjacent: bodies
                .filter_map(|(body, mount)| Some([model.bodies[body.parent?].link?, mount.link?]))
                .collect(),
            excluded: scene.exclusions.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect(),
        }
    }

    pub(crate) fn excludes(&self, a: &MountedCollider, b: &MountedCollider) -> bool {
        let are_adjacent = |(a, b): (LinkId, LinkId)| a == b || self.adjacent.contains(&[a.min(b), a.max(b)]);
        a.link.zip(b.link).is_some_and(are_adjacent)
            || self.excluded.contains(&[a.body.min(b.body), a.body.max(b.body)])
    }
}
