//! A trial in progress.

use std::any::Any;
use std::sync::Arc;

use base::Seed;
use replay::Recording;

use crate::cuts::zero;
use crate::{
    Abort, Batching, Clock, Cuts, EnvironmentInfo, Flow, ReplayOptions, ReplayRecorder, Scene, SceneTask,
    Telemetry, TraceStep, Trial, TrialData, TrialResult,
};

/// A trial in progress, of any task in any simulator. Robots go by their order among those that the trial was given.
pub trait Episode: Send {
    /// The trial's clock.
    fn clock(&self) -> Clock;

    /// How many time steps have been taken.
    fn steps(&self) -> u32;

    /// Fills in what a robot's sensors read.
    fn observe(&self, robot: usize, sensors: &mut [f32]);

    /// Takes the values of a robot's effectors, which hold until its next decision.
    fn act(&mut self, robot: usize, effectors: &[f32]);

    /// Takes one time step. Returns each robot's result if that ended the trial.
    fn step(&mut self) -> Result<Option<Vec<TrialResult>>, Abort>;

    /// How the episode can be stepped together with others, if it can.
    fn batching(&self) -> Option<Batching>;

    /// A robot's measures so far.
    fn measures(&self, robot: usize) -> Vec<f64>;

    /// The formula's value for a robot's measures so far, if it has one. Asking changes nothing that follows.
    fn score_so_far(&mut self, robot: usize) -> Option<f64>;

    /// The root of the random numbers for a robot's brain. There is none if the scene runs the brains itself.
    fn brain_seed(&self, robot: usize) -> Option<Seed>;

    /// The cuts of a robot, as `observe` and `act` number them.
    fn cuts(&self, robot: usize) -> &Cuts;

    /// A copy that goes on exactly as this episode would, with any recording so far.
    fn duplicate(&self) -> Box<dyn Episode>;

    /// Starts a replay before the first step, with the robots under these names and frames as `clock` spaces them.
    fn start_recording(&mut self, names: &[&str], clock: Clock);

    /// Ends the replay, if one was started, on the present state. Between two frames, that state stands for the later one.
    fn finish_recording(&mut self, title: &str) -> Option<Recording>;

    /// A replay of one frame, which shows the present state. See [`ReplayOptions::focus`].
    fn snapshot(&self, names: &[&str], focus: Option<u32>, title: &str) -> Recording;

    /// Adds the present state of the first robot to an audit's telemetry.
    fn add_telemetry(&self, telemetry: &mut Telemetry);

    /// Writes the present state as rows of a trace.
    fn trace(&self, step: &mut TraceStep);

    /// The [`Scene`], for a command that belongs to one simulator and knows its type.
    fn scene(&self) -> &dyn Any;

    /// The [`Scene`], for a command that belongs to one simulator and changes its state.
    fn scene_mut(&mut self) -> &mut dyn Any;
}

/// The one implementation of [`Episode`].
pub(crate) struct TaskEpisode<S: Scene, T: SceneTask<S>> {
    scene: S,
    task: Arc<T>,
    state: T::State,
    info: Arc<EnvironmentInfo>,
    /// For each robot: the sensors and motors that are cut.
    cuts: Arc<[Cuts]>,
    /// Why the trial could not be set up, if it could not.
    error: Option<Abort>,
    trial: Trial,
    clock: Clock,
    steps: u32,
    /// A replay in progress, and the clock of its frames.
    replay: Option<(S::Recorder, Clock)>,
}

impl<S: Scene, T: SceneTask<S>> TaskEpisode<S, T> {
    pub(crate) fn new(
        mut scene: S,
        task: Arc<T>,
        info: Arc<EnvironmentInfo>,
        cuts: Arc<[Cuts]>,
        trial: Trial,
        clock: Clock,
        error: Option<Abort>,
    ) -> Self {
        let state = task.reset(&mut scene, &mut Seed::new(trial.seed.into()).name("task").stream());
        Self { scene, task, state, info, cuts, error, trial, clock, steps: 0, replay: None }
    }

    fn advance(&mut self) -> Result<Option<Vec<TrialResult>>, Abort> {
        let Self { scene, task, state, info, error, .. } = self;
        if let Some(error) = error {
            return Err(error.clone());
        }
        if let Err(outcomes) = scene.step() {
            return Ok(Some(outcomes.into_iter().map(TrialResult::unmeasured).collect()));
        }
        let is_over = task.after_step(state, scene)? == Flow::Stop
            || self.steps >= self.clock.steps
            || scene.should_stop(|scene, robot| measures(&**task, state, scene, info, robot));
        if !is_over {
            return Ok(None);
        }
        scene.finish();
        task.finish(state, scene);
        (0..self.cuts.len()).map(|robot| self.result(robot).map(Some)).collect()
    }

