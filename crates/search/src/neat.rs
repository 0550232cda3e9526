//! NEAT's search (Stanley and Miikkulainen 2002): species of like genomes, which share their fitness. The markings, and the
//! mutations that add structure, belong to each encoding.

use std::cmp::Ordering;

use base::{DynEncoding, Genome, MarkedGene};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::member::current_phase;
use crate::wheel::RouletteWheel;
use crate::{Member, OffspringFactory, Optimiser, Phase};

/// What a difference of 1 between matching genes counts for, beside a gene that has no match.
const WEIGHT_COEFFICIENT: f32 = 0.4;
/// The compatibility threshold at first, and the factor by which it moves in a generation.
const FIRST_THRESHOLD: f32 = 0.5;
const THRESHOLD_FACTOR: f32 = 1.15;
/// The threshold stays within these bounds, so that it can soon answer a change.
const THRESHOLDS: [f32; 2] = [0.02, 5.0];
/// The population has room for one species in this many robots.
const ROBOTS_PER_SPECIES: usize = 5;
/// A species keeps its best robot if it is due at least this many places.
const PLACES_FOR_AN_ELITE: usize = 4;

/// NEAT. Genomes are sorted into species by their historical markings. Each species has children in proportion to its mean
/// score, and robots compete and mate only within it, so a new structure has time to be tuned.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Neat {
    /// How many species to aim for, by moving the compatibility threshold. The aim is at most a fifth of the size.
    #[schemars(range(min = 1, max = 1000))]
    species: usize,
    /// The share of each species that may have children.
    #[schemars(range(min = 0.0, max = 1.0))]
    survival: f64,
    /// A species dies out after this many generations without a better score, unless it has the best robot.
    #[schemars(range(min = 1, max = 100_000))]
    stagnation: u32,
    /// The share of children that have two parents. Each child is then mutated.
    #[schemars(range(min = 0.0, max = 1.0))]
    crossover: f64,
    /// Scales every rate of mutation.
    #[schemars(range(min = 0.0, max = 100.0))]
    mutation: f64,
}

