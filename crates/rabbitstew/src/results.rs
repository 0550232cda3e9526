//! `rabbitstew report` and `verify`, which take a results folder.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use base::ENGINE_REVISION;
use config::Error;
use report::viewer::Viewer;
use report::{Report, counted};
use study::results::{REPORT, is_running};
use study::{Results, Verification, study_in};

use crate::python::PythonArguments;

/// The most mismatches that are listed. The rest are only counted.
const MOST_LISTED: usize = 10;

#[derive(clap::Args)]
pub(crate) struct ReportArguments {
    /// A results folder, finished or not
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    pub python: PythonArguments,
}

pub(crate) fn report(ReportArguments { folder, python }: &ReportArguments) -> Result<String, Error> {
    let study = study_in(folder, &python.kinds())?;
    let results = Results { study: &study, root: folder };
    Viewer::get()?;
    // A running study keeps its own tables up to date.
    if is_running(folder) { write_report(results) } else { results.publish(write_report) }
}

/// Writes the report, and returns the finding and the paths of the results, as text to print.
pub fn write_report(results: Results) -> Result<String, Error> {
    let report = Report::of(results)?;
    report.write()?;
    let mut text = report.finding().join("\n") + "\n\n";
    if Viewer::get().is_ok() {
        writeln!(text, "Report:      {}", results.path(REPORT).display()).ok();
    }
    writeln!(text, "All results: {}", results.root.display()).ok();
    writeln!(text, "To watch:    rabbitstew view {}", for_a_shell(results.root)).ok();
    Ok(text)
}

/// A path as one word that can be pasted into a command.
pub(crate) fn for_a_shell(path: &Path) -> String {
    let text = path.display().to_string();
    let text = if text.starts_with('-') { format!("./{text}") } else { text };
    let is_plain = text.chars().all(|it| it.is_alphanumeric() || "-_./".contains(it));
    if is_plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

#[derive(clap::Args)]
pub(crate) struct VerifyArguments {
    /// A results folder, finished or not
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Take at most N runs, and N generations, meetings and bouts of each
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    sample: u32,
    #[command(flatten)]
    pub python: PythonArguments,
}

pub(crate) fn verify(VerifyArguments { folder, sample, python }: &VerifyArguments) -> Result<String, Error> {
    let kinds = python.kinds();
    let study = study_in(folder, &kinds)?;
    let found = study::verify(Results { study: &study, root: folder }, &kinds, *sample as usize)?;
    let Verification { runs, compared, skipped, mismatches } = found;
    let scores = format!("{} from {}", counted(compared as u64, "stored score"), counted(runs as u64, "run"));
    let other = format!(
        "{skipped} are from another engine revision than {ENGINE_REVISION}, and cannot be earned again"
    );
    match (mismatches.len(), compared, skipped) {
        (0, 0, 0) => Err(Error::in_file(folder, "holds no generation yet")),
        (0, 0, _) => Err(Error::Failed(format!("nothing was verified: all {other}"))),
        (0, _, 0) => Ok(format!("All {scores} came out the same, bit for bit.\n")),
        (0, ..) => Ok(format!("All {scores} came out the same, bit for bit. Another {other}.\n")),
        (count, ..) => Err(Error::Failed(format!(
            "{count} of {scores} came out otherwise:\n  {}",
            mismatches[..count.min(MOST_LISTED)].join("\n  ")
        ))),
    }
}
