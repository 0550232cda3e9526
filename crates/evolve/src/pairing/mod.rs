//! Who meets whom in a contest: the patterns of Sims, "Evolving 3D Morphology and Behavior by Competition" (1994), and
//! the hall of fame of Rosin and Belew (1997).

mod bracket;
mod pairings;

use base::Invalid;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::pairings::Pairings;
use crate::weighting::is_zero;

/// A generation holds the results of all its bouts, and a champion's file all its opponents.
const MOST_IN_A_ROUND_ROBIN: usize = 300;

/// Whom each robot meets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
#[schemars(extend("type" = "object"))]
pub enum Pairing {
    /// All meet the best of the last generation. Founders meet one of themselves.
    AllVersusBest(Rivals),
    /// All meet the best of the last generation, and some champions of earlier ones, drawn anew each time. Founders
    /// meet some of themselves.
    HallOfFame(Several),
    /// Each meets others of its generation, at random.
    RandomPairs(Several),
    /// Each meets every other of its generation. It takes at most 300 robots, two to a bout.
    RoundRobin(Rivals),
    /// The winners of each round go on to the next. A round that a robot does not reach counts as a failed trial.
    Knockout,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rivals {
    /// Opponents come from the population of this name, not from its own. Two that name each other evolve as two
    /// species.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    against: Option<String>,
    /// The share of each robot's score that it earns alone, in one more encounter, so that it does not forget its task.
    #[serde(default, skip_serializing_if = "is_zero")]
    #[schemars(range(min = 0.0, max = 1.0), extend("default" = 0.0))]
    solo: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Several {
    /// How many each meets, one after another.
    #[serde(default = "usual_opponents")]
    #[schemars(range(min = 1, max = 100))]
    opponents: usize,
    #[serde(flatten)]
    rivals: Rivals,
}

fn usual_opponents() -> usize {
    3
}

impl Default for Pairing {
    fn default() -> Self {
        Self::AllVersusBest(Rivals::default())
    }
}

impl Pairing {
    fn rivals(&self) -> Option<&Rivals> {
        match self {
            Self::AllVersusBest(rivals) | Self::RoundRobin(rivals) => Some(rivals),
            Self::HallOfFame(several) | Self::RandomPairs(several) => Some(&several.rivals),
            Self::Knockout => None,
        }
    }

    /// The name of the population that opponents come from, if that is given.
    pub fn against(&self) -> Option<&str> {
        self.rivals()?.against.as_deref()
    }

    /// The share of a score that is earned in an encounter with nobody. If it is zero, there is no such encounter.
    pub fn solo(&self) -> f64 {
        self.rivals().map_or(0.0, |rivals| rivals.solo)
    }

    /// How many past champions each robot meets, if those are its opponents.
    pub fn champions(&self) -> Option<usize> {
        match self {
            Self::AllVersusBest(_) => Some(1),
            Self::HallOfFame(several) => Some(several.opponents),
            _ => None,
        }
    }

    /// How often, in all, the robots of a generation of this size face opponents or play alone. `rivals` is the size of the other
    /// population, if they come from one.
    pub fn encounters(&self, size: usize, rivals: Option<usize>, robots: usize) -> usize {
        let opposed = match self {
            Self::AllVersusBest(_) => size,
            Self::HallOfFame(several) | Self::RandomPairs(several) => size * several.opponents,
            Self::RoundRobin(_) => size * rivals.unwrap_or(size - 1),
            Self::Knockout => bracket::appearances(size, robots),
        };
        opposed + size * usize::from(self.solo() > 0.0)
    }

    /// Says why the pairing cannot serve a population. The figures are those of [`Self::encounters`].
    pub fn check(
        &self,
        size: usize,
        rivals: Option<usize>,
        robots: usize,
        learns: bool,
    ) -> Result<(), Invalid> {
        let refusal = match self {
            Self::RoundRobin(_) if robots > 2 => {
                format!("a round robin has two robots to a bout, and this world has {robots}; use \"random-pairs\"")
            }
            Self::RoundRobin(_) if size.max(rivals.unwrap_or(0)) > MOST_IN_A_ROUND_ROBIN => {
                format!("a round robin takes at most {MOST_IN_A_ROUND_ROBIN} robots; use \"random-pairs\"")
            }
            Self::RandomPairs(_) if rivals.is_none() && size < robots => {
                format!("{size} robots cannot fill a bout of {robots}; raise the size")
            }
            Self::Knockout if learns => {
                "robots cannot learn in a knockout, where each try would change who meets whom; use \"random-pairs\"".into()
            }
            _ => return Ok(()),
        };
        Err(Invalid::at("kind", refusal))
    }
}
