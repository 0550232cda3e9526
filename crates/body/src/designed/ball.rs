//! The ball that Richter (2019) had a brain push.

use physics::{Collider, Drive, JointId, Motor, Shape};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Design;
use crate::morphology::free_body;
use crate::{Effector, Morphology, Part, Sense};

/// A solid ball. Its two effectors push on its centre, along the world's X and Y.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Ball {
    /// The ball's radius, in metres.
    #[schemars(range(min = 0.01, max = 10.0))]
    radius: f64,
    /// The ball's mass, in kg.
    #[schemars(range(min = 0.01, max = 10000.0))]
    mass: f64,
    /// The greatest push along each axis, in newtons.
    #[schemars(range(min = 0.001, max = 100000.0))]
    force: f64,
}

impl Default for Ball {
    fn default() -> Self {
        Self { radius: 0.3, mass: 1.0, force: 1.0 }
    }
}

impl Design for Ball {
    const SENSES: &[Sense] = &[Sense::Direction, Sense::Clock];

    fn morphology(&self) -> Morphology {
        let colliders = vec![Collider::new(Shape::Sphere { radius: self.radius as f32 }, self.mass as f32)];
        let (joint, strength) = (JointId::of(0), self.force as f32);
        let thruster = |axis| Motor::on_joint(joint, axis, Drive::Torque, strength, f32::INFINITY);
        Morphology {
            parts: vec![Part { name: "ball".into(), body: free_body(colliders) }],
            effectors: [3, 4].map(|axis| Effector::new(thruster(axis), strength)).into(),
            steering: Some([[1.0, 0.0], [0.0, 1.0]]),
            ..Morphology::default()
        }
    }
}
