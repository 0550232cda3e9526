//! Learning within a lifetime: small searches over one robot's brain, which leave its body alone.

use base::{Genetics, Genome, Stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::cma::{Gaussian, MOST_DIMENSIONS};

/// The deviation that `cma-es` starts with, where 1 is that of random founders. It is small, since the brain already works.
const FIRST_STEP: f64 = 0.2;

/// A `learning.kind` of the study file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LearnerKind {
    /// Each try is a mutant of the best brain so far.
    #[default]
    HillClimb,
    /// CMA-ES on the brain's weights, from those that it was born with. It needs some dozens of steps to learn anything of
    /// its own.
    CmaEs,
}

/// One robot's learning, in progress.
pub trait Learner {
    /// The next brain to try, given the best so far.
    fn ask(&mut self, best: &Genome, genetics: &dyn Genetics, stream: &mut Stream) -> Genome;

    /// Takes the score of what was last asked for.
    fn tell(&mut self, _tried: &Genome, _score: f64, _genetics: &dyn Genetics) {}
}

impl LearnerKind {
    /// Refuses a brain that this kind of learner cannot tune.
    pub fn check(self, genetics: &dyn Genetics, example: &Genome) -> Result<(), String> {
        match (self, genetics.brain_weights(example).map(|weights| weights.len())) {
            (Self::HillClimb, _) | (Self::CmaEs, Some(1..=MOST_DIMENSIONS)) => Ok(()),
            (Self::CmaEs, Some(count)) => {
                Err(format!("this brain has {count} weights, and cma-es takes 1 to {MOST_DIMENSIONS}"))
            }
            (Self::CmaEs, None) => {
                Err("cma-es needs a brain with weights, in a \"direct\" genome; use \"hill-climb\"".into())
            }
        }
    }

    /// A learner for the robot that is born with this genome. One whose brain has outgrown `cma-es` climbs hills.
    pub fn start(self, genetics: &dyn Genetics, born: &Genome) -> Box<dyn Learner> {
        if self == Self::HillClimb || self.check(genetics, born).is_err() {
            return Box::new(HillClimber);
        }
        let mean = point(genetics, born);
        // Hansen's usual number of samples.
        let batch_size = 4 + (3.0 * libm::log(mean.len() as f64)) as usize;
        Box::new(CmaLearner { gaussian: Gaussian::new(mean, FIRST_STEP), batch_size, batch: Vec::new() })
    }
}

struct HillClimber;

impl Learner for HillClimber {
    fn ask(&mut self, best: &Genome, genetics: &dyn Genetics, stream: &mut Stream) -> Genome {
        genetics.tuned(best, stream)
    }
}

struct CmaLearner {
    gaussian: Gaussian,
    batch_size: usize,
    /// The score and the weights of each try since the distribution last moved.
    batch: Vec<(f64, Vec<f64>)>,
}

impl Learner for CmaLearner {
    fn ask(&mut self, best: &Genome, genetics: &dyn Genetics, stream: &mut Stream) -> Genome {
        genetics.reweighted(best, &self.gaussian.sample(stream))
    }

    fn tell(&mut self, tried: &Genome, score: f64, genetics: &dyn Genetics) {
        self.batch.push((score, point(genetics, tried)));
        if self.batch.len() == self.batch_size {
            self.batch.sort_by(|a, b| b.0.total_cmp(&a.0));
            let better_half = self.batch.drain(..).take(self.batch_size / 2);
            self.gaussian.learn(&Vec::from_iter(better_half.map(|(_, weights)| weights)));
        }
    }
}

fn point(genetics: &dyn Genetics, genome: &Genome) -> Vec<f64> {
    genetics.brain_weights(genome).into_iter().flatten().map(f64::from).collect()
}
