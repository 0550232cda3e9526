//! The settings that every swarm's world has.

use environment::ScoringSettings;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Layout, MOST_ROVERS};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct SwarmSettings {
    #[serde(flatten)]
    pub scoring: ScoringSettings,
    /// How long a swarm's trial lasts, in simulated seconds.
    #[schemars(range(min = 0.01, max = 100_000.0))]
    pub seconds: f64,
    /// The seconds in which every rover senses, decides and acts once.
    #[schemars(range(min = 0.01, max = 1.0))]
    pub timestep: f64,
    /// Seconds between the frames of a swarm's replay: a whole number of steps. By default, as few as keep it small.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0.01, max = 10_000.0))]
    pub record_interval: Option<f64>,
    /// How many rovers a trial starts with that have the population's body, and each a copy of its brain.
    #[schemars(range(min = 1, max = MOST_ROVERS))]
    pub robots: usize,
    /// A layer. They start in random cells in which it has anything or, with `"anywhere"`, in any.
    pub start: String,
    #[serde(flatten)]
    pub layout: Layout,
    /// A table for each other group of rovers, which does not evolve. A world's own groups keep the keys that you leave out.
    pub groups: IndexMap<String, GroupSettings>,
    /// Rovers that come or go during a trial.
    #[schemars(length(max = 10_000))]
    pub events: Vec<Event>,
}

pub(crate) const ANYWHERE: &str = "anywhere";

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct GroupSettings {
    /// How many it starts with.
    #[schemars(range(min = 0, max = MOST_ROVERS))]
    pub count: usize,
    /// Where they start, as for the population's own.
    pub start: String,
    /// The keys of a [`rover`](#body-of-kind-rover).
    #[schemars(extend("type" = "object"))]
    pub body: Value,
    /// Any kind of brain. Whatever genes it has are drawn at random for each trial.
    #[schemars(extend("type" = "object"))]
    pub brain: Value,
    /// The file of a rover's champion, by its path from the study file. It takes the place of `body` and `brain`.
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
    /// When it happens, in seconds from the start.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    pub time: f64,
    /// Whom it concerns. With none, it is the population's own rovers.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub group: Option<String>,
    /// How many of them are taken away, at random.
    #[schemars(range(min = 0, max = MOST_ROVERS))]
    pub remove: usize,
    /// Only those that show this role are.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u8", range(min = 0, max = 8))]
    pub role: Option<u8>,
    /// How many then come, where the group starts. Those that find no room wait for it.
    #[schemars(range(min = 0, max = MOST_ROVERS))]
    pub add: usize,
}

impl SwarmSettings {
    /// The defaults, with those that a world has of its own.
    pub(crate) fn new(fitness: &str, own: Value) -> Self {
        let mut all = json!({ "fitness": fitness, "starts": 1, "combine": "mean", "timestep": 0.1, "start": ANYWHERE, "groups": {}, "events": [] });
        for (key, value) in own.as_object().into_iter().flatten() {
            all[key] = value.clone();
        }
        serde_json::from_value(all).expect("a world's defaults are settings")
    }
}
