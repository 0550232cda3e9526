//! A study that has been checked and is ready to run.

use base::{Built, Invalid, Registry, Seed, suggestion};
use body::{BodyKind, Breed, Sense};
use brain::BrainKind;
use search::{Nursery, SearchKind};
use serde_json::Value;
use world::World;

use crate::file::{self, FORMAT, PopulationSettings, Settings, validate};
use crate::{Error, Source};

const MOST_POPULATIONS: usize = 16;
const LONGEST_NAME: usize = 40;

/// Every kind that a study file may name. The default holds the built-in ones.
#[expect(missing_docs, reason = "the names say it all")]
pub struct Kinds {
    pub worlds: Registry<dyn World>,
    pub bodies: Registry<dyn BodyKind>,
    pub brains: Registry<dyn BrainKind>,
    pub searches: Registry<dyn SearchKind>,
}

impl Default for Kinds {
    fn default() -> Self {
        Self {
            worlds: world::kinds(),
            bodies: body::kinds(),
            brains: brain::kinds(),
            searches: search::kinds(),
        }
    }
}

/// A study that has been checked and is ready to run.
pub struct Study {
    /// With every default filled in.
    pub(crate) settings: Settings,
    /// The task.
    pub world: Box<dyn World>,
    /// In the file's order.
    pub populations: Vec<Population>,
}

/// One population of a study.
pub struct Population {
    /// Safe in a file name and in a table.
    pub name: String,
    /// Individuals in each generation.
    pub size: usize,
    /// Its genomes, and the robots that they make.
    pub breed: Breed,
    pub(crate) search: Box<dyn SearchKind>,
}

impl Study {
    /// Checks a study, and makes its parts.
    pub fn new(source: &Source, kinds: &Kinds) -> Result<Self, Error> {
        Self::build(source.settings.clone(), kinds).map_err(|fault| source.locate(&fault))
    }

    pub(crate) fn build(mut given: Value, kinds: &Kinds) -> Result<Self, Invalid> {
        if let Some(format) = given["format"].as_u64().filter(|&format| format > FORMAT.into()) {
            return Err(Invalid::at(
                "format",
                format!("format {format} needs a newer Rabbitstew; this one reads {FORMAT}"),
            ));
        }
        validate("the study", &mut given, &file::schema(kinds))?;
        let mut settings: Settings =
            serde_json::from_value(given).map_err(|error| Invalid::new(error.to_string()))?;
        let world = build(&kinds.worlds, "world", &mut settings.world)?;
        if !(1..=MOST_POPULATIONS).contains(&settings.populations.len()) {
            return Err(Invalid::at(
                "populations",
                format!("a study has 1 to {MOST_POPULATIONS} populations"),
            ));
        }
        let mut populations = Vec::new();
        for (name, own) in &mut settings.populations {
            let built =
                check_name(name, &populations).and_then(|()| Population::build(name, own, &*world, kinds));
            populations.push(built.map_err(|fault| fault.within(name).within("populations"))?);
        }
        Ok(Self { settings, world, populations })
    }

    /// Independent runs.
    pub fn replicates(&self) -> u32 {
        self.settings.replicates
    }

    /// Generations in each run.
    pub fn generations(&self) -> u32 {
        self.settings.generations
    }

    /// The study as a file, with every default filled in.
    pub fn to_toml(&self) -> String {
        toml::to_string(&self.settings).expect("settings are tables, lists, numbers and text")
    }

    pub(crate) fn to_json(&self) -> Value {
        serde_json::to_value(&self.settings).expect("settings are plain data")
    }

    /// Whether robots are alone in every generation.
    pub fn is_all_warm_up(&self) -> bool {
        !self.world.has_opponent(self.generations())
    }

    /// The root of one replicate's random streams.
    pub(crate) fn seed(&self, replicate: u32) -> Seed {
        Seed::new(self.settings.seed).number(replicate.into())
    }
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
        let search = build(&kinds.searches, "search", &mut settings.search)?;
        Ok(Self { name: name.to_owned(), size: settings.size as usize, breed, search })
    }
}

/// Makes the thing that the table under `key` describes, and fills in the table's defaults.
pub(crate) fn build<T: ?Sized + 'static>(
    kinds: &Registry<T>,
    key: &str,
    table: &mut Value,
) -> Result<Box<T>, Invalid> {
    let built = validate(key, table, &kinds.schema()).and_then(|()| kinds.build(table));
    let Built { thing, settings } = built.map_err(|fault| fault.within(key))?;
    *table = settings;
    Ok(thing)
}

/// Pairs a body with a brain, for a world.
pub(crate) fn breed(
    body: &mut Value,
    brain: &mut Value,
    world: &dyn World,
    kinds: &Kinds,
) -> Result<Breed, Invalid> {
    let (body, brain) = (build(&kinds.bodies, "body", body)?, build(&kinds.brains, "brain", brain)?);
    let (senses, known) = (body.senses(), world.landmarks());
    for (index, landmark) in
        senses.landmarks.iter().enumerate().filter(|_| senses.sensors.contains(&Sense::Direction))
    {
        if !known.contains(&landmark.as_str()) {
            let message =
                format!("the world has no landmark \"{landmark}\"; {}", suggestion(landmark, known));
            return Err(Invalid::at(index, message).within("landmarks").within("body"));
        }
    }
    body.breed(&*brain).map_err(|fault| fault.within("brain"))
}

/// A population's name goes into file names, on systems that may ignore case, and into spreadsheets.
fn check_name(name: &str, others: &[Population]) -> Result<(), Invalid> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
    if !is_plain || name.len() > LONGEST_NAME {
        let rule =
            format!("up to {LONGEST_NAME} letters, digits, - and _, and begins with a letter or digit");
        return Err(Invalid::new(format!("a population cannot be called {name:?}; its name is {rule}")));
    }
    match others.iter().find(|other| other.name.to_lowercase() == name.to_lowercase()) {
        Some(other) => Err(Invalid::new(format!("\"{name}\" and \"{}\" differ only in case", other.name))),
        None => Ok(()),
    }
}
