//! Both ends of a remote task. `_transport.py` carries the task between them.

use std::sync::Mutex;

use config::Error;
use pyo3::prelude::*;
use study::Transport;

use crate::errors::{raised, worded};
use crate::interpreter::kinds;
use crate::threads::locked;

/// Python's transport, as the engine calls it.
pub(crate) struct PythonTransport(pub Py<PyAny>);

impl Transport for PythonTransport {
    fn slots(&self) -> usize {
        Python::attach(|py| self.0.getattr(py, "slots")?.extract(py)).unwrap_or(1)
    }

    fn send(&self, bundle: &str, task: String, recipient: study::ReplyCallback) {
        // `send` passes its own exceptions to the recipient. After any other, the recipient is dropped.
        Python::attach(|py| {
            self.0.call_method1(py, "send", (bundle, task, ReplyCallback(Mutex::new(Some(recipient))))).ok()
        });
    }
}

/// Takes one reply, or one exception.
#[pyclass(frozen, module = "rabbitstew._engine")]
pub(crate) struct ReplyCallback(Mutex<Option<study::ReplyCallback>>);

impl ReplyCallback {
    fn take(&self, reply: Result<String, Error>) {
        if let Some(recipient) = locked(&self.0).take() {
            recipient(reply);
        }
    }
}

#[pymethods]
impl ReplyCallback {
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
    fn new(py: Python, bundle: &str, library: Option<Py<PyAny>>) -> PyResult<Self> {
        py.detach(|| study::Worker::new(bundle, kinds(library))).map(Self).map_err(raised)
    }

    fn run(&self, py: Python, task: &str) -> PyResult<String> {
        py.detach(|| self.0.run(task)).map_err(raised)
    }
}
