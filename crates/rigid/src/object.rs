//! The passive objects that a study file describes.

use base::Invalid;
use body::{Friction, Morphology};
use physics::{Collider, ContactMaterial, Joint, JointKind, Pose, Shape, Vec3A, turn};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ground::Ground;
use crate::layout::Prop;
use crate::scenery::{Coordinate, to_point};

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
struct Length(#[schemars(range(min = 0.01, max = 100.0))] f64);

/// A passive object.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Object {
    /// The name by which formulas, replays and direction sensors know the object.
    #[schemars(length(min = 1, max = 60))]
    pub name: String,
    /// The shape of the object. Cylinders and capsules stand upright.
    #[serde(default)]
    shape: Form,
    /// The size in metres: a box's three sides, a sphere's diameter, or the diameter and full height of the other shapes.
    #[schemars(length(min = 1, max = 3))]
    size: Vec<Length>,
    /// The position of the object's centre, in metres. Give only x and y to rest it on the ground.
    #[schemars(length(min = 2, max = 3))]
    position: Vec<Coordinate>,
    /// The object's rotation about the vertical axis, in degrees.
    #[serde(default)]
    #[schemars(range(min = -360.0, max = 360.0))]
    heading_degrees: f64,
    /// The object's tilt about its own Y axis, in degrees. A positive pitch raises the end that is towards +X.
    #[serde(default)]
    #[schemars(range(min = -360.0, max = 360.0))]
    pitch_degrees: f64,
    /// The object's tilt about its own X axis, in degrees. A positive roll raises the side that is towards +Y.
    #[serde(default)]
    #[schemars(range(min = -360.0, max = 360.0))]
    roll_degrees: f64,
    /// A joint that holds the object to the world, as a door or a seesaw has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "ObjectJoint")]
    joint: Option<ObjectJoint>,
    /// Whether the object is fixed in place, as a wall is.
    #[serde(default)]
    fixed: bool,
    /// The mass of an object that can move, in kg.
    #[serde(default = "one_kilogram")]
    #[schemars(range(min = 0.01, max = 100000.0))]
    mass: f64,
    /// The coefficient of sliding friction between the object and anything else, in place of the world's. Of two objects
    /// that each have one, the lower applies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0.0, max = 10.0))]
    friction: Option<f64>,
    /// How much the object bounces: the speed of rebound divided by the speed of approach.
    #[serde(default)]
    #[schemars(range(min = 0.0, max = 1.0))]
    restitution: f64,
}