impl Default for Neat {
    fn default() -> Self {
        Self { species: 8, survival: 0.2, stagnation: 15, crossover: 0.5, mutation: 1.0 }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Speciation {
    /// Genomes that are nearer than this may be of one species.
    threshold: f32,
    /// The task on which the records were set.
    phase: Phase,
    /// The species in order of their best scores. Each has a run of the kept members, best first.
    species: Vec<Species>,
}

impl Default for Speciation {
    fn default() -> Self {
        Self { threshold: FIRST_THRESHOLD, phase: Phase::default(), species: Vec::new() }
    }
}

#[derive(Serialize, Deserialize)]
struct Species {
    /// The genes of its latest best member, in order of marking.
    representative: Vec<MarkedGene>,
    /// Its best score so far, and the generations since.
    record: f64,
    stagnant: u32,
    /// Its share of the next generation, relative to the others'.
    fitness: f64,
    /// How many of the kept members are its own.
    parents: usize,
}

impl Optimiser for Neat {
    type State = Speciation;

    fn ask(
        &self,
        state: &Speciation,
        mut kept: &[Member],
        size: usize,
        factory: &mut OffspringFactory,
    ) -> Vec<Genome> {
        if kept.is_empty() {
            return (0..size).map(|_| factory.founder_at_rate(self.mutation)).collect();
        }
        let mut genomes = Vec::new();
        for (species, places) in
            state.species.iter().zip(places(&state.species, size, factory.stream().unit()))
        {
            let parents = kept.split_off(..species.parents).expect("that was checked");
            let has_elite = genomes.is_empty() || places >= PLACES_FOR_AN_ELITE;
            genomes.extend(has_elite.then(|| parents[0].genome.clone()));
            genomes.extend((usize::from(has_elite)..places).map(|_| self.child(parents, factory)));
        }
        genomes
    }

    fn tell(
        &self,
        state: &mut Speciation,
        kept: &mut Vec<Member>,
        mut scored: Vec<Member>,
        encoding: &dyn DynEncoding,
    ) {
        if std::mem::replace(&mut state.phase, current_phase(&scored)) != state.phase {
            state.species.iter_mut().for_each(|species| species.record = f64::MIN);
        }
        scored.sort_by(Member::by_rank);
        let worst = scored.iter().rfind(|member| member.is_sound).unwrap_or(&scored[0]).score;
        let aim = self.species.min(scored.len() / ROBOTS_PER_SPECIES).max(1);
        let sorted = state.speciate(scored, aim, encoding);

        kept.clear();
        for (mut species, mut members) in sorted {
            let best = members[0].score;
            species.stagnant = if best > species.record { 0 } else { species.stagnant + 1 };
            species.record = species.record.max(best);
            if species.stagnant < self.stagnation || kept.is_empty() {
                species.fitness =
                    members.iter().map(|it| (it.score - worst).max(0.0)).sum::<f64>() / members.len() as f64;
                members.truncate(((self.survival * members.len() as f64).ceil() as usize).max(1));
                species.parents = members.len();
                kept.extend(members);
                state.species.push(species);
            }
        }
    }

    fn check(&self, example: &Genome, encoding: &dyn DynEncoding) -> Result<(), String> {
        let refusal =
            "neat needs genes that it can line up: a CPPN, a \"neural-graph\" or a \"direct\" genome";
        encoding.marked_genes(example).map(drop).ok_or_else(|| refusal.into())
    }

    fn check_state(&self, state: &Speciation, kept: &[Member]) -> Result<(), String> {
        let parents = state.species.iter().map(|species| species.parents);
        let is_whole =
            parents.clone().all(|it| (1..=kept.len()).contains(&it)) && parents.sum::<usize>() == kept.len();
        is_whole.then_some(()).ok_or_else(|| "its species are not those of its members".into())
    }

    fn keeps_old_scores(&self) -> bool {
        false
    }
}

impl Neat {
    /// A child of one or two of some `parents`, which are in order of rank.
    fn child(&self, parents: &[Member], factory: &mut OffspringFactory) -> Genome {
        factory.create(|encoding, stream| {
            let [first, second] = [(); 2].map(|()| stream.below(parents.len()));
            let [fitter, other] = [first.min(second), first.max(second)].map(|it| &parents[it].genome);
            let unmutated = match stream.chance(self.crossover as f32) && first != second {
                true => encoding.crossed_aligned(fitter, other, stream),
                false => parents[first].genome.clone(),
            };
            encoding.mutant(&unmutated, self.mutation as f32, stream)
        })
    }
}

impl Speciation {
    /// Sorts members, which are in order of rank, into the nearest species or into new ones. Takes out the species that
    /// have members, in order of their best, and moves the threshold so that their number nears the `aim`.
    fn speciate(
        &mut self,
        members: Vec<Member>,
        aim: usize,
        encoding: &dyn DynEncoding,
    ) -> Vec<(Species, Vec<Member>)> {
        let genes_of = |member: &Member| {
            let mut genes = encoding.marked_genes(&member.genome).unwrap_or_default();
            genes.sort_by_key(|gene| gene.marking);
            genes
        };
        let (mut species, mut sorted) =
            (std::mem::take(&mut self.species), IndexMap::<usize, Vec<Member>>::new());
        for member in members {
            let genes = genes_of(&member);
            let distances = species.iter().map(|it| distance(&it.representative, &genes));
            let nearest = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
            let home = match nearest {
                // Unrelated founders are all far apart, and without a limit would each make a species.
                Some((home, distance)) if distance < self.threshold || sorted.len() >= 2 * aim => home,
                _ => {
                    species.push(Species {
                        representative: genes,
                        record: f64::MIN,
                        stagnant: 0,
                        fitness: 0.0,
                        parents: 0,
                    });
                    species.len() - 1
                }
            };
            sorted.entry(home).or_default().push(member);
        }
        let threshold = match sorted.len().cmp(&aim) {
            Ordering::Less => self.threshold / THRESHOLD_FACTOR,
            Ordering::Equal => self.threshold,
            Ordering::Greater => self.threshold * THRESHOLD_FACTOR,
        };
        self.threshold = threshold.clamp(THRESHOLDS[0], THRESHOLDS[1]);
        let renewed = |(home, members): (usize, Vec<Member>)| {
            (Species { representative: genes_of(&members[0]), ..species[home] }, members)
        };
        sorted.into_iter().map(renewed).collect()
    }
}

/// The compatibility distance between genomes whose genes are in order of marking: the genes that have no match, as a share
/// of the larger genome, and then the mean difference between those that match.
fn distance(a: &[MarkedGene], b: &[MarkedGene]) -> f32 {
    let difference = |own: &MarkedGene| {
        let other = b.binary_search_by_key(&own.marking, |gene| gene.marking).ok()?;
        Some((own.value - b[other].value).abs())
    };
    let (matches, sum) =
        a.iter().filter_map(difference).fold((0, 0.0), |(count, sum), it| (count + 1, sum + it));
    let unmatched = (a.len() + b.len()).saturating_sub(2 * matches);
    unmatched as f32 / a.len().max(b.len()).max(1) as f32 + WEIGHT_COEFFICIENT * sum / matches.max(1) as f32
}

/// How many of `size` places each species gets. The first has the best robot, and gets at least the place for that. Evenly
/// spaced pointers from a random `offset` give each its due to within one.
fn places(species: &[Species], size: usize, offset: f32) -> Vec<usize> {
    let (wheel, mut places) =
        (RouletteWheel::of_shares(species.iter().map(|it| it.fitness)), vec![0; species.len()]);
    places[0] = 1;
    (0..size - 1)
        .for_each(|place| places[wheel.at((place as f64 + f64::from(offset)) / (size - 1) as f64)] += 1);
    places
}
