//! Bodies that grow from a directed graph, after Sims (1994) and Jucovy (2005).

mod assembly;
mod crossover;
mod founder;
mod genotype;
mod growth;
mod joint_limits;
mod modular;
mod mutation;
mod sketch;

use std::sync::Arc;

use base::{Encoding, Invalid, MarkedGene, Rejection, Stream};
use brain::graph::{Bearing, Circuit, Mutation};
use brain::{NeuralGraph, graph};
use environment::{BrainCopies, Pair, Robot, RobotEncoding};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::assembly::Skeleton;
pub use self::genotype::{Connection, Genotype, JointType, Node, ShapeType};
pub use self::sketch::BodySpec;
use crate::designed::pioneer;
use crate::senses::Channel;
use crate::{BodyKind, BuildContext, Morphology, Senses};

/// A joint that a mutation adds moves with this share of a founder's amplitude, so that it upsets little.
const NEW_JOINT_SCALE: f32 = 0.3;

/// A body that evolves: a directed graph of segments, cycles allowed, grown breadth-first from its root. A `neural-graph`
/// brain lives in its segments. Any other brain runs as one copy in each part, with the same genes.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Graph {
    /// What the body can sense.
    #[serde(flatten)]
    pub senses: Senses,
    /// The shapes that segments may have. The default [depends on the
    /// world](creatures.md#defaults-that-depend-on-the-world).
    #[schemars(length(min = 1))]
    pub shapes: Vec<ShapeType>,
    /// The kinds of joint that may connect segments.
    #[schemars(length(min = 1))]
    pub joints: Vec<JointType>,
    /// Whether a hinge about a segment's own long axis spins without limit, as an axle does. The default
    /// [depends on the world](creatures.md#defaults-that-depend-on-the-world).
    pub wheels: bool,
    /// Whether every body is its own mirror image. A connection with `reflection` then grows a pair of limbs, and
    /// founders are [a trunk with such pairs](creatures.md#founders). Without `reflection`, this key has no effect.
    pub symmetric: bool,
    /// Whether a connection may mirror all that grows from it.
    pub reflection: bool,
    /// Whether a connection may be one that grows only where recursion has ended.
    pub terminal_only: bool,
    /// Growth stops at this many parts per node of the graph, so genes can stay unexpressed.
    #[schemars(range(min = 1.0, max = 100.0))]
    pub size_ratio: f64,
    /// Growth also stops at this many parts.
    #[schemars(range(min = 2, max = 100))]
    pub most_parts: usize,
    /// A body with fewer parts than this is rejected.
    #[schemars(range(min = 2, max = 100))]
    pub least_parts: usize,
    /// The most nodes in the graph.
    #[schemars(range(min = 1, max = 50))]
    pub most_nodes: usize,
    /// A body that is longer than this in any direction, in metres, is rejected.
    #[schemars(range(min = 0.1, max = 100.0))]
    pub longest: f64,
    /// The most of a part's volume that may be inside the part that it is joined to, as a share. Joint ranges are
    /// narrowed to keep within it.
    #[schemars(range(min = 0.05, max = 1.0))]
    pub overlap: f64,
    /// How mutation works. A `gentle` mutant has a new body or a new brain. With `sims`, a new body brings a new brain too.
    pub mutation: Mutation,
    /// What an effector's number means.
    pub motor: MotorType,
    /// The speed at which a motor has no torque left, in rad/s. A slider's is 0.15 m times as much.
    #[schemars(range(min = 0.1, max = 50.0))]
    pub top_speed: f64,
    /// The density of every part, in kg/m³.
    #[schemars(range(min = 10.0, max = 10000.0))]
    pub density: f64,
    /// Whether every body is scaled to exactly `mass`, and its motors share exactly `power`.
    pub budget: bool,
    /// With a budget: the mass of every body, in kg. The default is the Pioneer's.
    #[schemars(range(min = 0.1, max = 10000.0))]
    pub mass: f64,
    /// With a budget: the peak power of all motors together, in watts. The default is the Pioneer's.
    #[schemars(range(min = 0.01, max = 100000.0))]
    pub power: f64,
    /// Without a budget: the volume of the root segment, in m³.
    #[schemars(range(min = 0.0001, max = 10.0))]
    pub root_volume: f64,
    /// Without a budget: a joint's peak power per m² of cross-section of the larger part, in watts.
    #[schemars(range(min = 1.0, max = 100000.0))]
    pub power_per_area: f64,
    /// With a copy of the brain in each part: how many numbers each copy sends to its parent and children.
    #[schemars(range(min = 0, max = 16))]
    pub signals: usize,
}

/// What an effector's number means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MotorType {
    /// A share of the motor's torque.
    Torque,
    /// A place in the joint's range, which a servo seeks. An axle takes a speed instead.
    Position,
    /// A share of the top speed, which a servo seeks.
    Velocity,
}

