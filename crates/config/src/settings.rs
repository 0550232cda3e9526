//! The keys of a study file that belong to no kind.

use base::schema_of;
use evolve::Pairing;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::kinds::Kinds;

/// The version of the study file's format.
pub(crate) const FORMAT: u32 = 2;
pub(crate) const MOST_GENERATIONS: u32 = 1_000_000;

/// A Rabbitstew study.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "Rabbitstew study")]
pub struct Settings {
    /// The version of this format. Version 1 keeps [the defaults that it had](studies.md#format-1).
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
    /// Generations in each run, the founders included. With a budget of evaluations or seconds, the default is
    /// as many as that pays for.
    #[serde(default = "constant::<60>")]
    #[schemars(range(min = 1, max = MOST_GENERATIONS))]
    pub generations: u32,
    /// The task.
    pub world: Value,
    /// One table for each population, under a name of letters, digits, `-` and `_`. They never interbreed.
    pub populations: IndexMap<String, PopulationSettings>,
    /// Bouts between the best of different populations. They never affect evolution.
    #[serde(default)]
    pub champions: Champions,
    /// Other ends to a run than `generations`. Each population stops at the first that it comes to.
    #[serde(default)]
    pub budget: Budget,
    /// What is kept besides the tables, the champions and their lines of descent.
    #[serde(default)]
    pub records: Records,
    /// What is measured once all runs have ended. It may be changed for a study that has been run.
    #[serde(default)]
    pub analysis: Analysis,
    /// The comparison that the study is meant to decide. It cannot be changed once the study has begun.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "MainOutcome")]
    pub main_outcome: Option<MainOutcome>,
    /// Changes to a search in the course of a run. Those made on the live page are added to the results
    /// folder's `study.toml`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 100_000), extend("default" = []))]
    pub changes: Vec<Change>,
    /// Keys to vary, each with a list of values. [studies.md](studies.md#sweeps) explains it.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub sweep: Map<String, Value>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Budget {
    /// Robots scored. A generation that would go past it is not begun.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u64", range(min = 2, max = 1_000_000_000_000_u64))]
    pub evaluations: Option<u64>,
    /// Simulated seconds, likewise. Every trial counts at its full length.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0.0, max = 1e15))]
    pub seconds: Option<f64>,
    /// A population stops after the generation in which a robot reaches this score, [confirmed on fresh
    /// starts](studies.md#budgets) if scores are noisy. The evaluations that it took become an outcome.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = -1e15, max = 1e15))]
    pub target: Option<f64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Records {
    /// The generations of which every individual is kept, with its genome.
    #[schemars(length(max = 10_000), inner(range(min = 1, max = MOST_GENERATIONS)))]
    pub snapshots: Vec<u32>,
    /// Keep one of every so many generations too.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u32", range(min = 1, max = MOST_GENERATIONS))]
    pub snapshot_every: Option<u32>,
}

/// See `docs/statistics.md`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Analysis {
    /// The least number of fresh trials behind each outcome, and behind each head-to-head score.
    #[schemars(range(min = 1, max = 10_000))]
    pub trials: u32,
    /// The final champions of this many replicates of each condition make up the panel of opponents.
    #[schemars(range(min = 2, max = 100))]
    pub panel: u32,
    /// How many of a run's generations, evenly spaced, send their champions to the master tournament and are
    /// rated. With 0 there is neither.
    #[schemars(range(min = 0, max = 100))]
    pub milestones: u32,
    /// Whether final champions are audited.
    pub audit: bool,
}

impl Analysis {
    /// The most members of the panel that one champion meets, in a contest with so many populations.
    pub fn most_opponents(&self, populations: usize) -> usize {
        (self.trials as usize).max(self.panel as usize * populations)
    }
}

impl Default for Analysis {
    fn default() -> Self {
        Self { trials: 40, panel: 5, milestones: 7, audit: true }
    }
}

/// See `docs/statistics.md`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MainOutcome {
    /// The two that are compared, in each condition.
    #[schemars(length(min = 2, max = 2))]
    pub populations: Vec<String>,
    /// What is compared.
    #[serde(default)]
    pub measure: Metric,
}

