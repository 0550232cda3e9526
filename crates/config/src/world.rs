//! Builds a world from its table.

use std::sync::Arc;

use base::Invalid;
use environment::{Environment, EnvironmentInfo, Files, Sentence, WorldContext};
use serde_json::{Value, json};

use crate::kinds::Kinds;
use crate::varying::{Draws, Sampler, Variables};

const WORLD: &str = "world";
/// The most worlds that are kept for their trials, and the most bytes of their scenes.
const MOST_WORLDS: f64 = 128.0;
const MOST_BYTES: f64 = 64e6;

/// Makes the world that a table describes, and fills in the table's defaults.
pub(crate) fn build(
    table: &mut Value,
    files: &Files,
    kinds: &Kinds,
    draws: Draws,
) -> Result<Environment, Invalid> {
    let Kinds { worlds, brains, genomes, interpreter, .. } = kinds.clone();
    let context = WorldContext { files: files.clone(), brains, genomes, interpreter };
    let variables = Variables::extract(table, worlds.schema()).map_err(|fault| fault.within(WORLD))?;
    let mut world = *worlds.make_in(WORLD, table, &context)?;
    if variables.is_empty() {
        return Ok(world);
    }
    let (settings, typical) = (json!({ WORLD: table }), world.info.clone());
    variables.restore(table);
    let sentence =
        "Some settings of the world varied from start to start, and any values above are typical ones: {}.";
    Arc::make_mut(&mut world.info).methods.push(Sentence::new(sentence, &[&variables.worded()]));
    let capacity = (MOST_BYTES / typical.footprint.scene).clamp(1.0, MOST_WORLDS) as usize;
    let build = move |mut settings: Value| {
        let drawn = worlds.make_in(WORLD, &mut settings[WORLD], &context)?;
        check_alike(&typical, &drawn.info).map_err(|fault| fault.within(WORLD)).map(|()| *drawn)
    };
    let sampler = Sampler { variables: variables.within(WORLD), settings, build };
    Ok(world.varied(sampler.into_varying(draws, capacity)?))
}

/// Refuses a drawn world that evolution could not take for the typical one.
fn check_alike(typical: &EnvironmentInfo, drawn: &EnvironmentInfo) -> Result<(), Invalid> {
    let (a, b) = (typical, drawn);
    let facts = [
        ("the number of starts", (a.starts, a.swaps_sides) == (b.starts, b.swaps_sides)),
        ("the number of robots in a bout", a.robots == b.robots),
        ("the stages of evolution", a.curriculum == b.curriculum),
        (
            "the measures, and the terms of the scene that formulas use,",
            a.measure_names() == b.measure_names(),
        ),
        (
            "the way in which trials are combined",
            (a.fitness.worst, a.fitness.combine) == (b.fitness.worst, b.fitness.combine),
        ),
        ("the names of points and objects", a.landmarks == b.landmarks),
    ];
    match facts.into_iter().find(|(_, is_alike)| !is_alike) {
        Some((what, _)) => {
            Err(Invalid::new(format!("{what} must be the same in every trial, and would differ")))
        }
        None => Ok(()),
    }
}
