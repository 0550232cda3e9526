//! A search on a function of a few numbers, run as a study runs it.

use std::sync::Arc;

use base::{EncodingOf, Genome, Seed};
use genome::{Direct, GenomeKind};
use rabbitstew_search::{Member, OffspringFactory, Search, SearchKind, kinds};
use serde_json::Value;

/// What a failed trial scores.
pub(crate) const WORST: f64 = -1e6;

pub(crate) type Points = Arc<dyn EncodingOf<Vec<f64>>>;

/// A direct genome of `count` numbers, each a unit, of which a mutation changes one on average. Its body is the
/// whole part of the first.
pub(crate) fn points(count: usize, [low, high]: [f32; 2]) -> Points {
    let decode = move |genes: &mut genome::Genes| -> Vec<f64> {
        let number = |_| {
            genes.begin_unit();
            genes.real(low, high).into()
        };
        (0..count).map(number).collect()
    };
    GenomeKind::Direct(Direct { changes: 1.0 })
        .encoding(Box::new(decode), |point| point[0].floor() as i32 as u32)
}

/// A score and criteria, which are the cases too; or none, if the trial fails.
pub(crate) type Merit = Option<(f64, Vec<f64>)>;

pub(crate) fn member(genome: Genome, merit: Merit) -> Member {
    let mut member = Member::new(genome, WORST);
    member.is_sound = merit.is_some();
    if let Some((score, criteria)) = merit {
        (member.score, member.cases, member.criteria) = (score, criteria.clone(), criteria);
    }
    member
}

pub(crate) struct Rig {
    pub(crate) kind: Box<dyn SearchKind>,
    pub(crate) search: Box<dyn Search>,
    pub(crate) encoding: Points,
    pub(crate) generation: u32,
    seed: Seed,
}

impl Rig {
    pub(crate) fn new(settings: &Value, size: usize, encoding: &Points, seed: u64) -> Self {
        let kind = kinds().build(settings).unwrap().thing;
        Self {
            search: kind.start(size),
            kind,
            encoding: encoding.clone(),
            generation: 0,
            seed: Seed::new(seed),
        }
    }

    pub(crate) fn point(&self, genome: &Genome) -> Vec<f64> {
        self.encoding.phenotype(genome).unwrap()
    }

    pub(crate) fn ask(&self) -> Vec<Genome> {
        let seed = self.seed.number(self.generation.into());
        self.search.ask(&mut OffspringFactory::new(&*self.encoding, seed).of_generation(self.generation))
    }

    pub(crate) fn tell(&mut self, scored: Vec<Member>) {
        let seed = self.seed.number(self.generation.into()).name("tell");
        self.search.tell(scored, &*self.encoding, &mut seed.stream());
        self.generation += 1;
    }

    /// Runs one generation, and returns it.
    pub(crate) fn advance(&mut self, fitness: impl Fn(&[f64]) -> Merit) -> Vec<Member> {
        let evaluated = |genome: Genome| member(genome.clone(), fitness(&self.point(&genome)));
        let scored: Vec<Member> = self.ask().into_iter().map(evaluated).collect();
        self.tell(scored.clone());
        scored
    }

    /// Runs one generation in which merit goes by place, and returns the ids.
    pub(crate) fn assign(&mut self, merit: impl Fn(usize) -> Merit) -> Vec<Option<u64>> {
        let genomes = self.ask();
        let ids = genomes.iter().map(|genome| genome.pedigree.id).collect();
        self.tell(genomes.into_iter().enumerate().map(|(place, it)| member(it, merit(place))).collect());
        ids
    }

    /// By way of text, as in a file.
    pub(crate) fn saved(&self) -> Value {
        serde_json::from_str(&self.search.save(&*self.encoding).to_string()).unwrap()
    }

    /// What its chart shows.
    pub(crate) fn elites(&self) -> Vec<Member> {
        self.kind.elite_set().unwrap().elites(self.search.kept().into_iter().cloned().collect())
    }
}

pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}

/// Within four deviations of a binomial count.
#[track_caller]
pub(crate) fn assert_share(found: usize, draws: usize, chance: f64) {
    let (expected, found) = (draws as f64 * chance, found as f64);
    assert!(
        (found - expected).abs() <= 4.0 * (expected * (1.0 - chance)).sqrt(),
        "{found}, not about {expected}"
    );
}
