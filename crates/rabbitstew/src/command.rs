//! The `rabbitstew` command. Results go to stdout; progress, warnings and errors to stderr.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::Write;
use std::sync::LazyLock;

use clap::{CommandFactory, Parser};
use clap_complete::Shell;
use config::Error;

use crate::host::Host;
use crate::{audit, drive, evaluate, export, results, ros, run, serve, simulate, studies, view, watch};

pub(crate) static VERSION: LazyLock<String> =
    LazyLock::new(|| format!("{} (engine revision {})", env!("CARGO_PKG_VERSION"), base::ENGINE_REVISION));

/// A workbench for evolutionary robotics. Begin with `rabbitstew run contest`.
#[derive(Parser)]
#[command(name = "rabbitstew", bin_name = "rabbitstew", version = VERSION.as_str())]
enum Command {
    /// Run a study; the same command again resumes it
    Run(run::Arguments),
    /// List the built-in studies
    List,
    /// Write a study file to start from
    Init(studies::InitArguments),
    /// Check a study, list its conditions, and estimate its time and memory
    Check(studies::CheckArguments),
    /// Write a results folder's tables and report again, finished or not
    Report(results::ReportArguments),
    /// Play a sample of a results folder's trials again, and compare the bits
    Verify(results::VerifyArguments),
    /// Score champions on fresh starts: as they are, under other settings, or with sensors and motors cut
    Evaluate(evaluate::Arguments),
    /// Test whether a champion earns its score, or exploits the simulator
    Audit(audit::Arguments),
    /// Watch replays, champions or a results folder in the browser, and steer a running study
    View(view::Arguments),
    /// Take the brain's place: drive a study's robot from the keyboard, in the browser
    Drive(drive::Arguments),
    /// Run a swarm live in the browser, from its study or from a champion
    Watch(watch::Arguments),
    /// Put a swarm's rovers on ROS 2 topics, or drive a robot with their brain; needs the cargo feature `ros`
    #[command(subcommand)]
    Ros(ros::Command),
    /// Score genomes for an optimiser of your own, in any language, a line at a time over TCP
    Serve(serve::Arguments),
    /// Write a bout as a web page, a picture, a video, an animation or a table, or a champion's body or controller for another tool
    Export(export::Arguments),
    /// Run an MJCF or URDF scene, and say where its bodies end up
    Simulate(simulate::Arguments),
    /// Print the script that has a shell complete these commands and their flags
    Completions { shell: Shell },
}

fn dispatch(mut command: Command, host: &Host) -> Result<String, Error> {
    match &mut command {
        Command::Evaluate(evaluate::Arguments { changes, .. })
        | Command::Audit(audit::Arguments { changes, .. })
        | Command::View(view::Arguments { changes, .. })
        | Command::Export(export::Arguments { changes, .. }) => changes.python.attach(host)?,
        Command::Report(results::ReportArguments { python, .. })
        | Command::Verify(results::VerifyArguments { python, .. }) => python.attach(host)?,
        _ => {}
    }
    match command {
        Command::Run(arguments) => run::run(&arguments, host),
        Command::List => Ok(studies::list()),
        Command::Init(arguments) => studies::init(&arguments),
        Command::Check(arguments) => studies::check(&arguments, host),
        Command::Report(arguments) => results::report(&arguments),
        Command::Verify(arguments) => results::verify(&arguments),
        Command::Evaluate(arguments) => evaluate::evaluate(&arguments),
        Command::Audit(arguments) => audit::audit(&arguments),
        Command::View(arguments) => view::view(&arguments),
        Command::Drive(arguments) => drive::drive(&arguments),
        Command::Watch(arguments) => watch::watch(&arguments),
        Command::Ros(command) => ros::carry_out(&command),
        Command::Serve(arguments) => serve::serve(&arguments),
        Command::Export(arguments) => export::export(&arguments),
        Command::Simulate(arguments) => simulate::simulate(&arguments),
        Command::Completions { shell } => Ok(completions(shell)),
    }
}

fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "rabbitstew", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// Runs a command line, from the program's name on, and returns the results that it would print.
pub fn carry_out(arguments: impl IntoIterator<Item = OsString>, host: &Host) -> Result<String, Error> {
    let words =
        |error: clap::Error| error.to_string().lines().next().unwrap_or_default().replace("error: ", "");
    dispatch(Command::try_parse_from(arguments).map_err(|it| Error::Input(words(it)))?, host)
}

/// Runs a command line, prints its results or its error, and returns the exit code.
pub fn main(arguments: impl IntoIterator<Item = OsString>, host: &Host) -> u8 {
    let Err(error) = dispatch(Command::parse_from(arguments), host).and_then(|results| print(&results))
    else {
        return 0;
    };
    match error {
        Error::Stopped => say(&error),
        _ => say(format_args!("error: {error}")),
    }
    if matches!(error, Error::Input(_)) { 2 } else { 1 }
}

pub(crate) fn print(results: &str) -> Result<(), Error> {
    match std::io::stdout().write_all(results.as_bytes()) {
        // A reader such as `head` may leave once it has seen enough.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::Failed(format!("cannot print the results: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a line to stderr. A long run must not end because nobody is listening.
pub(crate) fn say(line: impl Display) {
    writeln!(std::io::stderr(), "{line}").ok();
}
