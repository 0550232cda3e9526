//! `rabbitstew run`.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use report::viewer::Viewer;
use study::{Error, Kinds, Options};

use crate::progress::Meter;
use crate::studies::StudyArguments;
use crate::verdict;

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
    let kinds = Kinds::default();
    let (name, study) = arguments.study.load(&kinds)?;
    let folder = arguments.out.clone().unwrap_or_else(|| Path::new("results").join(name));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.map_or(0, usize::from)).build();
    let pool = pool.map_err(|error| Error::Failed(format!("cannot start threads: {error}")))?;
    stop_on_interrupt()?;

    if let Err(why) = Viewer::get() {
        crate::say(format_args!("warning: {why}"));
    }
    let options = Options { folder: &folder, across_revisions: arguments.across_revisions, stop: &STOP };
    let mut meter = Meter::new(&study);
    let summary =
        pool.install(|| study::run(&study, &kinds, &options, &mut |progress| meter.show(progress)))?;
    Ok(verdict::describe(&study, &summary, &folder))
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