/// What two arms are compared by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Metric {
    /// The final champions' scores on fresh starts.
    #[default]
    Outcome,
    /// How soon they reach `budget.target`.
    EvaluationsToTarget,
    /// In a contest: the scores of each replicate's final champions against each other.
    HeadToHead,
}

/// New settings for a population's search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Change {
    /// The first generation that is bred with them.
    #[schemars(range(min = 1, max = MOST_GENERATIONS))]
    pub generation: u32,
    /// Whose search.
    pub population: String,
    /// Only in the condition of this name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub condition: Option<String>,
    /// Only in this replicate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u32", range(min = 1, max = 10_000))]
    pub replicate: Option<u32>,
    /// The keys of its `search` that change. Its `kind`, `islands`, `objectives` and `axes` cannot.
    pub search: Map<String, Value>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PopulationSettings {
    /// Individuals in each generation. A search needs at least 2. It is always 1 where there is nothing to search: for a script
    /// without genes, and in `ecology`.
    #[serde(default = "constant::<60>")]
    #[schemars(range(min = 1, max = 100_000))]
    pub size: u32,
    /// What its robots are made of.
    pub body: Value,
    /// Whether a body that could evolve is kept fixed, so that only brains do. Each run draws a body of its own at random, or
    /// takes that of the first of its `founders`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[schemars(extend("default" = false))]
    pub one_body: bool,
    /// What controls them.
    pub brain: Value,
    /// What the brain, and any numbers of a designed body that evolve, are read from.
    #[serde(default = "default_genome")]
    pub genome: Value,
    /// How one generation leads to the next. For a `graph` body, the default
    /// [depends on the world](creatures.md#defaults-that-depend-on-the-world).
    #[serde(default, skip_serializing_if = "Value::is_null")]
    #[schemars(extend("default" = { "kind": "sims" }))]
    pub search: Value,
    /// In a contest: whom each robot meets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Pairing", extend("default" = { "kind": "all-versus-best" }))]
    pub pairing: Option<Pairing>,
    /// Learning within a lifetime. Each robot tries other brains in its body, and is scored by the best. Each try counts as an evaluation.
    #[serde(default = "default_learning")]
    pub learning: Value,
    /// Files of champions or snapshots to start from, by their paths from the study file. Places that they do not
    /// fill go to their mutants, and if they are too many the first are taken. Keys of `body`, `brain` and `genome` that
    /// are left out take their values from the first file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 1000), extend("default" = []))]
    pub founders: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Champions {
    /// They meet after the first generation, after every so many, and after the last.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub every: u32,
    /// How many of each population's best take part. Each meets all of the others'.
    #[schemars(range(min = 1, max = 20))]
    pub top: u32,
    /// Which of these bouts get a file in `replays/`. The scores of all are kept.
    pub replays: Replays,
}

/// Which bouts of the champions get a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Replays {
    /// The first bout of the very best against the very best: at every meeting of the first replicate, and at the
    /// last of the others.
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

fn default_genome() -> Value {
    json!({ "kind": "direct" })
}

pub(crate) fn default_learning() -> Value {
    json!({ "kind": "hill-climb" })
}

impl Records {
    /// Whether every individual of a generation is kept.
    pub fn has_snapshot(&self, generation: u32) -> bool {
        self.snapshots.contains(&generation)
            || self.snapshot_every.is_some_and(|it| generation.is_multiple_of(it))
    }
}

/// The JSON Schema of a study file that may name these kinds.
pub fn schema(kinds: &Kinds) -> Value {
    let fill = |slot: &mut Value, kinds: &Value| {
        if let (Value::Object(slot), Value::Object(kinds)) = (slot, kinds) {
            slot.extend(kinds.clone());
        }
    };
    let mut schema = json!({ "$schema": "http://json-schema.org/draft-07/schema#" });
    fill(&mut schema, &schema_of::<Settings>());
    fill(&mut schema["properties"]["world"], kinds.worlds.schema());
    let population = &mut schema["properties"]["populations"]["additionalProperties"]["properties"];
    fill(&mut population["body"], kinds.bodies.schema());
    fill(&mut population["brain"], kinds.brains.schema());
    fill(&mut population["genome"], kinds.genomes.schema());
    fill(&mut population["search"], kinds.searches.schema());
    fill(&mut population["learning"], kinds.learners.schema());
    schema
}
