//! Champions against each other, on starts that none of them has met.

use base::Seed;
use serde::{Deserialize, Serialize};
use world::{Standing, Trial, World};

use super::Outcome;
use super::panel::{Finalist, Panel};
use crate::floor::Floor;
use crate::meeting::champions;
use crate::referee::Referee;
use crate::store::Store;
use crate::trial::{self, Entry};
use crate::{Error, Headway, Population, Run, Study};

/// A master tournament has fewer milestones if it would otherwise have more champions than this.
const MOST_PLAYERS: usize = 100;
/// In the tournament and the ladder: one start, from each side.
const SHORT_MATCH: usize = 2;

/// The best of one generation, within some condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Player {
    pub replicate: u32,
    /// Its place in the condition.
    pub population: usize,
    pub generation: u32,
}

/// Some bouts between two champions. Void ones do not count.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Match {
    pub players: [Player; 2],
    /// The mean of each.
    pub scores: [f64; 2],
    pub wins: [u32; 2],
    pub bouts: u32,
}

type Players = Vec<(Player, Entry)>;

pub(crate) struct Matchmaker<'a> {
    pub study: &'a Study,
    pub referee: &'a Referee<'a>,
    pub panel: &'a Panel,
}

impl Matchmaker<'_> {
    /// In a contest, a champion meets its opponents from the [`Panel`], and is also played alone.
    pub(crate) fn outcome(
        &self,
        run: Run,
        population: usize,
        headway: &Headway,
        store: &Store,
    ) -> Result<Outcome, Error> {
        let (study, world) = (self.study, &*run.condition.world);
        // The only champion of a study of one run has itself on the panel.
        let is_itself = |it: &Finalist| self.panel.is_one_run && it.player.population == population;
        let members = self.panel.opponents.iter().filter(|member| !is_itself(member));
        let opponents: Vec<Entry> = members.map(|member| member.enter(world, study)).collect();
        let Population { name, breed, .. } = &run.condition.populations[population];
        let genome = run.condition.populations[population].best(headway.generation(population), store)?;
        let own = trial::enter(world, breed, &genome);

        // Starts of its own, or luck with them would be shared by an arm and pass for a difference.
        let seed = run.seed().name("outcome").name(name);
        let (rounds, mut schedule) = (opponents.len().max(1), Vec::new());
        for round in 0..rounds {
            let trials = trial::fresh(
                world,
                seed.number(round as u64),
                (study.analysis().trials as usize).div_ceil(rounds),
            );
            schedule.extend(trials.into_iter().map(|trial| (opponents.get(round), trial)));
        }
        let standings = self.referee.map(&schedule, |&(opponent, trial)| {
            let entries: Vec<&Entry> = std::iter::once(&own).chain(opponent).collect();
            Ok(self.referee.play(world, &entries, trial)?.swap_remove(0))
        })?;
        let is_deterministic = schedule.iter().all(|&(opponent, trial)| {
            let entries: Vec<&Entry> = std::iter::once(&own).chain(opponent).collect();
            let (entrants, trial) = trial::line_up(&entries, trial);
            let reseeded = Trial { seed: !trial.seed, ..trial };
            world.circumstances(&entrants, trial) == world.circumstances(&entrants, reseeded)
        });
        let genes = || Seed::new(0).name(&breed.genetics().write(&genome).to_string()).digest().to_string();
        let solos = trial::fresh(
            world,
            seed.name("alone"),
            study.analysis().trials as usize * usize::from(run.condition.is_contest()),
        );
        let solos = self
            .referee
            .map(&solos, |&trial| Ok(self.referee.play(world, &[&own], trial)?.swap_remove(0)))?;
        Ok(Outcome {
            alone: Outcome::of(world, &solos).measures,
            opponents: opponents.len(),
            deterministic_genes: is_deterministic.then(genes),
            ..Outcome::of(world, &standings)
        })
    }

    pub(super) fn duels(&self, run: Run, headway: &Headway, store: &Store) -> Result<Vec<Match>, Error> {
        let finalists =
            headway.generations().into_iter().enumerate().map(|(index, last)| best(run, index, last, store));
        let players = finalists.collect::<Result<Players, _>>()?;
        let trials = self.study.analysis().trials as usize;
        self.play(run, "duel", &each_two(&players), |world, seed| trial::fresh(world, seed, trials))
    }

    pub(super) fn tournament(&self, run: Run, headway: &Headway, store: &Store) -> Result<Vec<Match>, Error> {
        self.play(run, "tournament", &each_two(&self.milestones(run, headway, store)?), short_match)
    }

    pub(super) fn ladder(&self, run: Run, headway: &Headway, store: &Store) -> Result<Vec<Match>, Error> {
        let (world, players) = (&*run.condition.world, self.milestones(run, headway, store)?);
        let others = self.panel.peers.iter().filter(|_| !players.is_empty());
        let others: Players = others.map(|it| (it.player, it.enter(world, self.study))).collect();
        let pairs: Vec<_> =
            players.iter().flat_map(|own| others.iter().map(move |other| [own, other])).collect();
        self.play(run, "ladder", &pairs, short_match)
    }

    /// Each population's champions of evenly spaced generations, the last always among them.
    fn milestones(&self, run: Run, headway: &Headway, store: &Store) -> Result<Players, Error> {
        let count = self.study.analysis().milestones.min((MOST_PLAYERS / headway.last.len()) as u32);
        let mut players = Vec::new();
        for (population, last) in headway.generations().into_iter().enumerate() {
            let count = count.min(last);
            for back in (0..count).rev() {
                players.push(best(run, population, last - back * (last - 1) / (count - 1).max(1), store)?);
            }
        }
        Ok(players)
    }

    fn play(
        &self,
        run: Run,
        purpose: &str,
        pairs: &[[&(Player, Entry); 2]],
        trials: impl Fn(&dyn World, Seed) -> Vec<Trial>,
    ) -> Result<Vec<Match>, Error> {
        let (world, seed) = (&*run.condition.world, run.seed().name(purpose));
        let of_pair = |index: usize| {
            trials(world, seed.number(index as u64)).into_iter().map(move |trial| (index, trial))
        };
        let schedule: Vec<(usize, Trial)> = (0..pairs.len()).flat_map(of_pair).collect();
        let played = self.referee.map(&schedule, |&(index, trial)| {
            Ok((index, trial::play(world, &pairs[index].map(|player| &player.1), trial)))
        })?;
        let floor = Floor::under(world, played.iter().flat_map(|(_, standings)| standings));
        let sum_up = |bouts: &[(usize, Vec<Standing>)]| {
            let both = |(_, it): &(_, Vec<Standing>)| Some([floor.score(&it[0])?, floor.score(&it[1])?]);
            let counted: Vec<[f64; 2]> = bouts.iter().filter_map(both).collect();
            let mean = |side: usize| trial::mean(counted.iter().map(|scores| scores[side]));
            let wins = [0, 1].map(|side| counted.iter().filter(|it| it[side] > it[1 - side]).count() as u32);
            let players = pairs[bouts[0].0].map(|player| player.0);
            Some(Match { players, scores: [mean(0)?, mean(1)?], wins, bouts: counted.len() as u32 })
        };
        Ok(played.chunk_by(|a, b| a.0 == b.0).filter_map(sum_up).collect())
    }
}

fn short_match(world: &dyn World, seed: Seed) -> Vec<Trial> {
    trial::fresh(world, seed, SHORT_MATCH)[..SHORT_MATCH].to_vec()
}

fn each_two<T>(items: &[T]) -> Vec<[&T; 2]> {
    items.iter().enumerate().flat_map(|(index, a)| items[index + 1..].iter().map(move |b| [a, b])).collect()
}

fn best(run: Run, population: usize, generation: u32, store: &Store) -> Result<(Player, Entry), Error> {
    let mut entries =
        champions(&*run.condition.world, &run.condition.populations[population], generation, 1, store)?;
    Ok((Player { replicate: run.replicate, population, generation }, entries.swap_remove(0)))
}
