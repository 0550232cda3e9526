//! The style points of Gritz and Hahn (1995): penalties that set in once a motion has begun to evolve.

use base::Invalid;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::goal::tracker::MotionMeasures;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Style {
    /// The penalty for each of the `bumps`. It rewards avoiding obstacles.
    #[schemars(range(min = 0.0, max = 1000.0))]
    obstacles: f64,
    /// The penalty for each second of `delay`. It rewards finishing early.
    #[schemars(range(min = 0.0, max = 1000.0))]
    early: f64,
    /// The penalty for each m/s of `motion`. It rewards coming to rest.
    #[schemars(range(min = 0.0, max = 1000.0))]
    rest: f64,
    /// The penalty for each radian of `pose_error`. It rewards ending in the `end_pose`.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pose: f64,
    /// The penalty for each m/s³ of `jerk`. It rewards moving smoothly.
    #[schemars(range(min = 0.0, max = 1000.0))]
    smooth: f64,
    /// The penalty for each radian of `tilt`. It rewards staying upright.
    #[schemars(range(min = 0.0, max = 1000.0))]
    upright: f64,
    /// Style counts for nothing up to this generation, counted from the goal's first.
    #[schemars(range(min = 0, max = 1_000_000))]
    from_generation: u32,
    /// Style counts in full from this generation on, and in outcomes. Its weight rises linearly after `from_generation`.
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
    pub(crate) fn weights(&self) -> [f64; 6] {
        [self.obstacles, self.early, self.rest, self.pose, self.smooth, self.upright]
    }

    pub(super) fn is_asked_for(&self) -> bool {
        self.weights() != [0.0; 6]
    }

    /// If style is phased in: the goal's first generation in which style counts, and the first in which it counts in full.
    pub(crate) fn phasing(&self) -> Option<[u32; 2]> {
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

    /// The penalty for a motion's faults, before any phasing.
    pub(super) fn penalty(&self, measured: &MotionMeasures) -> f64 {
        let &MotionMeasures { bumps, delay, motion, pose_error, jerk, tilt, .. } = measured;
        let faults = [bumps, delay, motion, pose_error, jerk, tilt];
        self.weights().iter().zip(faults).map(|(weight, fault)| weight * fault).sum()
    }
}
