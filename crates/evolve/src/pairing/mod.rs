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

/// The rule that chooses each robot's opponents in a contest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
#[schemars(extend("type" = "object"))]
pub enum Pairing {
    /// Every robot plays the champion of the last generation. In the first generation, one of the founders stands in for it.
    AllVersusBest(Rivals),
    /// Every robot plays the champion of the last generation, and some earlier champions that are chosen at random in each
    /// generation. In the first generation, founders stand in for them.
    HallOfFame(SampledRivals),
    /// Each robot plays opponents that are chosen at random from its own generation.
    RandomPairs(SampledRivals),
    /// Each robot plays every other robot of its generation. This takes at most 300 robots, two to a bout.
    RoundRobin(Rivals),
    /// The winners of each round go on to the next. A round that a robot does not reach counts as a failed trial.
    Knockout,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rivals {
    /// The name of another population to take opponents from. By default they come from the robot's own. Two populations
    /// that name each other coevolve as two species.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    against: Option<String>,
    /// The share of each robot's score that comes from extra trials with no opponent, so that it does not forget its task.
    #[serde(default, skip_serializing_if = "is_zero")]
    #[schemars(range(min = 0.0, max = 1.0), extend("default" = 0.0))]
    solo: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SampledRivals {
    /// How many opponents each robot plays, one after another.
    #[serde(default = "default_opponents")]
    #[schemars(range(min = 1, max = 100))]
    opponents: usize,
    #[serde(flatten)]
    rivals: Rivals,
}

fn default_opponents() -> usize {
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
            Self::HallOfFame(sampled) | Self::RandomPairs(sampled) => Some(&sampled.rivals),
            Self::Knockout => None,
        }
    }

    /// The name of the population that opponents come from, if the study names one.
    pub fn against(&self) -> Option<&str> {
        self.rivals()?.against.as_deref()
    }

    /// The share of a score that is earned with no opponent. If the share is zero, no such trials are played.
    pub fn solo(&self) -> f64 {
        self.rivals().map_or(0.0, |rivals| rivals.solo)
    }

    /// How many past champions each robot meets, if its opponents are past champions.
    pub fn champions(&self) -> Option<usize> {
        match self {
            Self::AllVersusBest(_) => Some(1),
            Self::HallOfFame(sampled) => Some(sampled.opponents),
            _ => None,
        }
    }

    /// How many encounters a generation of this size has in all, with opponents or alone. `rivals` is the size of the other
    /// population, if opponents come from one, and `robots` is how many share a bout.
    pub fn encounters(&self, size: usize, rivals: Option<usize>, robots: usize) -> usize {
        let opposed = match self {
            Self::AllVersusBest(_) => size,
            Self::HallOfFame(sampled) | Self::RandomPairs(sampled) => size * sampled.opponents,
            Self::RoundRobin(_) => size * rivals.unwrap_or(size - 1),
            Self::Knockout => bracket::appearances(size, robots),
        };
        opposed + size * usize::from(self.solo() > 0.0)
    }

    /// Refuses a pairing that cannot serve a population. The sizes are as for [`Self::encounters`].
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
