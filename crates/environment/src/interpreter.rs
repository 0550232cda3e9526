//! A user's Python, as the engine sees it. Only the Python package has an [`Interpreter`].
//!
//! All that a study must know of such code, as the names of a task's observations, is written into its settings. So a
//! results folder or a champion can be read with no interpreter, and without running a stranger's code.

use std::any::Any;
use std::sync::Arc;

use base::{Abort, Invalid};

use crate::{Files, FitnessCallback};

/// The text of a Python file that a study names.
pub struct Script(pub String);

/// A function or a class that a study names.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    /// The name, as the study gives it.
    pub name: &'a str,
    /// The path and the text of the file to look in, if the study names one.
    pub file: Option<(&'a str, &'a str)>,
}

impl<'a> Code<'a> {
    /// The code of this name, in the file that the key `key` gives the path of, if it gives one.
    pub fn new(name: &'a str, key: &str, path: Option<&'a str>, files: &'a Files) -> Result<Self, Invalid> {
        let read = |path| Some((path, files.get::<Script>(path)?.0.as_str()));
        let file = path.map(|path| read(path).ok_or_else(|| Invalid::at(key, "this file has not been read")));
        Ok(Self { name, file: file.transpose()? })
    }

    /// Says how to supply the code, which is a `noun`, when it is not at hand.
    pub fn absence(&self, noun: &str) -> String {
        let remedy = match self.file {
            Some(_) => "--run-python, or run_python=True in Python, runs the code that saved results carry",
            None if noun == "function" => "this needs Python, with that given as `fitness`",
            None => "this needs Python, with that given in `code`",
        };
        format!("the Python {noun} {}; {remedy}", self.name)
    }
}

/// Finds a user's code. Each method gives none if the code is not at hand, or may not be run.
pub trait Interpreter: Send + Sync {
    /// A fitness function.
    fn fitness(&self, code: Code) -> Result<Option<FitnessCallback>, String>;

    /// A class of task.
    fn task(&self, code: Code) -> Result<Option<Arc<dyn TaskClass>>, String>;

    /// A class of controller.
    fn controller(&self, code: Code) -> Result<Option<Arc<dyn ControllerClass>>, String>;
}

/// A task, of which each trial has an instance.
pub trait TaskClass: Send + Sync {
    /// The names of the numbers that the task gives a robot to sense, and the names of the task's measures.
    fn names(&self) -> [Vec<String>; 2];

    /// Begins a trial, and may rearrange its [`Scene`](crate::Scene). All random numbers follow from `seed`.
    fn reset(&self, scene: &mut dyn Any, seed: u32) -> Result<Arc<dyn TaskInstance>, Abort>;
}

/// A task in one trial.
pub trait TaskInstance: Send + Sync {
    /// Looks at the scene: at the start, where nothing is earned, and after the steps of each decision.
    fn step(&self, scene: &dyn Any) -> Result<TaskStep, Abort>;
}

/// What a task makes of a scene.
#[derive(Clone, Debug, Default)]
pub struct TaskStep {
    /// What the robot is to sense at its next decision.
    pub observations: Vec<f32>,
    /// What the robot has earned since its last decision.
    pub reward: f64,
    /// Whether the trial ends now.
    pub is_done: bool,
    /// The value of each of the task's measures.
    pub measures: Vec<f64>,
}

/// A controller, of which each robot has an instance in each trial.
pub trait ControllerClass: Send + Sync {
    /// The controller for a body whose sensors and effectors have these names, and its number of parameters.
    fn fitted(
        &self,
        sensors: &[String],
        effectors: &[String],
    ) -> Result<(Arc<dyn Controller>, usize), String>;
}

/// A controller that has been fitted to a body.
pub trait Controller: Send + Sync {
    /// Begins a trial, and returns what takes each decision from the time and the sensors. All random numbers follow from
    /// `seed`.
    fn start(&self, parameters: &[f32], seed: u32) -> Result<Policy, Abort>;
}

/// Sets the effectors, from the seconds since the start and the sensors.
pub type Policy = Box<dyn Fn(f64, &[f32], &mut [f32]) -> Result<(), Abort> + Send + Sync>;
