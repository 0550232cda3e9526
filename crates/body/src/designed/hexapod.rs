//! A six-legged robot whose legs turn full circle, after RHex (Saranli et al. 2001) and the Whegs robots.

use std::f32::consts::{PI, TAU};

use physics::{
    Body, Collider, Drive, Equality, Joint, JointId, JointKind, Linkage, Motor, Pose, Shape, Vec3A, turn,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Design, pioneer};
use crate::morphology::{child_body, free_body};
use crate::{Effector, Morphology, Part, Sense};

/// The trunk's sides, in metres. It is as long as the Pioneer.
const TRUNK: Vec3A = Vec3A::new(0.48, 0.2, 0.09);
/// The left hips, in metres from the trunk's centre. The middle leg stands further out, so that it clears the others.
const HIPS: [(&str, [f32; 2]); 3] =
    [("middle", [0.0, 0.16]), ("front", [0.19, 0.12]), ("hind", [-0.19, 0.12])];
/// A spoke's radius, in metres.
const SPOKE_RADIUS: f32 = 0.012;
/// The trunk's share of the whole mass. The six legs share the rest.
const TRUNK_SHARE: f32 = 0.85;
/// The inertia of the motor and gears that turn with each leg, over the robot's mass times the square of a leg's length.
/// With much less, the solver takes several times as long to carry a foot's load through the gears.
const ARMATURE: f32 = 0.1;
/// A servo gives all its torque when it is this share of its top speed from its aim.
const SERVO_BAND: f32 = 0.2;

/// A six-legged robot whose legs turn full circle, as those of RHex and Whegs do, so that it climbs steps. One motor drives
/// the three legs of each side through gears, with the middle leg half a stride behind the others. The two effectors set
/// the speeds of the left and the right legs.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Hexapod {
    /// The length from hip to foot, in metres.
    #[schemars(range(min = 0.06, max = 0.18))]
    leg: f64,
    /// How many spokes each leg has, with a foot on each. RHex has one, and Whegs has three.
    #[schemars(range(min = 1, max = 6))]
    spokes: usize,
    /// The mass of the whole robot, in kg. The default is the Pioneer's.
    #[schemars(range(min = 0.1, max = 1000.0))]
    mass: f64,
    /// The peak power of both motors together, in watts. The default is the Pioneer's.
    #[schemars(range(min = 0.1, max = 100000.0))]
    power: f64,
    /// The speed at which a motor has no torque left, in rad/s.
    #[schemars(range(min = 0.1, max = 50.0))]
    top_speed: f64,
}

impl Default for Hexapod {
    fn default() -> Self {
        Self { leg: 0.15, spokes: 3, mass: pioneer::MASS, power: pioneer::POWER, top_speed: 6.0 }
    }
}

impl Design for Hexapod {
    const SENSES: &[Sense] = &[Sense::Direction];

    fn morphology(&self) -> Morphology {
        let trunk = Collider::new(Shape::Box { half_sides: TRUNK / 2.0 }, self.mass as f32 * TRUNK_SHARE);
        let mut parts = vec![Part { name: "trunk".into(), body: free_body(vec![trunk]) }];
        let (mut effectors, mut equalities) = (Vec::new(), Vec::new());
        for (side, left) in [("left", 1.0), ("right", -1.0)] {
            let driven = JointId::of(parts.len());
            for (place, [x, y]) in HIPS {
                let hip = JointId::of(parts.len());
                if hip != driven {
                    equalities.push(geared(hip, driven));
                }
                // The robot stands on a tripod: the middle leg of one side, and the outer legs of the other.
                let is_raised = (hip == driven) == (side == "left");
                let body = self.leg(Pose::translation(x, left * y, 0.0), is_raised);
                parts.push(Part { name: format!("{place}-{side}-leg"), body });
            }
            effectors.push(self.servo(driven));
        }
        Morphology {
            parts,
            effectors,
            linkage: Linkage { equalities, ..Linkage::default() },
            // The legs cannot reach each other, so there is no need to look.
            ignores_itself: true,
            steering: Some([[1.0, 1.0], [-0.5, 0.5]]),
            ..Morphology::default()
        }
    }
}

impl Hexapod {
    /// Spokes around an axle. One points straight down, unless the leg `is_raised` by half a stride.
    fn leg(&self, pose: Pose, is_raised: bool) -> Body {
        let (length, count) = (self.leg as f32, self.spokes as f32);
        let half_length = (length - SPOKE_RADIUS) / 2.0;
        let mass = self.mass as f32 * (1.0 - TRUNK_SHARE) / (6.0 * count);
        let spoke = |index: usize| {
            let rotation = turn(Vec3A::Y, (TAU * index as f32 + if is_raised { PI } else { 0.0 }) / count);
            Collider {
                pose: Pose::from_parts(rotation * Vec3A::NEG_Z * half_length, rotation),
                ..Collider::new(Shape::Capsule { radius: SPOKE_RADIUS, half_length }, mass)
            }
        };
        let armature = ARMATURE * self.mass as f32 * length * length;
        let axle = Joint { armature, ..Joint::new(JointKind::Hinge(Vec3A::Y)) };
        Body { colliders: (0..self.spokes).map(spoke).collect(), ..child_body(0, pose, vec![axle], spoke(0)) }
    }

    fn servo(&self, joint: JointId) -> Effector {
        let top_speed = self.top_speed as f32;
        let strength = 4.0 * (self.power as f32 / 2.0) / top_speed;
        let drive = Drive::Velocity { gain: strength / (SERVO_BAND * top_speed) };
        Effector::new(Motor::on_joint(joint, 0, drive, strength, top_speed), top_speed)
    }
}

/// Gears that keep two hinges at the same angle.
fn geared(follower: JointId, leader: JointId) -> Equality {
    let coefficients = [0.0, 1.0, 0.0, 0.0, 0.0];
    Equality::Coupling { follower: vec![(follower, 1.0)], leader: vec![(leader, 1.0)], coefficients }
}
