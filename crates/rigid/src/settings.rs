//! The settings that every world of rigid bodies has.

use environment::{ScoringSettings, Timing};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::scenery::Scenery;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct RigidSettings {
    #[serde(flatten)]
    pub scoring: ScoringSettings,
    /// A formula that [ends a trial early](worlds.md#stopping-early), such as `"still > 1"`. Without one, every trial runs
    /// to its end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub stop_if: Option<String>,
    /// The greatest random turn of a robot at the start, in degrees either way. Before the turn, a robot faces along X or,
    /// in a contest, towards the centre.
    #[schemars(range(min = 0.0, max = 180.0))]
    pub heading_degrees: f64,
    /// Whether bodies come to rest before the clock starts, so that they gain nothing from falling. A robot from a file
    /// that has a [starting pose](exchange.md#the-starting-pose) holds that instead.
    pub settle: bool,
    /// Bodies start this far above the ground, in metres.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub drop: f64,
    /// The standard deviation of the Gaussian noise that is added to each sensor at each decision.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub sensor_noise: f64,
    /// The standard deviation of the Gaussian noise that is added to each effector at each decision.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub motor_noise: f64,
    /// The age of what sensors read when it reaches the brain, in seconds. It is rounded to whole time steps.
    #[serde(default, skip_serializing_if = "is_zero")]
    #[schemars(range(min = 0.0, max = 1.0))]
    pub sensor_delay: f64,
    /// The time that a brain's commands take to reach the motors, in seconds. It is rounded to whole time steps.
    #[serde(default, skip_serializing_if = "is_zero")]
    #[schemars(range(min = 0.0, max = 1.0))]
    pub motor_delay: f64,
    /// Each start changes the motors' strength and speed at random, by up to this share, so that [no gait is tuned to one
    /// trajectory](worlds.md#trials-that-differ).
    #[schemars(range(min = 0.0, max = 0.9))]
    pub motor_variation: f64,
    /// Each start raises the number of physics steps at random, by up to this share, so that no gait is tuned to one step
    /// size.
    #[schemars(range(min = 0.0, max = 9.0))]
    pub timestep_variation: f64,
    #[serde(flatten)]
    pub timing: Timing,
    #[serde(flatten)]
    pub scenery: Scenery,
}

fn is_zero(number: &f64) -> bool {
    *number == 0.0
}

impl RigidSettings {
    /// The defaults. Contact is chaotic, so starts differ a little, or a robot might owe its score to one lucky trajectory.
    pub(crate) fn scored_by(fitness: &str) -> Self {
        Self {
            scoring: ScoringSettings::new(fitness),
            stop_if: None,
            heading_degrees: 2.0,
            settle: true,
            drop: 0.0,
            sensor_noise: 0.0,
            motor_noise: 0.0,
            sensor_delay: 0.0,
            motor_delay: 0.0,
            motor_variation: 0.1,
            timestep_variation: 1.5,
            timing: Timing::default(),
            scenery: Scenery::default(),
        }
    }
}
