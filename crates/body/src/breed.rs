//! The ways in which a body and a brain come together.

use std::sync::Arc;

use base::{Genetics, Genome, Invalid, Pair, Rejection, Series, Species};
use brain::{Brains, Colony, Ports, Seat, Sequence};

use crate::{Chassis, Makeup, Plan, Robot};

type Builder = Box<dyn Fn(&Genome) -> Result<Robot, Rejection> + Send + Sync>;

/// A body and a brain together: their genomes, and the robots that those make.
pub struct Breed {
    genetics: Arc<dyn Genetics>,
    build: Builder,
    has_one_body: bool,
    heredity: Heredity,
}

/// What makes one generation of a breed from the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heredity {
    /// A search.
    Searched,
    /// Nothing, since it has no genes.
    Fixed,
    /// Its world. A genome is a whole community, and those that survive a trial are the next.
    Communal,
}

/// A body that has grown apart from its brain, and where copies of that are to sit.
pub(crate) struct Host {
    pub plan: Plan,
    pub seats: Vec<Seat>,
}

impl Breed {
    /// Robots whose genomes describe body and brain as one.
    pub(crate) fn embodied(species: impl Species<Robot> + 'static) -> Self {
        let species = Arc::new(species);
        Self {
            genetics: species.clone(),
            build: Box::new(move |genome| species.phenotype(genome)),
            has_one_body: false,
            heredity: Heredity::Searched,
        }
    }

    /// Rovers whose genomes are communities.
    pub(crate) fn communal(species: impl Species<Robot> + 'static) -> Self {
        Self { heredity: Heredity::Communal, ..Self::embodied(species) }
    }

    /// Robots that all have one body.
    pub(crate) fn fixed(plan: Plan, makeup: Makeup) -> Result<Self, Invalid> {
        let brains =
            makeup.brain.species(Ports::new(plan.sensors.len(), plan.effectors.len()), makeup.genome)?;
        Ok(Self::of_one(Chassis::Jointed(Arc::new(plan)), brains, true))
    }

    /// The same, with these brains.
    pub(crate) fn of_one(chassis: Chassis, brains: Brains, has_genes: bool) -> Self {
        let (genetics, heredity) =
            (brains.clone(), if has_genes { Heredity::Searched } else { Heredity::Fixed });
        let build = move |genome: &Genome| {
            Ok(Robot { chassis: chassis.clone(), brain: Some(brains.phenotype(genome)?), kin: None })
        };
        Self { genetics, build: Box::new(build), has_one_body: true, heredity }
    }

    /// Robots whose bodies have genes of their own, and seats with so many ports and signals.
    pub(crate) fn hosted(
        hosts: Arc<dyn Species<Host>>,
        seat: Ports,
        signals: usize,
        mutates_one_half: bool,
        makeup: Makeup,
    ) -> Result<Self, Invalid> {
        let brains: Brains = makeup.brain.species(Colony::ports(seat, signals), makeup.genome)?;
        let genetics = Arc::new(Pair { body: hosts.clone(), brain: brains.clone(), mutates_one_half });
        let build = move |genome: &Genome| {
            let (Host { plan, seats }, brain) = Pair::develop(genome, &*hosts, &*brains)?;
            let colony = Colony::new(&*brain, seats, plan.sensors.len(), signals);
            Ok(Robot::jointed(plan, Some(Box::new(colony))))
        };
        Ok(Self { genetics, build: Box::new(build), has_one_body: false, heredity: Heredity::Searched })
    }

    /// The same body, with a brain for each motion of a chain. Those last so many decisions.
    pub fn chained(self, turns: Vec<u32>) -> Result<Self, Invalid> {
        if !self.has_one_body {
            let message =
                "the motions of a chain need one body, and this one evolves; give a champion's as a \"file\"";
            return Err(Invalid::at("body", message));
        }
        let genetics = Arc::new(Series { genetics: self.genetics, longest: turns.len() });
        let build = move |genome: &Genome| {
            let robots: Vec<Robot> =
                Series::parts(genome).iter().map(&self.build).collect::<Result<_, _>>()?;
            let plan = robots[0].plan().clone();
            let brains = robots.into_iter().filter_map(|robot| robot.brain).zip(turns.iter().copied());
            Ok(Robot::jointed(plan, Some(Box::new(Sequence::new(brains.collect())))))
        };
        Ok(Self { genetics, build: Box::new(build), has_one_body: true, heredity: Heredity::Searched })
    }

    /// Whether all its robots have the same.
    pub fn has_one_body(&self) -> bool {
        self.has_one_body
    }

    /// What makes its generations.
    pub fn heredity(&self) -> Heredity {
        self.heredity
    }

    /// How its genomes vary.
    pub fn genetics(&self) -> &dyn Genetics {
        &*self.genetics
    }

    /// The robot that a genome makes.
    pub fn robot(&self, genome: &Genome) -> Result<Robot, Rejection> {
        (self.build)(genome)
    }
}
