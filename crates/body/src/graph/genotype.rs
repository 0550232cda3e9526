//! The genes of a creature: nodes, and connections between them.

use std::f32::consts::PI;

use base::{Diagram, Link, word_for};
use brain::graph::{Circuit, Joints, Wiring};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The least and greatest value of a gene.
pub(super) type Bounds = [f32; 2];

pub(super) const DIMENSION: Bounds = [0.25, 1.0];
pub(super) const POSITION: Bounds = [-1.0, 1.0];
/// Twist, pitch and yaw. A child never leans so far that its centre is inside its parent.
pub(super) const ORIENTATION: [Bounds; 3] = [[-PI, PI], [-1.0, 1.0], [-1.0, 1.0]];
pub(super) const SCALE: Bounds = [0.4, 1.3];
pub(super) const RANGE: Bounds = [0.3, 1.5];
pub(super) const MOST_RECURSION: usize = 5;
pub(super) const MOST_CONNECTIONS: usize = 4;

/// A directed graph whose first node is the root, and a central brain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Genotype {
    /// The nodes, of which there is at least one.
    pub nodes: Vec<Node>,
    /// The central circuit, which holds only neurons and may be empty.
    pub central_brain: Circuit,
}

/// A segment, its local brain, and what grows from it.
///
/// A segment's X axis points away from its parent, and a cylinder lies along it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Node {
    /// The segment's shape.
    pub shape: ShapeType,
    /// Proportions, which are normalised to one volume: a box's sides, or a cylinder's length and diameter.
    pub dimensions: [f32; 3],
    /// The circuit that is copied into each part that grows from this node.
    pub brain: Circuit,
    /// The connections to the node's children, in the order in which they grow.
    pub connections: Vec<Connection>,
}

/// The shape of a segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum ShapeType {
    Box,
    Sphere,
    Cylinder,
}

/// How a child is attached to its parent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Connection {
    /// The child's node.
    pub to: usize,
    /// The joint is where the ray from the parent's centre through this point of its bounding box leaves it.
    pub position: [f32; 3],
    /// Twist, pitch and yaw from the surface's normal, in radians.
    pub orientation: [f32; 3],
    /// The child's size over the parent's, as a length.
    pub scale: f32,
    /// The kind of joint.
    pub joint: JointType,
    /// The child's axis that a hinge turns about, and that a ball's first effector does.
    pub axis: usize,
    /// How far the joint goes each way, in radians. A slider goes a quarter of the child's length per radian.
    pub range: f32,
    /// How often this connection may occur on a path from the root.
    pub recursion: usize,
    /// Whether the child, and all that grows from it, is mirrored from left to right.
    pub reflection: bool,
    /// Whether the child grows only from a part at which recursion has ended.
    pub terminal_only: bool,
}

/// The joint between two segments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum JointType {
    Hinge,
    Ball,
    Slider,
    Fixed,
}

impl Genotype {
    pub(super) fn diagram(&self) -> Diagram {
        let mut diagram = Diagram::default();
        for (from, node) in self.nodes.iter().enumerate() {
            diagram.nodes.push(word_for(node.shape) + if from == 0 { " (root)" } else { "" });
            for &Connection { to, joint, recursion, reflection, terminal_only, .. } in &node.connections {
                let mut words = vec![word_for(joint)];
                words.extend((recursion > 1).then(|| format!("up to {recursion} deep")));
                words.extend(reflection.then(|| "mirrored".into()));
                words.extend(terminal_only.then(|| "at the end".into()));
                diagram.links.push(Link::labelled(from, to, words.join(", ")));
            }
        }
        diagram
    }

    /// The nodes that can be reached from `start`, itself first, in breadth-first order.
    pub(super) fn descendants(&self, start: usize) -> Vec<usize> {
        let (mut found, mut next) = (vec![start], 0);
        while let Some(&node) = found.get(next) {
            for connection in &self.nodes[node].connections {
                if !found.contains(&connection.to) {
                    found.push(connection.to);
                }
            }
            next += 1;
        }
        found
    }

