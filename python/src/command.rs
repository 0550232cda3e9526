//! The command line, inside Python.

use std::ffi::OsString;
use std::path::PathBuf;

use config::Error;
use pyo3::prelude::*;
use rabbitstew::host::{self, Host};
use report::Report;
use study::{Results, Transport};

use crate::cluster::PythonTransport;
use crate::errors::{raised, worded};
use crate::interpreter::{interpreter, kinds};
use crate::threads;

/// Runs the `rabbitstew` command, and returns its exit code. `again` is the command line that starts this Python.
#[pyfunction]
pub(crate) fn main(py: Python, arguments: Vec<OsString>, mut again: Vec<OsString>, library: Py<PyAny>) -> u8 {
    let (program, interpreter) = (Some(again.remove(0)), Some(interpreter(library)));
    let host = Host { program, arguments: again, dask: Some(on_dask), interpreter, is_extended: false };
    py.detach(|| host::main(arguments, &host))
}

fn on_dask(
    address: &str,
    work: &(dyn Fn(&dyn Transport) -> Result<String, Error> + Sync),
) -> Result<String, Error> {
    Python::attach(|py| {
        let transport = py.import("rabbitstew._dask").and_then(|it| it.call_method1("connect", (address,)));
        let transport = PythonTransport(transport.map_err(|error| worded(py, &error))?.unbind());
        let outcome = py.detach(|| work(&transport));
        transport.0.call_method0(py, "close").ok();
        outcome
    })
}

/// Runs one command, and returns what it would print.
#[pyfunction]
#[pyo3(signature = (arguments, library=None))]
pub(crate) fn carry_out(
    py: Python,
    arguments: Vec<OsString>,
    library: Option<Py<PyAny>>,
) -> PyResult<String> {
    let host = Host { interpreter: library.map(interpreter), ..Host::default() };
    threads::in_pool(py, || host::carry_out(arguments, &host).map_err(raised))
}

/// What the study in a results folder has found.
#[pyfunction]
pub(crate) fn finding(py: Python, folder: PathBuf, library: Option<Py<PyAny>>) -> PyResult<Vec<String>> {
    let find = || -> Result<_, Error> {
        let study = study::study_in(&folder, &kinds(library))?;
        Ok(Report::of(Results { study: &study, root: &folder })?.finding())
    };
    py.detach(find).map_err(raised)
}
