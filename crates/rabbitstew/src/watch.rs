//! `rabbitstew watch`: a swarm that runs as fast as a page asks.

use std::time::{Duration, Instant};

use config::Error;
use environment::{Episode, TrialResult};
use replay::review;
use report::viewer::{Contents, Live};
use serde::Deserialize;
use serde_json::json;
use swarm::SwarmScene;

use crate::input::ending;
use crate::serving;
use crate::serving::{Trials, check_seconds, parse};
use crate::studies::PopulationArguments;
use crate::swarms::SwarmTrial;

/// The most simulated seconds that one request may ask for.
const LONGEST_STEP: f64 = 5.0;
/// The longest that one request is worked on. A swarm that is too large to keep up falls behind.
const TIME_LIMIT: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    swarm: PopulationArguments,
    #[command(flatten)]
    serving: serving::Arguments,
}

pub(crate) fn watch(arguments: &Arguments) -> Result<String, Error> {
    let setup = SwarmTrial::load(&arguments.swarm)?;
    let clock = setup.world.info.clock;
    let live = Some(Live { seconds: clock.seconds(), timestep: clock.timestep });
    let contents = Contents { live, ..Contents::default() };
    arguments.serving.serve_trials(&contents, WatchSetup { first: Some(setup.episode()?), setup })
}

struct WatchSetup {
    setup: SwarmTrial,
    /// The episode that proved that the trial can start, until a page takes it.
    first: Option<Box<dyn Episode>>,
}

/// A trial that is being watched.
struct WatchedTrial {
    episode: Box<dyn Episode>,
    /// The simulated seconds that have been asked for so far.
    due: f64,
    result: Option<TrialResult>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    seconds: f64,
    /// The id of a rover whose readings are wanted.
    chosen: Option<u32>,
}

impl Trials for WatchSetup {
    type Trial = WatchedTrial;

    fn start(&mut self) -> Result<(WatchedTrial, String), Error> {
        let episode = self.first.take().map_or_else(|| self.setup.episode(), Ok)?;
        let trial = WatchedTrial { episode, due: 0.0, result: None };
        let state = trial.state(&self.setup, None);
        Ok((trial, state))
    }

    fn answer(&self, trial: &mut WatchedTrial, action: &str, body: &[u8]) -> Result<String, Error> {
        match action {
            "step" => trial.advance(&self.setup, body),
            _ => Err(Error::Input(format!("a swarm has no action \"{action}\""))),
        }
    }
}

impl WatchedTrial {
    fn time(&self) -> f64 {
        SwarmScene::of(&*self.episode).seconds()
    }

    fn advance(&mut self, setup: &SwarmTrial, step: &[u8]) -> Result<String, Error> {
        let Step { seconds, chosen } = parse(step)?;
        check_seconds(seconds, LONGEST_STEP)?;
        self.due += seconds;
        let (start, timestep) = (Instant::now(), self.episode.clock().timestep);
        while self.result.is_none() && self.time() + timestep <= self.due + 1e-9 {
            self.result = self.episode.step()?.map(|mut all| all.swap_remove(0));
            if start.elapsed() > TIME_LIMIT {
                self.due = self.time();
            }
        }
        Ok(self.state(setup, chosen))
    }

    fn state(&self, setup: &SwarmTrial, chosen: Option<u32>) -> String {
        let SwarmTrial { world, name, .. } = setup;
        let log = review::write(&self.episode.snapshot(&[name], chosen, &format!("{name}, live")));
        let measures = json!(world.named_measures(&self.episode.measures(0)));
        let words = json!(self.result.as_ref().map(|it| format!("The swarm {}.", ending(world, it))));
        format!(r#"{{"time":{},"measures":{measures},"ending":{words},"log":{log}}}"#, self.time())
    }
}
