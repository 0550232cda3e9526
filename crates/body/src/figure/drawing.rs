//! A figure as a person writes it.

use base::{Invalid, suggestion};
use indexmap::IndexMap;
use physics::{Pose, Shape, Vec3A};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::skeleton::{self, Bone, Convention, Limits, MOST_BONES, Skeleton};

/// The least length of a bone, in metres.
const SHORTEST: f32 = 0.01;

/// A figure file.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Drawing {
    /// Whether the first bone's joint is fixed in space. If not, the figure stands on the ground.
    #[serde(default)]
    anchored: bool,
    /// One table for each bone, parents first. X is forward, Y to the left and Z up.
    bones: IndexMap<String, BoneSpec>,
}

/// A bone, as it lies when a motion starts.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct BoneSpec {
    /// The name of the parent bone. Only the first bone has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    parent: Option<String>,
    /// The offset from the parent's joint to this bone's joint, in metres. By default the joint is at the parent's tip.
    /// The first bone's offset is from the ground.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "[f32; 3]", inner(range(min = -20.0, max = 20.0)))]
    at: Option<[f32; 3]>,
    /// The offset from the bone's joint to its far end, in metres.
    #[schemars(inner(range(min = -20.0, max = 20.0)))]
    tip: [f32; 3],
    /// The bone's shape, which is centred halfway to the tip. A capsule or a cylinder goes all the way.
    #[serde(default)]
    shape: ShapeType,
    /// The shape's size in metres: a box's three sides, or the diameter of any other shape. By default, a fifth of the
    /// bone's length.
    #[serde(default)]
    #[schemars(length(max = 3), inner(range(min = 0.01, max = 20.0)))]
    size: Vec<f32>,
    /// The bone's mass, in kg. By default the bone has the density of water.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f32", range(min = 0.001, max = 100000.0))]
    mass: Option<f32>,
    /// The joint's degrees of freedom, as `axis = [least, most]` in degrees, in the order in which they turn. With none,
    /// the joint is rigid.
    #[serde(default)]
    joint: Limits,
    /// The joint's greatest torque about each axis, in N·m. The default is three times the torque that holds the bone,
    /// and all that hangs from it, out level.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f32", range(min = 0.001, max = 1000000.0))]
    torque: Option<f32>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum ShapeType {
    #[default]
    Capsule,
    Cylinder,
    Sphere,
    Box,
}

impl Drawing {
    /// Says what is wrong with the figure, whatever a study may make of it.
    pub fn check(&self) -> Result<(), Invalid> {
        self.skeleton().map(drop)
    }

    pub(super) fn skeleton(&self) -> Result<Skeleton, Invalid> {
        if !(1..=MOST_BONES).contains(&self.bones.len()) {
            return Err(Invalid::at("bones", format!("a figure has 1 to {MOST_BONES} bones")));
        }
        let mut bones = Vec::new();
        for (name, spec) in &self.bones {
            bones.push(spec.bone(name, &bones).map_err(|fault| fault.within(name).within("bones"))?);
        }
        Ok(Skeleton { bones, is_anchored: self.anchored, convention: Convention::default() })
    }
}

impl BoneSpec {
    fn bone(&self, name: &str, earlier: &[Bone]) -> Result<Bone, Invalid> {
        if name.trim().is_empty() || name.contains(|it: char| it.is_control() || "{}".contains(it)) {
            return Err(Invalid::new(format!("a bone cannot be called {name:?}")));
        }
        let parent = match &self.parent {
            None if earlier.is_empty() => None,
            None => {
                return Err(Invalid::new(format!("\"{name}\" needs a parent; only the first bone has none")));
            }
            Some(parent) => Some(earlier.iter().position(|it| it.name == *parent).ok_or_else(|| {
                let hint = suggestion(parent, earlier.iter().map(|it| it.name.as_str()));
                Invalid::at("parent", format!("no bone before this one is called \"{parent}\"; {hint}"))
            })?),
        };
        let tip = Vec3A::from(self.tip);
        if tip.length() < SHORTEST {
            return Err(Invalid::at("tip", format!("a bone is at least {SHORTEST} m long")));
        }
        self.joint.axes().map_err(|fault| fault.within("joint"))?;
        let at = self.at.map(Vec3A::from).or(parent.map(|it| earlier[it].tip)).unwrap_or_default();
        Ok(Bone {
            name: name.to_owned(),
            parent,
            pose: Pose::from_translation(at),
            tip,
            colliders: vec![skeleton::collider(self.shape(tip.length())?, tip, self.mass)],
            joint: self.joint.clone(),
            torque: self.torque,
        })
    }

    fn shape(&self, length: f32) -> Result<Shape, Invalid> {
        let misfit = |needs: &str| Err(Invalid::at("size", format!("the size of this shape is {needs}")));
        let (half_length, diameter) = (length / 2.0, (length / 5.0).max(SHORTEST));
        let radius = self.size.first().unwrap_or(&diameter) / 2.0;
        match (self.shape, &self.size[..]) {
            (ShapeType::Box, &[x, y, z]) => Ok(Shape::Box { half_sides: Vec3A::new(x, y, z) / 2.0 }),
            (ShapeType::Box, _) => misfit("[length, width, height]"),
            (_, [_, _, ..]) => misfit("[diameter]"),
            (ShapeType::Sphere, _) => Ok(Shape::Sphere { radius }),
            (ShapeType::Cylinder, _) => Ok(Shape::Cylinder { radius, half_length }),
            (ShapeType::Capsule, _) => Ok(Shape::Capsule { radius, half_length }),
        }
    }
}
