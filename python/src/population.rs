//! The genomes of one population: making them, varying them and scoring them.

use std::sync::Arc;

use base::{Genetics, Seed, Stream, suggestion};
use numpy::{PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use search::Nursery;
use study::{Examiner, Kinds};

use crate::errors::{catch, refusal};
use crate::evaluation::{self, Grades};
use crate::robot::{self, Origin, Robot};
use crate::studies::Study;
use crate::threads;

#[pyclass(frozen, module = "rabbitstew._engine")]
pub(crate) struct Genome {
    genome: base::Genome,
    origin: Origin,
}

#[pymethods]
impl Genome {
    /// Its genes as JSON.
    fn text(&self) -> String {
        self.origin.breed().genetics().write(&self.genome).to_string()
    }

    fn vector<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray1<f32>>> {
        self.origin.breed().genetics().point(&self.genome).map(|point| PyArray1::from_vec(py, point))
    }
}

#[pyclass(frozen, module = "rabbitstew._engine")]
pub(crate) struct Population {
    study: Arc<study::Study>,
    kinds: Arc<Kinds>,
    /// Those of its condition, and of itself in that.
    places: (usize, usize),
}

impl Population {
    fn own(&self) -> &study::Population {
        &self.study.conditions[self.places.0].populations[self.places.1]
    }

    fn genetics(&self) -> &dyn Genetics {
        self.own().breed.genetics()
    }

    fn origin(&self) -> Origin {
        Origin::Study(self.study.clone(), self.places.0, self.places.1)
    }

    fn examiner(&self) -> Examiner<'_> {
        Examiner::new(&self.study, &self.kinds, self.places.0, self.places.1)
    }

    fn wrap(&self, genome: base::Genome) -> Genome {
        Genome { genome, origin: self.origin() }
    }

    /// One from any other population is read afresh, and so checked.
    fn adopt(&self, genome: &Genome) -> PyResult<base::Genome> {
        if std::ptr::eq(genome.origin.breed(), &self.own().breed) {
            return Ok(genome.genome.clone());
        }
        self.read(&genome.text()).map(|it| it.genome)
    }

    /// As in a study, an invalid child is drawn again.
    fn child(&self, seed: u64, conceive: impl Fn(&dyn Genetics, &mut Stream) -> base::Genome) -> Genome {
        self.wrap(Nursery::new(self.genetics(), Seed::new(seed)).raise(conceive))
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
    /// Where a name is missing, the first is taken.
    #[new]
    fn new(study: &Study, condition: Option<&str>, name: Option<&str>) -> PyResult<Self> {
        let Study { study, kinds, .. } = study;
        let condition = place("condition", condition, study.conditions.iter().map(|it| it.name.as_str()))?;
        let names = study.conditions[condition].populations.iter().map(|it| it.name.as_str());
        Ok(Self {
            study: study.clone(),
            kinds: kinds.clone(),
            places: (condition, place("population", name, names)?),
        })
    }

    #[getter]
    fn name(&self) -> &str {
        &self.own().name
    }

    #[getter]
    fn measures(&self) -> Vec<&'static str> {
        self.origin().world().measures().iter().map(|measure| measure.name).collect()
    }

    /// Whether all its robots have the same body.
    #[getter]
    fn has_one_body(&self) -> bool {
        self.own().breed.has_one_body() || self.origin().world().site().is_some()
    }

    /// Of its genomes as vectors, if they are such.
    #[getter]
    fn dimension(&self) -> Option<usize> {
        self.genetics().point(&self.own().example).map(|point| point.len())
    }

    fn founder(&self, seed: u64) -> Genome {
        self.wrap(self.own().founder(Seed::new(seed)))
    }

    fn mutate(&self, parent: &Genome, rate: f32, seed: u64) -> PyResult<Genome> {
        let parent = self.adopt(parent)?;
        Ok(self.child(seed, |genetics, stream| genetics.mutant(&parent, rate, stream)))
    }

    fn cross(&self, first: &Genome, second: &Genome, seed: u64) -> PyResult<Genome> {
        let (first, second) = (self.adopt(first)?, self.adopt(second)?);
        Ok(self.child(seed, |genetics, stream| genetics.crossed(&first, &second, stream)))
    }

    fn graft(&self, first: &Genome, second: &Genome, seed: u64) -> PyResult<Genome> {
        let (first, second) = (self.adopt(first)?, self.adopt(second)?);
        Ok(self.child(seed, |genetics, stream| genetics.grafted(&first, &second, stream)))
    }

    fn grow(&self, genome: &Genome) -> PyResult<Robot> {
        Robot::grown(self.origin(), self.adopt(genome)?)
    }

    /// From JSON or S-expressions.
    fn read(&self, text: &str) -> PyResult<Genome> {
        let misfit = |why| {
            refusal(format!("this genome does not fit the body and brain of \"{}\": {why}", self.name()))
        };
        Ok(self.wrap(self.examiner().read(text).map_err(misfit)?))
    }

    /// The nearest to each row, which must have its dimension.
    fn nearest(&self, vectors: PyReadonlyArray2<f32>) -> Vec<Genome> {
        let genome = |row: Vec<f32>| self.wrap(self.genetics().sampled(&self.own().example, &row));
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
    ) -> PyResult<Grades> {
        let (origin, examiner) = (self.origin(), self.examiner());
        study::can_score(origin.world()).map_err(refusal)?;
        robot::check_room(origin.world(), 1 + opponents.len().min(1))?;
        let formula =
            |text: &String| examiner.formula(text).map_err(|why| refusal(format!("in {text:?}: {why}")));
        let paper = evaluation::Paper {
            descriptors: descriptors.iter().map(formula).collect::<PyResult<_>>()?,
            opponents: opponents
                .iter()
                .map(|it| it.enter(origin.world()).map(Ok))
                .collect::<PyResult<_>>()?,
            measures: origin.world().measures().len(),
            examiner: &examiner,
            replicate,
        };
        let genomes: Vec<_> = genomes.iter().map(|it| self.adopt(it)).collect::<PyResult<_>>()?;
        paper.set(py, &genomes, &*threads::pool(threads)?)
    }

    /// The text of a champion's file.
    fn champion(&self, py: Python, genome: &Genome, replicate: u32) -> PyResult<String> {
        study::can_score(self.origin().world()).map_err(refusal)?;
        let (genome, pool) = (self.adopt(genome)?, threads::pool(None)?);
        py.detach(|| catch(|| Ok(pool.install(|| self.examiner().champion(&genome, replicate)))))
    }
}
