//! The settings that every world of rigid bodies has.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Timing;
use crate::scenery::Scenery;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Stage {
    /// A trial's score, as a [formula](worlds.md#formulas) over the world's [measures](#measures).
    pub fitness: String,
    /// The most that a [failed trial](worlds.md#failed-trials) scores. It is 0 if the formula's form shows that it is
    /// never negative. A failed trial never scores more than the real ones that it is compared with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = -1e12, max = 1e12))]
    pub worst_score: Option<f64>,
    /// A formula that [ends a trial early](worlds.md#stopping-early), such as `"still > 1"`. With none, every trial runs to its end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub stop_if: Option<String>,
    /// The sets of starting poses in an evaluation. They are drawn anew for each generation, which shares them.
    #[schemars(range(min = 1, max = 100))]
    pub starts: u32,
    /// How the scores of an evaluation's trials make one.
    pub combine: Combine,
    /// Each robot starts facing along X or, in a contest, the centre, give or take up to this much.
    #[schemars(range(min = 0.0, max = 180.0))]
    pub heading_degrees: f64,
    /// Whether bodies come to rest before the clock starts, so that they gain nothing from falling.
    pub settle: bool,
    /// Bodies start this far above the ground, in metres.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub drop: f64,
    /// The deviation of normal noise that is added to each sensor at each decision.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub sensor_noise: f64,
    /// The same for each effector.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub motor_noise: f64,
    /// Each start makes motors stronger or weaker, and faster or slower, by up to this share, so that
    /// [no gait is tuned to one trajectory](worlds.md#trials-that-differ).
    #[schemars(range(min = 0.0, max = 0.9))]
    pub motor_variation: f64,
    /// Each start divides a decision into up to this share more steps than `timestep` does, so that no gait is tuned to one step.
    #[schemars(range(min = 0.0, max = 9.0))]
    pub timestep_variation: f64,
    #[serde(flatten)]
    pub timing: Timing,
    #[serde(flatten)]
    pub scenery: Scenery,
}

/// How the scores of several trials make one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Combine {
    /// Their mean.
    Mean,
    /// The lowest.
    Worst,
}

impl Stage {
    /// Contact is chaotic. Starts that differ a little keep a robot from owing its score to one lucky trajectory.
    pub(crate) fn scored_by(fitness: &str) -> Self {
        Self {
            fitness: fitness.into(),
            worst_score: None,
            stop_if: None,
            starts: 1,
            combine: Combine::Mean,
            heading_degrees: 2.0,
            settle: true,
            drop: 0.0,
            sensor_noise: 0.0,
            motor_noise: 0.0,
            motor_variation: 0.1,
            timestep_variation: 1.5,
            timing: Timing::default(),
            scenery: Scenery::default(),
        }
    }
}
