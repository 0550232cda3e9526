//! A group of rovers that belongs to a world.

use std::collections::BTreeMap;

use base::{Genome, Invalid, Stream};
use body::{Breed, Makeup, Robot};
use serde_json::{Value, json};
use swarm::{Map, Rig};

use super::settings::{ANYWHERE, GroupSettings};

pub(crate) struct Group {
    pub name: String,
    pub count: usize,
    /// The layer on which it starts.
    pub start: Option<usize>,
    pub rig: Rig,
    breed: Breed,
    /// A champion's.
    genome: Option<Genome>,
}

impl Group {
    /// Fills in the defaults of its body and brain.
    pub(crate) fn build(
        name: &str,
        settings: &mut GroupSettings,
        files: &BTreeMap<String, String>,
        (map, timestep): (&Map, f64),
    ) -> Result<Self, Invalid> {
        swarm::check_name("a group", name).map_err(Invalid::new)?;
        let (breed, genome, rig) = match &settings.champion {
            Some(path) => champion(files.get(path), (map, timestep)).map_err(|fault| {
                Invalid::at("champion", format!("this champion cannot be a group here: {fault}"))
            })?,
            None => {
                let tables = [&mut settings.body, &mut settings.brain, &mut json!({ "kind": "direct" })];
                breed(tables, (map, timestep)).map(|(breed, rig)| (breed, None, rig))?
            }
        };
        Ok(Self {
            name: name.to_owned(),
            count: settings.count,
            start: start(&settings.start, map)?,
            rig,
            breed,
            genome,
        })
    }

    /// That of which each rover is a copy, in one trial.
    pub(crate) fn robot(&self, stream: &mut Stream) -> Robot {
        let genome = self.genome.clone().unwrap_or_else(|| self.breed.genetics().founder(stream));
        self.breed.robot(&genome).expect("every brain makes a rover")
    }
}

/// The layer that the key `start` names, unless it says anywhere.
pub(crate) fn start(name: &str, map: &Map) -> Result<Option<usize>, Invalid> {
    (name != ANYWHERE).then(|| map.layer(name)).transpose().map_err(|why| Invalid::at("start", why))
}

fn champion(text: Option<&String>, site: (&Map, f64)) -> Result<(Breed, Option<Genome>, Rig), Invalid> {
    let file = text.and_then(|text| serde_json::from_str::<Value>(text).ok()).filter(Value::is_object);
    let file = file.ok_or_else(|| Invalid::new("its file is missing"))?;
    let (breed, rig) = breed(["body", "brain", "encoding"].map(|key| file[key].clone()).each_mut(), site)?;
    let genes = file["genome"].pointer("/members/0").unwrap_or(&file["genome"]);
    let genome = breed.genetics().read(genes).map_err(Invalid::new)?;
    Ok((breed, Some(genome), rig))
}

fn breed(
    [body, brain, genome]: [&mut Value; 3],
    (map, timestep): (&Map, f64),
) -> Result<(Breed, Rig), Invalid> {
    for (table, kind) in [(&mut *body, "rover"), (&mut *brain, "scripted")] {
        table.as_object_mut().map(|table| table.entry("kind").or_insert(kind.into()));
    }
    if body["kind"] != "rover" {
        return Err(Invalid::at("body", "a group's body is a \"rover\""));
    }
    let (body, brain) = (body::kinds().make("body", body)?, brain::kinds().make("brain", brain)?);
    let breed = body.breed(Makeup::new(&brain, &*genome::kinds().make("genome", genome)?))?;
    let rig = Rig::new(body.rover().expect("its kind says so"), map, timestep)
        .map_err(|fault| fault.within("body"))?;
    Ok((breed, rig))
}
