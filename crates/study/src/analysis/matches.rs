//! Champions against each other, on starts that none of them has met.

use base::Seed;
use config::{Error, HeldOutTest, Study};
use environment::{Trial, TrialResult};
use evolve::curriculum::fresh_trials;
use evolve::{Executor, Floor, Participant, Population, mean};
use serde::{Deserialize, Serialize};

use super::Outcome;
use super::fresh::FreshTrials;
use super::panel::{Finalist, Panel};
use crate::champion_bouts::top_participants;
use crate::progress::StoredRun;

/// A master tournament has fewer milestones if it would otherwise have more champions than this.
const MOST_PLAYERS: usize = 100;
/// The trials of a match in the tournament or the ladder: one start, from each side.
const SHORT_MATCH: usize = 2;

/// Identifies the champion of one generation, within a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Player {
    pub replicate: u32,
    /// The population's index in the condition.
    pub population: usize,
    pub generation: u32,
}

/// Some bouts between two champions. Void bouts do not count.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Match {
    pub players: [Player; 2],
    /// Each player's mean score.
    pub scores: [f64; 2],
    pub wins: [u32; 2],
    pub bouts: u32,
}

type Players = Vec<(Player, Participant)>;

/// Plays the champions of a run that has ended.
pub(crate) struct Matchmaker<'a> {
    pub study: &'a Study,
    pub executor: &'a Executor<'a>,
    pub panel: &'a Panel,
    pub stored: &'a StoredRun<'a>,
}

impl Matchmaker<'_> {
    /// Measures a population's final champion, in the world that it evolved in or else in a held-out `test`. In a
    /// contest, it meets the [`Panel`], and is also played alone.
    pub(crate) fn outcome(&self, index: usize, test: Option<&HeldOutTest>) -> Result<Outcome, Error> {
        let Self { study, executor, panel, stored: StoredRun { run, store, progress } } = *self;
        let population @ Population { name, encoding, .. } = &run.condition.populations[index];
        let (world, genome) = (
            test.map_or(&run.condition.world, |it| &it.world),
            store.champion(population, progress.generation(index))?,
        );
        let own = match test.and_then(|test| test.encodings[index].as_ref()) {
            Some(changed) => {
                let misfit = |why| {
                    Error::Input(format!("the champion of \"{name}\" does not fit a test's body: {why}"))
                };
                Participant::visitor(world, changed, &changed.read(&encoding.write(&genome)).map_err(misfit)?)
            }
            None => Participant::new(world, encoding, &genome),
        };
        // The only champion of a study of one run has itself on the panel.
        let is_itself = |it: &Finalist| panel.is_one_run && it.player.population == index;
        let members = panel.opponents.iter().filter(|member| world.is_contest() && !is_itself(member));
        let opponents: Vec<Participant> = members.map(|member| member.participant(world, study)).collect();

        let starts = run.fresh_starts(name);
        let trials = FreshTrials::new(world, &own, &opponents, starts);
        let alone = (world.is_contest() && test.is_none())
            .then(|| FreshTrials::alone(world, &own, starts).play(executor));
        let genes = || Seed::new(0).name(&encoding.write(&genome).to_string()).digest();
        Ok(Outcome {
            alone: Outcome::of(world, &alone.transpose()?.unwrap_or_default()).measures,
            opponents: opponents.len(),
            deterministic_genes: trials.is_deterministic().then(genes),
            ..Outcome::of(world, &trials.play(executor)?)
        })
    }

    pub(super) fn duels(&self) -> Result<Vec<Match>, Error> {
        let finalists = self.stored.progress.generations().into_iter().enumerate();
        let players =
            finalists.map(|(index, last)| self.player(index, last)).collect::<Result<Players, _>>()?;
        self.play("duel", &each_two(&players), self.study.analysis().trials as usize, usize::MAX)
    }

    pub(super) fn tournament(&self) -> Result<Vec<Match>, Error> {
        self.play("tournament", &each_two(&self.milestones()?), SHORT_MATCH, SHORT_MATCH)
    }

    pub(super) fn ladder(&self) -> Result<Vec<Match>, Error> {
        let (world, players) = (&self.stored.run.condition.world, self.milestones()?);
        let others = self.panel.peers.iter().filter(|_| !players.is_empty());
        let others: Players = others.map(|it| (it.player, it.participant(world, self.study))).collect();
        let pairs = players.iter().flat_map(|own| others.iter().map(move |other| [own, other]));
        self.play("ladder", &Vec::from_iter(pairs), SHORT_MATCH, SHORT_MATCH)
    }

    /// Each population's champions of evenly spaced generations, the last always among them.
    fn milestones(&self) -> Result<Players, Error> {
        let generations = self.stored.progress.generations();
        let count = self.study.analysis().milestones.min((MOST_PLAYERS / generations.len()) as u32);
        let mut players = Vec::new();
        for (population, last) in generations.into_iter().enumerate() {
            let count = count.min(last);
            for back in (0..count).rev() {
                players.push(self.player(population, last - back * (last - 1) / (count - 1).max(1))?);
            }
        }
        Ok(players)
    }

    fn player(&self, population: usize, generation: u32) -> Result<(Player, Participant), Error> {
        let participant = top_participants(self.stored, population, generation, 1)?.swap_remove(0);
        Ok((Player { replicate: self.stored.run.replicate, population, generation }, participant))
    }

    /// Plays a match for each pair: at `least` this many trials, in whole evaluations, but cut off at the `most`.
    fn play(
        &self,
        purpose: &str,
        pairs: &[[&(Player, Participant); 2]],
        least: usize,
        most: usize,
    ) -> Result<Vec<Match>, Error> {
        let (world, seed) = (&self.stored.run.condition.world, self.stored.run.seed().name(purpose));
        let of_pair = |index: usize| {
            let trials = fresh_trials(world, seed.number(index as u64), least);
            trials.into_iter().take(most).map(move |trial| (index, trial))
        };
        let schedule: Vec<(usize, Trial)> = (0..pairs.len()).flat_map(of_pair).collect();
        let runner = self.executor.runner(world);
        let played = self.executor.map(&schedule, |&(index, trial)| {
            runner.play(&pairs[index].map(|player| &player.1), trial).map(|results| (index, results))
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

fn each_two<T>(items: &[T]) -> Vec<[&T; 2]> {
    items.iter().enumerate().flat_map(|(index, a)| items[index + 1..].iter().map(move |b| [a, b])).collect()
}
