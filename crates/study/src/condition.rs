//! One combination of a study's settings, and its runs.

use base::{Genome, Invalid, Seed, suggestion};
use body::Breed;
use indexmap::IndexMap;
use search::{Nursery, SearchKind};
use serde_json::{Map, Value};
use world::World;

use crate::Kinds;
use crate::file::founders::Founders;
use crate::file::sweep::DEFAULT;
use crate::file::{Change, MOST_GENERATIONS, PopulationSettings, Settings, validate};
use crate::kinds::{breed, build};

const MOST_POPULATIONS: usize = 16;
const LONGEST_NAME: usize = 40;
/// pandas or R would read these as missing values.
const TAKEN_FOR_NOTHING: [&str; 6] = ["NA", "NaN", "nan", "NULL", "null", "None"];

/// One combination of a study's settings.
pub struct Condition {
    /// Safe in a file name and in a table.
    pub name: String,
    /// What sets it apart: each swept key with its value, and `case` with the name of its case.
    pub levels: IndexMap<String, Value>,
    /// The task.
    pub world: Box<dyn World>,
    /// In the file's order.
    pub populations: Vec<Population>,
    /// With every default filled in.
    pub(crate) settings: Settings,
}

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
    /// The genomes that it starts from, if not random ones.
    pub(crate) stock: Vec<Genome>,
}

/// One replicate of one condition: the unit that is independent of all others.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// Its settings.
    pub condition: &'a Condition,
    /// Counted from one.
    pub replicate: u32,
}

impl Condition {
    /// `schema` is that of `kinds`.
    pub(crate) fn build(mut given: Value, schema: &Value, kinds: &Kinds) -> Result<Self, Invalid> {
        validate("the study", &mut given, schema)?;
        if given["generations"].is_null()
            && ["evaluations", "seconds"].iter().any(|it| given["budget"][it].is_number())
        {
            given["generations"] = MOST_GENERATIONS.into();
        }
        let mut settings: Settings =
            serde_json::from_value(given).map_err(|it| Invalid::new(it.to_string()))?;
        let world = build(&kinds.worlds, "world", &mut settings.world)?;
        if !(1..=MOST_POPULATIONS).contains(&settings.populations.len()) {
            return Err(Invalid::at(
                "populations",
                format!("a study has 1 to {MOST_POPULATIONS} populations"),
            ));
        }
        let (mut populations, mut names) = (Vec::new(), Vec::new());
        for (name, own) in &mut settings.populations {
            let built = check_name("a population", name, &names)
                .and_then(|()| Population::build(name, own, &*world, kinds));
            populations.push(built.map_err(|fault| fault.within(name).within("populations"))?);
            names.push(name);
        }
        let mut condition =
            Self { name: DEFAULT.into(), levels: IndexMap::new(), world, populations, settings };
        for index in 0..condition.populations.len() {
            condition.populations[index].generations = condition.affordable(&condition.populations[index])?;
        }
        Ok(condition)
    }

    fn affordable(&self, population: &Population) -> Result<u32, Invalid> {
        let (budget, size) = (&self.settings.budget, population.size as f64);
        let limits = [
            ("evaluations", budget.evaluations.map(|it| it as f64), size),
            ("seconds", budget.seconds, size * self.seconds_per_evaluation()),
        ];
        limits.into_iter().try_fold(self.settings.generations, |most, (key, limit, cost)| {
            match limit.map_or(most, |limit| (limit / cost + 1e-9) as u32) {
                0 => {
                    let message =
                        format!("one generation of \"{}\" already takes {cost} {key}", population.name);
                    Err(Invalid::at(key, message).within("budget"))
                }
                paid_for => Ok(paid_for.min(most)),
            }
        })
    }

    pub(crate) fn stocked(mut self, founders: &Founders) -> Result<Self, Invalid> {
        for (population, (name, own)) in self.populations.iter_mut().zip(&self.settings.populations) {
            let stock = founders.stock(&own.founders, population.breed.genetics());
            population.stock = stock.map_err(|fault| fault.within(name).within("populations"))?;
        }
        Ok(self)
    }

    /// Independent runs.
    pub fn replicates(&self) -> u32 {
        self.settings.replicates
    }

    /// Of the population that goes on longest.
    pub fn generations(&self) -> u32 {
        self.populations.iter().map(|population| population.generations).max().unwrap_or(0)
    }

    /// The score at which a population stops.
    pub fn target(&self) -> Option<f64> {
        self.settings.budget.target
    }

    /// The trials behind one score.
    pub fn trials_per_evaluation(&self) -> usize {
        self.world.trials(Seed::new(0), false).len()
    }

    /// Their length together.
    pub fn seconds_per_evaluation(&self) -> f64 {
        self.trials_per_evaluation() as f64 * self.world.clock().seconds()
    }

