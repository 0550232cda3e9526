//! The keys of the world `evogym`.

use environment::{SceneTask, ScoringSettings};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use super::{Rewards, STEP};
use crate::object::{LONGEST_SIDE, Place};
use crate::physics::ContactRule;
use crate::tasks::TASKS;

/// One of the 32 tasks of Evolution Gym, for a [soft robot](soft.md) that is made of voxels. With the defaults, the score is
/// Evolution Gym's.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct WorldSettings {
    /// The [task](soft.md#the-tasks), which decides the terrain, the observations and the reward.
    #[schemars(schema_with = "task_names")]
    pub task: String,
    /// When a voxel pushes back on a corner that is inside it.
    pub contact: ContactRule,
    /// The length of an episode, in steps of 0.01 s. The default is the task's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = STEP, max = 600.0))]
    pub seconds: Option<f64>,
    /// Seconds between a brain's decisions: a whole number of steps.
    #[schemars(range(min = STEP, max = 1.0))]
    pub control_period: f64,
    /// The path of a [world of your own](soft.md#your-own-robots-and-worlds) in Evolution Gym's JSON, relative to the study
    /// file. It replaces all the task's objects.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub path: String,
    /// The column and the height of the lower left corner of the robot's grid, in voxels. The default is the task's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Place", inner(range(min = 0, max = LONGEST_SIDE)))]
    pub start: Option<Place>,
    /// Moves the finishing line of a task that has one, in metres.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = -1000.0, max = 1000.0))]
    pub finish: Option<f64>,
    #[serde(flatten)]
    pub scoring: ScoringSettings,
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self {
            task: TASKS[0].name.into(),
            contact: ContactRule::default(),
            seconds: None,
            control_period: STEP,
            path: String::new(),
            start: None,
            finish: None,
            scoring: ScoringSettings::new(Rewards::FITNESS),
        }
    }
}

fn task_names(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "string", "enum": Vec::from_iter(TASKS.iter().map(|it| it.name)) })
}
