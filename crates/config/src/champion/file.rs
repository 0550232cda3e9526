//! A champion as it is stored. `docs/results-folder.md` explains the keys.

use std::collections::BTreeMap;
use std::path::Path;

use base::json_fault;
use evolve::{Pairing, Schedule};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::attachments::Attachments;
use crate::condition::{FreshStarts, Run};
use crate::error::Error;
use crate::kinds::Kinds;
use crate::migration;

/// The version of the format of champions' files.
const FORMAT: u32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct File {
    format: u32,
    version: String,
    pub engine: u32,
    condition: String,
    pub replicate: u32,
    pub population: String,
    pub generation: u32,
    pub score: f64,
    pub measures: Value,
    pub seed: u32,
    /// The starts of the run's outcome. Files of format 1 do not have them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fresh_starts: Option<FreshStarts>,
    /// Whether the settings have been changed since the robot evolved.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub changed: bool,
    pub world: Value,
    pub body: Value,
    pub brain: Value,
    pub encoding: Value,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub cut: Value,
    pub genome: Value,
    pub schedule: Schedule,
    /// The tables that describe the opponents, if they are of another population.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rival: Option<Rival>,
    /// The text of each file that the world's and the bodies' tables name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Rival {
    pub population: String,
    pub body: Value,
    pub brain: Value,
    pub encoding: Value,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub cut: Value,
}

impl File {
    /// The file of a robot that has yet to be given its score.
    pub(super) fn new(
        run: Run,
        population: &str,
        generation: u32,
        genome: Value,
        schedule: Schedule,
        files: &Attachments,
    ) -> Self {
        let settings = &run.condition.settings;
        let pairing = settings.populations[population].pairing.as_ref();
        let rival = pairing.and_then(Pairing::against).unwrap_or(population);
        let [own, other] = [population, rival].map(|name| settings.populations[name].clone());
        let tables = [&own.body, &own.brain, &other.body, &other.brain, &settings.world];
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            engine: base::ENGINE_REVISION,
            condition: run.condition.name.clone(),
            replicate: run.replicate,
            population: population.to_owned(),
            generation,
            score: 0.0,
            measures: Value::Null,
            seed: run.context().starts(generation),
            fresh_starts: Some(run.fresh_starts(population)),
            changed: false,
            world: settings.world.clone(),
            files: tables.into_iter().flat_map(|table| files.named_in(table)).collect(),
            body: own.body,
            brain: own.brain,
            encoding: own.genome,
            cut: own.cut,
            genome,
            schedule,
            rival: (rival != population).then(|| Rival {
                population: rival.to_owned(),
                body: other.body,
                brain: other.brain,
                encoding: other.genome,
                cut: other.cut,
            }),
        }
    }

    /// Reads the text of a champion's file, which messages call `label`.
    pub(super) fn parse(text: &str, label: &Path) -> Result<Self, Error> {
        let json: Value = serde_json::from_str(text).map_err(|error| {
            let advice = "if it was a champion, its study's `run` will write it again";
            Error::on_line(label, error.line(), format_args!("{}; {advice}", json_fault(&error)))
        })?;
        let refusal = |why: &str| Err(Error::in_file(label, why));
        if json.get("individuals").is_some() {
            return refusal(
                "holds many robots, and serves only as founders; give a champion, or one elite's own file",
            );
        }
        if json.get("genome").is_none() {
            return refusal("is not a champion: it has no genome");
        }
        crate::key_order::check_unsorted(&json).map_err(|why| Error::in_file(label, why))?;
        if let Some(format) = json["format"].as_u64().filter(|&format| format > FORMAT.into()) {
            return refusal(&format!("has format {format}, which needs a newer Rabbitstew"));
        }
        serde_json::from_str(text).map_err(|error| Error::on_line(label, error.line(), json_fault(&error)))
    }

    /// Brings the file to the present format.
    pub(super) fn migrate(&mut self, kinds: &Kinds) {
        if self.format == migration::FIRST_FORMAT {
            migration::complete_world(&mut self.world, |world, key| kinds.worlds.has_key(world, key));
            let rival = self.rival.iter_mut().flat_map(|rival| [&mut rival.body, &mut rival.brain]);
            [&mut self.body, &mut self.brain].into_iter().chain(rival).for_each(migration::complete_robot);
            self.format = FORMAT;
        }
    }
}