    fn result(&self, robot: usize) -> Result<TrialResult, Abort> {
        let data = TrialData {
            measures: &self.info.measures,
            values: &self.measures(robot),
            scene: &self.scene,
            robot,
        };
        Ok(TrialResult {
            survivors: self.task.survivors(&self.state, &self.scene),
            ..self.info.fitness.score(data)?
        })
    }

    fn capture(&mut self) {
        if let Some((recorder, _)) = &mut self.replay {
            recorder.capture(&self.scene, || measures(&*self.task, &self.state, &self.scene, &self.info, 0));
        }
    }
}

/// A robot's value of each of a world's measures.
fn measures<S: Scene, T: SceneTask<S>>(
    task: &T,
    state: &T::State,
    scene: &S,
    info: &EnvironmentInfo,
    robot: usize,
) -> Vec<f64> {
    let mut values = task.measure(state, scene, robot);
    assert_eq!(values.len(), info.task_measures, "a task must give a value for each of its measures");
    let shared = scene.measure(robot).into_iter().enumerate();
    values.extend(shared.filter(|(at, _)| !info.shadowed.contains(at)).map(|(_, value)| value));
    info.derived.extend(&mut values);
    values
}

impl<S: Scene, T: SceneTask<S>> Episode for TaskEpisode<S, T> {
    fn clock(&self) -> Clock {
        self.clock
    }

    fn steps(&self) -> u32 {
        self.steps
    }

    fn observe(&self, robot: usize, sensors: &mut [f32]) {
        self.scene.observe(robot, sensors);
        zero(sensors, &self.cuts(robot).readings);
    }

    fn act(&mut self, robot: usize, effectors: &[f32]) {
        if self.cuts(robot).effectors.is_empty() {
            return self.scene.act(robot, effectors);
        }
        let mut effectors = effectors.to_vec();
        zero(&mut effectors, &self.cuts(robot).effectors);
        self.scene.act(robot, &effectors);
    }

    fn step(&mut self) -> Result<Option<Vec<TrialResult>>, Abort> {
        self.steps += 1;
        let ending = self.advance();
        if let Some((recorder, clock)) = &mut self.replay {
            recorder.after_step(&self.scene);
            if clock.has_frame_at(self.steps) {
                self.capture();
            }
        }
        ending
    }

    fn batching(&self) -> Option<Batching> {
        self.scene.batching()
    }

    fn measures(&self, robot: usize) -> Vec<f64> {
        measures(&*self.task, &self.state, &self.scene, &self.info, robot)
    }

    fn score_so_far(&mut self, robot: usize) -> Option<f64> {
        self.scene.update_measures();
        self.info.fitness.formula_value(&self.measures(robot))
    }

    fn brain_seed(&self, robot: usize) -> Option<Seed> {
        (!S::RUNS_BRAINS).then(|| self.scene.brain_seed(self.trial, robot))
    }

    fn cuts(&self, robot: usize) -> &Cuts {
        &self.cuts[if S::RUNS_BRAINS { 0 } else { robot }]
    }

    fn duplicate(&self) -> Box<dyn Episode> {
        let (scene, state, replay) = (self.scene.clone(), self.state.clone(), self.replay.clone());
        let (task, info, cuts, error) =
            (self.task.clone(), self.info.clone(), self.cuts.clone(), self.error.clone());
        Box::new(Self { scene, state, replay, task, info, cuts, error, ..*self })
    }

    fn start_recording(&mut self, names: &[&str], clock: Clock) {
        let frames = 1 + clock.steps.div_ceil(clock.record) as usize;
        let options = ReplayOptions { names, measures: &self.info.measures, frames, focus: None };
        self.replay = Some((S::Recorder::new(&self.scene, options), clock));
        self.capture();
    }

    fn finish_recording(&mut self, title: &str) -> Option<Recording> {
        if !self.replay.as_ref()?.1.has_frame_at(self.steps) {
            self.capture();
        }
        let (recorder, clock) = self.replay.take()?;
        Some(recorder.finish(&self.scene, title.to_owned(), clock.frame_interval()))
    }

    fn snapshot(&self, names: &[&str], focus: Option<u32>, title: &str) -> Recording {
        let mut recorder =
            S::Recorder::new(&self.scene, ReplayOptions { names, measures: &[], frames: 1, focus });
        recorder.capture(&self.scene, Vec::new);
        recorder.finish(&self.scene, title.to_owned(), self.clock.frame_interval())
    }

    fn add_telemetry(&self, telemetry: &mut Telemetry) {
        self.scene.add_telemetry(telemetry);
    }

    fn trace(&self, step: &mut TraceStep) {
        self.scene.trace(step);
    }

    fn scene(&self) -> &dyn Any {
        &self.scene
    }

    fn scene_mut(&mut self) -> &mut dyn Any {
        &mut self.scene
    }
}
