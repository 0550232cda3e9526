//! How another crate adds kinds to the command.

use base::{Encoding, Settings};
use body::BoxTree;
use brain::Blueprint;
use environment::{Body, FixedBody, SceneTask, Simulator};
use rigid::{RigidScene, Task};
use search::{LearnerKind, Optimiser, Selection};

/// The kinds that a study file may name. The default has the built-in ones. A kind that is added takes the place of any
/// that has its name.
pub struct Kinds {
    pub(crate) all: config::Kinds,
    pub(crate) is_extended: bool,
}

impl Default for Kinds {
    fn default() -> Self {
        Self { all: builtin::kinds(), is_extended: false }
    }
}

impl Kinds {
    /// Adds a `world.kind` in which one rigid robot is judged by its path.
    pub fn with_world<T: Task + Settings>(self, name: &'static str) -> Self {
        Self::extended(config::Kinds { worlds: rigid::with_task::<T>(self.all.worlds, name), ..self.all })
    }

    /// Adds a `world.kind` for one rigid robot, whose task sees the whole scene.
    pub fn with_scene_task<T: SceneTask<RigidScene> + Settings>(self, name: &'static str) -> Self {
        Self::extended(config::Kinds {
            worlds: rigid::with_scene_task::<T>(self.all.worlds, name),
            ..self.all
        })
    }

    /// Adds a `world.kind` in which rigid robots start around the centre and face it. It has the keys of `contest` too.
    pub fn with_contest<T: SceneTask<RigidScene> + Settings>(self, name: &'static str) -> Self {
        Self::extended(config::Kinds { worlds: rigid::with_contest::<T>(self.all.worlds, name), ..self.all })
    }

    /// Adds a `world.kind` for one robot in a simulator of your own, with one task.
    pub fn with_simulator<S, T>(self, name: &'static str) -> Self
    where
        S: Simulator + Settings,
        T: SceneTask<S::Scene> + Settings,
    {
        Self::extended(config::Kinds {
            worlds: environment::with_simulator::<S, T>(self.all.worlds, name),
            ..self.all
        })
    }

    /// Adds a `body.kind` of rigid parts that evolves. A copy of the brain runs in each part.
    pub fn with_body<E: Encoding<Phenotype = BoxTree> + Settings>(self, name: &'static str) -> Self {
        Self::extended(config::Kinds { bodies: body::with_encoding::<E>(self.all.bodies, name), ..self.all })
    }

    /// Adds a `body.kind` that never evolves, for a simulator of your own.
    pub fn with_fixed_body<B: Body + Clone + Settings>(self, name: &'static str) -> Self {
        let bodies = self.all.bodies.with(name, |body: B| Ok(Box::new(FixedBody(body))));
        Self::extended(config::Kinds { bodies, ..self.all })
    }

    /// Adds a `brain.kind`.
    pub fn with_brain<B: Blueprint + Settings>(self, name: &'static str) -> Self {
        Self::extended(config::Kinds {
            brains: brain::with_blueprint::<B>(self.all.brains, name),
            ..self.all
        })
    }

    /// Adds a `search.kind` that chooses parents among its members.
    pub fn with_search<S: Selection + Settings>(self, name: &'static str) -> Self {
        Self::extended(config::Kinds {
            searches: search::with_selection::<S>(self.all.searches, name),
            ..self.all
        })
    }

    /// Adds a `search.kind` that has state of its own.
    pub fn with_optimiser<O: Optimiser + Settings>(self, name: &'static str) -> Self {
        Self::extended(config::Kinds {
            searches: search::with_optimiser::<O>(self.all.searches, name),
            ..self.all
        })
    }

    /// Adds a `learning.kind`.
    pub fn with_learner<L: LearnerKind + Settings>(self, name: &'static str) -> Self {
        Self::extended(config::Kinds {
            learners: search::with_learner::<L>(self.all.learners, name),
            ..self.all
        })
    }

    fn extended(all: config::Kinds) -> Self {
        Self { all, is_extended: true }
    }
}
