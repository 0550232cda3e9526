//! What tells one swarm's world from another.

use std::sync::Arc;

use base::{Digest, Failure, Invalid, Registry, Seed, Stream};
use body::Robot;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use swarm::Rover;

use super::crowd::SHARED;
use super::outing::Outing;
use super::settings::Settings;
use super::{Crowd, Site};
use crate::judge::Judge;
use crate::{Clock, Entrant, Episode, Measure, Scoring, Trial, World};

/// The rules of a swarm's world, and their settings.
pub(crate) trait Scenario:
    Clone + Default + Send + Sync + Serialize + DeserializeOwned + JsonSchema + 'static
{
    /// What it keeps track of in a trial.
    type State: Clone + Send;

    /// Its own.
    const MEASURES: &'static [Measure];

    /// The layers without which its rules have nothing to work on.
    const NEEDS: &'static [&'static str] = &[];

    /// Its defaults of the keys that all swarms' worlds have.
    fn defaults() -> Value;

    /// Those that depend on the number of robots, or are not its own keys.
    fn usual(robots: usize) -> Usual;

    /// Called once the rovers of this robot are on the map.
    fn begin(&self, crowd: &mut Crowd, robot: &Robot) -> Self::State;

    /// Called after each step.
    fn follow(&self, state: &mut Self::State, crowd: &mut Crowd);

    /// Called for each rover that has gone, by its own rules or otherwise.
    fn part_with(&self, _state: &mut Self::State, _rover: &Rover) {}

    /// The values of its measures so far.
    fn measure(&self, state: &Self::State, crowd: &Crowd) -> Vec<f64>;

    /// Whether a trial may end before its time.
    fn is_over(&self, _state: &Self::State, _crowd: &Crowd) -> bool {
        false
    }

    /// If rovers breed: the genes of those that have survived.
    fn heirs(&self, _state: &Self::State, _crowd: &Crowd, _stream: &mut Stream) -> Option<Value> {
        None
    }
}

pub(crate) struct Usual {
    pub size: [u32; 2],
    pub patches: Value,
    pub rover: Value,
    pub script: &'static str,
    /// If rovers breed: the share of a battery that each comes with. Otherwise it is full.
    pub dowry: Option<f64>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Keys<S> {
    #[serde(flatten)]
    scenario: S,
    #[serde(flatten)]
    shared: Settings,
}

pub(super) struct Habitat<S> {
    pub scenario: S,
    pub site: Arc<Site>,
    pub judge: Arc<Judge>,
}

/// Adds a kind of world to a registry.
pub(super) fn with<S: Scenario>(kinds: Registry<dyn World>, name: &'static str) -> Registry<dyn World> {
    let build = |Keys { scenario, shared }: &mut Keys<S>| -> Result<Box<dyn World>, Invalid> {
        let judge = Judge::new([S::MEASURES, &SHARED], &shared.fitness, shared.worst_score, shared.combine)?;
        let site = Site::build(shared, S::usual(shared.robots), S::NEEDS)?;
        Ok(Box::new(Habitat { scenario: scenario.clone(), site: Arc::new(site), judge: Arc::new(judge) }))
    };
    kinds.with_completing(
        name,
        Keys { scenario: S::default(), shared: Settings::usual(S::defaults()) },
        build,
    )
}

impl<S: Scenario> World for Habitat<S> {
    fn site(&self) -> Option<&Site> {
        Some(&self.site)
    }

    fn measures(&self) -> &[Measure] {
        &self.judge.measures
    }

    fn scoring(&self) -> &Scoring {
        &self.judge.scoring
    }

    fn clock(&self) -> Clock {
        self.site.clock
    }

    fn enter(&self, robot: Robot) -> Result<Entrant, Failure> {
        Ok(Entrant { robot, posture: None })
    }

    fn trials(&self, seed: Seed, is_warm_up: bool) -> Vec<Trial> {
        let trial = |start: u32| Trial {
            seed: seed.number(start.into()).stream().bits(),
            start,
            is_warm_up,
            ..Trial::default()
        };
        (0..self.site.settings.starts).map(trial).collect()
    }

    fn episode(&self, entrants: &[&Entrant], trial: Trial) -> Box<dyn Episode> {
        Box::new(Outing::new(self, &entrants[0].robot, trial))
    }

    fn circumstances(&self, _: &[&Entrant], trial: Trial) -> Digest {
        Digest::of(format_args!("{}", trial.seed))
    }
}
