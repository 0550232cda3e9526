//! The style points of Gritz and Hahn (1995): penalties that set in once a motion has begun to evolve.

use base::Invalid;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::goal::tracker::MotionMeasures;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Style {
    /// For each of the `bumps`, to avoid obstacles.
    #[schemars(range(min = 0.0, max = 1000.0))]
    obstacles: f64,
    /// For each second of `delay`, to finish early.
    #[schemars(range(min = 0.0, max = 1000.0))]
    early: f64,
    /// For each m/s of `motion`, to come to rest.
    #[schemars(range(min = 0.0, max = 1000.0))]
    rest: f64,
    /// For each radian of `pose_error`, to end in a pose.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pose: f64,
    /// For each m/s³ of `jerk`, to move smoothly.
    #[schemars(range(min = 0.0, max = 1000.0))]
    smooth: f64,
    /// For each radian of `tilt`, to stay upright.
    #[schemars(range(min = 0.0, max = 1000.0))]
    upright: f64,
    /// Up to this generation of the goal, style counts for nothing.
    #[schemars(range(min = 0, max = 1_000_000))]
    from_generation: u32,
    /// From this one on it counts in full, as it does in outcomes. In between it rises evenly.
    #[schemars(range(min = 1, max = 1_000_000))]
    full_generation: u32,
}

impl Default for Style {
    fn default() -> Self {
        let [obstacles, early, rest, pose, smooth, upright] = [0.0; 6];
        Self { obstacles, early, rest, pose, smooth, upright, from_generation: 0, full_generation: 30 }
    }
}

impl Style {
    pub(super) fn weights(&self) -> [f64; 6] {
        [self.obstacles, self.early, self.rest, self.pose, self.smooth, self.upright]
    }

    pub(super) fn is_asked_for(&self) -> bool {
        self.weights() != [0.0; 6]
    }

    /// The first generation in which style counts, and the first in which it counts in full, unless that is the first of all.
    pub(super) fn phasing(&self) -> Option<[u32; 2]> {
        (self.full_generation > 1 && self.is_asked_for())
            .then_some([self.from_generation + 1, self.full_generation])
    }

    pub(super) fn check(&self) -> Result<(), Invalid> {
        let Self { from_generation: from, full_generation: full, .. } = self;
        let message = format!("full_generation ({full}) must come after from_generation ({from})");
        if from < full { Ok(()) } else { Err(Invalid::at("from_generation", message)) }
    }

    pub(super) fn phase(&self, generation: u32) -> f64 {
        let elapsed = f64::from(generation.saturating_sub(self.from_generation));
        (elapsed / f64::from(self.full_generation - self.from_generation)).min(1.0)
    }

    /// In full.
    pub(super) fn penalty(&self, measured: &MotionMeasures) -> f64 {
        let faults = [
            measured.bumps,
            measured.delay,
            measured.motion,
            measured.pose_error,
            measured.jerk,
            measured.tilt,
        ];
        self.weights().iter().zip(faults).map(|(weight, fault)| weight * fault).sum()
    }
}
