//! Makes the parts that a study's tables describe.

use base::{Built, Invalid, Registry, suggestion};
use body::{BodyKind, Breed, Makeup, Sense, Senses};
use brain::BrainKind;
use genome::GenomeKind;
use search::SearchKind;
use serde_json::Value;
use world::World;

use crate::file::attachments::Attachments;
use crate::file::validate;

/// Every kind that a study file may name. The default holds the built-in ones.
#[expect(missing_docs, reason = "the names say it all")]
pub struct Kinds {
    pub worlds: Registry<dyn World>,
    pub bodies: Registry<dyn BodyKind>,
    pub brains: Registry<BrainKind>,
    pub genomes: Registry<GenomeKind>,
    pub searches: Registry<dyn SearchKind>,
}

impl Default for Kinds {
    fn default() -> Self {
        Self {
            worlds: world::kinds(),
            bodies: body::kinds(),
            brains: brain::kinds(),
            genomes: genome::kinds(),
            searches: search::kinds(),
        }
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

/// The tables of a study that say what robots are made of.
pub(crate) struct Recipe<'a> {
    pub body: &'a mut Value,
    pub brain: &'a mut Value,
    pub genome: &'a mut Value,
}

impl Recipe<'_> {
    /// Makes the breed for a world, and fills in the tables' defaults.
    pub(crate) fn breed(
        self,
        world: &dyn World,
        files: &Attachments,
        kinds: &Kinds,
    ) -> Result<Breed, Invalid> {
        if let Value::Object(table) = self.body {
            table.entry("landmarks").or_insert_with(|| world.usual_landmarks().into());
        }
        let (body, brain) =
            (build(&kinds.bodies, "body", self.body)?, build(&kinds.brains, "brain", self.brain)?);
        let genome = build(&kinds.genomes, "genome", self.genome)?;
        check_landmarks(body.senses(), &world.landmarks())
            .map_err(|fault| fault.within("landmarks").within("body"))?;
        let loaded = body.path().and_then(|path| files.bodies.get(path));
        let breed = body.breed(Makeup { brain: &brain, genome: &genome, loaded })?;
        let turns: Vec<u32> = world.motions().iter().map(|motion| motion.decisions).collect();
        if turns.is_empty() { Ok(breed) } else { breed.chained(turns) }
    }
}

fn check_landmarks(senses: &Senses, known: &[&str]) -> Result<(), Invalid> {
    let can_point = senses.sensors.iter().any(|sense| matches!(sense, Sense::Direction | Sense::Offset));
    let mut sensed = senses.landmarks.iter().enumerate().filter(|_| can_point);
    let Some((index, unknown)) = sensed.find(|(_, name)| !known.contains(&name.as_str())) else {
        return Ok(());
    };
    let hint = if known.is_empty() {
        "it has none at all".into()
    } else {
        suggestion(unknown, known.iter().copied())
    };
    Err(Invalid::at(index, format!("the world has no landmark \"{unknown}\"; {hint}")))
}
