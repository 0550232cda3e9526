//! The designed body: a Pioneer 3-DX. `docs/contest.md` gives the source of each figure.
//!
//! Lengths are in metres from the middle of the axle, with X forward.

use std::f32::consts::{FRAC_PI_2, PI};

use base::Invalid;
use environment::RobotEncoding;
use physics::{
    Body, Collider, ContactMaterial, Drive, Joint, JointId, JointKind, Motor, Pose, Shape, Vec3A, turn,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::morphology::{child_body, free_body};
use crate::senses::Channel;
use crate::{BodyKind, BuildContext, Effector, Morphology, Part, Senses, Sensor};

/// The mass of the whole robot, in kg.
pub const MASS: f64 = 9.0;
/// The peak power of both motors, in watts.
pub(crate) const POWER: f64 = 30.75;

const WHEEL_RADIUS: f32 = 0.0975;
const WHEEL_WIDTH: f32 = 0.048;
const WHEEL_MASS: f32 = 1.0;
const TRACK: f32 = 0.33;
/// A wheel's top speed, in rad/s. The robot then moves at 1.2 m/s.
const WHEEL_TOP_SPEED: f32 = 12.3;
/// The stall torque, in N·m.
const WHEEL_TORQUE: f32 = POWER as f32 * 2.0 / WHEEL_TOP_SPEED;
/// The real robot is told wheel speeds, too. Its servo gives all its torque at an error of 1 rad/s.
const SPEED_GAIN: f32 = WHEEL_TORQUE;
/// From full ahead to a stop takes half a second. Without such a ramp, braking lifts the caster.
const RAMP: f32 = 2.0;

const CHASSIS_MASS: f32 = 6.73;
const CHASSIS_CENTRE: Vec3A = Vec3A::new(-0.06, 0.0, 0.06);

const CASTER_RADIUS: f32 = 0.0375;
const CASTER_SWIVEL: f32 = -0.185;
const CASTER_TRAIL: f32 = 0.026;

/// Angles to the left of straight ahead. The sonars lie on an arc about the axle, just under the deck.
const SONAR_DEGREES: [f32; 8] = [90.0, 50.0, 30.0, 10.0, -10.0, -30.0, -50.0, -90.0];
const SONAR_RADIUS: f32 = 0.16;
const SONAR_HEIGHT: f32 = 0.11;

/// A Pioneer 3-DX: two driven wheels and a caster, 9 kg, 1.2 m/s. Its contact and direction sensors are
/// on the chassis, and its joint sensors on the wheels. Its two effectors set the wheels' speeds.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Pioneer {
    /// What the robot can sense.
    #[serde(flatten)]
    pub senses: Senses,
}

impl BodyKind for Pioneer {
    fn encoding(&self, context: BuildContext) -> Result<RobotEncoding, Invalid> {
        self.senses.check(context)?;
        RobotEncoding::fixed(self.morphology(), context)
    }
}

impl Pioneer {
    /// The chassis, the left and right wheels, and the caster.
    pub fn morphology(&self) -> Morphology {
        let parts = [
            ("chassis", chassis()),
            ("left-wheel", wheel(1.0)),
            ("right-wheel", wheel(-1.0)),
            ("caster", caster()),
        ];
        let wheel_angle =
            |side| Sensor::Joint { joint: JointId::of(1 + side), axis: 0, centre: 0.0, scale: 1.0 / PI };
        let sensors = |channel: &Channel| match *channel {
            Channel::Range { reach } => SONAR_DEGREES.map(|degrees| sonar(degrees, reach)).into(),
            _ => vec![channel.on(0, Vec3A::AXES, wheel_angle)],
        };
        let (drive, top_speed) = (Drive::Velocity { gain: SPEED_GAIN }, WHEEL_TOP_SPEED);
        let motor = |part| Motor::on_joint(JointId::of(part), 0, drive, WHEEL_TORQUE, top_speed);
        let effector = |part| Effector { ramp: RAMP, ..Effector::new(motor(part), top_speed) };
        Morphology {
            parts: parts.map(|(name, body)| Part { name: name.into(), body }).into(),
            sensors: self.senses.channels(2).iter().flat_map(sensors).collect(),
            effectors: vec![effector(1), effector(2)],
            steering: Some([[1.0, 1.0], [-0.3, 0.3]]),
            ..Morphology::default()
        }
    }
}

fn sonar(degrees: f32, reach: f32) -> Sensor {
    let direction = turn(Vec3A::Z, degrees.to_radians()) * Vec3A::X;
    let name = format!("sonar.{}{}", if degrees > 0.0 { "left" } else { "right" }, degrees.abs());
    let origin = direction * SONAR_RADIUS + Vec3A::Z * SONAR_HEIGHT;
    Sensor::Range { part: 0, name, origin, direction, reach }
}

fn chassis() -> Body {
    let block = |sides: [f32; 3], centre: Vec3A, mass| Collider {
        pose: Pose::from_translation(centre),
        ..Collider::new(Shape::Box { half_sides: Vec3A::from(sides) / 2.0 }, mass)
    };
    let shell = block([0.341, 0.261, 0.1615], Vec3A::new(-0.04, 0.0, 0.05175), 3.43);
    let deck = block([0.485, 0.33, 0.01], Vec3A::new(-0.045, 0.0, 0.1375), 0.8);

    // The batteries lie inside the shell, wherever brings the centre of mass to its measured place.
    let mass = CHASSIS_MASS - shell.mass - deck.mass;
    let moment = CHASSIS_CENTRE * CHASSIS_MASS
        - shell.pose.translation * shell.mass
        - deck.pose.translation * deck.mass;
    let untouchable = ContactMaterial { layers: 0, mask: 0, ..ContactMaterial::default() };
    let batteries = Collider { surface: untouchable, ..block([0.15, 0.2, 0.09], moment / mass, mass) };

    free_body(vec![shell, deck, batteries])
}

fn wheel(side: f32) -> Body {
    let shape = Shape::Cylinder { radius: WHEEL_RADIUS, half_length: WHEEL_WIDTH / 2.0 };
    let tyre =
        Collider { pose: Pose::from_rotation(turn(Vec3A::X, FRAC_PI_2)), ..Collider::new(shape, WHEEL_MASS) };
    let pose = Pose::translation(0.0, side * TRACK / 2.0, 0.0);
    child_body(0, pose, vec![Joint::new(JointKind::Hinge(Vec3A::Y))], tyre)
}

fn caster() -> Body {
    // A little friction in the swivel keeps it from shimmying.
    let swivel =
        Joint { anchor: Vec3A::X * CASTER_TRAIL, damping: 0.003, ..Joint::new(JointKind::Hinge(Vec3A::Z)) };
    let mass = MASS as f32 - CHASSIS_MASS - 2.0 * WHEEL_MASS;
    let pose = Pose::translation(CASTER_SWIVEL - CASTER_TRAIL, 0.0, CASTER_RADIUS - WHEEL_RADIUS);
    let ball = Collider::new(Shape::Sphere { radius: CASTER_RADIUS }, mass);
    child_body(0, pose, vec![swivel, Joint::new(JointKind::Hinge(Vec3A::Y))], ball)
}
