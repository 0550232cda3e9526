//! How a trial, or the making of a robot, can end.

use serde::{Deserialize, Serialize};

/// How one trial ended for one robot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// Higher is better.
    Scored(f64),
    /// The robot gets the world's worst score.
    Failed(Failure),
    /// The physics failed and no robot is clearly to blame, so the trial counts for nobody.
    Void,
}

/// Why a robot could not finish a trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum Failure {
    /// The robot's motion ran away.
    #[error("its motion ran away")]
    Diverged,
    /// The robot would not come to rest before the start.
    #[error("it does not come to rest")]
    Restless,
    /// The robot would start inside an object or another robot, and gain from being pushed out.
    #[error("it does not fit where it starts")]
    Obstructed,
    /// A formula divided by zero, or the like.
    #[error("the fitness formula or a measure has no value for it, as after a division by zero")]
    Undefined,
    /// The robot's genome makes no valid robot.
    #[error("{0}")]
    Rejected(Rejection),
}

/// Why a genome makes no valid robot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum Rejection {
    /// Two parts are inside each other, or too far inside if they are joined.
    #[error("its body overlaps itself")]
    Overlapping,
    /// A part is too thin or too light to simulate.
    #[error("a part is too thin or too light")]
    Degenerate,
    /// The body is larger than the study allows.
    #[error("its body is too large")]
    Oversized,
    /// The body has fewer parts than the study asks for.
    #[error("its body has too few parts")]
    Undersized,
    /// No effector drives any joint.
    #[error("no effector drives a joint")]
    Motorless,
}

impl Outcome {
    /// Why the trial has no score, in one word for tables.
    pub fn cause(self) -> Option<&'static str> {
        match self {
            Self::Scored(_) => None,
            Self::Void => Some("void"),
            Self::Failed(Failure::Diverged) => Some("diverged"),
            Self::Failed(Failure::Restless) => Some("restless"),
            Self::Failed(Failure::Obstructed) => Some("obstructed"),
            Self::Failed(Failure::Undefined) => Some("undefined"),
            Self::Failed(Failure::Rejected(rejection)) => Some(rejection.cause()),
        }
    }
}

impl Rejection {
    /// The failure in one word, for tables.
    pub fn cause(self) -> &'static str {
        match self {
            Self::Overlapping => "overlapping",
            Self::Degenerate => "degenerate",
            Self::Oversized => "oversized",
            Self::Undersized => "undersized",
            Self::Motorless => "motorless",
        }
    }
}
