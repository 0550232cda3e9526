//! What tells one swarm's world from another.

use std::sync::Arc;

use base::{Settings, Stream};
use environment::{Abort, Environment, EnvironmentInfo, Flow, Measure, SceneTask, WorldKinds};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::settings::SwarmSettings;
use super::{SwarmScene, SwarmSimulator};
use crate::Rover;

/// A task for a swarm, and its settings. It is a [`SceneTask`] that has a map and a rover of its own, and that is told
/// of each rover which leaves.
pub(crate) trait SwarmTask: Settings + Clone + Send + Sync {
    /// What the task keeps track of in one trial.
    type State: Clone + Default + Send;

    /// The task's own measures.
    const MEASURES: &'static [Measure];

    /// The formula that scores a trial, unless a study gives another.
    const FITNESS: &'static str;

    /// The layers without which the task has nothing to work on.
    const NEEDS: &'static [&'static str] = &[];

    /// The task's defaults for the keys that all swarms' worlds have.
    fn settings() -> Value;

    /// The task's defaults that depend on the number of robots, or that are for other tables than the world's.
    fn defaults(robots: usize) -> TaskDefaults;

    /// The state at the start, when the rovers are on the map.
    fn reset(&self, _scene: &SwarmScene) -> Self::State {
        Self::State::default()
    }

    /// Applies the task's rules after each step.
    fn after_step(&self, state: &mut Self::State, scene: &mut SwarmScene);

    /// Takes note of a rover that has left the map, by the task's rules or by an event.
    fn after_removal(&self, _state: &mut Self::State, _rover: &Rover) {}

    /// The values of the task's measures so far.
    fn measure(&self, state: &Self::State, scene: &SwarmScene) -> Vec<f64>;

    /// Whether the trial ends before its time.
    fn is_over(&self, _state: &Self::State, _scene: &SwarmScene) -> bool {
        false
    }

    /// See [`SceneTask::survivors`].
    fn survivors(&self, _state: &Self::State, _scene: &SwarmScene) -> Option<Value> {
        None
    }
}

pub(crate) struct TaskDefaults {
    pub size: [u32; 2],
    pub patches: Value,
    pub rover: Value,
    pub script: &'static str,
    /// If rovers reproduce: the share of a battery that each is born with. Otherwise batteries start full.
    pub birth_energy: Option<f64>,
}

/// A swarm's task, with the world's events.
struct WithEvents<T>(T);

impl<T: SwarmTask> SceneTask<SwarmScene> for WithEvents<T> {
    type State = T::State;

    const MEASURES: &'static [Measure] = T::MEASURES;
    const FITNESS: &'static str = T::FITNESS;

    fn reset(&self, scene: &mut SwarmScene, _: &mut Stream) -> T::State {
        self.0.reset(scene)
    }

    fn after_step(&self, state: &mut T::State, scene: &mut SwarmScene) -> Result<Flow, Abort> {
        self.0.after_step(state, scene);
        scene.apply_events();
        scene.departed.drain(..).for_each(|rover| self.0.after_removal(state, &rover));
        Ok(if self.0.is_over(state, scene) { Flow::Stop } else { Flow::Continue })
    }

    fn measure(&self, state: &T::State, scene: &SwarmScene, _: usize) -> Vec<f64> {
        self.0.measure(state, scene)
    }

    fn survivors(&self, state: &T::State, scene: &SwarmScene) -> Option<Value> {
        self.0.survivors(state, scene)
    }
}

// The keys of a `[world]` table. With no doc comment here, the schema takes the task's.
#[derive(Serialize, Deserialize, JsonSchema)]
struct WorldSettings<T> {
    #[serde(flatten)]
    task: T,
    #[serde(flatten)]
    shared: SwarmSettings,
}

/// Adds a kind of world to a registry.
pub(crate) fn with<T: SwarmTask>(kinds: WorldKinds, name: &'static str) -> WorldKinds {
    let defaults =
        WorldSettings { task: T::default(), shared: SwarmSettings::new(T::FITNESS, T::settings()) };
    kinds.with_completing(name, defaults, |WorldSettings { task, shared }, context| {
        let simulator = SwarmSimulator::new(shared, T::defaults(shared.robots), context)?;
        let task = WithEvents(task.clone());
        let mut info = EnvironmentInfo::new(&task, &shared.scoring, simulator.clock, &[], context)?;
        simulator.describe(&mut info, T::NEEDS);
        Ok(Box::new(Environment::new(simulator, Arc::new(task), info)))
    })
}
