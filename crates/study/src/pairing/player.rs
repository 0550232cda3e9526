//! A genome that has entered a world, and the trials that need not be played again.

use base::{Digest, Genome, Memo};
use world::{Standing, Trial, World};

use crate::referee::Referee;
use crate::trial::{self, Entry};
use crate::{Condition, Error, Population};

/// In trials. It bounds the memory of a round robin.
const LARGEST: usize = 20_000;

pub(crate) struct Player {
    pub entry: Entry,
    /// Its population and its genes.
    identity: Digest,
}

impl Player {
    pub(crate) fn new(world: &dyn World, population: &Population, genome: &Genome) -> Self {
        let genes = population.breed.genetics().write(genome);
        let identity = Digest::of(format_args!("{:?} {genes}", population.name));
        Self { entry: trial::enter(world, &population.breed, genome), identity }
    }
}

/// How the trials of a run's last generation or two ended.
pub(crate) struct Ledger<'a> {
    world: &'a dyn World,
    standings: Memo<Vec<Standing>>,
}

impl<'a> Ledger<'a> {
    pub(crate) fn new(condition: &'a Condition) -> Self {
        let trials = |it: &Population| {
            condition.trials(it, it.generations).iter().sum::<f64>() / f64::from(it.generations)
        };
        let per_generation: f64 = condition.populations.iter().map(trials).sum();
        Self { world: &*condition.world, standings: Memo::new((per_generation as usize).min(LARGEST)) }
    }

    /// Has a trial played, unless the same genes have met the same circumstances.
    pub(crate) fn play(
        &self,
        players: &[&Player],
        trial: Trial,
        referee: &Referee,
    ) -> Result<Vec<Standing>, Error> {
        let (entries, identities): (Vec<&Entry>, Vec<Digest>) =
            players.iter().map(|it| (&it.entry, it.identity)).unzip();
        let circumstances = self.world.circumstances(&trial::line_up(&entries, trial).0, trial);
        let key = Digest::of(format_args!("{identities:?} {circumstances:?}"));
        self.standings.recall(key, || referee.play(self.world, &entries, trial))
    }
}