fn one_kilogram() -> f64 {
    1.0
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Form {
    #[default]
    Box,
    Sphere,
    Cylinder,
    Capsule,
}

/// A joint between an object and the world. Its axis and its anchor are in the object's own axes.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
#[schemars(extend("type" = "object"))]
enum ObjectJoint {
    /// The object turns about an axis.
    Hinge(Hinge),
    /// The object slides along an axis.
    Slider(Slider),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Hinge {
    /// The point that the object turns about, in metres from its centre.
    anchor: [Coordinate; 3],
    /// The least and the greatest angle, in degrees. By default there is no limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "[Coordinate; 2]")]
    range_degrees: Option<[Coordinate; 2]>,
    #[serde(flatten)]
    axis: JointAxis,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Slider {
    /// The least and the greatest travel, in metres. By default there is no limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "[Coordinate; 2]")]
    range: Option<[Coordinate; 2]>,
    #[serde(flatten)]
    axis: JointAxis,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct JointAxis {
    /// The direction of the joint's axis, in the object's own axes.
    axis: [Coordinate; 3],
    /// The spring that pulls the object back to its start, in N·m per radian or N per metre.
    #[schemars(range(min = 0.0, max = 1e6))]
    stiffness: f64,
    /// The torque or force that resists each unit of the joint's speed.
    #[schemars(range(min = 0.0, max = 1e6))]
    damping: f64,
}

impl Default for JointAxis {
    fn default() -> Self {
        Self { axis: [0.0, 0.0, 1.0].map(Coordinate), stiffness: 0.0, damping: 0.0 }
    }
}

impl ObjectJoint {
    fn joint(&self) -> Result<Joint, Invalid> {
        let (kind, common, anchor): (fn(Vec3A) -> JointKind, _, _) = match self {
            Self::Hinge(it) => (JointKind::Hinge, &it.axis, to_point(it.anchor)),
            Self::Slider(it) => (JointKind::Slider, &it.axis, Vec3A::ZERO),
        };
        let (key, range) = match self {
            Self::Hinge(it) => {
                ("range_degrees", it.range_degrees.map(|it| it.map(|end| end.0.to_radians() as f32)))
            }
            Self::Slider(it) => ("range", it.range.map(|it| it.map(|end| end.0 as f32))),
        };
        let axis = to_point(common.axis)
            .try_normalize()
            .ok_or_else(|| Invalid::at("axis", "an axis cannot be zero"))?;
        if range.is_some_and(|[least, most]| least > 0.0 || most < 0.0 || least == most) {
            return Err(Invalid::at(
                key,
                "the object starts at 0, so the range goes from 0 or less to 0 or more",
            ));
        }
        let (stiffness, damping) = (common.stiffness as f32, common.damping as f32);
        Ok(Joint { anchor, range, stiffness, damping, ..Joint::new(kind(axis)) })
    }
}

impl Object {
    /// The object as it stands on this ground.
    pub(crate) fn prop(&self, ground: &Ground) -> Result<Prop, Invalid> {
        let wrong_size = |needs| Invalid::at("size", format!("the size of this shape is {needs}"));
        let shape = self.shape().map_err(wrong_size)?;
        let surface = ContactMaterial { restitution: self.restitution as f32, ..ContactMaterial::default() };
        let surface = self.friction.map_or(surface, |friction| Friction::own(friction as f32, surface));
        let mut body = Morphology::passive(
            Collider { surface, ..Collider::new(shape.clone(), self.mass as f32) },
            self.fixed,
        );
        match &self.joint {
            Some(_) if self.fixed => {
                return Err(Invalid::at("joint", "an object that is fixed has no joint"));
            }
            Some(joint) => body.parts[0].body.joints = vec![joint.joint().map_err(|it| it.within("joint"))?],
            None => {}
        }
        Ok(Prop { name: self.name.clone(), body: body.into(), pose: self.pose(&shape, ground) })
    }

    fn pose(&self, shape: &Shape, ground: &Ground) -> Pose {
        let about = |axis, degrees: f64| turn(axis, degrees.to_radians() as f32);
        let tilt = about(Vec3A::NEG_Y, self.pitch_degrees) * about(Vec3A::X, self.roll_degrees);
        let [x, y] = [0, 1].map(|axis| self.position[axis].0 as f32);
        let resting = ground.height(Vec3A::new(x, y, 0.0)) + shape.reach(tilt.inverse() * Vec3A::Z);
        let z = self.position.get(2).map_or(resting, |it| it.0 as f32);
        let pose = Pose::from_parts(Vec3A::new(x, y, z), about(Vec3A::Z, self.heading_degrees) * tilt);
        // Under a wide object, the ground may be higher than it is under its centre.
        if !self.fixed && self.position.len() == 2 { ground.lift(shape, pose) } else { pose }
    }

    fn shape(&self) -> Result<Shape, &'static str> {
        let halves: Vec<f32> = self.size.iter().map(|length| length.0 as f32 / 2.0).collect();
        match (self.shape, &halves[..]) {
            (Form::Box, &[x, y, z]) => Ok(Shape::Box { half_sides: Vec3A::new(x, y, z) }),
            (Form::Sphere, &[radius]) => Ok(Shape::Sphere { radius }),
            (Form::Cylinder, &[radius, half_length]) => Ok(Shape::Cylinder { radius, half_length }),
            (Form::Capsule, &[radius, half]) if half > radius => {
                Ok(Shape::Capsule { radius, half_length: half - radius })
            }
            (Form::Box, _) => Err("[length, width, height]"),
            (Form::Sphere, _) => Err("[diameter]"),
            (Form::Cylinder, _) => Err("[diameter, height]"),
            (Form::Capsule, _) => Err("[diameter, height], with the height the greater"),
        }
    }
}
