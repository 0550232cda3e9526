//! `rabbitstew run`.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use report::viewer::Viewer;
use study::{Error, Options};

use crate::progress::Meter;
use crate::results::write_report;
use crate::studies::StudyArguments;

static STOP: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    study: StudyArguments,
    /// The results folder [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Use this many threads; the results are the same [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Go on with runs that another engine revision began
    #[arg(long)]
    across_revisions: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<String, Error> {
    let (name, study) = arguments.study.load()?;
    let folder = arguments.out.clone().unwrap_or_else(|| Path::new("results").join(name));
    stop_on_interrupt()?;
    // A large swarm that is filmed outside the study's own pool takes its threads from this one.
    arguments
        .threads
        .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global());
    if let Err(why) = Viewer::get() {
        crate::say(format_args!("warning: {why}"));
    }
    let meter = Mutex::new(Meter::new());
    let options = Options {
        folder: &folder,
        threads: arguments.threads.map(usize::from),
        across_revisions: arguments.across_revisions,
        stop: &STOP,
        report: &|progress| meter.lock().unwrap_or_else(PoisonError::into_inner).show(progress),
    };
    study::run(&study, crate::kinds(), &options, write_report)
}

/// The first Ctrl-C asks for a clean stop. A second ends the process, which is as safe but publishes nothing.
fn stop_on_interrupt() -> Result<(), Error> {
    let interrupt = || {
        if STOP.swap(true, Ordering::Relaxed) {
            std::process::exit(1);
        }
    };
    ctrlc::set_handler(interrupt).map_err(|error| Error::Failed(format!("cannot listen for Ctrl-C: {error}")))
}
