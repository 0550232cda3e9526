//! Both ends of an errand. `_courier.py` carries it between them.

use std::sync::Mutex;

use pyo3::prelude::*;
use study::{Courier, Error};

use crate::account;
use crate::errors::{catch, raised, worded};
use crate::threads::locked;

/// Python's courier, as the engine calls it.
pub(crate) struct Envoy(pub Py<PyAny>);

impl Courier for Envoy {
    fn seats(&self) -> usize {
        Python::attach(|py| self.0.getattr(py, "seats")?.extract(py)).unwrap_or(1)
    }

    fn send(&self, dossier: &str, errand: String, recipient: study::Recipient) {
        // It passes its own exceptions to the recipient, and any other leaves that to be dropped.
        Python::attach(|py| {
            self.0.call_method1(py, "send", (dossier, errand, Recipient(Mutex::new(Some(recipient))))).ok()
        });
    }
}

/// Takes one reply, or one exception.
#[pyclass(frozen, module = "rabbitstew._engine")]
pub(crate) struct Recipient(Mutex<Option<study::Recipient>>);

impl Recipient {
    fn take(&self, reply: Result<String, Error>) {
        if let Some(recipient) = locked(&self.0).take() {
            recipient(reply);
        }
    }
}

#[pymethods]
impl Recipient {
    fn receive(&self, reply: String) {
        self.take(Ok(reply));
    }

    fn fail(&self, error: Bound<PyAny>) {
        self.take(Err(worded(error.py(), &PyErr::from_value(error))));
    }
}

#[pyclass(frozen, module = "rabbitstew._engine")]
pub(crate) struct Worker(study::Worker);

#[pymethods]
impl Worker {
    #[new]
    fn new(py: Python, dossier: &str, fitness: Option<Py<PyAny>>) -> PyResult<Self> {
        py.detach(|| study::Worker::new(dossier, account::kinds_with(fitness))).map(Self).map_err(raised)
    }

    fn run(&self, py: Python, errand: &str) -> PyResult<String> {
        py.detach(|| catch(|| self.0.run(errand).map_err(raised)))
    }
}
