//! A learner.

use rabbitstew::{DynEncoding, Genome, Learner, LearnerKind, Stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Each try adds normal noise to the weights of the best brain so far, and the noise dies down from try to try.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Annealing {
    /// The deviation of the first try's noise, where 1 is that of random brains.
    #[schemars(range(min = 0.0, max = 10.0))]
    noise: f32,
    /// The factor on the deviation after each try.
    #[schemars(range(min = 0.0, max = 1.0))]
    cooling: f32,
}

impl Default for Annealing {
    fn default() -> Self {
        Self { noise: 0.5, cooling: 0.8 }
    }
}

impl LearnerKind for Annealing {
    fn start(&self, _born: &Genome, _: &dyn DynEncoding) -> Box<dyn Learner> {
        Box::new(self.clone())
    }

    fn check(&self, example: &Genome, encoding: &dyn DynEncoding) -> Result<(), String> {
        encoding.brain_weights(example).map(drop).ok_or_else(|| "annealing needs a brain with weights".into())
    }
}

impl Learner for Annealing {
    fn ask(&mut self, best: &Genome, encoding: &dyn DynEncoding, stream: &mut Stream) -> Genome {
        let mut weights = encoding.brain_weights(best).expect("the brain has been checked");
        weights.iter_mut().for_each(|weight| *weight += self.noise * stream.normal());
        self.noise *= self.cooling;
        encoding.reweighted(best, &weights)
    }
}
