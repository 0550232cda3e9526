//! Learning within a lifetime, which leaves a robot's body alone: small searches over its brain, and the settings of PPO.

use base::{DynEncoding, Genome, Registry, Settings, Stream};
use ppo::Ppo;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::cma::{Gaussian, MOST_DIMENSIONS};

/// The initial step size of `cma-es`, where 1 is the deviation of founders. It is small, since the brain already works.
const FIRST_STEP: f64 = 0.2;
/// The most points after the first in the learning curve of a search.
const CURVE_POINTS: u64 = 10;

/// The settings of a `learning.kind` of the study file.
pub trait LearnerKind: Send + Sync + 'static {
    /// A learner for the robot that is born with this genome.
    fn start(&self, born: &Genome, encoding: &dyn DynEncoding) -> Box<dyn Learner>;

    /// Says why this learner cannot tune genomes like the example, before a study runs.
    fn check(&self, _example: &Genome, _encoding: &dyn DynEncoding) -> Result<(), String> {
        Ok(())
    }
}

/// One robot's learning, in progress. The robot is scored by the best brain that it tries.
pub trait Learner {
    /// The next brain to try, given the best so far. Take all random numbers from `stream`.
    fn ask(&mut self, best: &Genome, encoding: &dyn DynEncoding, stream: &mut Stream) -> Genome;

    /// Takes the score of the genome that was last asked for.
    fn tell(&mut self, _tried: &Genome, _score: f64, _encoding: &dyn DynEncoding) {}
}

/// How a population's robots learn.
pub struct Learning {
    /// How a robot comes by the brains to try.
    pub method: Method,
    /// How many steps of the method a robot takes in a generation.
    pub steps: u32,
    /// Whether children inherit what was learned.
    pub inherited: bool,
}

/// A way to come by brains.
pub enum Method {
    /// Each step tries a brain, which is chosen from the scores of those before it.
    Search(Box<dyn LearnerKind>),
    /// Each step is one decision, from whose reward a policy is trained.
    Ppo {
        /// How the policy is trained.
        settings: Ppo,
        /// How often the policy is tried.
        checkpoints: u32,
    },
}

impl Learning {
    /// Whether each robot learns from nothing, when it is born, and then keeps what it has learned for life.
    pub fn is_once_only(&self) -> bool {
        self.steps > 0 && !self.inherited && matches!(self.method, Method::Ppo { .. })
    }

    /// Whether what a robot learns takes the place of the genes that it was born with.
    pub fn is_kept(&self) -> bool {
        self.inherited || self.is_once_only()
    }

