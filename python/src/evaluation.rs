//! Scores many genomes at once.

use base::{Formula, Genome, Outcome};
use evolve::{Evaluation, Participant};
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray1, PyArray2};
use pyo3::prelude::*;
use rayon::ThreadPool;
use rayon::prelude::*;
use study::Evaluator;

use crate::errors::raised;
use crate::threads::attend;

/// What each genome is asked.
pub(crate) struct Request<'a> {
    pub evaluator: &'a Evaluator<'a>,
    pub replicate: u32,
    pub opponents: Vec<Participant>,
    pub descriptors: Vec<Formula>,
    /// How many the world has.
    pub measures: usize,
}

/// Scores, descriptors, measures and failures, with a row for each genome. What has no value is NaN.
pub(crate) type Evaluations =
    (Py<PyArray1<f64>>, Py<PyArray2<f64>>, Py<PyArray2<f64>>, Vec<Option<&'static str>>);

impl Request<'_> {
    pub(crate) fn evaluate(
        &self,
        py: Python,
        genomes: &[Genome],
        pool: &ThreadPool,
    ) -> PyResult<Evaluations> {
        let evaluations: Vec<Evaluation> = attend(
            py,
            |stop, _| {
                let evaluation =
                    |genome| self.evaluator.evaluate(genome, self.replicate, &self.opponents, stop);
                let evaluations: Result<_, _> =
                    pool.install(|| genomes.par_iter().with_max_len(1).map(evaluation).collect());
                evaluations.map_err(raised)
            },
            |_, ()| Ok(()),
        )?;
        let table = |columns: usize, cell: &dyn Fn(&Evaluation, usize) -> Option<f64>| {
            let value = |(row, column): (usize, usize)| cell(&evaluations[row], column).unwrap_or(f64::NAN);
            Array2::from_shape_fn((evaluations.len(), columns), value).into_pyarray(py).unbind()
        };
        Ok((
            PyArray1::from_iter(py, evaluations.iter().map(|evaluation| evaluation.score)).unbind(),
            table(self.descriptors.len(), &|evaluation, column| {
                evaluation.value(&self.descriptors[column]).filter(|_| evaluation.failure.is_none())
            }),
            table(self.measures, &|evaluation, column| evaluation.measures.get(column).copied()),
            evaluations.iter().map(|it| it.failure.map(Outcome::Failed)?.cause()).collect(),
        ))
    }
}
