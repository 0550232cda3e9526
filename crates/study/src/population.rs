//! One population of a condition: its robots, its search, and what its generations cost.

use base::{Formula, Genome, Invalid, OneBody, Seed};
use body::{Breed, Heredity, Robot};
use search::{Chart, FIXED_KEYS, Nursery, SearchKind, Succession};
use serde_json::{Map, Value};
use world::World;

use crate::file::attachments::Attachments;
use crate::file::{Learning, PopulationSettings};
use crate::kinds::{Recipe, usual_search};
use crate::pairing::Pairing;
use crate::store::Store;
use crate::{Error, Kinds, worded};

/// Ends the refusal of whatever needs a score to mean the same in every generation.
pub(crate) const UNPHASED: &str = "so style cannot be phased in; set style.full_generation = 1";

/// One population of a condition.
pub struct Population {
    /// Safe in a file name and in a table.
    pub name: String,
    /// Individuals in each generation.
    pub size: usize,
    /// How many its budget pays for.
    pub generations: u32,
    /// Its genomes, and the robots that they make.
    pub breed: Breed,
    /// What its search finds besides a champion.
    pub chart: Option<Chart>,
    /// What its search needs to know of each robot: formulas over the world's measures and then the score.
    pub criteria: Vec<(String, Formula)>,
    /// The genomes that it starts from, if not random ones.
    pub(crate) stock: Vec<Genome>,
    /// Whether each run keeps one of the bodies that its breed has.
    has_one_body: bool,
    pub(crate) pairing: Pairing,
    pub(crate) learning: Learning,
    /// A valid genome.
    pub example: Genome,
}

impl Population {
    /// Fills in the defaults of its settings.
    pub(crate) fn build(
        name: &str,
        settings: &mut PopulationSettings,
        world: &dyn World,
        files: &Attachments,
        kinds: &Kinds,
    ) -> Result<Self, Invalid> {
        let PopulationSettings { size, body, one_body, brain, genome, search, pairing, learning, .. } =
            settings;
        let breed = Recipe { body, brain, genome }.breed(world, files, kinds)?;
        match breed.heredity() {
            Heredity::Searched if *size < 2 => {
                return Err(Invalid::at("size", "a search needs a size of 2 or more"));
            }
            Heredity::Searched if search.is_null() => *search = usual_search(body, *size, world),
            Heredity::Searched => {}
            Heredity::Fixed | Heredity::Communal => {
                (*size, *search, *learning) = (1, Value::Null, Learning::default())
            }
        }
        let (example, kind) = (example(&breed)?, search_of(search, kinds)?);
        if *one_body && (breed.has_one_body() || world.site().is_some()) {
            return Err(Invalid::at("one_body", "one_body has no effect, since this body does not evolve"));
        }
        if learning.steps > 0 {
            let fault = |why| Invalid::at("kind", why).within("learning");
            learning.kind.check(breed.genetics(), &example).map_err(fault)?;
        }
        let fixed = OneBody { genetics: breed.genetics(), model: example.clone() };
        let criteria = kind
            .check(*size as usize, if *one_body { &fixed } else { breed.genetics() }, &example)
            .and_then(|()| criteria(&*kind, search, world));
        if kind.keeps_old_scores() && world.phased_until().is_some() {
            let message = format!("this search compares scores from different generations, {UNPHASED}");
            return Err(Invalid::at("search", message));
        }
        let is_contest = world.has_opponent(u32::MAX);
        let chosen = pairing.take().unwrap_or_default();
        if !is_contest && chosen != Pairing::default() {
            return Err(Invalid::at("pairing", "robots are alone in this world, so they have no pairing"));
        }
        *pairing = is_contest.then(|| chosen.clone());
        Ok(Self {
            name: name.to_owned(),
            size: *size as usize,
            generations: 0,
            chart: kind.chart(),
            criteria: criteria.map_err(|fault| fault.within("search"))?,
            stock: Vec::new(),
            has_one_body: *one_body,
            pairing: chosen,
            learning: *learning,
            breed,
            example,
        })
    }

    /// A valid genome: the first that it starts from, or else a random one that depends on this seed.
    pub fn founder(&self, seed: Seed) -> Genome {
        Nursery::new(self.breed.genetics(), seed).stocked_with(&self.stock).founder()
    }

