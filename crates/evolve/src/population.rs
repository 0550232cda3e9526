//! One population: its robots, what drives its generations, and what they cost.

use base::{Formula, Genome, Seed};
use brain::Trainable;
use environment::{Environment, Robot, RobotEncoding};
use search::{EliteSet, Learning, Method, OffspringFactory};

use crate::one_body::OneBody;
use crate::{Driver, Pairing};

/// One population of a condition.
pub struct Population {
    /// The population's name, which is safe in a file name and in a table.
    pub name: String,
    /// How many individuals each generation has.
    pub size: usize,
    /// How many generations the budget pays for.
    pub generations: u32,
    /// The population's genomes, and the robots that they make.
    pub encoding: RobotEncoding,
    /// What makes each generation from the last, with the settings that a run begins with.
    pub driver: Driver,
    /// What the search finds besides a champion.
    pub elite_set: Option<EliteSet>,
    /// What the search needs to know of each robot: formulas over the world's measures and then the score, with their text.
    pub criteria: Vec<(String, Formula)>,
    /// The saved genomes that the population starts from. With none, it starts from random genomes.
    pub founders: Vec<Genome>,
    /// Whether each run keeps one body, though the encoding could vary it.
    pub keeps_one_body: bool,
    /// Whether the first generation has only the bodies of the `founders`, with random brains.
    pub has_new_brains: bool,
    /// Whom each robot meets in a contest.
    pub pairing: Pairing,
    /// How robots learn within their lifetimes.
    pub learning: Learning,
    /// A genome that is known to develop into a valid robot.
    pub example: Genome,
}

impl Population {
    /// A genome that develops: the first saved founder, or else a random one that depends on this seed.
    pub fn founder(&self, seed: Seed) -> Genome {
        OffspringFactory::new(&*self.encoding, seed).with_founders(&self.founders).founder()
    }

    /// The robot of the example genome.
    pub fn example_robot(&self) -> Robot {
        self.encoding.robot(&self.example).expect("the example develops")
    }

    /// The example robot's brain, if that is a policy.
    pub fn policy(&self) -> Option<Trainable> {
        self.example_robot().brain?.trainable()
    }

    /// The operators that vary only the brain in one body.
    pub fn with_body_of(&self, model: Genome) -> impl base::DynEncoding {
        OneBody { encoding: &*self.encoding, model }
    }

    /// The population that this population's opponents come from, which is usually itself.
    pub fn rival_among<'a>(&'a self, all: &'a [Self]) -> &'a Self {
        all.iter().find(|it| self.pairing.against() == Some(&it.name)).unwrap_or(self)
    }

    /// Whether robots learn within their lifetimes.
    pub fn learns(&self) -> bool {
        self.learning.steps > 0
    }

    /// Whether robots learn by PPO.
    pub fn is_trained_by_ppo(&self) -> bool {
        self.learns() && matches!(self.learning.method, Method::Ppo { .. })
    }

    /// How many evaluations each robot counts for in a generation: one, and one more for each brain that a search tries.
    pub fn tries(&self) -> u64 {
        1 + if self.is_trained_by_ppo() { 0 } else { u64::from(self.learning.steps) }
    }

    /// How many trials of full length a robot plays in each of its bouts in a generation, if it learns in that generation.
    pub fn trials_each(&self, world: &Environment) -> f64 {
        let (trials, clock) = (world.trial_count() as f64, world.info.clock);
        if !self.is_trained_by_ppo() {
            return trials * self.tries() as f64;
        }
        let marks = self.learning.marks();
        trials * marks.len() as f64
            + marks[marks.len() - 1] as f64 / f64::from(clock.steps.div_ceil(clock.control))
    }

    /// How many evaluations some generations take.
    pub fn evaluations(&self, generations: u32) -> u64 {
        self.size as u64 * self.tries() * u64::from(generations)
    }
}
