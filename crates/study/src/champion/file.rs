//! A champion as it is stored. `docs/results-folder.md` explains the keys.

use std::collections::BTreeMap;
use std::path::Path;

use base::{Invalid, json_fault};
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use world::World;

use crate::file::attachments::Attachments;
use crate::file::migration;
use crate::floor::Floor;
use crate::kinds::Recipe;
use crate::pairing::{Draw, Record, Seats, Weighting};
use crate::{Error, Kinds, Population, Run};

/// The version of this format.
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
    pub world: Value,
    pub body: Value,
    pub brain: Value,
    pub encoding: Value,
    pub genome: Value,
    pub schedule: Schedule,
    /// What its opponents are made of, if they are of another population.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rival: Option<Rival>,
    /// The text of each file that those tables name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Rival {
    pub population: String,
    body: Value,
    brain: Value,
    encoding: Value,
}

/// Whom a robot met.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Schedule {
    pub(super) bouts: Vec<Seats>,
    #[serde(flatten)]
    pub(super) weighting: Weighting,
    /// Their genes.
    pub(super) opponents: Vec<Value>,
    /// What a failed trial scored in its generation, unless that was the world's worst score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    failure_score: Option<Floor>,
}

impl Schedule {
    pub(crate) fn alone() -> Self {
        Self {
            bouts: vec![vec![None]],
            weighting: Weighting::default(),
            opponents: Vec::new(),
            failure_score: None,
        }
    }

    pub(crate) fn of(record: &Record, draw: &Draw, failure_score: Option<Floor>) -> Self {
        let mut met = IndexSet::new();
        let renumbered =
            |seats: &Seats| seats.iter().map(|seat| seat.map(|it| met.insert_full(it).0)).collect();
        let bouts = record.bouts.iter().map(renumbered).collect();
        let genes = |opponent: usize| draw.rival.breed.genetics().write(&draw.opponents[opponent]);
        Self {
            bouts,
            weighting: record.weighting,
            opponents: met.into_iter().map(genes).collect(),
            failure_score,
        }
    }

    /// The floor under all the trials of its generation.
    pub(crate) fn floor(&self, world: &dyn World) -> Floor {
        self.failure_score.unwrap_or_else(|| Floor::under(world, []))
    }

    /// For a world that has room for so many robots.
    pub(super) fn check(&self, robots: usize) -> Result<(), Invalid> {
        let is_sound = |seats: &Seats| {
            let known = seats.iter().flatten().filter(|&&opponent| opponent < self.opponents.len());
            seats.len() <= robots && seats.contains(&None) && known.count() == seats.len() - 1
        };
        if !(0.0..=1.0).contains(&self.weighting.solo) {
            return Err(Invalid::at("solo", "this is a share, from 0 to 1").within("schedule"));
        }
        if self.bouts.is_empty() || !self.bouts.iter().all(is_sound) || self.weighting.missed > u8::MAX.into()
        {
            return Err(Invalid::at(
                "schedule",
                format!(
                    "each of its bouts must seat it, as null, and at most {} of its opponents",
                    robots - 1
                ),
            ));
        }
        Ok(())
    }
}

impl File {
    /// Of a robot that has yet to be given its score.
    pub(super) fn new(
        run: Run,
        population: &Population,
        generation: u32,
        genome: Value,
        schedule: Schedule,
        files: &Attachments,
    ) -> Self {
        let (settings, rival) = (&run.condition.settings, &run.condition.rival_of(population).name);
        let [own, other] = [&population.name, rival].map(|name| settings.populations[name].clone());
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            engine: base::ENGINE_REVISION,
            condition: run.condition.name.clone(),
            replicate: run.replicate,
            population: population.name.clone(),
            generation,
            score: 0.0,
            measures: Value::Null,
            seed: run.starts(generation),
            world: settings.world.clone(),
            files: [&own.body, &other.body, &settings.world]
                .into_iter()
                .flat_map(|it| files.named_in(it))
                .collect(),
            body: own.body,
            brain: own.brain,
            encoding: own.genome,
            genome,
            schedule,
            rival: (*rival != population.name).then(|| Rival {
                population: rival.clone(),
                body: other.body,
                brain: other.brain,
                encoding: other.genome,
            }),
        }
    }

    /// Messages call it `label`.
    pub(super) fn parse(text: &str, label: &Path) -> Result<Self, Error> {
        let json: Value = serde_json::from_str(text).map_err(|error| {
            let fault = json_fault(&error);
            Error::on_line(
                label,
                error.line(),
                format_args!("{fault}; champions are written again by their study's `run`"),
            )
        })?;
        if json.get("individuals").is_some() {
            return Err(Error::in_file(
                label,
                "holds many robots, and serves only as founders; give a champion, or one elite's own file",
            ));
        }
        let keys = || json.as_object().into_iter().flat_map(|all| all.keys());
        if !keys().any(|key| key.eq_ignore_ascii_case("genome")) {
            return Err(Error::in_file(label, "is not a champion: it has no genome"));
        }
        if let Some(key) = keys().find(|key| key.contains(char::is_uppercase)) {
            return Err(Error::in_file(
                label,
                format_args!("the key {key:?} has capitals, and a champion's have none"),
            ));
        }
        if let Some(format) = json["format"].as_u64().filter(|&format| format > FORMAT.into()) {
            return Err(Error::in_file(
                label,
                format_args!("has format {format}, which needs a newer Rabbitstew"),
            ));
        }
        serde_json::from_str(text).map_err(|error| Error::on_line(label, error.line(), json_fault(&error)))
    }

    /// Brings it to the present format.
    pub(super) fn migrate(&mut self, kinds: &Kinds) {
        if self.format == migration::FIRST_FORMAT {
            migration::complete_world(&mut self.world, |world, key| kinds.worlds.has_key(world, key));
            let rival = self.rival.iter_mut().flat_map(|rival| [&mut rival.body, &mut rival.brain]);
            [&mut self.body, &mut self.brain].into_iter().chain(rival).for_each(migration::complete_robot);
            self.format = FORMAT;
        }
    }

    pub(super) fn recipe(&mut self) -> Recipe<'_> {
        Recipe { body: &mut self.body, brain: &mut self.brain, genome: &mut self.encoding }
    }
}

impl Rival {
    pub(super) fn recipe(&mut self) -> Recipe<'_> {
        Recipe { body: &mut self.body, brain: &mut self.brain, genome: &mut self.encoding }
    }
}
