//! Scores many genomes at once.

use base::{Formula, Genome};
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray1, PyArray2};
use pyo3::prelude::*;
use rayon::ThreadPool;
use rayon::prelude::*;
use study::{Entry, Examiner, Grade};

use crate::errors::raised;
use crate::threads::attend;

/// What each genome is asked.
pub(crate) struct Paper<'a> {
    pub examiner: &'a Examiner<'a>,
    pub replicate: u32,
    pub opponents: Vec<Entry>,
    pub descriptors: Vec<Formula>,
    /// How many the world has.
    pub measures: usize,
}

/// Scores, descriptors, measures and failures, with a row for each genome. What has no value is NaN.
pub(crate) type Grades = (Py<PyArray1<f64>>, Py<PyArray2<f64>>, Py<PyArray2<f64>>, Vec<Option<&'static str>>);

impl Paper<'_> {
    pub(crate) fn set(&self, py: Python, genomes: &[Genome], pool: &ThreadPool) -> PyResult<Grades> {
        let grades: Vec<Grade> = attend(
            py,
            |stop, _| {
                let grade = |genome| self.examiner.grade(genome, self.replicate, &self.opponents, stop);
                let grades: Option<_> =
                    pool.install(|| genomes.par_iter().with_max_len(1).panic_fuse().map(grade).collect());
                grades.ok_or_else(|| raised(study::Error::Stopped))
            },
            |_, ()| Ok(()),
        )?;
        let table = |columns: usize, cell: &dyn Fn(&Grade, usize) -> Option<f64>| {
            let value = |(row, column): (usize, usize)| cell(&grades[row], column).unwrap_or(f64::NAN);
            Array2::from_shape_fn((grades.len(), columns), value).into_pyarray(py).unbind()
        };
        Ok((
            PyArray1::from_iter(py, grades.iter().map(|grade| grade.score)).unbind(),
            table(self.descriptors.len(), &|grade, column| grade.value(&self.descriptors[column])),
            table(self.measures, &|grade, column| grade.measures.get(column).copied()),
            grades.iter().map(|grade| grade.failure).collect(),
        ))
    }
}
