//! The engine's errors as Python's exceptions, and Python's on their way through the engine.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

pyo3::import_exception!(rabbitstew._errors, Error);
pyo3::import_exception!(rabbitstew._errors, InputError);

/// With the command line's message.
pub(crate) fn raised(error: study::Error) -> PyErr {
    match error {
        study::Error::Input(message) => InputError::new_err(message),
        study::Error::Failed(message) => Error::new_err(message),
        study::Error::Stopped => PyKeyboardInterrupt::new_err(()),
    }
}

pub(crate) fn refusal(why: impl Display) -> PyErr {
    InputError::new_err(why.to_string())
}

/// The reverse, for the command line.
pub(crate) fn worded(py: Python, error: &PyErr) -> study::Error {
    let message = error.value(py).to_string();
    match () {
        () if error.is_instance_of::<InputError>(py) => study::Error::Input(message),
        () if error.is_instance_of::<Error>(py) => study::Error::Failed(message),
        () => study::Error::Failed(error.to_string()),
    }
}

/// Leaves the trial in which a user's function has raised an exception. It is no failure of the robot's, so it unwinds
/// past all that would store a result, to the nearest [`catch`].
pub(crate) fn throw(error: PyErr) -> ! {
    resume_unwind(Box::new(error))
}

pub(crate) fn catch<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| match panic.downcast::<PyErr>() {
        Ok(error) => Err(*error),
        Err(panic) => resume_unwind(panic),
    })
}
