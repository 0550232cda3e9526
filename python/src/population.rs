//! The genomes of one population: making them, varying them and scoring them.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use base::{DynEncoding, Seed, Stream, suggestion};
use config::Kinds;
use evolve::Evaluation;
use numpy::{PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use search::OffspringFactory;
use study::Evaluator;

use crate::errors::{raised, refusal};
use crate::evaluation::Evaluations;
use crate::robot::{Origin, Robot};
use crate::studies::Study;
use crate::{evaluation, robot, threads};

#[pyclass(frozen, module = "rabbitstew._engine")]
pub(crate) struct Genome {
    genome: base::Genome,
    origin: Origin,
}

#[pymethods]
impl Genome {
    /// The genes, as JSON.
    fn text(&self) -> String {
        self.origin.encoding().write(&self.genome).to_string()
    }

    fn vector<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray1<f32>>> {
        self.origin.encoding().point(&self.genome).map(|point| PyArray1::from_vec(py, point))
    }
}

#[pyclass(frozen, module = "rabbitstew._engine")]
pub(crate) struct Population {
    study: Arc<config::Study>,
    kinds: Arc<Kinds>,
    /// The index of the condition, and of the population in that condition.
    places: (usize, usize),
}

impl Population {
    fn own(&self) -> &evolve::Population {
        &self.study.conditions[self.places.0].populations[self.places.1]
    }

    fn encoding(&self) -> &dyn DynEncoding {
        &*self.own().encoding
    }

    fn origin(&self) -> Origin {
        Origin::Study(self.study.clone(), self.places.0, self.places.1)
    }

    fn evaluator(&self) -> Evaluator<'_> {
        Evaluator::new(&self.study, &self.kinds, self.places.0, self.places.1)
    }

    fn wrap(&self, genome: base::Genome) -> Genome {
        Genome { genome, origin: self.origin() }
    }

    /// Takes a genome into this population. A genome of any other population is read afresh, and so checked.
    fn adopt(&self, genome: &Genome) -> PyResult<base::Genome> {
        if std::ptr::eq(genome.origin.encoding(), &self.own().encoding) {
            return Ok(genome.genome.clone());
        }
        self.read(&genome.text()).map(|it| it.genome)
    }

    /// Makes a child with a variation operator. As in a study, an invalid child is drawn again.
    fn child(&self, seed: u64, operator: impl Fn(&dyn DynEncoding, &mut Stream) -> base::Genome) -> Genome {
        self.wrap(OffspringFactory::new(self.encoding(), Seed::new(seed)).create(operator))
    }
}

fn place<'a>(
    what: &str,
    given: Option<&str>,
    names: impl Iterator<Item = &'a str> + Clone,
) -> PyResult<usize> {
    let Some(given) = given else { return Ok(0) };
    let unknown = || refusal(format!("there is no {what} \"{given}\"; {}", suggestion(given, names.clone())));
    names.clone().position(|name| name == given).ok_or_else(unknown)
}

#[pymethods]
impl Population {
    /// Finds a population of a study by name. Where a name is missing, the first is taken.
    #[new]
    fn new(study: &Study, condition: Option<&str>, name: Option<&str>) -> PyResult<Self> {
        let Study { study, kinds, .. } = study;
        let condition = place("condition", condition, study.conditions.iter().map(|it| it.name.as_str()))?;
        let names = study.conditions[condition].populations.iter().map(|it| it.name.as_str());
        let places = (condition, place("population", name, names)?);
        Ok(Self { study: study.clone(), kinds: kinds.clone(), places })
    }

    #[getter]
    fn name(&self) -> &str {
        &self.own().name
    }

    #[getter]
    fn measures(&self) -> Vec<String> {
        self.origin().world().info.measures.iter().map(|it| it.name.clone()).collect()
    }

    /// Whether all the population's robots have the same body.
    #[getter]
    fn has_one_body(&self) -> bool {
        self.own().encoding.has_one_body
    }

