//! What is measured of a robot in each frame.

use physics::{JointId, JointKind, Scene, Simulation, Vec3A};
use replay::{Contestant, Signal};

use crate::goal::Aim;

/// A contestant, and where each of its signals is read.
#[derive(Clone, Debug)]
pub(super) struct Subject {
    pub contestant: Contestant,
    root: usize,
    gauges: Vec<Gauge>,
}

#[derive(Clone, Copy, Debug)]
enum Gauge {
    /// From this place, along the ground.
    Distance(Vec3A),
    Miss(Aim),
    Speed,
    Height,
    Joint(JointId, usize),
}

impl Subject {
    pub(super) fn new(name: &str, root: usize, target: Option<Vec3A>) -> Self {
        let contestant = Contestant::named(name);
        let mut subject = Self { contestant, root, gauges: Vec::new() };
        if let Some(target) = target {
            subject.add(Gauge::Distance(target), "distance", None, "m");
        }
        subject.add(Gauge::Speed, "speed", None, "m/s");
        subject.add(Gauge::Height, "height", None, "m");
        subject
    }

    fn add(&mut self, gauge: Gauge, name: &'static str, part: Option<String>, unit: &'static str) {
        self.gauges.push(gauge);
        self.contestant.signals.push(Signal { name, part, unit, values: Vec::new() });
    }

    pub(super) fn add_aim(&mut self, aim: Aim, goal: Option<String>) {
        self.add(Gauge::Miss(aim), "miss", goal, "m");
    }

    pub(super) fn add_joints(&mut self, scene: &Scene, body: usize, part: &str) {
        let joints =
            scene.bodies[body].joints.iter().enumerate().filter(|(_, it)| it.kind != JointKind::Free);
        let axes: Vec<_> = joints
            .flat_map(|(index, it)| (0..it.kind.dofs()).map(move |axis| (index, it.kind, axis)))
            .collect();
        for (number, &(index, kind, axis)) in (1..).zip(&axes) {
            let part = if axes.len() == 1 { part.to_owned() } else { format!("{part}, axis {number}") };
            let (name, unit) = if matches!(kind, JointKind::Slider(_)) {
                ("joint travel", "m")
            } else {
                ("joint angle", "rad")
            };
            self.add(Gauge::Joint(JointId { body, index }, axis), name, Some(part), unit);
        }
    }

    pub(super) fn measure(&mut self, simulation: &Simulation) {
        let centre = simulation.creature_centre(self.root);
        self.contestant.centre.push(centre);
        for (gauge, signal) in self.gauges.iter().zip(&mut self.contestant.signals) {
            signal.values.push(match *gauge {
                Gauge::Distance(target) => (centre - target).with_z(0.0).length(),
                Gauge::Miss(aim) => aim.gap(simulation).length(),
                Gauge::Speed => simulation.creature_velocity(self.root).length(),
                Gauge::Height => centre.z,
                Gauge::Joint(joint, axis) => simulation.joint_position(joint, axis),
            });
        }
    }
}
