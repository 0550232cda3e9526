//! The frozen opponents of a contest's outcomes.
//!
//! Every condition supplies as many, and they are taken in the order of their conditions' names. So no condition is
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
use crate::progress::RunProgress;
use crate::results::Results;

/// The final champions of the first replicates of all conditions that have one kind of contest.
pub(super) struct Roster {
    /// Each with its condition's place in the study.
    members: Vec<(usize, Player)>,
    /// Whether all their runs have ended.
    pub is_complete: bool,
    /// Differs whenever the members do.
    pub basis: String,
}

/// The generations of each population of a run, and whether it has ended.
pub(super) type Progress = (Vec<u32>, bool);

impl Roster {
    /// One for each kind of contest in a study. `progress` has that of the first replicates of each contest.
    pub(super) fn all(study: &Study, progress: &BTreeMap<String, Vec<Progress>>) -> BTreeMap<String, Self> {
        let mut contests = BTreeMap::<String, BTreeMap<&str, usize>>::new();
        for (place, condition) in study.conditions.iter().enumerate().filter(|it| it.1.is_contest()) {
            contests.entry(kind_of(condition)).or_default().insert(&condition.name, place);
        }
        contests.into_iter().map(|(kind, conditions)| (kind, Self::of(&conditions, progress))).collect()
    }

    fn of(conditions: &BTreeMap<&str, usize>, progress: &BTreeMap<String, Vec<Progress>>) -> Self {
        let depth = conditions.keys().map(|&name| progress[name].len()).min().unwrap_or(0);
        let (mut members, mut is_complete, mut bases) = (Vec::new(), true, Vec::new());
        for (&name, &place) in conditions {
            let runs = &progress[name][..depth];
            for (replicate, (generations, has_ended)) in (1..).zip(runs) {
                let player =
                    |(population, &generation)| (place, Player { replicate, population, generation });
                members.extend(generations.iter().enumerate().map(player));
                is_complete &= has_ended;
            }
            bases.push(basis_of(name, runs));
        }
        let basis = match &bases[..] {
            [only] => only.clone(),
            all => format!("of {} conditions, {}", all.len(), Seed::new(0).name(&all.join("; ")).digest()),
        };
        Self { members, is_complete, basis }
    }

    /// The members that a run's champions meet: all that are of another replicate, or everyone if there is but one.
    /// If those are too many, a sample of the run's own stands for them, or the analysis of a sweep would grow with its
    /// square.
    fn opponents(&self, run: Run, most: usize) -> Vec<(usize, Player)> {
        let has_others = self.members.iter().any(|(_, player)| player.replicate > 1);
        let members =
            self.members.iter().filter(|(_, player)| !has_others || player.replicate != run.replicate);
        let mut opponents = Vec::from_iter(members.copied());
        if opponents.len() > most {
            run.seed().name("panel").stream().shuffle(&mut opponents);
            opponents.truncate(most);
        }
        opponents
    }
}

/// Names the final champions of some of a condition's first runs.
pub(super) fn basis_of(condition: &str, runs: &[Progress]) -> String {
    format!("{condition} at {:?}", Vec::from_iter(runs.iter().map(|(generations, _)| generations)))
}

/// Outcomes in different kinds of world are never compared, so each has a roster of its own.
pub(super) fn kind_of(condition: &Condition) -> String {
    worded(&condition.settings.world["kind"])
}

/// The champions from other runs that one run's are to meet.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Panel {
    /// For its outcomes.
    pub(super) opponents: Vec<Finalist>,
    /// Whether those are the run's own champions and no others, since no other run has its kind of contest.
    pub(super) is_one_run: bool,
    /// For its ratings: those of its own condition's other first replicates.
    pub(super) peers: Vec<Finalist>,
}

/// A final champion.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Finalist {
    /// Its place in the study.
    condition: usize,
    pub player: Player,
    genes: Value,
}

impl Panel {
    pub(crate) fn of(results: Results, run: Run, keys: &CacheKeys) -> Result<Self, Error> {
        let Some(roster) = keys.roster(run.condition) else { return Ok(Self::default()) };
        let (conditions, analysis) = (&results.study.conditions, results.study.analysis());
        let own =
            conditions.iter().position(|it| it.name == run.condition.name).expect("a run is of its study");
        let most = analysis.most_opponents(run.condition.populations.len());

        let mut peers = Vec::new();
        for replicate in
            (1..=run.condition.replicates().min(analysis.panel)).filter(|&it| it != run.replicate)
        {
            let store = results.store(Run { replicate, ..run })?;
            let generations =
                RunProgress::of(run.condition, store.as_ref())?.generations().into_iter().enumerate();
            peers.extend(
                generations
                    .map(|(population, generation)| (own, Player { replicate, population, generation })),
            );
        }
        let read = |members: Vec<(usize, Player)>| -> Result<Vec<Finalist>, Error> {
            members.into_iter().filter_map(|member| Finalist::read(results, member).transpose()).collect()
        };
        Ok(Self {
            opponents: read(roster.opponents(run, most))?,
            is_one_run: roster
                .members
                .iter()
                .all(|&(place, player)| (place, player.replicate) == (own, run.replicate)),
            peers: read(peers)?,
        })
    }
}

impl Finalist {
    /// None, if its run has not begun.
    fn read(results: Results, (place, player): (usize, Player)) -> Result<Option<Self>, Error> {
        let condition = &results.study.conditions[place];
        let Some(store) = results.store(Run { condition, replicate: player.replicate })? else {
            return Ok(None);
        };
        let population = &condition.populations[player.population];
        let genes = population.encoding.write(&store.champion(population, player.generation)?);
        Ok(Some(Self { condition: place, player, genes }))
    }

    /// How a robot settles may differ between conditions, so it enters each world afresh.
    pub(super) fn enter(&self, world: &Environment, study: &Study) -> Participant {
        let encoding = &study.conditions[self.condition].populations[self.player.population].encoding;
        Participant::new(world, encoding, &encoding.read(&self.genes).expect("these genes were just written"))
    }
}
