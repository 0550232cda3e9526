//! The tables of a study that say what robots are made of.

use std::any::Any;

use base::schema::validate;
use base::{Invalid, Registry, Seed, schema_of};
use environment::{Body, BuildContext, Cuts, Environment, Files, PythonBrain, RobotChange, RobotEncoding};
use evolve::curriculum;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::kinds::Kinds;
use crate::varying::{Draws, Sampler, Variables};

/// The most bodies that are kept for their trials.
const MOST_BODIES: usize = 128;

/// Makes the encoding of the robots that a `body`, a `brain` and a `genome` table describe, with the sensors and motors
/// that `cut` names. Fills in the tables' defaults.
pub(crate) fn encoding(
    [body, brain, genome]: [&mut Value; 3],
    cut: &Value,
    world: &Environment,
    files: &Files,
    kinds: &Kinds,
    draws: Draws,
) -> Result<RobotEncoding, Invalid> {
    let of_body = Variables::extract(body, kinds.bodies.schema()).map_err(|fault| fault.within("body"))?;
    let usual = plain_encoding([body, brain, genome], world, files, kinds)?;
    if of_body.is_empty() && cut.is_null() {
        return Ok(usual);
    }
    if !of_body.is_empty() && !usual.is_designed {
        return Err(Invalid::at(
            "body",
            "only the settings of a designed body can vary, and this body evolves",
        ));
    }
    let mut settings = json!({ "body": body, "brain": brain, "genome": genome, "cut": cut });
    let of_cut = Variables::extract(&mut settings["cut"], &schema_of::<Vec<String>>());
    of_body.restore(body);

    let founder = usual.founder(&mut Seed::new(0).stream());
    let (genes, example) = (usual.write(&founder), usual.robot(&founder).ok().map(|robot| robot.body));
    let (world, files, kinds) = (world.clone(), files.clone(), kinds.clone());
    let (has_one_body, is_body_fixed) = (usual.has_one_body, of_body.is_empty());
    let build = move |settings: Value| {
        let cut = cut_names(&settings["cut"], example.as_deref().filter(|_| has_one_body))?;
        if is_body_fixed {
            return Ok(RobotChange { encoding: None, cut });
        }
        let mut tables = ["body", "brain", "genome"].map(|key| settings[key].clone());
        let encoding = plain_encoding(tables.each_mut(), &world, &files, &kinds)?;
        let drawn = encoding.read(&genes).ok().and_then(|genome| encoding.robot(&genome).ok());
        let ports = |body: &dyn Body| (body.sensor_names(), body.effector_names());
        if drawn.map(|robot| ports(&*robot.body)) != example.as_deref().map(ports) {
            return Err(Invalid::at(
                "body",
                "a body needs the same sensors and motors in every trial, and would differ",
            ));
        }
        Ok(RobotChange { encoding: Some(encoding), cut })
    };
    let variables = of_body.within("body").and(of_cut.map_err(|fault| fault.within("cut"))?.within("cut"));
    Ok(usual.varied(Sampler { variables, settings, build }.into_varying(draws, MOST_BODIES)?))
}

/// The names in a `cut` that has no variables. If the robots all have one `body`, each name must be known to it.
fn cut_names(cut: &Value, body: Option<&dyn Body>) -> Result<Vec<String>, Invalid> {
    let mut cut = if cut.is_null() { json!([]) } else { cut.clone() };
    validate("cut", &mut cut, &schema_of::<Vec<String>>()).map_err(|fault| fault.within("cut"))?;
    let names = Vec::<String>::deserialize(cut).expect("it has just been checked");
    let check = |name: &String| body.map_or(Ok(()), |body| Cuts::check(name, body));
    names.iter().try_for_each(check).map_err(|why| Invalid::at("cut", why))?;
    Ok(names)
}

/// The encoding of some tables in which nothing varies.
fn plain_encoding(
    [body, brain, genome]: [&mut Value; 3],
    world: &Environment,
    files: &Files,
    kinds: &Kinds,
) -> Result<RobotEncoding, Invalid> {
    let [for_body, for_brain] = world.robot_defaults(kind_of(body), kind_of(brain));
    fill_in(body, for_body, &kinds.bodies);
    fill_in(brain, for_brain, &kinds.brains);
    let body_kind = kinds.bodies.make("body", body)?;
    let (mut brain_kind, genome) =
        (kinds.brains.make("brain", brain)?, &*kinds.genomes.make("genome", genome)?);
    if let Some(python) = (&mut *brain_kind as &mut dyn Any).downcast_mut::<PythonBrain>() {
        python.load(files, kinds.interpreter.as_deref()).map_err(|fault| fault.within("brain"))?;
    }
    let context = BuildContext { brain: &*brain_kind, genome, files: Some(files), world: Some(world) };
    let encoding = body_kind.encoding(context)?;
    if let Some(count) = brain_kind.as_kind().and_then(PythonBrain::parameters) {
        brain["parameters"] = count.into();
    }
    if let Err(needed) = world.accepts(&encoding) {
        let message = format!("a {} body cannot live in this world, which needs {needed}", body["kind"]);
        return Err(Invalid::at("kind", message).within("body"));
    }
    curriculum::staged(encoding, world)
}

/// The kind that a table names, or else an empty string.
pub(crate) fn kind_of(table: &Value) -> &str {
    table["kind"].as_str().unwrap_or_default()
}

/// Gives a table each of some defaults that it leaves out, and that its kind has a key for.
pub(crate) fn fill_in<T: ?Sized + 'static>(table: &mut Value, defaults: Value, kinds: &Registry<T>) {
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