    /// Keeps, in their order, the `most` nodes nearest the root, and none that it cannot reach.
    pub(super) fn prune(&mut self, most: usize) {
        let mut kept = self.descendants(0);
        kept.truncate(most);
        kept.sort_unstable();
        let mut indices = 0..;
        self.nodes.retain(|_| indices.next().is_some_and(|index| kept.contains(&index)));
        for node in &mut self.nodes {
            node.connections.retain_mut(|it| kept.binary_search(&it.to).map(|index| it.to = index).is_ok());
        }
    }

    /// For each node: the joints that lead to it.
    pub(super) fn joints(&self, wheels: bool) -> Vec<Joints> {
        let mut all = vec![Joints::default(); self.nodes.len()];
        for connection in self.nodes.iter().flat_map(|node| &node.connections) {
            let axes = match connection.joint {
                JointType::Fixed => continue,
                JointType::Hinge | JointType::Slider => 1,
                JointType::Ball => 3,
            };
            let joints = &mut all[connection.to];
            joints.axes = joints.axes.max(axes);
            joints.swings |= !(wheels && connection.is_axle());
        }
        all
    }

    /// Calls `change` on all the genotype's circuits, as one wiring.
    pub(super) fn rewire<T>(&mut self, change: impl FnOnce(&mut Wiring) -> T) -> T {
        let nodes = self.nodes.iter().enumerate();
        let joins =
            nodes.flat_map(|(index, node)| node.connections.iter().map(move |it| (index, it.to))).collect();
        let mut wiring = Wiring { circuits: self.brains().map(std::mem::take).collect(), joins };
        let outcome = change(&mut wiring);
        self.brains().zip(wiring.circuits).for_each(|(brain, circuit)| *brain = circuit);
        outcome
    }

    fn brains(&mut self) -> impl Iterator<Item = &mut Circuit> {
        self.nodes.iter_mut().map(|node| &mut node.brain).chain([&mut self.central_brain])
    }

    pub(super) fn check(&self, most_nodes: usize, senses: &[String]) -> Result<(), String> {
        if !(1..=most_nodes).contains(&self.nodes.len()) {
            return Err(format!("a body has 1 to {most_nodes} nodes, not {}", self.nodes.len()));
        }
        for (index, node) in self.nodes.iter().enumerate() {
            node.check(self.nodes.len(), senses).map_err(|fault| format!("node {index}: {fault}"))?;
        }
        self.central_brain.check_central()
    }
}

impl Connection {
    /// Whether the joint is a hinge about the child's own long axis.
    pub(super) fn is_axle(&self) -> bool {
        self.joint == JointType::Hinge && self.axis == 0
    }
}

impl Node {
    fn check(&self, nodes: usize, senses: &[String]) -> Result<(), String> {
        within("dimensions", &self.dimensions, DIMENSION)?;
        let connections = self.connections.len() as f32;
        within("the number of connections", &[connections], [0.0, MOST_CONNECTIONS as f32])?;
        for connection in &self.connections {
            within("to", &[connection.to as f32], [0.0, nodes as f32 - 1.0])?;
            within("position", &connection.position, POSITION)?;
            for (angle, bounds) in connection.orientation.into_iter().zip(ORIENTATION) {
                within("orientation", &[angle], bounds)?;
            }
            within("scale", &[connection.scale], SCALE)?;
            within("axis", &[connection.axis as f32], [0.0, 2.0])?;
            within("range", &[connection.range], RANGE)?;
            within("recursion", &[connection.recursion as f32], [1.0, MOST_RECURSION as f32])?;
        }
        self.brain.check_local(senses)
    }
}

fn within(gene: &str, values: &[f32], [least, most]: Bounds) -> Result<(), String> {
    match values.iter().find(|value| !(least..=most).contains(value)) {
        Some(value) => Err(format!("{gene} must be from {least} to {most}, not {value}")),
        None => Ok(()),
    }
}
