//! `rabbitstew run --dask`. Only Python speaks to Dask, so a command that is not inside it hands over to one that is.

use std::process::Command;

use config::Error;

use crate::command::VERSION;
use crate::host::{Dask, Host};

/// The names of Python. The first that has the package is taken.
const PYTHONS: [&str; 2] = ["python3", "python"];
/// `-P` keeps a file of that name in the working directory from being taken for the package.
const PACKAGE: [&str; 3] = ["-P", "-m", "rabbitstew"];

/// The host's connection to Dask. If the host has none, this process becomes Python with the same command line.
pub(crate) fn find(host: &Host) -> Result<Dask, Error> {
    let refusal = |why: &str| Error::Input(format!("--dask: {why}"));
    if host.is_extended {
        let why = "workers have only the built-in kinds, and this command has its own; use --slurm";
        return Err(refusal(why));
    }
    if let Some(dask) = host.dask {
        return Ok(dask);
    }
    let own = format!("rabbitstew {}", *VERSION);
    let is_same = |python: &&str| {
        let output = Command::new(python).args(PACKAGE).arg("--version").output();
        output.is_ok_and(|it| String::from_utf8_lossy(&it.stdout).trim() == own)
    };
    let python = PYTHONS.into_iter().find(is_same).ok_or_else(|| {
        refusal(&format!("this needs the Python package of {own} with its extra `dask`, and python3 has no such; docs/installation.md says how to get it"))
    })?;
    let error = replace_process(Command::new(python).args(PACKAGE).args(std::env::args_os().skip(1)));
    Err(Error::Failed(format!("cannot start {python}: {error}")))
}

#[cfg(unix)]
fn replace_process(command: &mut Command) -> std::io::Error {
    std::os::unix::process::CommandExt::exec(command)
}

#[cfg(not(unix))]
fn replace_process(command: &mut Command) -> std::io::Error {
    // The console sends Ctrl-C to both.
    ctrlc::set_handler(|| ()).ok();
    command.status().map_or_else(|error| error, |status| std::process::exit(status.code().unwrap_or(1)))
}
