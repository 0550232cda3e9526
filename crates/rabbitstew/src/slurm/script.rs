//! The batch script of a job array.

use std::ffi::OsString;
use std::path::Path;

use config::Error;
use study::Job;
use study::results::{SLURM, STUDY};

use crate::results::for_a_shell;

/// Slurm warns a job this many seconds before its time limit, or up to a minute sooner.
const NOTICE: u32 = 60;

pub(super) struct Script<'a> {
    /// The study's name.
    pub name: &'a str,
    /// The results folder. Its path is absolute, as is that of the command's program.
    pub folder: &'a Path,
    pub command: Vec<OsString>,
    pub threads: Option<usize>,
    pub across_revisions: bool,
    /// The user's options for sbatch.
    pub options: &'a [String],
}

impl Script<'_> {
    /// Refuses what a script cannot hold as it is.
    pub(super) fn check(&self) -> Result<(), Error> {
        let refusal = |why: String| Err(Error::Input(format!("--slurm: {why}")));
        let paths = self.command.iter().map(Path::new).chain([self.folder]);
        for word in paths.chain(self.options.iter().map(Path::new)) {
            if word.to_str().is_none_or(|it| it.contains(|it: char| it.is_control() || "\"\\".contains(it))) {
                let why = "has a double quote, a backslash or something unprintable, which a Slurm script cannot hold";
                return refusal(format!("{word:?} {why}"));
            }
        }
        let is_array =
            |it: &&String| (it.starts_with("--ar") || it.starts_with("-a")) && throttle(it).is_none();
        if let Some(word) = self.options.iter().find(is_array) {
            let remedy = "to have at most five jobs run at once, give --array=%5";
            return refusal(format!("{word} would leave out runs, for the array is the study's; {remedy}"));
        }
        match self.options.first().filter(|it| !it.starts_with('-')) {
            Some(word) => refusal(format!("{word:?} is no option of sbatch; those begin with -")),
            None => Ok(()),
        }
    }

    /// The script for one or more of a study's jobs.
    pub(super) fn text(&self, jobs: &[Job]) -> String {
        let name = self.name.replace(|it: char| !it.is_alphanumeric(), "-");
        let logs = self.folder.join(SLURM).display().to_string().replace('%', "%%");
        let limit = self.options.iter().rev().find_map(|it| throttle(it)).unwrap_or("");
        let ours = [
            format!("--job-name=rabbitstew-{name}"),
            format!("--array={}{limit}", ranges(jobs)),
            format!("--cpus-per-task={}", self.threads.unwrap_or(1)),
            format!("--output={logs}/%A-%a.log"),
            "--open-mode=append".into(),
            "--requeue".into(),
            format!("--signal=B:USR1@{NOTICE}"),
        ];
        // An option's value may be the next word. Of two options, the later holds.
        let theirs =
            self.options.chunk_by(|_, next| !next.starts_with('-')).filter(|it| throttle(&it[0]).is_none());
        let line = |words: &[String]| {
            format!("#SBATCH {}\n", Vec::from_iter(words.iter().map(for_sbatch)).join(" "))
        };
        let directives: String = ours.chunks(1).chain(theirs).map(line).collect();

        let command = Vec::from_iter(self.command.iter().enumerate().map(|(at, word)| match at {
            0 => for_a_shell(Path::new(word)),
            _ => word.display().to_string(),
        }));
        let (command, count) = (command.join(" "), jobs[0].count);
        let [study, folder] = [&self.folder.join(STUDY), self.folder].map(for_a_shell);
        let flags = if self.across_revisions { " --across-revisions" } else { "" };
        format!(
            r#"#!/bin/sh
{directives}
# When the time limit is near, the run stores what it has, and the job goes back into the queue.
late=
trap 'late=yes; kill "$run"' USR1
{command} run {study} --out {folder} \
  --job "$SLURM_ARRAY_TASK_ID/{count}" --threads "${{SLURM_CPUS_ON_NODE:-1}}"{flags} &
run=$!
wait "$run"
status=$?
if [ -n "$late" ]; then
  wait "$run" || exec scontrol requeue "${{SLURM_ARRAY_JOB_ID}}_$SLURM_ARRAY_TASK_ID"
  status=0
fi
exit "$status"
"#
        )
    }
}

/// The `%5` of `--array=%5`.
fn throttle(option: &str) -> Option<&str> {
    let limit = option.strip_prefix("--array=")?;
    limit.strip_prefix('%')?.parse::<u32>().is_ok().then_some(limit)
}

fn for_sbatch(word: &String) -> String {
    if word.contains([' ', '#', '\'']) { format!("\"{word}\"") } else { word.clone() }
}

/// The numbers of some jobs, as in `1-4,7`.
fn ranges(jobs: &[Job]) -> String {
    let range = |stretch: &[Job]| match stretch {
        [first, .., last] => format!("{}-{}", first.number, last.number),
        _ => stretch[0].number.to_string(),
    };
    Vec::from_iter(jobs.chunk_by(|a, b| a.number + 1 == b.number).map(range)).join(",")
}
