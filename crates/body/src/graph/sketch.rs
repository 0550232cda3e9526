//! A body graph as a person writes it: with names, and sizes in metres. It grows as a genotype does.

use std::f32::consts::PI;

use base::{Invalid, suggestion};
use indexmap::IndexMap;
use physics::overlap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::assembly::Skeleton;
use super::growth::{Limb, THINNEST, TOUCHING};
use super::{Connection, Genotype, Graph, JointType, MotorType, Node, ShapeType, growth};
use crate::Morphology;
use crate::designed::pioneer;

const MOST_PARTS: usize = 100;

/// A body file.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BodySpec {
    /// The density of every part, in kg/m³.
    #[serde(default = "defaults::density")]
    #[schemars(range(min = 10.0, max = 10000.0))]
    density: f64,
    /// The peak power of all motors together, in watts. Joints share it by the cross-section of their larger part.
    #[serde(default = "defaults::power")]
    #[schemars(range(min = 0.01, max = 100000.0))]
    power: f64,
    /// What an effector's number means.
    #[serde(default = "defaults::motor")]
    motor: MotorType,
    /// The speed at which a motor has no torque left, in rad/s.
    #[serde(default = "defaults::top_speed")]
    #[schemars(range(min = 0.1, max = 50.0))]
    top_speed: f64,
    /// One table for each kind of part. The first is the root.
    nodes: IndexMap<String, NodeSpec>,
}

/// A kind of part. Its X axis points away from its parent, and the root's points forward.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NodeSpec {
    /// The part's shape. A cylinder lies along X.
    #[serde(default = "defaults::shape")]
    shape: ShapeType,
    /// The part's size in metres: a box's three sides, a sphere's diameter, or a cylinder's length and diameter.
    #[schemars(length(min = 1, max = 3), inner(range(min = 0.025, max = 10.0)))]
    size: Vec<f32>,
    /// The children that grow from this part.
    #[serde(default)]
    #[schemars(length(max = 20))]
    connections: Vec<ConnectionSpec>,
}

/// How a child grows from its parent.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ConnectionSpec {
    /// The name of the child's node, which may be this node or an ancestor.
    to: String,
    /// The joint is where the ray from the parent's centre through this point leaves the parent. The parent's faces are
    /// at ±1.
    #[serde(default = "defaults::position")]
    #[schemars(inner(range(min = -1.0, max = 1.0)))]
    position: [f32; 3],
    /// The child's twist, pitch and yaw from the normal of the surface there. A positive pitch points it down.
    #[serde(default)]
    #[schemars(inner(range(min = -180.0, max = 180.0)))]
    orientation_degrees: [f32; 3],
    /// Scales the child, and all that grows from it, from the size that its node gives.
    #[serde(default = "defaults::scale")]
    #[schemars(range(min = 0.1, max = 10.0))]
    scale: f32,
    /// The kind of joint. Each of its degrees of freedom has a motor.
    #[serde(default = "defaults::joint")]
    joint: JointType,
    /// The child's axis that a hinge turns about. A hinge about X is an axle with no limit.
    #[serde(default)]
    axis: Axis,
    /// How far the joint goes each way. A slider goes a quarter of the child's length for each 57°.
    #[serde(default = "defaults::range")]
    #[schemars(range(min = 1.0, max = 170.0))]
    range_degrees: f32,
    /// How often this connection may occur on a path from the root.
    #[serde(default = "defaults::recursion")]
    #[schemars(range(min = 1, max = 100))]
    recursion: usize,
    /// Whether a mirror image grows too, on the other side of the parent's XZ plane.
    #[serde(default)]
    paired: bool,
    /// Whether the child grows only from a part at which recursion has ended.
    #[serde(default)]
    terminal_only: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Axis {
    X,
    #[default]
    Y,
    Z,
}

#[rustfmt::skip]
mod defaults {
    use super::*;

    pub(super) fn density() -> f64 { Graph::default().density }
    pub(super) fn power() -> f64 { pioneer::POWER }
    pub(super) fn motor() -> MotorType { MotorType::Position }
    pub(super) fn top_speed() -> f64 { Graph::default().top_speed }
    pub(super) fn shape() -> ShapeType { ShapeType::Box }
    pub(super) fn position() -> [f32; 3] { [1.0, 0.0, 0.0] }
    pub(super) fn scale() -> f32 { 1.0 }
    pub(super) fn joint() -> JointType { JointType::Hinge }
    pub(super) fn range() -> f32 { 45.0 }
    pub(super) fn recursion() -> usize { 1 }
}

impl BodySpec {
    /// The body, without sensors.
    pub fn morphology(&self) -> Result<Morphology, Invalid> {
        let (genotype, root_volume) = self.genotype().map_err(|fault| fault.within("nodes"))?;
        let Self { density, power, motor, top_speed, .. } = *self;
        let settings = Graph {
            density,
            power,
            motor,
            top_speed,
            root_volume,
            most_parts: MOST_PARTS + 1,
            size_ratio: f64::MAX,
            symmetric: false,
            wheels: true,
            ..Graph::default()
        };
        let limbs = growth::grow(&Graph { budget: false, ..settings.clone() }, &genotype);
        self.check(&limbs).map_err(|fault| fault.within("nodes"))?;

        let mut skeleton = Skeleton::of(&settings, limbs);
        for (index, part) in skeleton.parts.iter_mut().enumerate() {
            part.name = self.part_name(&skeleton.limbs, index);
        }
        let driven = skeleton.all_axes();
        let body = skeleton.morphology(Vec::new(), &driven);
        body.map_err(|_| Invalid::at("nodes", "the body has no joint that could move"))
    }

