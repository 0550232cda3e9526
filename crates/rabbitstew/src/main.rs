//! The `rabbitstew` command.

mod simulate;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use study::Error;

/// A workbench for evolutionary robotics.
#[derive(Parser)]
#[command(name = "rabbitstew", version)]
enum Command {
    /// Run an MJCF scene, and say where its bodies end up
    Simulate(simulate::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Simulate(arguments) => simulate::simulate(&arguments),
    };
    match outcome.and_then(|results| print(&results)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(if matches!(error, Error::Input(_)) { 2 } else { 1 })
        }
    }
}

fn print(results: &str) -> Result<(), Error> {
    match std::io::stdout().write_all(results.as_bytes()) {
        // A reader such as `head` may leave once it has seen enough.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::Failed(format!("cannot print the results: {}", study::files::reason(&error))))
        }
        _ => Ok(()),
    }
}

/// Guards against an output that is one of the command's own inputs.
fn refuse_to_overwrite(
    output: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<(), Error> {
    let Ok(target) = output.canonicalize() else { return Ok(()) };
    if inputs.into_iter().any(|input| input.as_ref().canonicalize().is_ok_and(|it| it == target)) {
        return Err(Error::in_file(output, "is also an input, and would be lost; choose another name"));
    }
    Ok(())
}
