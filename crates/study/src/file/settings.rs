//! The keys of a study file that belong to no kind.

use base::schema_of;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Kinds;

/// The version of the study file's format.
pub(crate) const FORMAT: u32 = 1;

/// A Rabbitstew study.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "Rabbitstew study")]
pub(crate) struct Settings {
    /// The version of this format.
    #[serde(default = "constant::<FORMAT>")]
    #[schemars(range(min = 1, max = FORMAT))]
    pub format: u32,
    /// Decides every random draw. The same study and seed give the same results, bit for bit.
    #[serde(default = "first_seed")]
    #[schemars(range(min = 0, max = i64::MAX))]
    pub seed: u64,
    /// Independent runs of the whole study.
    #[serde(default = "constant::<1>")]
    #[schemars(range(min = 1, max = 10_000))]
    pub replicates: u32,
    /// Generations in each run, the random founders included.
    #[serde(default = "constant::<60>")]
    #[schemars(range(min = 1, max = 1_000_000))]
    pub generations: u32,
    /// The task.
    pub world: Value,
    /// One table for each population, under a name of letters, digits, `-` and `_`. They evolve apart.
    pub populations: IndexMap<String, PopulationSettings>,
    /// Bouts between the best of different populations. They never affect evolution.
    #[serde(default)]
    pub champions: Champions,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PopulationSettings {
    /// Individuals in each generation.
    #[serde(default = "constant::<60>")]
    #[schemars(range(min = 2, max = 100_000))]
    pub size: u32,
    /// What its robots are made of.
    pub body: Value,
    /// What controls them.
    pub brain: Value,
    /// How one generation leads to the next.
    #[serde(default = "usual_search")]
    pub search: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Champions {
    /// They meet after the first generation, after every so many, and after the last.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub every: u32,
    /// How many of each population's best take part. Each meets all of the others'.
    #[schemars(range(min = 1, max = 20))]
    pub top: u32,
    /// Which of these bouts get a file in `replays/`. The scores of all are kept.
    pub replays: Replays,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Replays {
    /// The first bout of the very best against the very best.
    Best,
    /// Every bout.
    All,
    /// No bout.
    None,
}

impl Default for Champions {
    fn default() -> Self {
        Self { every: 5, top: 3, replays: Replays::Best }
    }
}

fn constant<const VALUE: u32>() -> u32 {
    VALUE
}

fn first_seed() -> u64 {
    1
}

fn usual_search() -> Value {
    json!({ "kind": "sims" })
}

impl Settings {
    /// Whether the champions meet after this generation.
    pub(crate) fn has_meeting(&self, generation: u32) -> bool {
        let is_due = generation == 1
            || generation == self.generations
            || generation.is_multiple_of(self.champions.every);
        is_due && self.populations.len() > 1
    }
}

/// The JSON Schema of a study file that may name these kinds.
pub fn schema(kinds: &Kinds) -> Value {
    let fill = |slot: &mut Value, kinds: Value| {
        if let (Value::Object(slot), Value::Object(kinds)) = (slot, kinds) {
            slot.extend(kinds);
        }
    };
    let mut schema = json!({ "$schema": "http://json-schema.org/draft-07/schema#" });
    fill(&mut schema, schema_of::<Settings>());
    fill(&mut schema["properties"]["world"], kinds.worlds.schema());
    let population = &mut schema["properties"]["populations"]["additionalProperties"]["properties"];
    fill(&mut population["body"], kinds.bodies.schema());
    fill(&mut population["brain"], kinds.brains.schema());
    fill(&mut population["search"], kinds.searches.schema());
    schema
}
