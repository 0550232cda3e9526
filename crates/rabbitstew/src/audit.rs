//! `rabbitstew audit`.

use std::fmt::Write;
use std::path::PathBuf;

use config::{Error, TrialSelector};
use study::analysis::{Audit, Figure, Test};

use crate::input::{ChangeArguments, changed_champion, warn_if_changed};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A champion, from a results folder
    champion: PathBuf,
    #[command(flatten)]
    pub changes: ChangeArguments,
    /// Print JSON instead of words and tables
    #[arg(long)]
    json: bool,
}

pub(crate) fn audit(Arguments { champion: path, changes, json }: &Arguments) -> Result<String, Error> {
    let champion = changed_champion(path, changes)?;
    champion.world.info.fitness.check().map_err(|why| Error::in_file(path, why))?;
    champion.rerun(TrialSelector::default()).map_err(|error| error.about(path))?;
    warn_if_changed(path, &champion);
    let audit = study::analysis::audit(&champion)?
        .ok_or_else(|| Error::in_file(path, "is a whole community, and an audit is of one brain"))?;
    let as_json = || serde_json::to_string_pretty(&audit).expect("an audit is plain data") + "\n";
    Ok(if *json { as_json() } else { worded(&audit) })
}

fn worded(audit: &Audit) -> String {
    let mut text = String::new();
    if audit.flags.is_empty() {
        text.push_str("Passed. Its brain earns its score.\n");
    }
    audit.flags.iter().for_each(|flag| text += &format!("Flagged: {}\n", flag.words));
    audit.remarks.iter().for_each(|remark| text += &format!("Note: {remark}\n"));

    let width =
        audit.tests.iter().chain(&audit.cuts).map(|test| test.name.chars().count()).fold(30, usize::max);
    let opposed = if audit.tests[0].opposed.is_some() { "against its opponent" } else { "" };
    let row = |name: &str, alone: &str, opposed: &str| {
        format!("{name:width$}  {alone:22}{opposed}").trim_end().to_owned() + "\n"
    };
    let test_row = |it: &Test| {
        row(&format!("  {}", it.name), &cell(it.alone), &it.opposed.map(cell).unwrap_or_default())
    };
    text.push('\n');
    text += &row(&format!("Mean of {} fresh starts", audit.trials), "alone", opposed);
    text.extend(audit.tests.iter().map(test_row));
    text.push_str("\nEach sensor and motor cut in turn\n");
    if let Some(Figure { score, loss, .. }) = audit.cuts.first().map(|cut| cut.alone) {
        text += &row("  none, on the same starts", &format!("{:.3}", score + loss), "");
    }
    text.extend(audit.cuts.iter().map(test_row));
    let recorded = evolve::shown(audit.recorded).map_or("none".into(), |score| format!("{score:.3}"));
    writeln!(text, "\nScore in its file    {recorded}").ok();
    let Some(audit) = audit.mechanics else { return text };
    writeln!(text, "Deepest penetration  {:.1} mm, of all but joined parts", audit.penetration * 1e3).ok();
    if let Some(share) = audit.joined_overlap {
        writeln!(text, "Joined parts overlap {:.0}% of the smaller one, at most", share * 100.0).ok();
    }
    writeln!(text, "Top speed of a part  {:.2} m/s", audit.top_speed).ok();
    writeln!(text, "Energy spent         {:.1} J a trial", audit.energy).ok();
    writeln!(text, "Travel, motors off   {:.3} m", audit.drift).ok();
    text
}

/// A test's score, its change from the usual score, and the standard error of the change.
fn cell(Figure { score, loss, error }: Figure) -> String {
    if loss == 0.0 && error == 0.0 {
        format!("{score:.3}")
    } else {
        format!("{score:.3} ({:+.2} ± {error:.2})", -loss)
    }
}
