//! The tables of a study that say what robots are made of.

use base::{Invalid, Registry};
use environment::{BuildContext, Environment, Files, RobotEncoding};
use evolve::curriculum;
use serde_json::Value;

use crate::kinds::Kinds;

/// Makes the encoding of the robots that a `body`, a `brain` and a `genome` table describe, and fills in their defaults.
pub(crate) fn encoding(
    [body, brain, genome]: [&mut Value; 3],
    world: &Environment,
    files: &Files,
    kinds: &Kinds,
) -> Result<RobotEncoding, Invalid> {
    let [for_body, for_brain] = world.robot_defaults(kind_of(body), kind_of(brain));
    fill_in(body, for_body, &kinds.bodies);
    fill_in(brain, for_brain, &kinds.brains);
    let body_kind = kinds.bodies.make("body", body)?;
    let (brain, genome) = (&*kinds.brains.make("brain", brain)?, &*kinds.genomes.make("genome", genome)?);
    let encoding =
        body_kind.encoding(BuildContext { brain, genome, files: Some(files), world: Some(world) })?;
    if let Err(needed) = world.accepts(&encoding) {
        let message = format!("a {} cannot live in this world, which needs {needed}", body["kind"]);
        return Err(Invalid::at("kind", message).within("body"));
    }
    curriculum::staged(encoding, world)
}

/// The kind that a table names, or else an empty string.
pub(crate) fn kind_of(table: &Value) -> &str {
    table["kind"].as_str().unwrap_or_default()
}

/// Gives a table each of some defaults that it leaves out, and that its kind has a key for.
fn fill_in<T: ?Sized + 'static>(table: &mut Value, defaults: Value, kinds: &Registry<T>) {
    for (key, value) in defaults.as_object().into_iter().flatten() {
        if table.get(key).is_none() && kinds.has_key(table, key) {
            table[key] = value.clone();
        }
    }
}

/// Where a table within a population's body or brain names no kind, gives it the kind of the world's default. This must
/// come before the population is checked, since the kind decides which keys are known.
pub(crate) fn complete_kinds(population: &mut Value, world: &Environment) {
    let defaults = world.robot_defaults(kind_of(&population["body"]), kind_of(&population["brain"]));
    for (name, defaults) in ["body", "brain"].into_iter().zip(&defaults) {
        for (key, default) in defaults.as_object().into_iter().flatten() {
            let table = population.get_mut(name).and_then(|it| it.get_mut(key)?.as_object_mut());
            if let Some((table, kind)) = table.zip(default.get("kind")) {
                table.entry("kind").or_insert_with(|| kind.clone());
            }
        }
    }
}
