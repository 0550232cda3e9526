//! The genetic programming of Douglas, Klaiber and Smith (2005): an expression tree for each effector.

mod crossover;
mod forest;
mod interpreter;
mod syntax;
mod tree;

use base::Invalid;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::crossover::Crossover;
pub(crate) use self::forest::ForestEncoding;
pub use self::syntax::Vocabulary;
pub use self::tree::{Operator, Tree};
use crate::BrainKind;

/// The limits of any tree, whatever its study allows.
const MOST_NODES: usize = 2000;
const DEEPEST: usize = 100;

/// The name of each effector that a tree drives, and that tree as an S-expression.
pub type Listing = Vec<[String; 2]>;

/// Genetic programming: an expression [tree](programs.md) for each effector, over constants, the time and the sensors.
/// The body's `motor` decides whether a tree's value is a force or an angle.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Program {
    /// The functions that new subtrees are made of.
    #[schemars(length(min = 1, max = 100))]
    pub operators: Vec<Operator>,
    /// The least and the greatest new constant.
    #[schemars(inner(range(min = -1e6, max = 1e6)))]
    pub constants: [f64; 2],
    /// The share of new leaves that are constants. The others are sensors or the time.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub constant_share: f64,
    /// Whether a new leaf may be `t`, the seconds since the motion began.
    pub time: bool,
    /// The number of nodes in a founder's trees, as nearly as their operators allow, and the most that a mutation adds.
    #[schemars(range(min = 1, max = MOST_NODES))]
    pub initial_nodes: usize,
    /// The most nodes in a tree. This limit bounds bloat.
    #[schemars(range(min = 1, max = MOST_NODES))]
    pub most_nodes: usize,
    /// The most operators on a path from a tree's root.
    #[schemars(range(min = 1, max = DEEPEST))]
    pub most_depth: usize,
    /// How crossover combines the two parents' trees for one effector, which is chosen at random.
    pub crossover: Crossover,
    /// In crossover, the chance that each of the other effectors' trees comes whole from the second parent.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub mixing: f64,
    /// The share of mutations that change a constant slightly. The others replace a subtree with a random one.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub nudging: f64,
}

impl Default for Program {
    fn default() -> Self {
        Self {
            operators: Operator::ALL[..5].to_vec(),
            constants: [-2.0, 2.0],
            constant_share: 0.3,
            time: true,
            initial_nodes: 7,
            most_nodes: 100,
            most_depth: 17,
            crossover: Crossover::Subtree,
            mixing: 0.5,
            nudging: 0.3,
        }
    }
}

impl Program {
    pub(crate) fn checked(self) -> Result<Box<dyn BrainKind>, Invalid> {
        let Self { initial_nodes, most_nodes, constants: [least, most], .. } = self;
        if initial_nodes > most_nodes {
            let key = if most_nodes == Self::default().most_nodes { "initial_nodes" } else { "most_nodes" };
            let message = format!("initial_nodes ({initial_nodes}) is more than most_nodes ({most_nodes})");
            return Err(Invalid::at(key, message));
        }
        if least > most {
            return Err(Invalid::at("constants", "constants are between two numbers, the lesser first"));
        }
        Ok(Box::new(self))
    }
}
