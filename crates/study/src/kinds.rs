//! Makes the parts that a study's tables describe.

use base::{Built, Invalid, Registry, suggestion};
use body::{BodyKind, Breed, Sense};
use brain::BrainKind;
use search::SearchKind;
use serde_json::Value;
use world::World;

use crate::file::validate;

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