    /// The steps after which a learning curve has a point, from 0.
    pub fn marks(&self) -> Vec<u64> {
        let (unit, points) = match &self.method {
            Method::Search(_) => (1, CURVE_POINTS),
            Method::Ppo { settings, checkpoints } => (settings.batch() as u64, u64::from(*checkpoints)),
        };
        let units = u64::from(self.steps).div_ceil(unit);
        let mut marks = Vec::from_iter((0..=points).map(|point| (units * point).div_ceil(points) * unit));
        marks.dedup();
        marks
    }
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
struct LearningSettings<L> {
    /// How many brains a robot tries in each generation. A `learning` table must give this. With 0 it does not learn.
    #[schemars(range(min = 0, max = 10_000))]
    steps: u32,
    /// Whether children inherit what their parent learned, which is Lamarckian. If not, learning only raises the parent's
    /// score, which is Darwinian (the Baldwin effect).
    inherited: bool,
    #[serde(flatten)]
    kind: L,
}

/// Adds a kind of learner to a registry.
pub fn with_learner<L: LearnerKind + Settings>(
    kinds: Registry<Learning>,
    name: &'static str,
) -> Registry<Learning> {
    kinds.with(name, |LearningSettings::<L> { steps, inherited, kind }| {
        Ok(Box::new(Learning { method: Method::Search(Box::new(kind)), steps, inherited }))
    })
}

/// The built-in kinds of learner.
pub fn learner_kinds() -> Registry<Learning> {
    with_learner::<CmaLearning>(with_learner::<HillClimb>(Registry::default(), "hill-climb"), "cma-es").with(
        "ppo",
        |PpoSettings { steps, inherited, checkpoints, settings }| {
            settings.check()?;
            Ok(Box::new(Learning { method: Method::Ppo { settings, checkpoints }, steps, inherited }))
        },
    )
}

/// [Proximal policy optimisation](learning.md#ppo), which trains a `dense` brain from the reward of each decision. The
/// defaults, but for `steps`, are those of Evolution Gym's paper.
#[derive(Serialize, Deserialize, JsonSchema)]
struct PpoSettings {
    /// The decisions that a robot learns from, rounded up to whole updates. With 0 it does not learn.
    #[schemars(range(min = 0, max = 100_000_000))]
    steps: u32,
    /// Whether a child begins with its parent's policy, and survivors go on learning. If not, each robot learns once, from
    /// nothing, and keeps its policy while it lives.
    inherited: bool,
    /// How often the policy is tried without exploring, at even intervals. The best try is kept, and gives the score.
    #[schemars(range(min = 1, max = 1000))]
    checkpoints: u32,
    #[serde(flatten)]
    settings: Ppo,
}

impl Default for PpoSettings {
    fn default() -> Self {
        Self { steps: 100_000, inherited: false, checkpoints: 10, settings: Ppo::default() }
    }
}

/// Hill climbing: each brain that a robot tries is a mutant of its best so far.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
struct HillClimb {}

impl LearnerKind for HillClimb {
    fn start(&self, _: &Genome, _: &dyn DynEncoding) -> Box<dyn Learner> {
        Box::new(Self {})
    }
}

impl Learner for HillClimb {
    fn ask(&mut self, best: &Genome, encoding: &dyn DynEncoding, stream: &mut Stream) -> Genome {
        encoding.tuned(best, stream)
    }
}

/// CMA-ES on the brain's weights, from the weights that the robot was born with. It needs some dozens of steps to adapt.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
struct CmaLearning {}

impl LearnerKind for CmaLearning {
    /// A robot whose brain has outgrown CMA-ES climbs hills instead.
    fn start(&self, born: &Genome, encoding: &dyn DynEncoding) -> Box<dyn Learner> {
        if self.check(born, encoding).is_err() {
            return Box::new(HillClimb {});
        }
        let mean = point(encoding, born);
        // Hansen's usual number of samples.
        let batch_size = 4 + (3.0 * libm::log(mean.len() as f64)) as usize;
        Box::new(CmaLearner { gaussian: Gaussian::new(mean, FIRST_STEP), batch_size, batch: Vec::new() })
    }

    fn check(&self, example: &Genome, encoding: &dyn DynEncoding) -> Result<(), String> {
        let advice = "cma-es needs a brain with weights, in a \"direct\" genome; use \"hill-climb\"";
        match encoding.brain_weights(example).ok_or(advice)?.len() {
            1..=MOST_DIMENSIONS => Ok(()),
            count => Err(format!("this brain has {count} weights, and cma-es takes 1 to {MOST_DIMENSIONS}")),
        }
    }
}

struct CmaLearner {
    gaussian: Gaussian,
    batch_size: usize,
    /// The score and the weights of each try since the distribution last moved.
    batch: Vec<(f64, Vec<f64>)>,
}

impl Learner for CmaLearner {
    fn ask(&mut self, best: &Genome, encoding: &dyn DynEncoding, stream: &mut Stream) -> Genome {
        encoding.reweighted(best, &self.gaussian.sample(stream))
    }

    fn tell(&mut self, tried: &Genome, score: f64, encoding: &dyn DynEncoding) {
        self.batch.push((score, point(encoding, tried)));
        if self.batch.len() == self.batch_size {
            self.batch.sort_by(|a, b| b.0.total_cmp(&a.0));
            let better_half = self.batch.drain(..).take(self.batch_size / 2);
            self.gaussian.update(&Vec::from_iter(better_half.map(|(_, weights)| weights)));
        }
    }
}

fn point(encoding: &dyn DynEncoding, genome: &Genome) -> Vec<f64> {
    encoding.brain_weights(genome).into_iter().flatten().map(f64::from).collect()
}
