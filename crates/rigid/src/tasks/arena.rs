//! The world whose task a study defines: in formulas, or in Python.

use std::sync::Arc;

use base::{Abort, Invalid, Stream};
use environment::{
    Flow, Measure, Scene, SceneTask, ScoringSettings, TaskClass, TaskInstance, TaskStep, WorldContext,
    check_measure_name,
};
use physics::Vec3A;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Setup;
use crate::RigidScene;
use crate::scenery::Coordinate;

const REWARD: Measure = Measure::signed("reward", "The sum of a Python task's rewards.");

/// [A task of your own](tasks.md) for one robot: lay out objects and points, and score them in `fitness`. By default,
/// `fitness` is `reward` if there is a Python `task`, and otherwise `forward`, and direction sensors point at each object
/// that can move and at each point.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct StudyTask {
    /// The x and y at which the robot starts, in metres. It faces along X.
    start: [Coordinate; 2],
    /// The name of a [Python class](own-code.md#a-task) that resets the scene, and gives observations and rewards.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    task: Option<String>,
    /// The names of that task's observations. Its class decides them, and the study records them here.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 1000))]
    task_observations: Vec<String>,
    /// The names of that task's measures. Its class decides them, and the study records them here.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 50))]
    task_measures: Vec<String>,
    /// If there is a task: its class, or why that is not at hand.
    #[serde(skip)]
    class: Option<Result<Arc<dyn TaskClass>, Abort>>,
}

/// A Python task in one trial.
#[derive(Clone)]
pub(super) struct Progress {
    instance: Arc<dyn TaskInstance>,
    rewards: f64,
    latest: TaskStep,
}

impl StudyTask {
    /// Fills in the settings that follow from any Python task, and returns the task with its class.
    pub(super) fn complete(
        &mut self,
        scoring: &mut ScoringSettings,
        context: &WorldContext,
    ) -> Result<Self, Invalid> {
        if scoring.fitness.is_empty() {
            scoring.fitness = if self.task.is_some() { REWARD.name } else { Self::FITNESS }.into();
        }
        let Some(name) = &self.task else {
            (self.task_observations, self.task_measures) = Default::default();
            return Ok(self.clone());
        };
        let (code, refusal) = (scoring.code(name, context)?, |why: String| Invalid::at("task", why));
        let class = context.interpreter.as_ref().map_or(Ok(None), |it| it.task(code)).map_err(refusal)?;
        if let Some(class) = &class {
            [self.task_observations, self.task_measures] = class.names();
        }
        let mut known = Vec::from_iter([&[REWARD], RigidScene::MEASURES].concat().iter().map(|it| it.name));
        for name in &self.task_measures {
            check_measure_name(name, &known)
                .map_err(|why| refusal(format!("in the task's measures: {why}")))?;
            known.push(name);
        }
        let absence = || Abort::new(format!("world.task is {}", code.absence("task")));
        Ok(Self { class: Some(class.ok_or_else(absence)), ..self.clone() })
    }
}

impl Progress {
    fn begin(class: &dyn TaskClass, scene: &mut RigidScene, seed: u32) -> Result<Self, Abort> {
        let mut progress =
            Self { instance: class.reset(scene, seed)?, rewards: 0.0, latest: TaskStep::default() };
        progress.step(scene).map(|_| progress)
    }

    fn step(&mut self, scene: &mut RigidScene) -> Result<Flow, Abort> {
        self.latest = self.instance.step(scene)?;
        self.rewards += self.latest.reward;
        scene.arena.observations.clone_from(&self.latest.observations);
        Ok(if self.latest.is_done { Flow::Stop } else { Flow::Continue })
    }
}

impl SceneTask<RigidScene> for StudyTask {
    type State = Option<Result<Progress, Abort>>;

    const MEASURES: &'static [Measure] = &[];
    const FITNESS: &'static str = "forward";
    /// A Python task's random numbers are the simulator's to declare, as [`Setup::is_program`] has it do.
    const IS_DETERMINISTIC: bool = true;

    fn reset(&self, scene: &mut RigidScene, stream: &mut Stream) -> Self::State {
        self.class.clone().map(|class| Progress::begin(&*class?, scene, stream.bits()))
    }

    fn after_step(&self, state: &mut Self::State, scene: &mut RigidScene) -> Result<Flow, Abort> {
        let (steps, clock) = (scene.arena.steps, scene.arena.clock);
        match state {
            Some(Err(error)) => Err(error.clone()),
            Some(Ok(progress)) if steps.is_multiple_of(clock.control) || steps == clock.steps => {
                progress.step(scene)
            }
            _ => Ok(Flow::Continue),
        }
    }

    fn measure(&self, state: &Self::State, _: &RigidScene, _: usize) -> Vec<f64> {
        match state {
            Some(Ok(progress)) => [&[progress.rewards], &progress.latest.measures[..]].concat(),
            Some(Err(_)) => vec![f64::NAN; 1 + self.task_measures.len()],
            None => Vec::new(),
        }
    }

    fn more_measures(&self) -> Vec<Measure<String>> {
        let own =
            self.task_measures.iter().map(|name| Measure::signed("", "A Python task's own.").named(name));
        self.task.iter().map(|_| REWARD.named(REWARD.name)).chain(own).collect()
    }
}

impl Setup for StudyTask {
    fn start(&self, _: usize, _: usize) -> Vec3A {
        Vec3A::new(self.start[0].0 as f32, self.start[1].0 as f32, 0.0)
    }

    fn is_defined_by_study(&self) -> bool {
        true
    }

    fn observations(&self) -> &[String] {
        &self.task_observations
    }

    fn is_program(&self) -> bool {
        self.task.is_some()
    }
}
