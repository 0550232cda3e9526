//! `rabbitstew run`.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use config::{Error, Kinds, Study};
use report::viewer::Viewer;
use study::{Job, Options, Transport};

use crate::host::Host;
use crate::progress::ProgressDisplay;
use crate::results::write_report;
use crate::studies::StudyArguments;
use crate::{dask, slurm};

/// Set by the first Ctrl-C, once [`stop_on_interrupt`] has been called.
pub(crate) static STOP: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    study: StudyArguments,
    /// The results folder [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Use this many threads; the results are the same [default: all cores, or with --slurm one for each job]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Go on with runs that another engine revision began, or whose Python you have since edited
    #[arg(long)]
    across_revisions: bool,
    /// Play the trials on the workers of the Dask scheduler at this address, or in this scheduler file
    #[arg(long, value_name = "ADDRESS", help_heading = "Clusters", conflicts_with_all = ["slurm", "job"])]
    dask: Option<String>,
    #[command(flatten)]
    slurm: slurm::Arguments,
    /// Be one of several jobs that share a folder, as --slurm's script does
    #[arg(long, value_name = "NUMBER/COUNT", help_heading = "Clusters", requires = "out")]
    #[arg(conflicts_with_all = ["slurm", "seed", "replicates", "generations", "set"])]
    job: Option<Job>,
}

pub(crate) fn run(arguments: &Arguments, host: &Host) -> Result<String, Error> {
    let dask = arguments.dask.as_ref().map(|_| dask::find(host)).transpose()?;
    let (name, study, kinds) = arguments.study.load_to_run(host)?;
    study.check_fitness()?;
    let folder = arguments.out.clone().unwrap_or_else(|| Path::new("results").join(&name));
    if let Err(why) = Viewer::get() {
        crate::say(format_args!("warning: {why}"));
    }
    let start = |transport: Option<&dyn Transport>| {
        let display = Mutex::new(ProgressDisplay::new());
        let options = Options {
            folder: &folder,
            threads: arguments.threads.map(usize::from),
            transport,
            across_revisions: arguments.across_revisions,
            stop: &STOP,
            report: &|progress| display.lock().unwrap_or_else(PoisonError::into_inner).show(progress),
        };
        match arguments.slurm.is_wanted {
            true => slurm::submit(&arguments.slurm, &name, &study, &options, host),
            false => stop_on_interrupt().and_then(|()| work(&study, &kinds, &options, arguments.job)),
        }
    };
    match dask.zip(arguments.dask.as_deref()) {
        Some((connect, address)) => connect(address, &|transport| start(Some(transport))),
        None => start(None),
    }
}

fn work(study: &Study, kinds: &Kinds, options: &Options, job: Option<Job>) -> Result<String, Error> {
    let Some(job) = job else { return study::run(study, kinds, options, write_report) };
    let own = Vec::from_iter(study.runs().into_iter().skip(job.number - 1).step_by(job.count));
    options.check_memory(study, &own)?;
    let found = job.run(study, kinds, options, write_report)?;
    let unfinished = "This job is done. The one that ends last writes the tables and the report.\n";
    Ok(found.unwrap_or_else(|| unfinished.into()))
}

/// The first Ctrl-C asks for a clean stop. A second ends the process, which is as safe but publishes nothing.
pub(crate) fn stop_on_interrupt() -> Result<(), Error> {
    let interrupt = || {
        if STOP.swap(true, Ordering::Relaxed) {
            std::process::exit(1);
        }
    };
    ctrlc::set_handler(interrupt).map_err(|error| Error::Failed(format!("cannot listen for Ctrl-C: {error}")))
}
