//! Novelty search (Lehman and Stanley 2011), and its form with local competition.

use base::{DynEncoding, Genome};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::genetic::Variation;
use crate::member::current_phase;
use crate::pareto::{at_indices, fronts, sort_by_crowding};
use crate::{Member, OffspringFactory, Optimiser, Phase};

/// One robot in this many of each generation joins the archive.
const ARCHIVED: usize = 20;
/// Bounds the archive, which is stored after every generation. A full archive drops every other entry.
const LARGEST_ARCHIVE: usize = 2000;

/// Novelty search. Robots are selected for how far their behaviour is from that of the population and of an archive of
/// earlier robots, and not for their scores. The robot with the best score is kept too, and is the champion.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Novelty {
    /// The behaviour descriptors: formulas over the world's measures and `score`. Distances between them are Euclidean, so
    /// give them like ranges.
    #[schemars(length(min = 1, max = 20))]
    descriptors: Vec<String>,
    /// A robot's novelty is its mean distance from this many of the nearest others.
    #[schemars(range(min = 1, max = 1000))]
    neighbours: usize,
    /// Whether robots are also selected for how many of those neighbours they outscore, as a second objective.
    local_competition: bool,
    #[serde(flatten)]
    variation: Variation,
}

impl Default for Novelty {
    fn default() -> Self {
        let descriptors = ["score", "effort", "contact"].map(String::from).into();
        Self { descriptors, neighbours: 15, local_competition: false, variation: Variation::default() }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Archive {
    /// The task on which the entries were measured.
    phase: Phase,
    entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    id: Option<u64>,
    descriptors: Vec<f64>,
    score: f64,
}

impl Entry {
    /// A member that failed a trial has no descriptors, and so no entry.
    fn of(member: &Member) -> Option<Self> {
        let (id, descriptors) = (member.genome.pedigree.id, member.criteria.clone());
        (!descriptors.is_empty()).then_some(Self { id, descriptors, score: member.score })
    }
}

impl Optimiser for Novelty {
    type State = Archive;

    /// The first kept member has the best score. The others are in order of merit, and a parent is the better of two.
    fn ask(&self, _: &Archive, kept: &[Member], size: usize, factory: &mut OffspringFactory) -> Vec<Genome> {
        let Some((best, others)) = kept.split_first() else {
            return (0..size).map(|_| factory.founder_at_rate(self.variation.mutation)).collect();
        };
        let parents = if others.is_empty() { kept } else { others };
        let child = |_| {
            factory.create(|encoding, stream| {
                let mut draw = || stream.below(parents.len());
                let [parent, mate] = [(); 2].map(|()| &parents[draw().min(draw())].genome);
                self.variation.child(parent, mate, encoding, stream)
            })
        };
        [best.genome.clone()].into_iter().chain((1..size).map(child)).collect()
    }

    fn tell(
        &self,
        archive: &mut Archive,
        kept: &mut Vec<Member>,
        mut scored: Vec<Member>,
        _: &dyn DynEncoding,
    ) {
        let (size, phase) = (scored.len(), current_phase(&scored));
        if std::mem::replace(&mut archive.phase, phase) != phase {
            archive.entries.clear();
        }
        scored.sort_by(Member::by_rank);
        let is_scored_again =
            |old: &Member| scored.iter().any(|it| it.genome.pedigree.id == old.genome.pedigree.id);
        kept.retain(|old| old.phase == phase && !is_scored_again(old));
        scored.append(kept);

        let entries = Vec::from_iter(scored.iter().map(Entry::of));
        let is_gone = |old: &&Entry| entries.iter().flatten().all(|it| it.id != old.id);
        let known = Vec::from_iter(entries.iter().flatten().chain(archive.entries.iter().filter(is_gone)));
        let merits = Vec::from_iter(
            entries.iter().map(|it| it.as_ref().map_or(Vec::new(), |it| self.merit(it, &known))),
        );

        let mut newcomers = Vec::from_iter((0..size).filter(|&at| !merits[at].is_empty()));
        newcomers.sort_by(|&a, &b| merits[b][0].total_cmp(&merits[a][0]));
        archive.add(newcomers.iter().take(size.div_ceil(ARCHIVED)).filter_map(|&at| Entry::of(&scored[at])));

        let mut fronts = fronts(&merits);
        fronts.iter_mut().for_each(|front| sort_by_crowding(front, &merits));
        let others = fronts.into_iter().flatten().filter(|&at| at > 0);
        *kept = at_indices(scored, [0].into_iter().chain(others).take(size).collect());
    }

    fn check(&self, _: &Genome, _: &dyn DynEncoding) -> Result<(), String> {
        self.variation.check().map_err(|fault| fault.message)
    }

    fn keeps_old_scores(&self) -> bool {
        true
    }

    fn criteria(&self) -> Vec<String> {
        self.descriptors.clone()
    }
}

impl Novelty {
    /// A robot's novelty among the `known`, and then any count of the neighbours that it outscores.
    fn merit(&self, own: &Entry, known: &[&Entry]) -> Vec<f64> {
        let distance = |other: &Entry| {
            let squares = own.descriptors.iter().zip(&other.descriptors).map(|(a, b)| (a - b) * (a - b));
            squares.sum::<f64>().sqrt().min(f64::MAX)
        };
        let others = known.iter().filter(|it| it.id != own.id);
        let mut nearest = Vec::from_iter(others.map(|it| (distance(it), it.score)));
        let by_distance = |a: &(f64, f64), b: &(f64, f64)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1));
        if nearest.len() > self.neighbours {
            nearest.select_nth_unstable_by(self.neighbours, by_distance);
            nearest.truncate(self.neighbours);
        }
        // A sum depends on its order, which the selection leaves open.
        nearest.sort_by(by_distance);
        let novelty = nearest.iter().map(|it| it.0 / nearest.len() as f64).sum();
        let outscored = nearest.iter().filter(|it| it.1 < own.score).count() as f64;
        [novelty].into_iter().chain(self.local_competition.then_some(outscored)).collect()
    }
}

impl Archive {
    fn add(&mut self, entries: impl Iterator<Item = Entry>) {
        for entry in entries {
            self.entries.retain(|it| it.id != entry.id);
            self.entries.push(entry);
        }
        if self.entries.len() > LARGEST_ARCHIVE {
            self.entries = self.entries.drain(..).step_by(2).collect();
        }
    }
}
