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
    /// The version of the study file's format. Format 1 keeps [its older defaults](studies.md#format-1).
    #[serde(default = "constant::<FORMAT>")]
    #[schemars(range(min = 1, max = FORMAT))]
    pub format: u32,
    /// The seed of all random numbers. The same study and seed give the same results, bit for bit.
    #[serde(default = "first_seed")]
    #[schemars(range(min = 0, max = i64::MAX))]
    pub seed: u64,
    /// How many times the study is repeated, each time with its own random numbers.
    #[serde(default = "constant::<1>")]
    #[schemars(range(min = 1, max = 10_000))]
    pub replicates: u32,
    /// How many generations each run has, counting the first. With a `budget` of evaluations or seconds, the default is
    /// as many as the budget pays for.
    #[serde(default = "constant::<60>")]
    #[schemars(range(min = 1, max = MOST_GENERATIONS))]
    pub generations: u32,
    /// The task, with its physics and its fitness formula.
    pub world: Value,
    /// One table for each population, under a name of letters, digits, `-` and `_`. Populations never interbreed.
    pub populations: IndexMap<String, PopulationSettings>,
    /// Bouts between the best robots of different populations, which measure progress. They never affect evolution.
    #[serde(default)]
    pub champions: Champions,
    /// Limits that can end a run before its `generations` are over. Each population stops at the first limit it reaches.
    #[serde(default)]
    pub budget: Budget,
    /// What is saved besides the tables, the champions and their ancestors.
    #[serde(default)]
    pub records: Records,
    /// What is measured once all runs have ended. You may change these keys for a study that has already been run.
    #[serde(default)]
    pub analysis: Analysis,
    /// [Held-out tests](testing.md#held-out-tests), each under a name of letters, digits, `-` and `_`. You may add or change
    /// tests for a study that has already been run.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub tests: IndexMap<String, TestSettings>,
    /// The comparison that the study is meant to decide. It cannot be changed once the study has begun.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "MainOutcome")]
    pub main_outcome: Option<MainOutcome>,
    /// Changes to a search's settings in the course of a run. Changes that you make on the live page are added to the
    /// results folder's `study.toml`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 100_000), extend("default" = []))]
    pub changes: Vec<Change>,
    /// The keys to vary, each with a list of values. Each combination is a condition. See [sweeps](studies.md#sweeps).
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub sweep: Map<String, Value>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Budget {
    /// The most evaluations for each population. An evaluation gives one robot one score. A generation that would exceed
    /// the limit is not begun.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u64", range(min = 2, max = 1_000_000_000_000_u64))]
    pub evaluations: Option<u64>,
    /// The most simulated seconds for each population, counting every trial at its full length. A generation that would
    /// exceed the limit is not begun.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0.0, max = 1e15))]
    pub seconds: Option<f64>,
    /// A population stops after the generation in which a robot reaches this score, [confirmed on fresh
    /// starts](studies.md#budgets) if scores are noisy. The number of evaluations that this took is reported as a result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = -1e15, max = 1e15))]
    pub target: Option<f64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Records {
    /// The generations to save whole: every individual, with its genome.
    #[schemars(length(max = 10_000), inner(range(min = 1, max = MOST_GENERATIONS)))]
    pub snapshots: Vec<u32>,
    /// Also saves each generation whose number is a multiple of this.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u32", range(min = 1, max = MOST_GENERATIONS))]
    pub snapshot_every: Option<u32>,
}

/// The settings of the final analysis, which `docs/statistics.md` explains.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Analysis {
    /// The least number of fresh trials that measure each final champion's outcome, and each head-to-head score.
    #[schemars(range(min = 1, max = 10_000))]
    pub trials: u32,
    /// In a contest: how many replicates of each condition give their final champions to the panel, which is the fixed
    /// set of opponents that outcomes are measured against.
    #[schemars(range(min = 2, max = 100))]
    pub panel: u32,
    /// In a contest: how many evenly spaced generations of each run have their champions rated and entered in the master
    /// tournament. 0 turns off both.
    #[schemars(range(min = 0, max = 100))]
    pub milestones: u32,
    /// Whether each final champion is [audited](audit.md), to see if it exploits the simulator.
    pub audit: bool,
}

impl Analysis {
    /// The most members of the panel that one champion meets, in a contest with this many `populations`.
    pub fn most_opponents(&self, populations: usize) -> usize {
        (self.trials as usize).max(self.panel as usize * populations)
    }
}

impl Default for Analysis {
    fn default() -> Self {
        Self { trials: 40, panel: 5, milestones: 7, audit: true }
    }
}

