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
use crate::serving::Trials;
use crate::swarms::{Subject, SwarmArguments};

/// The most that one request may ask for, in seconds.
const LONGEST_STEP: f64 = 5.0;
/// A swarm that is too large to keep up is shown after so long, and falls behind.
const PATIENCE: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    swarm: SwarmArguments,
    #[command(flatten)]
    serving: serving::Arguments,
}

pub(crate) fn watch(arguments: &Arguments) -> Result<String, Error> {
    let subject = arguments.swarm.load()?;
    let clock = subject.world.info.clock;
    let contents = Contents {
        live: Some(Live { seconds: clock.seconds(), timestep: clock.timestep }),
        ..Contents::default()
    };
    arguments.serving.serve_trials(&contents, Swarm { first: Some(subject.episode()?), subject })
}

struct Swarm {
    subject: Subject,
    /// The episode that proved that the trial can start, until a page takes it.
    first: Option<Box<dyn Episode>>,
}

/// A trial that is being watched.
struct Show {
    episode: Box<dyn Episode>,
    /// The time that has been asked for.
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

impl Trials for Swarm {
    type Trial = Show;

    fn start(&mut self) -> Result<(Show, String), Error> {
        let episode = self.first.take().map_or_else(|| self.subject.episode(), Ok)?;
        let show = Show { episode, due: 0.0, result: None };
        let state = show.state(&self.subject, None);
        Ok((show, state))
    }

    fn answer(&self, show: &mut Show, action: &str, body: &[u8]) -> Result<String, Error> {
        match action {
            "step" => show.advance(&self.subject, body),
            _ => Err(Error::Input(format!("a swarm has no action \"{action}\""))),
        }
    }
}

impl Show {
    fn time(&self) -> f64 {
        SwarmScene::of(&*self.episode).seconds()
    }

    fn advance(&mut self, subject: &Subject, step: &[u8]) -> Result<String, Error> {
        let Step { seconds, chosen } =
            serde_json::from_slice(step).map_err(|error| Error::Input(error.to_string()))?;
        if !(0.0..=LONGEST_STEP).contains(&seconds) {
            return Err(Error::Input(format!("a step lasts from 0 to {LONGEST_STEP} seconds")));
        }
        self.due += seconds;
        let (start, timestep) = (Instant::now(), self.episode.clock().timestep);
        while self.result.is_none() && self.time() + timestep <= self.due + 1e-9 {
            self.result = self.episode.step()?.map(|mut all| all.swap_remove(0));
            if start.elapsed() > PATIENCE {
                self.due = self.time();
            }
        }
        Ok(self.state(subject, chosen))
    }

    fn state(&self, subject: &Subject, chosen: Option<u32>) -> String {
        let Subject { world, name, .. } = subject;
        let log = review::write(&self.episode.snapshot(&[name], chosen, &format!("{name}, live")));
        let measures = json!(world.named_measures(&self.episode.measures(0)));
        let words = json!(self.result.as_ref().map(|it| format!("The swarm {}.", ending(&world, it))));
        format!(r#"{{"time":{},"measures":{measures},"ending":{words},"log":{log}}}"#, self.time())
    }
}
