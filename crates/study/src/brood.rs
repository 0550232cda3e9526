//! A generation that has been bred and is yet to be scored.

use std::collections::BTreeMap;

use base::{Genome, Outcome, Rejection};
use body::Fingerprint;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::floor::Floor;
use crate::pairing::{Draw, Player, Record};
use crate::referee::Referee;
use crate::{Error, Population, Run};

/// What a search has asked for.
pub(crate) struct Litter {
    pub genomes: Vec<Genome>,
    pub rejections: BTreeMap<Rejection, u64>,
}

/// The same, with its bouts drawn.
pub(crate) struct Brood<'a> {
    pub run: Run<'a>,
    pub population: &'a Population,
    pub generation: u32,
    pub litter: &'a Litter,
    pub draw: Draw<'a>,
}

/// What its trials showed of one genome.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Assessment {
    /// Of its best try.
    pub record: Record,
    /// None, if it could not enter.
    pub body: Option<Fingerprint>,
    /// The genes of that try, if it was not the first.
    pub learned: Option<Value>,
    /// Its first try, if that was not its best.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before_learning: Option<Record>,
    /// How the trials of its other tries ended.
    pub practice: Vec<Outcome>,
    /// Whether another generation could give it another score, by the luck of its trials or of its learning.
    pub is_noisy: bool,
}

impl Brood<'_> {
    /// The same individual, with the genes that learning or its world has left it.
    pub(crate) fn reborn(&self, born: &Genome, genes: &Value) -> Genome {
        let mut genome = self.population.breed.genetics().read(genes).expect("these genes were just written");
        genome.pedigree = born.pedigree;
        genome
    }

    /// Plays the trials of the genome in one place, and lets it learn.
    pub(crate) fn assess(&self, place: usize, referee: &Referee) -> Result<Assessment, Error> {
        referee.may_go_on()?;
        let world = &*self.run.condition.world;
        let (genome, mut fresh) = (&self.litter.genomes[place], None);
        let own = self
            .draw
            .shared_player(place)
            .unwrap_or_else(|| fresh.insert(Player::new(world, self.population, genome)));
        let body = own.entry.as_ref().ok().map(|entrant| entrant.robot.chassis.fingerprint());
        let mut found = Assessment {
            record: self.draw.play(place, own, referee)?,
            body,
            learned: None,
            before_learning: None,
            practice: Vec::new(),
            is_noisy: self.draw.is_noisy_for(own)
                || (self.population.tries() > 1 && !self.population.learning.inherited),
        };
        if self.population.tries() > 1 {
            self.learn(place, &mut found, referee)?;
        }
        Ok(found)
    }

    /// Tries other brains in the same bouts, and keeps the best.
    fn learn(&self, place: usize, found: &mut Assessment, referee: &Referee) -> Result<(), Error> {
        let (world, genetics) = (&*self.run.condition.world, self.population.breed.genetics());
        let seed =
            self.run.seed().name("learning").name(&self.population.name).number(self.generation.into());
        let mut best = self.litter.genomes[place].clone();
        let mut learner = self.population.learning.kind.start(genetics, &best);
        for step in 1..self.population.tries() {
            let tried = learner.ask(&best, genetics, &mut seed.number(place as u64).number(step).stream());
            let player = Player::new(world, self.population, &tried);
            let mut record = self.draw.play_instead(found.record.bouts.clone(), &player, referee)?;
            learner.tell(
                &tried,
                record.evaluation(world, Floor::for_outsiders(world).lowered(&record.standings)).score,
                genetics,
            );
            let floor = Floor::under(world, record.standings.iter().chain(&found.record.standings));
            if record.evaluation(world, floor).score > found.record.evaluation(world, floor).score {
                std::mem::swap(&mut record, &mut found.record);
                found.before_learning.get_or_insert_with(|| record.clone());
                found.learned = Some(genetics.write(&tried));
                best = tried;
            }
            found.practice.extend(record.standings.iter().map(|standing| standing.outcome));
        }
        Ok(())
    }
}
