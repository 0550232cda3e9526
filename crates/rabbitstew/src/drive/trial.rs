//! A trial that goes on only as fast as a page asks. It uses the loop that scores robots, with a person for a brain.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use base::Outcome;
use body::Morphology;
use brain::Brain;
use config::Error;
use environment::{Controllers, Environment, Episode, PreparedRobot, Trial, TrialResult};
use replay::Form;
use replay::review::{self, Log};
use report::viewer::{Arrows, Vehicle};
use serde::Deserialize;
use serde_json::json;

use crate::input::ending;
use crate::serving::{Trials, check_seconds, parse};

/// The most simulated seconds that one request may ask for.
const LONGEST_STEP: f64 = 0.25;

/// A brain that does whatever the person last asked.
#[derive(Clone)]
struct ManualController(Arc<Mutex<Vec<f32>>>);

impl ManualController {
    fn commands(&self) -> MutexGuard<'_, Vec<f32>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Brain for ManualController {
    fn think(&mut self, _: f32, _: &[f32], effectors: &mut [f32]) {
        effectors.copy_from_slice(&self.commands());
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(self.clone())
    }
}

/// A robot and the trial that it is driven in, which is the same at each start.
pub(super) struct DriveSetup {
    pub world: Environment,
    pub prepared: PreparedRobot,
    pub trial: Trial,
    /// The name of the robot's population.
    pub name: String,
}

/// A trial that is being driven.
pub(super) struct DrivenTrial {
    manual: ManualController,
    episode: Box<dyn Episode>,
    controllers: Controllers,
    /// The simulated seconds that have been asked for so far.
    due: f64,
    result: Option<TrialResult>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    effectors: Vec<f32>,
    seconds: f64,
}

impl Trials for DriveSetup {
    type Trial = DrivenTrial;

    /// Starts the trial, and answers with a log of one frame.
    fn start(&mut self) -> Result<(DrivenTrial, String), Error> {
        let Self { world, prepared, trial, name } = self;
        let manual = ManualController(Arc::new(Mutex::new(vec![0.0; prepared.body.ports().effectors])));
        *prepared = prepared.with_brain(Some(manual.duplicate()));
        let mut episode = world.episode(&[prepared], *trial);
        episode.start_recording(&[name], episode.clock());
        let controllers = Controllers::new(&*episode, &[prepared]);
        let trial = DrivenTrial { manual, episode, controllers, due: 0.0, result: None };
        let log = self.replay(&trial);
        Ok((trial, log))
    }

    fn answer(&self, trial: &mut DrivenTrial, action: &str, body: &[u8]) -> Result<String, Error> {
        match action {
            "step" => self.advance(trial, body),
            "replay" => Ok(self.replay(trial)),
            _ => Err(Error::Input(format!("a driven trial has no action \"{action}\""))),
        }
    }
}

impl DriveSetup {
    pub(super) fn vehicle(&self) -> Vehicle {
        let steering = self.prepared.body_as::<Morphology>().and_then(|body| body.steering);
        Vehicle {
            effectors: self.prepared.body.effector_names(),
            sensors: self.prepared.body.sensor_names(),
            seconds: self.world.info.clock.seconds(),
            arrows: steering.map(|[forward, left]| Arrows { forward, left }),
        }
    }

    /// Takes a [`Step`], and answers with the state after it.
    fn advance(&self, trial: &mut DrivenTrial, step: &[u8]) -> Result<String, Error> {
        let Step { effectors, seconds } = parse(step)?;
        let (ports, timestep) = (self.prepared.body.ports(), trial.episode.clock().timestep);
        if effectors.len() != ports.effectors || effectors.iter().any(|value| value.abs() > 1.0) {
            let message = format!("a step needs {} effectors, each from -1 to 1", ports.effectors);
            return Err(Error::Input(message));
        }
        check_seconds(seconds, LONGEST_STEP)?;
        let DrivenTrial { manual, episode, controllers, due, result } = trial;
        *manual.commands() = effectors;
        *due += seconds;
        while result.is_none() && f64::from(episode.steps() + 1) * timestep <= *due + 1e-9 {
            *result = controllers.step(&mut **episode, &mut ())?.map(|mut all| all.swap_remove(0));
        }

        let mut sensors = vec![0.0; ports.sensors];
        episode.observe(0, &mut sensors);
        let ending = json!(result.as_ref().map(|it| {
            let words = format!("You {}.", ending(&self.world, it));
            json!({ "words": words, "measures": self.world.named_measures(&it.measures) })
        }));
        // A trial that was cut short may have no poses left.
        let has_poses = result.as_ref().is_none_or(|it| !it.measures.is_empty());
        let frame = if has_poses { frame(&**episode, &self.name) } else { "{}".into() };
        let (time, sensors) = (json!(f64::from(episode.steps()) * timestep), json!(sensors));
        Ok(format!(r#"{{"time":{time},"frame":{frame},"sensors":{sensors},"ending":{ending}}}"#))
    }

    /// The log of the trial so far.
    fn replay(&self, trial: &DrivenTrial) -> String {
        let title = format!("{}, driven by hand", self.name);
        let mut recording =
            trial.episode.duplicate().finish_recording(&title).expect("the trial is recorded");
        if let Some(TrialResult { outcome: Outcome::Scored(score), measures, .. }) = &trial.result {
            recording.contestants[0].score = Some(*score);
            recording.contestants[0].measures = self.world.named_measures(measures);
        }
        review::write(&recording)
    }
}

/// Where everything but the terrain's mesh is now, as the JSON of one frame of a log.
fn frame(episode: &dyn Episode, name: &str) -> String {
    let mut snapshot = episode.snapshot(&[name], None, "");
    snapshot.objects.retain(|object| !matches!(object.form, Form::Mesh(_)));
    Log::from(&snapshot).write_poses()
}