    /// The length of the population's genomes, if they are vectors.
    #[getter]
    fn dimension(&self) -> Option<usize> {
        self.encoding().point(&self.own().example).map(|point| point.len())
    }

    fn founder(&self, seed: u64) -> Genome {
        self.wrap(self.own().founder(Seed::new(seed)))
    }

    fn mutate(&self, parent: &Genome, rate: f32, seed: u64) -> PyResult<Genome> {
        let parent = self.adopt(parent)?;
        Ok(self.child(seed, |encoding, stream| encoding.mutant(&parent, rate, stream)))
    }

    fn cross(&self, first: &Genome, second: &Genome, seed: u64) -> PyResult<Genome> {
        let (first, second) = (self.adopt(first)?, self.adopt(second)?);
        Ok(self.child(seed, |encoding, stream| encoding.crossed(&first, &second, stream)))
    }

    fn graft(&self, first: &Genome, second: &Genome, seed: u64) -> PyResult<Genome> {
        let (first, second) = (self.adopt(first)?, self.adopt(second)?);
        Ok(self.child(seed, |encoding, stream| encoding.grafted(&first, &second, stream)))
    }

    fn grow(&self, genome: &Genome) -> PyResult<Robot> {
        Robot::developed(self.origin(), self.adopt(genome)?)
    }

    /// Reads a genome from JSON or S-expressions.
    fn read(&self, text: &str) -> PyResult<Genome> {
        let mismatch = |why| {
            refusal(format!("this genome does not fit the body and brain of \"{}\": {why}", self.name()))
        };
        Ok(self.wrap(self.evaluator().read(text).map_err(mismatch)?))
    }

    /// The genome nearest to each row. A row must have the population's dimension.
    fn nearest(&self, vectors: PyReadonlyArray2<f32>) -> Vec<Genome> {
        let genome = |row: Vec<f32>| self.wrap(self.encoding().sampled(&self.own().example, &row));
        vectors.as_array().rows().into_iter().map(|row| genome(row.to_vec())).collect()
    }

    fn evaluate(
        &self,
        py: Python,
        genomes: Vec<PyRef<Genome>>,
        descriptors: Vec<String>,
        opponents: Vec<PyRef<Robot>>,
        replicate: u32,
        threads: Option<usize>,
    ) -> PyResult<Evaluations> {
        let (origin, evaluator) = (self.origin(), self.evaluator());
        let world = origin.world();
        world.info.fitness.check().map_err(refusal)?;
        robot::check_room(world, 1 + opponents.len().min(1))?;
        let formula = |text: &String| {
            Evaluation::formula(world, text).map_err(|why| refusal(format!("in {text:?}: {why}")))
        };
        let descriptors: Vec<_> = descriptors.iter().map(formula).collect::<PyResult<_>>()?;
        let opponents = opponents.iter().map(|it| it.prepare(world).map(|it| Ok(it).into()));
        let opponents: Vec<_> = opponents.collect::<PyResult<_>>()?;
        let genomes: Vec<_> = genomes.iter().map(|it| self.adopt(it)).collect::<PyResult<_>>()?;
        let pool = threads::pool(threads)?;
        let evaluate_all = |stop: &AtomicBool, _: &(dyn Fn(()) + Sync)| {
            pool.install(|| evaluator.evaluate(&genomes, replicate, &opponents, stop)).map_err(raised)
        };
        let evaluations = threads::interruptible(py, |_, ()| Ok(()), evaluate_all)?;
        Ok(evaluation::arrays(py, &evaluations, &descriptors, world.info.measures.len()))
    }

    /// The text of a champion's file.
    fn champion(&self, py: Python, genome: &Genome, replicate: u32) -> PyResult<String> {
        self.origin().world().info.fitness.check().map_err(refusal)?;
        let genome = self.adopt(genome)?;
        threads::in_pool(py, || self.evaluator().champion(&genome, replicate).map_err(raised))
    }
}