    /// Its genetics in a run with this seed, if that is to keep one body.
    pub(crate) fn one_body(&self, run: Seed) -> Option<OneBody<'_>> {
        let model = || self.founder(run.name("body").name(&self.name));
        self.has_one_body.then(|| OneBody { genetics: self.breed.genetics(), model: model() })
    }

    /// A robot that it could have.
    pub(crate) fn specimen(&self) -> (&Genome, Robot) {
        (&self.example, self.breed.robot(&self.example).expect("the example is valid"))
    }

    /// How often each robot is scored in a generation.
    pub(crate) fn tries(&self) -> u64 {
        1 + u64::from(self.learning.steps)
    }

    /// The evaluations in so many generations.
    pub fn evaluations(&self, generations: u32) -> u64 {
        self.size as u64 * self.tries() * u64::from(generations)
    }

    /// The champion of a past generation.
    pub(crate) fn best(&self, generation: u32, store: &Store) -> Result<Genome, Error> {
        let genes = store.top(&self.name, generation)?.swap_remove(0).genome;
        self.breed.genetics().read(&genes).map_err(|fault| store.damaged(fault))
    }

    /// Its search with some new values for its settings, and those settings.
    pub(crate) fn changed_search(
        &self,
        settings: &Value,
        values: &Map<String, Value>,
        kinds: &Kinds,
    ) -> Result<(Box<dyn SearchKind>, Value), Invalid> {
        let fixed = |key: &str| {
            Invalid::at(key, format!("a search cannot change its {key} in the course of a run"))
                .within("search")
        };
        let is_changed = |key: &&str| {
            values.get(*key).zip(settings.get(key)).is_some_and(|(new, old)| worded(new) != worded(old))
        };
        if let Some(key) = FIXED_KEYS.into_iter().find(is_changed) {
            return Err(fixed(key));
        }
        if settings.is_null() && !values.is_empty() {
            return Err(Invalid::at("search", format!("\"{}\" has no search", self.name)));
        }
        let mut settings = settings.clone();
        for (key, value) in values {
            settings[key] = value.clone();
        }
        let kind = search_of(&mut settings, kinds)?;
        kind.check(self.size, self.breed.genetics(), &self.example)
            .map_err(|fault| fault.within("search"))?;
        if !kind.criteria().iter().eq(self.criteria.iter().map(|it| &it.0)) {
            return Err(fixed("criteria"));
        }
        Ok((kind, settings))
    }
}

/// Null settings are those of a population that has no search.
fn search_of(settings: &mut Value, kinds: &Kinds) -> Result<Box<dyn SearchKind>, Invalid> {
    match settings {
        Value::Null => Ok(Box::new(Succession::default())),
        _ => kinds.searches.make("search", settings),
    }
}

fn example(breed: &Breed) -> Result<Genome, Invalid> {
    let mut nursery = Nursery::new(breed.genetics(), Seed::new(0));
    let founder = nursery.founder();
    breed.genetics().viability(&founder).map(|_| founder).map_err(|_| {
        let causes = nursery.rejections().iter().max_by_key(|&(_, count)| count);
        let cause = causes.map_or(String::new(), |(cause, _)| format!("; most often, {cause}"));
        Invalid::at("body", format!("almost no random robot is valid under these settings{cause}"))
    })
}

fn criteria(
    kind: &dyn SearchKind,
    settings: &Value,
    world: &dyn World,
) -> Result<Vec<(String, Formula)>, Invalid> {
    let names: Vec<&str> = world.measures().iter().map(|measure| measure.name).chain(["score"]).collect();
    let key = ["objectives", "axes"].into_iter().find(|&key| settings.get(key).is_some()).unwrap_or("kind");
    let parse = |(index, text): (usize, String)| match Formula::parse(&text, &names) {
        Ok(formula) => Ok((text, formula)),
        Err(why) => {
            Err(Invalid::at(index, format!("in {:?}: {why}", text.chars().take(60).collect::<String>()))
                .within(key))
        }
    };
    kind.criteria().into_iter().enumerate().map(parse).collect()
}