/// Changes under which the final champions are scored again. Evolution never meets them.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TestSettings {
    /// New values for keys of the world. A table of another `kind` starts from its own defaults.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub world: Map<String, Value>,
    /// New values for keys of the robots' body.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub body: Map<String, Value>,
    /// New values for keys of the robots' brain.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub brain: Map<String, Value>,
    /// The sensors and motors that are cut, besides those of the population's own `cut`.
    #[serde(skip_serializing_if = "Value::is_null")]
    #[schemars(with = "Vec<String>")]
    pub cut: Value,
    /// The populations that take the test. By default they all do.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub populations: Vec<String>,
}

/// The comparison that a study is meant to decide, which `docs/statistics.md` explains.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MainOutcome {
    /// The names of the two populations to compare, in each condition.
    #[schemars(length(min = 2, max = 2))]
    pub populations: Vec<String>,
    /// What the two populations are compared by.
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
    /// How many evaluations each population takes to reach `budget.target`.
    EvaluationsToTarget,
    /// In a contest: the scores of each replicate's final champions against each other.
    HeadToHead,
}

/// New settings for a population's search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Change {
    /// The first generation that is made with the new settings.
    #[schemars(range(min = 1, max = MOST_GENERATIONS))]
    pub generation: u32,
    /// The name of the population whose search changes.
    pub population: String,
    /// The name of the one condition that changes. By default all conditions do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub condition: Option<String>,
    /// The number of the one replicate that changes. By default all replicates do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u32", range(min = 1, max = 10_000))]
    pub replicate: Option<u32>,
    /// New values for keys of the population's `search`. Its `kind`, `islands`, `objectives` and `axes` cannot change.
    pub search: Map<String, Value>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PopulationSettings {
    /// How many robots each generation has. A search needs at least 2, and a robot that learns may be alone. The size is always 1 where there is nothing to search:
    /// for a script without genes, and in `ecology`.
    #[serde(default = "constant::<60>")]
    #[schemars(range(min = 1, max = 100_000))]
    pub size: u32,
    /// The robots' body: its parts, motors and sensors, or the way in which they evolve.
    pub body: Value,
    /// Keeps a body that could evolve fixed, so that only brains evolve. Each run has one random body, or the body of the
    /// first of the `founders`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[schemars(extend("default" = false))]
    pub one_body: bool,
    /// Takes only the bodies of the `founders`, and gives each robot of the first generation a random brain. With
    /// `one_body`, this [trains a body's brain again from nothing](testing.md#a-new-brain-for-a-champions-body).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[schemars(extend("default" = false))]
    pub new_brains: bool,
    /// The names of [sensors and motors that are cut](testing.md#cutting-sensors-and-motors), and so stay at zero.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    #[schemars(with = "Vec<String>")]
    pub cut: Value,
    /// The robots' controller, which maps sensors to effectors.
    pub brain: Value,
    /// How genes encode the brain, and any evolving dimensions of a designed body.
    #[serde(default = "default_genome")]
    pub genome: Value,
    /// The evolutionary algorithm, which makes each generation from the last. For a `graph` body, the default
    /// [depends on the world](creatures.md#defaults-that-depend-on-the-world).
    #[serde(default, skip_serializing_if = "Value::is_null")]
    #[schemars(extend("default" = { "kind": "sims" }))]
    pub search: Value,
    /// In a contest: the rule that chooses each robot's opponents.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Pairing", extend("default" = { "kind": "all-versus-best" }))]
    pub pairing: Option<Pairing>,
    /// Learning within a lifetime, of which there is none by default. Each robot tries other brains in its body, and the best brain gives its score. Each try
    /// counts as an evaluation, except that all of a robot's training by `ppo` counts as one.
    #[serde(default = "default_learning")]
    pub learning: Value,
    /// Champions' files or snapshots to start from, by their paths relative to the study file. If they hold fewer robots than
    /// `size`, their mutants fill the rest; if more, the first are taken. Keys that are left out of `body`, `brain` and
    /// `genome` take their values from the first file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 1000), extend("default" = []))]
    pub founders: Vec<String>,
}

impl PopulationSettings {
    /// The `body`, `brain` and `genome` tables, which decide the population's robots.
    pub(crate) fn robot_tables(&self) -> [&Value; 3] {
        [&self.body, &self.brain, &self.genome]
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Champions {
    /// How many generations pass between rounds of champion bouts. The first and the last generation also have a round.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub every: u32,
    /// How many of each population's best robots take part. Each plays all the chosen robots of the other populations.
    #[schemars(range(min = 1, max = 20))]
    pub top: u32,
    /// Which champion bouts are saved in `replays/`. The scores of all bouts are kept.
    pub replays: Replays,
}

/// Which champion bouts get a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Replays {
    /// The first bout between the populations' very best robots: in every round of the first replicate, and in the last
    /// round of the other replicates.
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