impl Default for Graph {
    fn default() -> Self {
        Self {
            senses: Senses::default(),
            shapes: vec![ShapeType::Box, ShapeType::Sphere, ShapeType::Cylinder],
            joints: vec![JointType::Hinge, JointType::Ball, JointType::Slider, JointType::Fixed],
            wheels: false,
            symmetric: true,
            least_parts: 2,
            mutation: Mutation::Gentle,
            reflection: true,
            terminal_only: true,
            size_ratio: 6.0,
            most_parts: 12,
            most_nodes: 6,
            longest: 1.5,
            overlap: 0.25,
            motor: MotorType::Position,
            top_speed: 6.0,
            density: 300.0,
            budget: true,
            mass: pioneer::MASS,
            power: pioneer::POWER,
            root_volume: 0.015,
            power_per_area: 250.0,
            signals: 1,
        }
    }
}

impl Graph {
    /// Refuses settings that could have no effect, or that leave no robot able to move.
    pub(crate) fn checked(self) -> Result<Self, Invalid> {
        let default = Self::default();
        let idle = if self.budget {
            [
                ("root_volume", self.root_volume != default.root_volume),
                ("power_per_area", self.power_per_area != default.power_per_area),
            ]
        } else {
            [("mass", self.mass != default.mass), ("power", self.power != default.power)]
        };
        if let Some((key, _)) = idle.into_iter().find(|&(_, is_changed)| is_changed) {
            return Err(Invalid::at(key, format!("{key} has no effect unless budget is {}", !self.budget)));
        }
        if self.joints.iter().all(|&joint| joint == JointType::Fixed) {
            return Err(Invalid::at("joints", "with only fixed joints, no robot can move"));
        }
        let most = self.most_parts.min((self.size_ratio * self.most_nodes as f64) as usize);
        if self.least_parts > most.max(2) {
            let message = format!("most_parts, most_nodes and size_ratio let a body have only {most} parts");
            return Err(Invalid::at("least_parts", message));
        }
        Ok(self)
    }

    fn is_symmetric(&self) -> bool {
        self.symmetric && self.reflection
    }
}

impl BodyKind for Graph {
    fn encoding(&self, context: BuildContext) -> Result<RobotEncoding, Invalid> {
        self.senses.check(context)?;
        if let Some(brain) = context.brain.as_kind::<NeuralGraph>() {
            let creatures = GraphEncoding::new(self.clone(), brain.clone().with_genome(context.genome)?);
            return Ok(RobotEncoding::embodied::<Morphology>(creatures));
        }
        let bodies = modular::ModularGraphs(GraphEncoding::with(self.clone(), None));
        let (ports, mutates_one_half) = (bodies.ports(), self.mutation == Mutation::Gentle);
        let copies = BrainCopies { ports, signals: self.signals, mutates_one_half };
        RobotEncoding::evolving(Arc::new(bodies), |grown| grown, copies, context)
    }
}

/// The encoding of body graphs with brains in them.
pub struct GraphEncoding {
    body: Graph,
    /// The settings of the circuits. Without them, every circuit stays empty.
    brain: Option<NeuralGraph>,
    channels: Vec<Channel>,
    /// The names of the channels.
    senses: Vec<String>,
    /// The senses that point at the first landmark, if any do.
    bearing: Option<Bearing>,
}

impl GraphEncoding {
    /// The creatures that these settings allow.
    pub fn new(body: Graph, brain: NeuralGraph) -> Self {
        Self::with(body, Some(brain))
    }

    fn with(body: Graph, brain: Option<NeuralGraph>) -> Self {
        let channels = body.senses.channels(3);
        let points = |it: &&Channel| matches!(it, Channel::Direction { .. } | Channel::Offset { .. });
        let bearing =
            Vec::from_iter(channels.iter().filter(points).take(3).map(Channel::name)).try_into().ok();
        Self { bearing, senses: channels.iter().map(Channel::name).collect(), channels, body, brain }
    }

    /// Drops what the root cannot reach, and repairs the circuits. A joint that has no motor yet starts nearly still.
    fn repaired(&self, genotype: Genotype, stream: &mut Stream) -> Genotype {
        self.wired(genotype, NEW_JOINT_SCALE, stream)
    }

    /// Drops what the root cannot reach, and repairs the circuits. The weights of any new motor are scaled by
    /// `weight_scale`.
    fn wired(&self, mut genotype: Genotype, weight_scale: f32, stream: &mut Stream) -> Genotype {
        genotype.prune(self.body.most_nodes);
        if let Some(brain) = &self.brain {
            let joints = genotype.joints(self.body.wheels);
            genotype.rewire(|wiring| {
                if brain.rhythm {
                    brain.drive_joints(wiring, &joints, self.bearing.as_ref(), weight_scale, stream);
                }
                brain.repair(wiring, stream);
            });
        }
        genotype
    }

