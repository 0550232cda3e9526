//! The pairs that never collide, whatever their surfaces.

use std::collections::BTreeSet;

use crate::Scene;
use crate::model::{LinkId, Model, Solid};

/// The lesser of each pair comes first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Exemptions {
    joined: BTreeSet<[LinkId; 2]>,
    excluded: BTreeSet<[usize; 2]>,
}

impl Exemptions {
    pub(crate) fn of(model: &Model, scene: &Scene) -> Self {
        // A body with several joints is several links, so adjacency is decided between bodies.
        let bodies = scene.bodies.iter().zip(&model.bodies);
        Self {
            joined: bodies
                .filter_map(|(body, mount)| Some([model.bodies[body.parent?].link?, mount.link?]))
                .collect(),
            excluded: scene.exclusions.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect(),
        }
    }

    pub(crate) fn covers(&self, a: &Solid, b: &Solid) -> bool {
        let are_joined = |(a, b): (LinkId, LinkId)| a == b || self.joined.contains(&[a.min(b), a.max(b)]);
        a.link.zip(b.link).is_some_and(are_joined)
            || self.excluded.contains(&[a.body.min(b.body), a.body.max(b.body)])
    }
}
