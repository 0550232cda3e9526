//! What an audit wants to know of the first robot in a trial.

use brain::Brain;

use crate::{Episode, Observer};

/// How hard and how fast a robot moved. A scene without [mechanics](crate::AuditHints::has_mechanics) gives only commands.
#[derive(Clone, Debug, Default)]
pub struct Telemetry {
    /// The robot's centre of mass in each frame of a replay.
    pub path: Vec<[f32; 3]>,
    /// How far the centre of mass has come from its start, along the ground, in metres.
    pub travel: f32,
    /// The deepest overlap of any two things that collide, in metres. Parts that are joined do not collide.
    pub penetration: f32,
    /// The greatest share of a part that was inside a part that it is joined to, at any decision.
    pub joined_overlap: f32,
    /// The greatest speed of any part's centre, in m/s.
    pub top_speed: f32,
    /// The work that the motors did, in joules. Braking earns nothing back.
    pub energy: f64,
    /// The sum of each effector's values, over all decisions.
    pub effector_sums: Vec<f64>,
    /// How many decisions those sums are over.
    pub decisions: u64,
}

impl Telemetry {
    /// Counts one decision, which set the effectors to these values.
    pub fn add_decision(&mut self, effectors: &[f32]) {
        self.effector_sums.resize(effectors.len(), 0.0);
        self.effector_sums.iter_mut().zip(effectors).for_each(|(sum, &value)| *sum += f64::from(value));
        self.decisions += 1;
    }
}

impl Observer for Telemetry {
    fn observe_state(&mut self, episode: &dyn Episode) {
        episode.add_telemetry(self);
    }

    fn observe_decision(&mut self, robot: usize, _: &[f32], _: &dyn Brain, effectors: &[f32]) {
        if robot == 0 {
            self.add_decision(effectors);
        }
    }
}
