//! `rabbitstew run --dask`. Only Python speaks to Dask.

use config::Error;

use crate::host::{Dask, Host};
use crate::python::hand_over;

/// The host's connection to Dask. If the host has none, this process becomes Python with the same command line.
pub(crate) fn find(host: &Host) -> Result<Dask, Error> {
    if host.is_extended {
        let why = "workers have only the built-in kinds, and this command has its own; use --slurm";
        return Err(Error::Input(format!("--dask: {why}")));
    }
    host.dask.ok_or_else(|| hand_over(host, "--dask", " with its extra `dask`"))
}
