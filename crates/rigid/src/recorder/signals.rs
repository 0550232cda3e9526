//! The signals that a replay plots for each robot.

use physics::{JointId, JointKind, Scene, Simulation, Vec3A};
use replay::{Contestant, Signal};

use crate::goal::Aim;
use crate::trace::joint_axes;

/// A robot's signals, and the quantity that each one records.
#[derive(Clone, Debug)]
pub(super) struct RobotSignals {
    pub contestant: Contestant,
    root: usize,
    quantities: Vec<Quantity>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Quantity {
    /// The horizontal distance from this point.
    Distance(Vec3A),
    Miss(Aim),
    Speed,
    Height,
    Joint(JointId, usize),
}

impl RobotSignals {
    pub(super) fn new(name: &str, root: usize, target: Option<Vec3A>) -> Self {
        let mut signals = Self { contestant: Contestant::named(name), root, quantities: Vec::new() };
        if let Some(target) = target {
            signals.add(Quantity::Distance(target), "distance", None, "m");
        }
        signals.add(Quantity::Speed, "speed", None, "m/s");
        signals.add(Quantity::Height, "height", None, "m");
        signals
    }

    pub(super) fn add(
        &mut self,
        quantity: Quantity,
        name: &'static str,
        part: Option<String>,
        unit: &'static str,
    ) {
        self.quantities.push(quantity);
        self.contestant.signals.push(Signal { name: name.into(), part, unit, values: Vec::new() });
    }

    pub(super) fn add_joints(&mut self, scene: &Scene, body: usize, part: &str) {
        let axes: Vec<_> = joint_axes(body, &scene.bodies[body]).collect();
        for (number, &(joint, kind, axis)) in (1..).zip(&axes) {
            let part = if axes.len() == 1 { part.to_owned() } else { format!("{part}, axis {number}") };
            let (name, unit) = match kind {
                JointKind::Slider(_) => ("joint travel", "m"),
                _ => ("joint angle", "rad"),
            };
            self.add(Quantity::Joint(joint, axis), name, Some(part), unit);
        }
    }

    pub(super) fn measure(&mut self, simulation: &Simulation) {
        let centre = simulation.creature_centre(self.root);
        self.contestant.centre.push(centre);
        for (quantity, signal) in self.quantities.iter().zip(&mut self.contestant.signals) {
            signal.values.push(match *quantity {
                Quantity::Distance(target) => (centre - target).with_z(0.0).length(),
                Quantity::Miss(aim) => aim.gap(simulation).length(),
                Quantity::Speed => simulation.creature_velocity(self.root).length(),
                Quantity::Height => centre.z,
                Quantity::Joint(joint, axis) => simulation.joint_position(joint, axis),
            });
        }
    }
}
