//! A trial that goes on only as fast as a page asks. It is the loop that scores robots, with a person for a brain.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use base::{Outcome, Seed};
use body::Morphology;
use brain::Brain;
use config::Error;
use environment::{Controllers, Environment, Episode, PreparedRobot, TrialResult};
use replay::{Form, review};
use report::viewer::{Arrows, Vehicle};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::input::ending;
use crate::serving::Trials;

/// The most that one request may ask for, in seconds.
const LONGEST_STEP: f64 = 0.25;

/// A brain that does whatever the person last asked.
#[derive(Clone)]
struct Hands(Arc<Mutex<Vec<f32>>>);

impl Hands {
    fn wish(&self) -> MutexGuard<'_, Vec<f32>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Brain for Hands {
    fn think(&mut self, _: f32, _: &[f32], effectors: &mut [f32]) {
        effectors.copy_from_slice(&self.wish());
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(self.clone())
    }
}

/// A robot and its world, from which each lap starts alike.
pub(super) struct Course {
    pub world: Environment,
    pub prepared: PreparedRobot,
    /// That of the robot's population.
    pub name: String,
    pub seed: Seed,
}

/// One trial of a course.
pub(super) struct Lap {
    hands: Hands,
    episode: Box<dyn Episode>,
    controllers: Controllers,
    /// The time that has been asked for.
    due: f64,
    result: Option<TrialResult>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    effectors: Vec<f32>,
    seconds: f64,
}

impl Trials for Course {
    type Trial = Lap;

    /// The answer is a log of one frame.
    fn start(&mut self) -> Result<(Lap, String), Error> {
        let Self { world, prepared, name, seed } = self;
        let hands = Hands(Arc::new(Mutex::new(vec![0.0; prepared.body.ports().effectors])));
        *prepared = prepared.with_brain(Some(hands.duplicate()));
        let mut episode = world.episode(&[prepared], world.trials(*seed)[0]);
        episode.start_recording(&[name], episode.clock());
        let controllers = Controllers::new(&*episode, &[prepared]);
        let lap = Lap { hands, episode, controllers, due: 0.0, result: None };
        let log = self.replay(&lap);
        Ok((lap, log))
    }

    fn answer(&self, lap: &mut Lap, action: &str, body: &[u8]) -> Result<String, Error> {
        match action {
            "step" => self.advance(lap, body),
            "replay" => Ok(self.replay(lap)),
            _ => Err(Error::Input(format!("a lap has no action \"{action}\""))),
        }
    }
}

impl Course {
    pub(super) fn vehicle(&self) -> Vehicle {
        let steering = self.prepared.body_as::<Morphology>().and_then(|body| body.steering);
        Vehicle {
            effectors: self.prepared.body.effector_names(),
            sensors: self.prepared.body.sensor_names(),
            seconds: self.world.info.clock.seconds(),
            arrows: steering.map(|[forward, left]| Arrows { forward, left }),
        }
    }

    /// Takes a [`Step`], and says how things then stand.
    fn advance(&self, lap: &mut Lap, step: &[u8]) -> Result<String, Error> {
        let Step { effectors, seconds } =
            serde_json::from_slice(step).map_err(|error| Error::Input(error.to_string()))?;
        let (ports, timestep) = (self.prepared.body.ports(), lap.episode.clock().timestep);
        if effectors.len() != ports.effectors || effectors.iter().any(|value| value.abs() > 1.0) {
            return Err(Error::Input(format!(
                "a step needs {} effectors, each from -1 to 1",
                ports.effectors
            )));
        }
        if !(0.0..=LONGEST_STEP).contains(&seconds) {
            return Err(Error::Input(format!("a step lasts from 0 to {LONGEST_STEP} seconds")));
        }
        let Lap { hands, episode, controllers, due, result } = lap;
        *hands.wish() = effectors;
        *due += seconds;
        while result.is_none() && f64::from(episode.steps() + 1) * timestep <= *due + 1e-9 {
            *result = controllers.step(&mut **episode, &mut ())?.map(|mut all| all.swap_remove(0));
        }

        let mut sensors = vec![0.0; ports.sensors];
        episode.observe(0, &mut sensors);
        let ending = result.as_ref().map(|it| {
            json!({ "words": format!("You {}.", ending(&self.world, it)), "measures": self.world.named_measures(&it.measures) })
        });
        // A trial that was cut short may have no poses left.
        let has_poses = result.as_ref().is_none_or(|it| !it.measures.is_empty());
        let (time, frame) = (
            f64::from(episode.steps()) * timestep,
            if has_poses { frame(&**episode, &self.name) } else { json!({}) },
        );
        Ok(json!({ "time": time, "frame": frame, "sensors": sensors, "ending": ending }).to_string())
    }

    /// The log of the trial so far.
    fn replay(&self, lap: &Lap) -> String {
        let mut recording = lap
            .episode
            .duplicate()
            .finish_recording(&format!("{}, driven by hand", self.name))
            .expect("a lap is recorded");
        if let Some(TrialResult { outcome: Outcome::Scored(score), measures, .. }) = &lap.result {
            recording.contestants[0].score = Some(*score);
            recording.contestants[0].measures = self.world.named_measures(measures);
        }
        review::write(&recording)
    }
}

/// Where everything is now, as a frame of the log would have it.
fn frame(episode: &dyn Episode, name: &str) -> Value {
    let mut still = episode.snapshot(&[name], None, "");
    still.objects.retain(|object| !matches!(object.form, Form::ContactMaterial(_)));
    let log: Value = serde_json::from_str(&review::write(&still)).expect("a log is JSON");
    let pose = |it: &Value| {
        Some((it["name"].as_str()?.to_owned(), json!({ "t": it["translation"], "r": it["rotation"] })))
    };
    log["objects"].as_array().into_iter().flatten().filter_map(pose).collect()
}