    /// Whether robots are scored against each other, at least once any warm-up is over.
    pub fn is_contest(&self) -> bool {
        self.world.has_opponent(u32::MAX)
    }

    /// Whether it is a contest that ends before its warm-up does.
    pub fn is_all_warm_up(&self) -> bool {
        self.is_contest() && !self.world.has_opponent(self.generations())
    }

    /// Its settings, with every default filled in.
    pub fn to_json(&self) -> Value {
        serde_json::to_value(&self.settings).expect("settings are plain data")
    }

    pub(crate) fn check_change(&self, change: &Change, kinds: &Kinds) -> Result<(), Invalid> {
        let Some(own) = self.settings.populations.get(&change.population) else {
            let hint = suggestion(&change.population, self.settings.populations.keys().map(String::as_str));
            return Err(Invalid::at(
                "population",
                format!("there is no population \"{}\"; {hint}", change.population),
            ));
        };
        changed_search(&own.search, &change.search, kinds).map(drop)
    }
}

/// A search whose settings have some new values, and those settings.
pub(crate) fn changed_search(
    settings: &Value,
    values: &Map<String, Value>,
    kinds: &Kinds,
) -> Result<(Box<dyn SearchKind>, Value), Invalid> {
    if values.get("kind").is_some_and(|kind| *kind != settings["kind"]) {
        return Err(
            Invalid::at("kind", "a search cannot change its kind in the course of a run").within("search")
        );
    }
    let mut settings = settings.clone();
    for (key, value) in values {
        settings[key] = value.clone();
    }
    Ok((build(&kinds.searches, "search", &mut settings)?, settings))
}

impl Population {
    fn build(
        name: &str,
        settings: &mut PopulationSettings,
        world: &dyn World,
        kinds: &Kinds,
    ) -> Result<Self, Invalid> {
        let breed = breed(&mut settings.body, &mut settings.brain, world, kinds)?;
        let mut nursery = Nursery::new(breed.genetics(), Seed::new(0));
        if breed.genetics().viability(&nursery.founder()).is_err() {
            let causes = nursery.rejections().iter().max_by_key(|&(_, count)| count);
            let cause = causes.map_or(String::new(), |(cause, _)| format!("; most often, {cause}"));
            return Err(Invalid::at(
                "body",
                format!("almost no random robot is valid under these settings{cause}"),
            ));
        }
        build(&kinds.searches, "search", &mut settings.search)?;
        Ok(Self {
            name: name.to_owned(),
            size: settings.size as usize,
            generations: 0,
            breed,
            stock: Vec::new(),
        })
    }
}

impl Run<'_> {
    /// The root of its random streams. No two runs share one, whatever is added to the study.
    pub(crate) fn seed(&self) -> Seed {
        let seed = Seed::new(self.condition.settings.seed).number(self.replicate.into());
        if self.condition.levels.is_empty() {
            seed
        } else {
            seed.name("condition").name(&self.condition.name)
        }
    }

    /// The seed of a generation's trials, which all its populations share.
    pub(crate) fn starts(&self, generation: u32) -> u32 {
        self.seed().name("starts").number(generation.into()).stream().bits()
    }

    /// The name of a file about something in this run, without its extension.
    pub fn stem(&self, subject: &str) -> String {
        let (condition, replicate) = (&self.condition.name, self.replicate);
        if self.condition.levels.is_empty() {
            format!("{subject}-r{replicate}")
        } else {
            format!("{condition}+{subject}-r{replicate}")
        }
    }

    /// The study's changes that concern it.
    pub(crate) fn changes(&self) -> impl Iterator<Item = &Change> {
        self.condition.settings.changes.iter().filter(|change| {
            change.condition.as_ref().is_none_or(|it| *it == self.condition.name)
                && change.replicate.is_none_or(|it| it == self.replicate)
        })
    }
}

/// Such a name goes into file names, on systems that may ignore case, and into spreadsheets.
pub(crate) fn check_name(what: &str, name: &str, others: &[&str]) -> Result<(), Invalid> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
    if !is_plain || name.len() > LONGEST_NAME {
        let rule =
            format!("up to {LONGEST_NAME} letters, digits, - and _, and begins with a letter or digit");
        return Err(Invalid::new(format!("{what} cannot be called {name:?}; its name is {rule}")));
    }
    if TAKEN_FOR_NOTHING.contains(&name) {
        return Err(Invalid::new(format!(
            "{what} cannot be called {name:?}, which pandas or R reads as a missing value"
        )));
    }
    match others.iter().find(|other| other.to_lowercase() == name.to_lowercase()) {
        Some(other) if *other == name => Err(Invalid::new(format!("the name \"{name}\" is already taken"))),
        Some(other) => Err(Invalid::new(format!("\"{name}\" and \"{other}\" differ only in case"))),
        None => Ok(()),
    }
}
