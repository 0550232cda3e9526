//! Evaluations as NumPy arrays.

use base::{Formula, Outcome};
use evolve::Evaluation;
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray1, PyArray2};
use pyo3::prelude::*;

/// Scores, descriptors, measures and failures, with a row for each genome. What has no value is NaN.
pub(crate) type Evaluations =
    (Py<PyArray1<f64>>, Py<PyArray2<f64>>, Py<PyArray2<f64>>, Vec<Option<&'static str>>);

/// Lays out some evaluations from a world that has this many `measures`.
pub(crate) fn arrays(
    py: Python,
    all: &[Evaluation],
    descriptors: &[Formula],
    measures: usize,
) -> Evaluations {
    let table = |columns: usize, cell: &dyn Fn(&Evaluation, usize) -> Option<f64>| {
        let value = |(row, column): (usize, usize)| cell(&all[row], column).unwrap_or(f64::NAN);
        Array2::from_shape_fn((all.len(), columns), value).into_pyarray(py).unbind()
    };
    (
        PyArray1::from_iter(py, all.iter().map(|it| it.score)).unbind(),
        table(descriptors.len(), &|it, at| it.value(&descriptors[at]).filter(|_| it.failure.is_none())),
        table(measures, &|it, at| it.measures.get(at).copied()),
        all.iter().map(|it| it.failure.map(Outcome::Failed)?.cause()).collect(),
    )
}