    /// The circuit of a new node. With `rhythm` it is empty, until the node's joints are known.
    fn new_circuit(&self, stream: &mut Stream) -> Circuit {
        let brain = self.brain.as_ref().filter(|brain| !brain.rhythm);
        brain.map(|brain| brain.new_local(&self.senses, stream)).unwrap_or_default()
    }

    fn with_mutant_brain(&self, mut genotype: Genotype, rate: f32, stream: &mut Stream) -> Genotype {
        if let Some(brain) = &self.brain {
            genotype.rewire(|wiring| brain.mutate(wiring, &self.senses, rate, stream));
        }
        genotype
    }
}

impl Encoding for GraphEncoding {
    type Genes = Genotype;
    type Phenotype = Robot;

    fn random(&self, stream: &mut Stream) -> Genotype {
        founder::founder(self, stream)
    }

    fn mutate(&self, genes: &Genotype, rate: f32, stream: &mut Stream) -> Genotype {
        let mut genotype = genes.clone();
        if !stream.chance(Pair::BODY_MUTANTS) {
            return self.with_mutant_brain(genotype, rate, stream);
        }
        mutation::change_body(self, &mut genotype, rate, stream);
        let genotype = self.repaired(genotype, stream);
        match self.body.mutation {
            Mutation::Gentle => genotype,
            Mutation::Sims => self.with_mutant_brain(genotype, rate, stream),
        }
    }

    fn tune(&self, genes: &Genotype, stream: &mut Stream) -> Genotype {
        self.with_mutant_brain(genes.clone(), 1.0, stream)
    }

    fn new_brain(&self, genes: &Genotype, stream: &mut Stream) -> Genotype {
        let nodes = genes.nodes.iter().map(|node| Node { brain: self.new_circuit(stream), ..node.clone() });
        founder::with_central_brain(self, nodes.collect(), stream)
    }

    fn weights(&self, genes: &Genotype) -> Option<Vec<f32>> {
        Some(genes.clone().rewire(|wiring| wiring.weights()))
    }

    fn with_weights(&self, genes: &Genotype, weights: &[f32]) -> Option<Genotype> {
        let mut genotype = genes.clone();
        genotype.rewire(|wiring| wiring.set_weights(weights));
        Some(genotype)
    }

    fn markings(&self, genes: &Genotype) -> Option<Vec<MarkedGene>> {
        Some(genes.clone().rewire(|wiring| wiring.markings()))
    }

    fn cross_aligned(&self, fitter: &Genotype, other: &Genotype, stream: &mut Stream) -> Genotype {
        let mut genotype = fitter.clone();
        genotype.rewire(|wiring| wiring.inherit(&self.markings(other).unwrap_or_default(), stream));
        genotype
    }

    fn shape(&self, robot: &Robot) -> u32 {
        robot.body_as::<Morphology>().map_or(0, |body| body.shape())
    }

    fn cross(&self, first: &Genotype, second: &Genotype, stream: &mut Stream) -> Genotype {
        self.repaired(crossover::cross(first, second, stream), stream)
    }

    fn graft(&self, first: &Genotype, second: &Genotype, stream: &mut Stream) -> Genotype {
        self.repaired(crossover::graft(&self.body, first, second, stream), stream)
    }

    fn check(&self, genes: &Genotype) -> Result<(), String> {
        genes.check(self.body.most_nodes, &self.senses)
    }

    fn develop(&self, genes: &Genotype) -> Result<Robot, Rejection> {
        let brain = self.brain.as_ref().expect("only modular graphs have no circuits");
        let skeleton = Skeleton::grow(&self.body, genes)?;
        let brain_part = |part: usize| graph::Part {
            circuit: &genes.nodes[skeleton.limbs[part].node].brain,
            parent: skeleton.parts[part].body.parent,
            axes: skeleton.axes(part),
            mirrored: skeleton.limbs[part].mirrored,
        };
        let parts = Vec::from_iter((0..skeleton.parts.len()).map(brain_part));
        let grown = graph::grow(brain, &parts, &genes.central_brain);
        let sensor = |(part, sense): &(usize, String)| {
            let channel =
                self.senses.iter().position(|name| name == sense).expect("genes are checked when read");
            skeleton.sensor(*part, &self.channels[channel])
        };
        let sensors = grown.sensors.iter().map(sensor).collect();
        Ok(Robot::new(skeleton.morphology(sensors, &grown.effectors)?, Some(grown.brain)))
    }

    fn draw(&self, genes: &Genotype) -> Option<base::Diagram> {
        Some(genes.diagram())
    }
}
