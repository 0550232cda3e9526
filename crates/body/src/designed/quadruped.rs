//! A plain four-legged robot.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use physics::{Body, Collider, Drive, Joint, JointId, JointKind, Motor, Pose, Shape, Vec3A, turn};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Design, pioneer};
use crate::morphology::{child_body, free_body};
use crate::{Effector, Morphology, Part, Sense};

/// The trunk's height and a leg's radius, in metres.
const TRUNK_HEIGHT: f32 = 0.08;
const LEG_RADIUS: f32 = 0.022;
/// The trunk's share of the whole mass. The eight parts of the legs share the rest.
const TRUNK_SHARE: f32 = 0.6;
/// How far a joint goes each way, in radians.
const RANGE: f32 = 0.7;
/// A servo gives all its torque when it is this far from its aim, in radians.
const SERVO_BAND: f32 = 0.15;
/// A knee's spring, over the stiffness `m g shin / 4` that just keeps a loaded shin upright on ice. Without it the legs
/// splay while the body settles, and the servos are too weak to raise it again.
const KNEE_SPRING: f32 = 1.3;
/// m/s².
const GRAVITY: f32 = 9.81;

/// A four-legged robot: a trunk with a sprawling leg at each corner. Each leg has a hip, which swings it forward and
/// back, and a knee, which swings the upright shin in and out. The eight effectors set the angles that servos seek.
/// Springs in the knees let it stand with its motors off.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Quadruped {
    /// The length of the trunk, in metres.
    #[schemars(range(min = 0.15, max = 2.0))]
    length: f64,
    /// The width of the trunk, in metres.
    #[schemars(range(min = 0.15, max = 2.0))]
    width: f64,
    /// The length from hip to knee, in metres.
    #[schemars(range(min = 0.1, max = 1.0))]
    thigh: f64,
    /// The length from knee to foot, in metres.
    #[schemars(range(min = 0.1, max = 1.0))]
    shin: f64,
    /// The mass of the whole robot, in kg. The default is the Pioneer's.
    #[schemars(range(min = 0.1, max = 1000.0))]
    mass: f64,
    /// The peak power of all motors together, in watts. The default is the Pioneer's.
    #[schemars(range(min = 0.1, max = 100000.0))]
    power: f64,
    /// The speed at which a motor has no torque left, in rad/s.
    #[schemars(range(min = 0.1, max = 50.0))]
    top_speed: f64,
}

impl Default for Quadruped {
    fn default() -> Self {
        Self {
            length: 0.4,
            width: 0.25,
            thigh: 0.15,
            shin: 0.2,
            mass: pioneer::MASS,
            power: pioneer::POWER,
            top_speed: 5.0,
        }
    }
}

impl Design for Quadruped {
    const SENSES: &[Sense] = &[Sense::Direction, Sense::JointAngle, Sense::Clock];

    fn morphology(&self) -> Morphology {
        let half_sides = Vec3A::new(self.length as f32, self.width as f32, TRUNK_HEIGHT) / 2.0;
        let colliders = vec![Collider::new(Shape::Box { half_sides }, self.mass as f32 * TRUNK_SHARE)];
        let mut parts = vec![Part { name: "trunk".into(), body: free_body(colliders) }];
        let spring = KNEE_SPRING * GRAVITY * (self.mass * self.shin) as f32 / 4.0;
        for (leg, front, left) in [
            ("front-left", 1.0, 1.0),
            ("front-right", 1.0, -1.0),
            ("hind-left", -1.0, 1.0),
            ("hind-right", -1.0, -1.0),
        ] {
            let splay = turn(Vec3A::Z, left * (FRAC_PI_2 - front * FRAC_PI_4 / 2.0));
            let hip = Pose::from_parts(half_sides * Vec3A::new(front, left, 0.0), splay);
            let knee = Pose::from_parts(Vec3A::X * self.thigh as f32, turn(Vec3A::Y, FRAC_PI_2));
            let thigh = self.limb(0, hip, Vec3A::Z * left, self.thigh as f32, 0.0);
            parts.push(Part { name: format!("{leg}-thigh"), body: thigh });
            let shin = self.limb(parts.len() - 1, knee, Vec3A::Y, self.shin as f32, spring);
            parts.push(Part { name: format!("{leg}-shin"), body: shin });
        }
        let top_speed = self.top_speed as f32;
        let strength = 4.0 * (self.power as f32 / 8.0) / top_speed;
        let drive = Drive::Position { stiffness: strength / SERVO_BAND, damping: strength / top_speed };
        let servo =
            |part| Effector::new(Motor::on_joint(JointId::of(part), 0, drive, strength, top_speed), RANGE);
        Morphology { effectors: (1..parts.len()).map(servo).collect(), parts, ..Morphology::default() }
    }
}

impl Quadruped {
    /// A rod along its own X, from a hinge at its origin.
    fn limb(&self, parent: usize, pose: Pose, axis: Vec3A, length: f32, stiffness: f32) -> Body {
        let capsule = Shape::Capsule { radius: LEG_RADIUS, half_length: length / 2.0 };
        let rod = Collider {
            pose: Pose::from_parts(Vec3A::X * length / 2.0, turn(Vec3A::Y, FRAC_PI_2)),
            ..Collider::new(capsule, self.mass as f32 * (1.0 - TRUNK_SHARE) / 8.0)
        };
        let hinge = Joint { range: Some([-RANGE, RANGE]), stiffness, ..Joint::new(JointKind::Hinge(axis)) };
        child_body(parent, pose, vec![hinge], rod)
    }
}
