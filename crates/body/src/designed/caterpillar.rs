//! The caterpillar of Richter (2019). `docs/bodies.md` gives the source of each figure.

use physics::{Collider, Drive, Joint, JointId, JointKind, Motor, Pose, Shape, Vec3A};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Design;
use crate::morphology::{child_body, free_body};
use crate::{Effector, Morphology, Part, Sense};

/// In metres: the width and height of a part, and the space between two.
const THICKNESS: f32 = 0.2;
const GAP: f32 = 0.2;

/// Richter's caterpillar: a row of boxes, head first, with a hinge between each pair that bends up and down. An effector
/// sets the angle at which its hinge's spring is slack. The springs have no limit of torque.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Caterpillar {
    /// The number of boxes.
    #[schemars(range(min = 2, max = 30))]
    parts: usize,
    /// The length of each box, in metres.
    #[schemars(range(min = 0.05, max = 5.0))]
    length: f64,
    /// The mass of each box, in kg, whatever its length.
    #[schemars(range(min = 0.05, max = 1000.0))]
    part_mass: f64,
    /// The stiffness of each hinge's spring, in N·m per radian.
    #[schemars(range(min = 0.1, max = 10000.0))]
    stiffness: f64,
    /// The damping of each hinge, in N·m per rad/s.
    #[schemars(range(min = 0.0, max = 1000.0))]
    damping: f64,
    /// How far a hinge bends each way, in radians.
    #[schemars(range(min = 0.05, max = 3.0))]
    limit: f64,
    /// Whether each part has 1 kg·m² about every axis, as in the code attributed to Richter. That is 11 times what a real
    /// box of 1 kg and 1 m has.
    unit_inertia: bool,
    /// Whether the parts collide with each other. Richter's did not.
    self_collision: bool,
}

impl Default for Caterpillar {
    fn default() -> Self {
        Self {
            parts: 5,
            length: 1.0,
            part_mass: 1.0,
            stiffness: 255.0,
            damping: 5.0,
            limit: 1.5,
            unit_inertia: false,
            self_collision: false,
        }
    }
}

impl Design for Caterpillar {
    const SENSES: &[Sense] = &[Sense::Clock];

    /// The origin of each part is at its hinge, ahead of it.
    fn morphology(&self) -> Morphology {
        let (pitch, limit) = (self.length as f32 + GAP, self.limit as f32);
        let half_sides = Vec3A::new(self.length as f32, THICKNESS, THICKNESS) / 2.0;
        let collider = Collider {
            pose: Pose::translation(-pitch / 2.0, 0.0, 0.0),
            inertia: self.unit_inertia.then_some(Vec3A::ONE),
            ..Collider::new(Shape::Box { half_sides }, self.part_mass as f32)
        };
        let hinge = Joint { range: Some([-limit, limit]), ..Joint::new(JointKind::Hinge(Vec3A::Y)) };
        let part = |index: usize| {
            let body = match index.checked_sub(1) {
                None => free_body(vec![collider.clone()]),
                Some(parent) => {
                    child_body(parent, Pose::translation(-pitch, 0.0, 0.0), vec![hinge], collider.clone())
                }
            };
            Part { name: index.to_string(), body }
        };
        let drive = Drive::Position { stiffness: self.stiffness as f32, damping: self.damping as f32 };
        let (strength, top_speed) = (f32::INFINITY, f32::INFINITY);
        let motor = |part| Motor::on_joint(JointId::of(part), 0, drive, strength, top_speed);
        Morphology {
            parts: (0..self.parts).map(part).collect(),
            effectors: (1..self.parts).map(|part| Effector::new(motor(part), limit)).collect(),
            ignores_itself: !self.self_collision,
            ..Morphology::default()
        }
    }
}
