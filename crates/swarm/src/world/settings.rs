//! The settings that every swarm's world has.

use environment::ScoringSettings;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{MOST_ROVERS, MapSettings};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct SwarmSettings {
    #[serde(flatten)]
    pub scoring: ScoringSettings,
    /// How long a swarm's trial lasts, in simulated seconds.
    #[schemars(range(min = 0.01, max = 100_000.0))]
    pub seconds: f64,
    /// The length of a step, in seconds. Every rover senses, decides and acts once per step.
    #[schemars(range(min = 0.01, max = 1.0))]
    pub timestep: f64,
    /// The seconds between the frames of a replay: a whole number of steps. The default is the shortest interval that keeps
    /// the replay small.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0.01, max = 10_000.0))]
    pub record_interval: Option<f64>,
    /// How many of the population's rovers a trial starts with. Each has the population's body and a copy of its brain.
    #[schemars(range(min = 1, max = MOST_ROVERS))]
    pub robots: usize,
    /// The layer on which the population's rovers start, in random cells that are not empty. With `"anywhere"`, they start
    /// in any free cells.
    pub start: String,
    #[serde(flatten)]
    pub layout: MapSettings,
    /// Other groups of rovers, which do not evolve, each as a table under its name. A world's own groups keep their
    /// defaults for the keys that you leave out.
    pub groups: IndexMap<String, GroupSettings>,
    /// Events that add or remove rovers during a trial.
    #[schemars(length(max = 10_000))]
    pub events: Vec<Event>,
}

pub(crate) const ANYWHERE: &str = "anywhere";

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct GroupSettings {
    /// How many rovers the group starts with.
    #[schemars(range(min = 0, max = MOST_ROVERS))]
    pub count: usize,
    /// The layer on which the group's rovers start, or `"anywhere"`.
    pub start: String,
    /// The body of the group's rovers, with the keys of a [`rover`](keys/body.md#rover).
    #[schemars(extend("type" = "object"))]
    pub body: Value,
    /// The brain of the group's rovers, of any kind. Any genes are drawn at random for each trial.
    #[schemars(extend("type" = "object"))]
    pub brain: Value,
    /// A rover champion's file, to use in place of `body` and `brain`. The path is relative to the study file.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub champion: Option<String>,
}

impl Default for GroupSettings {
    fn default() -> Self {
        let (body, brain) = (json!({ "kind": "rover" }), json!({ "kind": "scripted" }));
        Self { count: 10, start: ANYWHERE.into(), body, brain, champion: None }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Event {
    /// When the event happens, in seconds from the start of the trial.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    pub time: f64,
    /// The group that the event affects. Without one, it affects the population's rovers.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub group: Option<String>,
    /// How many of the group's rovers are removed, at random.
    #[schemars(range(min = 0, max = MOST_ROVERS))]
    pub remove: usize,
    /// Only rovers that show this role are removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u8", range(min = 0, max = 8))]
    pub role: Option<u8>,
    /// How many rovers are then added, where the group starts. Any that find no room wait for it.
    #[schemars(range(min = 0, max = MOST_ROVERS))]
    pub add: usize,
}

impl SwarmSettings {
    /// The default settings, with a task's `own` defaults laid over them.
    pub(crate) fn new(fitness: &str, own: Value) -> Self {
        let usual = json!({ "fitness": fitness, "starts": 1, "combine": "mean", "timestep": 0.1, "start": ANYWHERE, "groups": {}, "events": [] });
        serde_json::from_value(overlay(usual, &own)).expect("a world's defaults are settings")
    }
}

/// A JSON object with the keys of another added to it, or replacing its own.
pub(crate) fn overlay(mut object: Value, other: &Value) -> Value {
    other.as_object().into_iter().flatten().for_each(|(key, value)| object[key] = value.clone());
    object
}
