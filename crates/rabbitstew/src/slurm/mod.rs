//! `rabbitstew run --slurm`.

mod script;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use config::{Error, Study};
use report::counted;
use study::results::SLURM;
use study::{Job, Options, Results};

use self::script::Script;
use crate::host::Host;
use crate::results::{for_a_shell, write_report};
use crate::say;

/// The greatest index of a job array, unless a cluster has raised Slurm's `MaxArraySize`.
const MOST_JOBS: usize = 1000;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Clusters")]
pub(crate) struct Arguments {
    /// Submit a Slurm job array, with a job for each condition and replicate
    #[arg(long = "slurm", id = "slurm")]
    pub is_wanted: bool,
    /// With --slurm: print the array's script, and do not submit it
    #[arg(long, requires = "slurm")]
    print: bool,
    /// With --slurm: your options for sbatch, as in -- --time=2:00:00 --partition=long
    #[arg(last = true, value_name = "SBATCH OPTIONS", requires = "slurm")]
    options: Vec<String>,
}

pub(crate) fn submit(
    arguments: &Arguments,
    name: &str,
    study: &Study,
    options: &Options,
    host: &Host,
) -> Result<String, Error> {
    let folder = whole(std::path::absolute(options.folder))?;
    let program = whole(host.program.as_ref().map_or_else(std::env::current_exe, |it| Ok(it.into())))?;
    let script = Script {
        name,
        folder: &folder,
        command: std::iter::once(program.into_os_string()).chain(host.arguments.iter().cloned()).collect(),
        threads: options.threads,
        across_revisions: options.across_revisions,
        options: &arguments.options,
    };
    script.check()?;
    if !arguments.print {
        sbatch(Command::new("sbatch").arg("--version").stdout(Stdio::null()))?;
    }
    let jobs = Job::prepare(study.runs().len().min(MOST_JOBS), study, crate::kinds(), options)?;
    let report = format!("rabbitstew report {}", for_a_shell(options.folder));
    if jobs.is_empty() {
        // Its last job may have been killed before it wrote the tables.
        return study::run(study, crate::kinds(), options, write_report).map(say).map(|()| String::new());
    }
    let (text, name) = (script.text(&jobs), format!("{SLURM}/job.sh"));
    Results { study, root: options.folder }.write(&name, text.as_bytes())?;
    if arguments.print {
        return Ok(text);
    }
    sbatch(Command::new("sbatch").arg(folder.join(name)))?;
    let (jobs, logs) = (counted(jobs.len() as u64, "job"), options.folder.join(SLURM));
    say(format_args!("The array has {jobs}, with logs in {}. At any time: {report}", logs.display()));
    Ok(String::new())
}

fn whole(path: std::io::Result<PathBuf>) -> Result<PathBuf, Error> {
    path.map_err(|error| Error::Failed(format!("cannot find the paths for the jobs: {error}")))
}

/// Runs `sbatch`, whose output goes to the user as it is.
fn sbatch(command: &mut Command) -> Result<(), Error> {
    match command.stdin(Stdio::null()).status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(Error::Failed(format!("sbatch has failed ({status}); the same command tries again"))),
        Err(error) if error.kind() == ErrorKind::NotFound => Err(Error::Input(
            "--slurm: there is no sbatch here; run this on a cluster's login node, or see the script with --print".into(),
        )),
        Err(error) => Err(Error::in_file(Path::new("sbatch"), format_args!("cannot be started: {error}"))),
    }
}
