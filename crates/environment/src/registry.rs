//! The kinds of world that a study file can name.

use std::sync::Arc;

use base::{Registry, Settings};
use brain::BrainKind;
use genome::GenomeKind;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Environment, EnvironmentInfo, Files, Interpreter, SceneTask, ScoringSettings, Simulator, Timing,
};

/// The registry of `world.kind`.
pub type WorldKinds = Registry<Environment, WorldContext>;

/// What a world is built from, besides its own settings.
#[derive(Default)]
pub struct WorldContext {
    /// The files that the study names.
    pub files: Files,
    /// The kinds of brain, for any robots that belong to the world itself.
    pub brains: Registry<dyn BrainKind>,
    /// The kinds of genome that those brains are read from.
    pub genomes: Registry<GenomeKind>,
    /// What finds any Python code that the world names.
    pub interpreter: Option<Arc<dyn Interpreter>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct WorldSettings<S, T> {
    #[serde(flatten)]
    task: T,
    #[serde(flatten)]
    simulator: S,
    #[serde(flatten)]
    scoring: ScoringSettings,
    #[serde(flatten)]
    timing: Timing,
}

/// Adds a kind of world for one robot. Its keys are the task's, the simulator's, and those of scoring and timing.
pub fn with_simulator<S: Simulator + Settings, T: SceneTask<S::Scene> + Settings>(
    kinds: WorldKinds,
    name: &'static str,
) -> WorldKinds {
    let scoring = ScoringSettings::new(T::FITNESS);
    let defaults =
        WorldSettings { task: T::default(), simulator: S::default(), scoring, timing: Timing::default() };
    kinds.with_defaults(name, defaults, |WorldSettings { task, simulator, scoring, timing }, context| {
        let info = EnvironmentInfo::new(&task, &scoring, timing.clock()?, &[], context)?;
        Ok(Box::new(Environment::new(simulator, Arc::new(task), info)))
    })
}
