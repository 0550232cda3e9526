//! The engine's errors as Python's exceptions, and Python's on their way through the engine.

use std::fmt::{self, Display};

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

pyo3::import_exception!(rabbitstew._errors, Error);
pyo3::import_exception!(rabbitstew._errors, InputError);

/// An exception from a user's code, with its words for the command line.
#[derive(Debug)]
pub(crate) struct UserError {
    error: PyErr,
    words: String,
}

impl UserError {
    pub(crate) fn new(py: Python, error: PyErr) -> Self {
        let describe =
            || py.import("rabbitstew._errors")?.call_method1("describe", (error.clone_ref(py),))?.extract();
        Self { words: describe().unwrap_or_else(|_: PyErr| error.to_string()), error }
    }
}

impl Display for UserError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.words)
    }
}

impl std::error::Error for UserError {}

/// The exception for an error of the engine. It has the command line's message, unless a user's function raised it.
pub(crate) fn raised(error: impl Into<config::Error>) -> PyErr {
    match error.into() {
        config::Error::Aborted(abort) => match abort.cause::<UserError>() {
            Some(own) => Python::attach(|py| own.error.clone_ref(py)),
            None => Error::new_err(abort.to_string()),
        },
        config::Error::Input(message) => InputError::new_err(message),
        config::Error::Failed(message) => Error::new_err(message),
        config::Error::Stopped => PyKeyboardInterrupt::new_err(()),
    }
}

pub(crate) fn refusal(why: impl Display) -> PyErr {
    InputError::new_err(why.to_string())
}

/// The engine's error for an exception, for the command line.
pub(crate) fn worded(py: Python, error: &PyErr) -> config::Error {
    let message = error.value(py).to_string();
    match () {
        () if error.is_instance_of::<InputError>(py) => config::Error::Input(message),
        () if error.is_instance_of::<Error>(py) => config::Error::Failed(message),
        () => config::Error::Failed(error.to_string()),
    }
}
