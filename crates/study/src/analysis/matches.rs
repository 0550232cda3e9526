//! Champions against each other, on starts that none of them has met.

use std::slice;

use base::Seed;
use config::{Error, Run, Study};
use environment::{Environment, Trial, TrialResult};
use evolve::{Executor, Floor, Participant, Population, Seats, curriculum, duels, line_up, mean};
use serde::{Deserialize, Serialize};

use super::Outcome;
use super::panel::{Finalist, Panel};
use crate::champion_bouts::champions;
use crate::progress::RunProgress;
use crate::store::Store;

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

type Players = Vec<(Player, Participant)>;

pub(crate) struct Matchmaker<'a> {
    pub study: &'a Study,
    pub executor: &'a Executor<'a>,
    pub panel: &'a Panel,
}

impl Matchmaker<'_> {
    /// In a contest, a champion meets its opponents from the [`Panel`], and is also played alone.
    pub(crate) fn outcome(
        &self,
        run: Run,
        population: usize,
        progress: &RunProgress,
        store: &Store,
    ) -> Result<Outcome, Error> {
        let (study, world) = (self.study, &run.condition.world);
        // The only champion of a study of one run has itself on the panel.
        let is_itself = |it: &Finalist| self.panel.is_one_run && it.player.population == population;
        let members = self.panel.opponents.iter().filter(|member| !is_itself(member));
        let opponents: Vec<Participant> = members.map(|member| member.enter(world, study)).collect();
        let own @ Population { name, encoding, .. } = &run.condition.populations[population];
        let genome = store.champion(own, progress.generation(population))?;
        let (own, runner) = (Participant::new(world, encoding, &genome), self.executor.runner(world));
        let play = |schedule: &[(Seats, Trial)]| {
            let one = |(seats, trial): &(Seats, Trial)| {
                runner.evaluate(&own, |it| &opponents[it], slice::from_ref(seats), &[*trial])
            };
            self.executor.map(schedule, one).map(|results| results.concat())
        };

        // Starts of its own, or luck with them would be shared by an arm and pass for a difference.
        let (seed, count, bouts) =
            (run.seed().name("outcome").name(name), study.analysis().trials as usize, duels(opponents.len()));
        let of_bout = |(seats, seed, count): (&Seats, Seed, usize)| {
            Vec::from_iter(
                curriculum::fresh_trials(world, seed, count).into_iter().map(|trial| (seats.clone(), trial)),
            )
        };
        let rounds =
            (0..).zip(&bouts).map(|(round, seats)| (seats, seed.number(round), count.div_ceil(bouts.len())));
        let schedule = Vec::from_iter(rounds.flat_map(of_bout));
        let solos = of_bout((&duels(0)[0], seed.name("alone"), if world.is_contest() { count } else { 0 }));

        let is_deterministic = schedule.iter().all(|(seats, trial)| {
            let (robots, trial) = line_up(
                &Vec::from_iter(seats.iter().map(|seat| seat.map_or(&own, |it| &opponents[it]))),
                *trial,
            );
            world.trial_digest(&robots, trial)
                == world.trial_digest(&robots, Trial { seed: !trial.seed, ..trial })
        });
        let genes = || Seed::new(0).name(&encoding.write(&genome).to_string()).digest();
        Ok(Outcome {
            alone: Outcome::of(world, &play(&solos)?).measures,
            opponents: opponents.len(),
            deterministic_genes: is_deterministic.then(genes),
            ..Outcome::of(world, &play(&schedule)?)
        })
    }

    pub(super) fn duels(&self, run: Run, progress: &RunProgress, store: &Store) -> Result<Vec<Match>, Error> {
        let finalists =
            progress.generations().into_iter().enumerate().map(|(index, last)| best(run, index, last, store));
        let players = finalists.collect::<Result<Players, _>>()?;
        let trials = self.study.analysis().trials as usize;
        self.play(run, "duel", &each_two(&players), |world, seed| {
            curriculum::fresh_trials(world, seed, trials)
        })
    }

    pub(super) fn tournament(
        &self,
        run: Run,
        progress: &RunProgress,
        store: &Store,
    ) -> Result<Vec<Match>, Error> {
        self.play(run, "tournament", &each_two(&self.milestones(run, progress, store)?), short_match)
    }

    pub(super) fn ladder(
        &self,
        run: Run,
        progress: &RunProgress,
        store: &Store,
    ) -> Result<Vec<Match>, Error> {
        let (world, players) = (&run.condition.world, self.milestones(run, progress, store)?);
        let others = self.panel.peers.iter().filter(|_| !players.is_empty());
        let others: Players = others.map(|it| (it.player, it.enter(world, self.study))).collect();
        let pairs: Vec<_> =
            players.iter().flat_map(|own| others.iter().map(move |other| [own, other])).collect();
        self.play(run, "ladder", &pairs, short_match)
    }

    /// Each population's champions of evenly spaced generations, the last always among them.
    fn milestones(&self, run: Run, progress: &RunProgress, store: &Store) -> Result<Players, Error> {
        let count = self.study.analysis().milestones.min((MOST_PLAYERS / progress.last.len()) as u32);
        let mut players = Vec::new();
        for (population, last) in progress.generations().into_iter().enumerate() {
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
        pairs: &[[&(Player, Participant); 2]],
        trials: impl Fn(&Environment, Seed) -> Vec<Trial>,
    ) -> Result<Vec<Match>, Error> {
        let (world, seed) = (&run.condition.world, run.seed().name(purpose));
        let of_pair = |index: usize| {
            trials(world, seed.number(index as u64)).into_iter().map(move |trial| (index, trial))
        };
        let schedule: Vec<(usize, Trial)> = (0..pairs.len()).flat_map(of_pair).collect();
        let played = self.executor.map(&schedule, |&(index, trial)| {
            self.executor
                .runner(world)
                .play(&pairs[index].map(|player| &player.1), trial)
                .map(|it| (index, it))
        })?;
        let floor = Floor::under(world, played.iter().flat_map(|(_, played)| played));
        let sum_up = |bouts: &[(usize, Vec<TrialResult>)]| {
            let both = |(_, it): &(_, Vec<TrialResult>)| Some([floor.score(&it[0])?, floor.score(&it[1])?]);
            let counted: Vec<[f64; 2]> = bouts.iter().filter_map(both).collect();
            let mean_of = |side: usize| mean(counted.iter().map(|scores| scores[side]));
            let wins = [0, 1].map(|side| counted.iter().filter(|it| it[side] > it[1 - side]).count() as u32);
            let players = pairs[bouts[0].0].map(|player| player.0);
            Some(Match { players, scores: [mean_of(0)?, mean_of(1)?], wins, bouts: counted.len() as u32 })
        };
        Ok(played.chunk_by(|a, b| a.0 == b.0).filter_map(sum_up).collect())
    }
}

fn short_match(world: &Environment, seed: Seed) -> Vec<Trial> {
    curriculum::fresh_trials(world, seed, SHORT_MATCH)[..SHORT_MATCH].to_vec()
}

fn each_two<T>(items: &[T]) -> Vec<[&T; 2]> {
    items.iter().enumerate().flat_map(|(index, a)| items[index + 1..].iter().map(move |b| [a, b])).collect()
}

fn best(run: Run, population: usize, generation: u32, store: &Store) -> Result<(Player, Participant), Error> {
    let mut participants =
        champions(&run.condition.world, &run.condition.populations[population], generation, 1, store)?;
    Ok((Player { replicate: run.replicate, population, generation }, participants.swap_remove(0)))
}