    /// The sketch as a genotype, and the volume of its root.
    fn genotype(&self) -> Result<(Genotype, f64), Invalid> {
        let sized =
            |(name, segment): (&String, &NodeSpec)| segment.dimensions().map_err(|fault| fault.within(name));
        let sizes: Vec<([f32; 3], f32)> = self.nodes.iter().map(sized).collect::<Result<_, _>>()?;
        let root = sizes.first().ok_or_else(|| Invalid::new("a body needs a node, such as [nodes.trunk]"))?;
        let mut nodes = Vec::new();
        for ((name, segment), &(dimensions, volume)) in self.nodes.iter().zip(&sizes) {
            let mut connections = Vec::new();
            for (index, spec) in segment.connections.iter().enumerate() {
                let to = self.nodes.get_index_of(&spec.to).ok_or_else(|| {
                    let hint = suggestion(&spec.to, self.nodes.keys().map(String::as_str));
                    let fault = Invalid::at("to", format!("there is no node \"{}\"; {hint}", spec.to));
                    fault.within(index).within("connections").within(name)
                })?;
                let sides: &[bool] = if spec.paired { &[false, true] } else { &[false] };
                let ratio = libm::cbrtf(sizes[to].1 / volume);
                connections.extend(sides.iter().map(|&side| spec.connection(to, ratio, side)));
            }
            nodes.push(Node { shape: segment.shape, dimensions, brain: Default::default(), connections });
        }
        Ok((Genotype { nodes, central_brain: Default::default() }, root.1.into()))
    }

    fn check(&self, limbs: &[Limb]) -> Result<(), Invalid> {
        let fault = |node: usize, message: String| Err(Invalid::at(self.node_name(node), message));
        if limbs.len() > MOST_PARTS {
            return Err(Invalid::new(format!("the body grows more than {MOST_PARTS} parts")));
        }
        if let Some(node) = (0..self.nodes.len()).find(|&node| limbs.iter().all(|limb| limb.node != node)) {
            let name = self.node_name(node);
            return fault(
                node,
                format!("\"{name}\" never grows: no connection leads to it from the first node"),
            );
        }
        for (index, limb) in limbs.iter().enumerate() {
            let name = self.part_name(limbs, index);
            if limb.half_extents.min_element() < THINNEST || limb.half_extents.max_element() > 50.0 {
                let limits = format!("thinner than {} m or longer than 100 m", 2.0 * THINNEST);
                return fault(limb.node, format!("scale makes \"{name}\" {limits}"));
            }
            let is_inside = |&other: &usize| {
                limb.attachment.is_some_and(|it| it.0 != other)
                    && overlap(limb.placed(), limbs[other].placed()) > TOUCHING
            };
            if let Some(other) = (0..index).find(is_inside) {
                let other = self.part_name(limbs, other);
                return fault(limb.node, format!("\"{name}\" grows inside \"{other}\""));
            }
        }
        Ok(())
    }

    fn node_name(&self, node: usize) -> &str {
        self.nodes.get_index(node).map_or("", |it| it.0)
    }

    /// A part's name: that of its node, numbered if the node grows several parts.
    fn part_name(&self, limbs: &[Limb], index: usize) -> String {
        let node = limbs[index].node;
        let count = |limbs: &[Limb]| limbs.iter().filter(|limb| limb.node == node).count();
        match count(limbs) {
            1 => self.node_name(node).to_owned(),
            _ => format!("{}-{}", self.node_name(node), count(&limbs[..=index])),
        }
    }
}

impl NodeSpec {
    /// The segment's proportions, and its volume.
    fn dimensions(&self) -> Result<([f32; 3], f32), Invalid> {
        let needs = match (self.shape, &self.size[..]) {
            (ShapeType::Box, &[x, y, z]) => return Ok(([x, y, z], x * y * z)),
            (ShapeType::Sphere, &[d]) => return Ok(([d; 3], PI / 6.0 * d * d * d)),
            (ShapeType::Cylinder, &[length, d]) => return Ok(([length, d, d], PI / 4.0 * d * d * length)),
            (ShapeType::Box, _) => "[length, width, height]",
            (ShapeType::Sphere, _) => "[diameter]",
            (ShapeType::Cylinder, _) => "[length, diameter]",
        };
        Err(Invalid::at("size", format!("the size of this shape is {needs}")))
    }
}

impl ConnectionSpec {
    /// The connection as genes. `ratio` is the size of the child's node over that of the parent's.
    fn connection(&self, to: usize, ratio: f32, reflection: bool) -> Connection {
        Connection {
            to,
            position: self.position,
            orientation: self.orientation_degrees.map(f32::to_radians),
            scale: self.scale * ratio,
            joint: self.joint,
            axis: self.axis as usize,
            range: self.range_degrees.to_radians(),
            recursion: self.recursion,
            reflection,
            terminal_only: self.terminal_only,
        }
    }
}
