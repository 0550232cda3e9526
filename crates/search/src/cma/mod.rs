//! CMA-ES, on genomes that are points. The libraries that have it take their exponentials from the platform and fuse
//! multiply-adds where they can, so their results would differ between machines.

mod gaussian;

use base::{DynEncoding, Genome, Invalid, Stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(crate) use self::gaussian::Gaussian;
use crate::genetic::Elitism;
use crate::member::{best, elites, restore_all, save_all};
use crate::{Member, OffspringFactory, Search, SearchKind};

/// Time grows with the cube of the dimensions, and the state that each generation stores with their square.
pub(crate) const MOST_DIMENSIONS: usize = 1000;
const FEWEST_SAMPLES: usize = 4;

/// The covariance matrix adaptation evolution strategy (CMA-ES). It starts from the best founder, and learns a normal
/// distribution from which to draw each generation. It needs a `direct` genome of at most 1,000 numbers.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct CmaEs {
    /// The initial step size (σ), where 1 is the standard deviation of random founders.
    #[schemars(range(min = 1e-6, max = 10.0))]
    step: f64,
    #[serde(flatten)]
    elitism: Elitism,
}

impl Default for CmaEs {
    fn default() -> Self {
        Self { step: 0.5, elitism: Elitism::default() }
    }
}

impl SearchKind for CmaEs {
    fn start(&self, size: usize) -> Box<dyn Search> {
        Box::new(Running { settings: self.clone(), size, leaders: Vec::new(), gaussian: None })
    }

    fn check(&self, size: usize, encoding: &dyn DynEncoding, example: &Genome) -> Result<(), Invalid> {
        let refusal = match encoding.point(example).map(|point| point.len()) {
            None => "cma-es needs a genome that is always as many numbers: a \"direct\" one, of a designed body, and of a brain that is no \"neural-graph\" and whose weights come from no CPPN".into(),
            Some(count @ ..=MOST_DIMENSIONS) if count > 0 => match self.elitism.elites + FEWEST_SAMPLES {
                least if size < least => format!("cma-es needs a size of at least {least}: {FEWEST_SAMPLES} more than its elites"),
                _ => return Ok(()),
            },
            Some(count) => format!("this genome has {count} numbers, and cma-es takes 1 to {MOST_DIMENSIONS}"),
        };
        Err(Invalid::at("kind", refusal))
    }
}

struct Running {
    settings: CmaEs,
    size: usize,
    /// The elites, or at least the best member. Every sample counts as a child of the first.
    leaders: Vec<Member>,
    /// The search distribution, once the founders have been scored.
    gaussian: Option<Gaussian>,
}

impl Search for Running {
    fn ask(&self, factory: &mut OffspringFactory) -> Vec<Genome> {
        let Some(gaussian) = &self.gaussian else {
            return (0..self.size).map(|_| factory.founder()).collect();
        };
        let mut genomes = elites(&self.leaders, self.settings.elitism.elites, self.size);
        while genomes.len() < self.size {
            genomes.push(factory.create(|encoding, stream| {
                encoding.sampled(&self.leaders[0].genome, &gaussian.sample(stream))
            }));
        }
        genomes
    }

    fn tell(&mut self, scored: Vec<Member>, encoding: &dyn DynEncoding, _: &mut Stream) {
        // Taken from the genomes, which bounds or learning may have moved from where they were drawn.
        let point = |member: &Member| {
            encoding.point(&member.genome).expect("that was checked").into_iter().map(f64::from).collect()
        };
        match &mut self.gaussian {
            Some(gaussian) => {
                let samples = &scored[self.leaders.len().min(self.settings.elitism.elites)..];
                gaussian.update(&best(samples, samples.len() / 2).into_iter().map(point).collect::<Vec<_>>());
            }
            None => self.gaussian = Some(Gaussian::new(point(best(&scored, 1)[0]), self.settings.step)),
        }
        self.leaders = best(&scored, self.settings.elitism.elites.max(1)).into_iter().cloned().collect();
    }

    fn kept(&self) -> Vec<&Member> {
        self.leaders.iter().collect()
    }

    fn save(&self, encoding: &dyn DynEncoding) -> Value {
        json!({ "leaders": save_all(&self.leaders, encoding), "gaussian": self.gaussian })
    }

    fn restore(&mut self, saved: &Value, encoding: &dyn DynEncoding) -> Result<(), String> {
        self.leaders = restore_all(&saved["leaders"], encoding)?;
        self.gaussian = Deserialize::deserialize(&saved["gaussian"]).map_err(|error| error.to_string())?;
        let dimensions = self.leaders.first().and_then(|leader| Some(encoding.point(&leader.genome)?.len()));
        let fits = |gaussian: &Gaussian| dimensions.is_some_and(|it| gaussian.has_dimensions(it));
        let is_whole = self.gaussian.as_ref().is_none_or(fits);
        is_whole.then_some(()).ok_or_else(|| "its distribution is not that of its genomes".into())
    }
}
