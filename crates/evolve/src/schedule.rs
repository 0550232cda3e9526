//! Whom a champion met, as its file records it.

use base::Invalid;
use environment::Environment;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Floor, Pairings, Scorecard, Seats, Weighting, duels};

/// The bouts in which a champion earned its score.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Schedule {
    /// Who sat where in each bout.
    pub bouts: Vec<Seats>,
    /// How much each bout counted.
    #[serde(flatten)]
    pub weighting: Weighting,
    /// The genes of each opponent.
    pub opponents: Vec<Value>,
    /// What a failed trial scored in the champion's generation, unless that was the world's worst score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    failure_score: Option<Floor>,
}

impl Schedule {
    /// The schedule of a robot that met no opponent.
    pub fn alone() -> Self {
        Self { bouts: duels(0), weighting: Weighting::default(), opponents: Vec::new(), failure_score: None }
    }

    pub(crate) fn of(scorecard: &Scorecard, pairings: &Pairings, failure_score: Option<Floor>) -> Self {
        let mut met = IndexSet::new();
        let renumber =
            |seats: &Seats| seats.iter().map(|seat| seat.map(|it| met.insert_full(it).0)).collect();
        let bouts = scorecard.bouts.iter().map(renumber).collect();
        let genes = |opponent: usize| pairings.rival.encoding.write(&pairings.opponents[opponent]);
        let opponents = met.into_iter().map(genes).collect();
        Self { bouts, weighting: scorecard.weighting, opponents, failure_score }
    }

    /// Drops what a failed trial scored in the champion's generation, which says nothing of another world.
    pub fn forget_failure_score(&mut self) {
        self.failure_score = None;
    }

    /// The floor under all the trials of the champion's generation.
    pub fn floor(&self, world: &Environment) -> Floor {
        self.failure_score.unwrap_or_else(|| Floor::under(world, []))
    }

    /// Refuses a schedule that a world with room for this many `robots` could not play.
    pub fn check(&self, robots: usize) -> Result<(), Invalid> {
        let is_sound = |seats: &Seats| {
            let known = seats.iter().flatten().filter(|&&opponent| opponent < self.opponents.len());
            seats.len() <= robots && seats.contains(&None) && known.count() == seats.len() - 1
        };
        if !(0.0..=1.0).contains(&self.weighting.solo) {
            return Err(Invalid::at("solo", "this is a share, from 0 to 1").within("schedule"));
        }
        if self.bouts.is_empty() || !self.bouts.iter().all(is_sound) || self.weighting.missed > u8::MAX.into()
        {
            let most = robots - 1;
            let message = format!(
                "each of its bouts must list the champion, as null, and at most {most} of its opponents"
            );
            return Err(Invalid::at("schedule", message));
        }
        Ok(())
    }
}
