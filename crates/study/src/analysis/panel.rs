//! The frozen opponents of a contest's outcomes.
//!
//! Every condition supplies the same number, and they are taken in the order of their conditions' names. So no condition is
//! favoured, and the order of a sweep's values changes nothing.

use std::collections::BTreeMap;

use base::Seed;
use base::schema::worded;
use config::{Condition, Error, Run, Study};
use environment::Environment;
use evolve::Participant;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{CacheKeys, Player};
use crate::results::Results;

/// The final champions of the first replicates of all conditions that have one kind of contest.
pub(super) struct PanelMembers {
    /// Each champion, with its condition's index in the study.
    members: Vec<(usize, Player)>,
    /// Whether all the members' runs have ended.
    pub is_complete: bool,
    /// A cache key that differs whenever the members do.
    pub key: String,
}

/// The generations of each population of a run, and whether the run has ended.
pub(super) type Progress = (Vec<u32>, bool);

impl PanelMembers {
    /// The panel's members for each kind of contest in a study. `progress` covers the first replicates of each contest.
    pub(super) fn all(study: &Study, progress: &BTreeMap<String, Vec<Progress>>) -> BTreeMap<String, Self> {
        let mut contests = BTreeMap::<String, BTreeMap<&str, usize>>::new();
        for (index, condition) in study.conditions.iter().enumerate().filter(|it| it.1.is_contest()) {
            contests.entry(kind_of(condition)).or_default().insert(&condition.name, index);
        }
        contests.into_iter().map(|(kind, conditions)| (kind, Self::of(&conditions, progress))).collect()
    }

    fn of(conditions: &BTreeMap<&str, usize>, progress: &BTreeMap<String, Vec<Progress>>) -> Self {
        let depth = conditions.keys().map(|&name| progress[name].len()).min().unwrap_or(0);
        let (mut members, mut is_complete, mut keys) = (Vec::new(), true, Vec::new());
        for (&name, &index) in conditions {
            let runs = &progress[name][..depth];
            for (replicate, (generations, has_ended)) in (1..).zip(runs) {
                for (population, &generation) in generations.iter().enumerate() {
                    members.push((index, Player { replicate, population, generation }));
                }
                is_complete &= has_ended;
            }
            keys.push(key_of(name, runs));
        }
        let key = match &keys[..] {
            [only] => only.clone(),
            all => format!("of {} conditions, {}", all.len(), Seed::new(0).name(&all.join("; ")).digest()),
        };
        Self { members, is_complete, key }
    }

    /// The members that a run's champions meet: all from other replicates, or all members if there is only one replicate.
    /// With more than `most`, the run takes a sample, or the analysis of a sweep would grow with the square of its size.
    fn opponents(&self, run: Run, most: usize) -> Vec<(usize, Player)> {
        let mut opponents = self.members.clone();
        if opponents.iter().any(|(_, player)| player.replicate > 1) {
            opponents.retain(|(_, player)| player.replicate != run.replicate);
        }
        if opponents.len() > most {
            run.seed().name("panel").stream().shuffle(&mut opponents);
            opponents.truncate(most);
        }
        opponents
    }
}

/// The cache key of the final champions of some of a condition's first runs.
pub(super) fn key_of(condition: &str, runs: &[Progress]) -> String {
    format!("{condition} at {:?}", Vec::from_iter(runs.iter().map(|(generations, _)| generations)))
}

/// The kind of a condition's world. Outcomes in different kinds are never compared, so each kind has its own panel.
pub(super) fn kind_of(condition: &Condition) -> String {
    worded(&condition.settings.world["kind"])
}

/// The champions from other runs that one run's champions are to meet.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Panel {
    /// The opponents against which outcomes are measured.
    pub(super) opponents: Vec<Finalist>,
    /// Whether the opponents are the run's own champions and no others, since no other run has its kind of contest.
    pub(super) is_one_run: bool,
    /// The opponents against which milestones are rated: the champions of the condition's other first replicates.
    pub(super) peers: Vec<Finalist>,
}

/// A final champion.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Finalist {
    /// The condition's index in the study.
    condition: usize,
    pub player: Player,
    genes: Value,
}

impl Panel {
    pub(crate) fn of(results: Results, run: Run, keys: &CacheKeys) -> Result<Self, Error> {
        let Some(panel) = keys.panel_members(run.condition) else { return Ok(Self::default()) };
        let (conditions, analysis) = (&results.study.conditions, results.study.analysis());
        let own =
            conditions.iter().position(|it| it.name == run.condition.name).expect("a run is of its study");
        let most = analysis.most_opponents(run.condition.populations.len());

        let mut peers = Vec::new();
        let replicates = 1..=run.condition.replicates().min(analysis.panel);
        for replicate in replicates.filter(|&it| it != run.replicate) {
            let generations = results.progress(Run { replicate, ..run })?.generations();
            for (population, generation) in generations.into_iter().enumerate() {
                peers.push((own, Player { replicate, population, generation }));
            }
        }
        let read = |members: Vec<(usize, Player)>| -> Result<Vec<Finalist>, Error> {
            members.into_iter().filter_map(|member| Finalist::read(results, member).transpose()).collect()
        };
        let is_one_run =
            panel.members.iter().all(|&(index, it)| (index, it.replicate) == (own, run.replicate));
        Ok(Self { opponents: read(panel.opponents(run, most))?, is_one_run, peers: read(peers)? })
    }
}

impl Finalist {
    /// Reads a champion's genes from its run's file. There are none if the run has not begun.
    fn read(results: Results, (index, player): (usize, Player)) -> Result<Option<Self>, Error> {
        let condition = &results.study.conditions[index];
        let Some(store) = results.store(Run { condition, replicate: player.replicate })? else {
            return Ok(None);
        };
        let population = &condition.populations[player.population];
        let genes = population.encoding.write(&store.champion(population, player.generation)?);
        Ok(Some(Self { condition: index, player, genes }))
    }

    /// Prepares the champion for a world. Settling may differ between conditions, so each world prepares it afresh.
    pub(super) fn participant(&self, world: &Environment, study: &Study) -> Participant {
        let encoding = &study.conditions[self.condition].populations[self.player.population].encoding;
        Participant::new(world, encoding, &encoding.read(&self.genes).expect("these genes were just written"))
    }
}
