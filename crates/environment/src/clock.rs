//! The three rhythms of a trial: physics, control and recording.

use base::{Invalid, Stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Bounds the size of a replay.
const MOST_FRAMES: u32 = 20_000;

/// The finest and the coarsest step, in seconds.
pub const TIMESTEPS: [f64; 2] = [0.0001, 0.02];

/// How long a trial lasts, and how finely it is divided.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Timing {
    /// The length of a trial, in simulated seconds.
    #[schemars(range(min = 0.02, max = 600.0))]
    pub seconds: f64,
    /// The physics step, in seconds. With a `timestep_variation`, it is the longest that a trial has.
    #[schemars(range(min = TIMESTEPS[0], max = TIMESTEPS[1]))]
    pub timestep: f64,
    /// Seconds between a brain's decisions: a whole number of physics steps.
    #[schemars(range(min = 0.0001, max = 1.0))]
    pub control_period: f64,
    /// Seconds between the frames of a replay: a whole number of physics steps.
    #[schemars(range(min = 0.0001, max = 1.0))]
    pub record_interval: f64,
}

impl Default for Timing {
    fn default() -> Self {
        Self { seconds: 8.0, timestep: 0.005, control_period: 0.02, record_interval: 0.04 }
    }
}

/// The timing of a trial, counted in time steps.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// Seconds per step.
    pub timestep: f64,
    /// Steps per trial.
    pub steps: u32,
    /// Steps per decision.
    pub control: u32,
    /// Steps per frame.
    pub record: u32,
    /// Seconds per decision. It does not depend on how the steps divide it.
    pub control_period: f32,
}

impl Clock {
    /// The length of a trial that runs to its end.
    pub fn seconds(&self) -> f64 {
        self.seconds_of(self.steps)
    }

    /// The length of some steps. It is rounded, or 1600 steps of 0.005 s might not make 8.
    pub fn seconds_of(&self, steps: u32) -> f64 {
        (f64::from(steps) * self.timestep * 1e9).round() / 1e9
    }

    /// The seconds between the frames of a replay.
    pub(crate) fn frame_interval(&self) -> f64 {
        self.seconds_of(self.record)
    }

    /// Whether a replay takes a frame after this many steps.
    pub(crate) fn has_frame_at(&self, steps: u32) -> bool {
        steps.is_multiple_of(self.record) || steps == self.steps
    }

    /// A clock with the same times in finer steps. A decision has up to the share `variation` more steps, drawn evenly.
    pub fn varied(self, variation: f64, stream: &mut Stream) -> Self {
        let (usual, most) = (f64::from(self.control), (1.0 + variation).min(self.timestep / TIMESTEPS[0]));
        let control = usual + stream.below((usual * (most - 1.0)).round() as usize + 1) as f64;
        let timestep = self.timestep * (usual / control);
        let counted = |steps: u32| (f64::from(steps) * control / usual).round() as u32;
        Self {
            timestep,
            steps: counted(self.steps),
            control: control as u32,
            record: counted(self.record),
            ..self
        }
    }

    /// The clock of a trial that has another number of steps.
    pub fn lasting(self, steps: u32) -> Result<Self, Invalid> {
        if steps / self.record > MOST_FRAMES {
            let message = format!("a replay has at most {MOST_FRAMES} frames; lengthen record_interval");
            return Err(Invalid::at("record_interval", message));
        }
        Ok(Self { steps, ..self })
    }
}

impl Timing {
    /// Counts the periods in steps, and refuses one that is not a whole number of them.
    pub fn clock(&self) -> Result<Clock, Invalid> {
        let (timestep, usual) = (self.timestep, Self::default());
        let whole_steps = |key: &str, seconds: f64, usual: f64| {
            let steps = (seconds / timestep).round().max(1.0);
            if (seconds / timestep - steps).abs() < 1e-6 {
                return Ok(steps as u32);
            }
            let nearest = (steps * timestep) as f32;
            let message = format!(
                "{key} ({seconds}) must be a whole number of steps of {timestep} s, such as {nearest}"
            );
            // A period that was left alone did not cause the mismatch.
            Err(Invalid::at(if seconds == usual { "timestep" } else { key }, message))
        };
        let clock = Clock {
            timestep,
            steps: (self.seconds / timestep).round() as u32,
            control: whole_steps("control_period", self.control_period, usual.control_period)?,
            record: whole_steps("record_interval", self.record_interval, usual.record_interval)?,
            control_period: self.control_period as f32,
        };
        clock.lasting(clock.steps)
    }
}
