//! What only the Python package can do. A command that is not inside Python hands over to one that is.

use std::process::Command;
use std::sync::Arc;

use config::{Error, Kinds};
use environment::Interpreter;

use crate::command::VERSION;
use crate::host::Host;

/// The names of Python. The first that has the package is taken.
const PYTHONS: [&str; 2] = ["python3", "python"];
/// `-P` keeps a file of that name in the working directory from being taken for the package.
const PACKAGE: [&str; 3] = ["-P", "-m", "rabbitstew"];

// The Python that saved results carry may be a stranger's, so by default it is not run.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct PythonArguments {
    /// Run the Python task, controller or fitness function that the files carry; give this only if you trust them
    #[arg(long)]
    run_python: bool,
    #[arg(skip)]
    interpreter: Option<Arc<dyn Interpreter>>,
}

impl PythonArguments {
    /// Takes the host's interpreter, if the flag is given.
    pub(crate) fn attach(&mut self, host: &Host) -> Result<(), Error> {
        self.interpreter = host.interpreter.clone().filter(|_| self.run_python);
        if self.run_python && self.interpreter.is_none() {
            return Err(hand_over(host, "--run-python", ""));
        }
        Ok(())
    }

    pub(crate) fn kinds(&self) -> Kinds {
        crate::kinds().with_interpreter(self.interpreter.clone())
    }
}

/// Has this process become the package's command, with the same command line, or else says why it cannot. `subject` is
/// what needs Python, and `extra` is words on anything that it needs besides the package.
pub(crate) fn hand_over(host: &Host, subject: &str, extra: &str) -> Error {
    if host.is_extended {
        return Error::Input(format!(
            "{subject}: the Python package has only the built-in kinds, and this command has its own"
        ));
    }
    let own = format!("rabbitstew {}", *VERSION);
    let is_same = |python: &&str| {
        let output = Command::new(python).args(PACKAGE).arg("--version").output();
        output.is_ok_and(|it| String::from_utf8_lossy(&it.stdout).trim() == own)
    };
    let Some(python) = PYTHONS.into_iter().find(is_same) else {
        return Error::Input(format!(
            "{subject}: this needs the Python package of {own}{extra}, and python3 has no such; docs/installation.md says how to get it"
        ));
    };
    let error = replace_process(Command::new(python).args(PACKAGE).args(std::env::args_os().skip(1)));
    Error::Failed(format!("cannot start {python}: {error}"))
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
