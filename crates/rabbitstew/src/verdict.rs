//! Words the outcome of a run.

use std::fmt::Write;
use std::path::Path;

use study::{Rivalry, Study, Summary};

/// More champions than this are left to the folder.
const MOST_LISTED: usize = 12;

pub(crate) const ALL_WARM_UP: &str =
    "Every generation is within world.warm_up, so no robot evolves against an opponent.\n";

pub(crate) fn describe(study: &Study, summary: &Summary, folder: &Path) -> String {
    let mut text = String::new();
    let after = counted(study.generations().into(), "generation");
    for rivalry in &summary.rivalries {
        writeln!(text, "After {after}, {}", standing(rivalry)).ok();
    }
    if study.replicates() == 1 && !summary.rivalries.is_empty() {
        text.push_str("One run is a sample of one; --replicates adds more.\n");
    }
    if study.is_all_warm_up() {
        text.push_str(ALL_WARM_UP);
    }
    if summary.finalists.len() <= MOST_LISTED {
        text.push_str(if text.is_empty() { "" } else { "\n" });
        text.push_str("Champions, scored within their own populations:\n");
        let width = summary.finalists.iter().map(|it| it.population.chars().count()).max().unwrap_or(0);
        for finalist in &summary.finalists {
            let distance = finalist.measures["distance"]
                .as_f64()
                .map(|metres| format!(", {metres:.2} m from the centre"));
            let (name, score, path) = (&finalist.population, finalist.score, finalist.path.display());
            writeln!(text, "  {name:width$}  {score:.3}{}  {path}", distance.unwrap_or_default()).ok();
        }
    }
    text.push('\n');
    if let Some(path) = &summary.last_bout {
        writeln!(text, "Last bout:   {}", path.display()).ok();
    }
    writeln!(text, "All results: {}", folder.display()).ok();
    writeln!(text, "To watch:    rabbitstew view {}", for_a_shell(folder)).ok();
    text
}

/// A path as one word that can be pasted into a command.
fn for_a_shell(path: &Path) -> String {
    let text = path.display().to_string();
    let text = if text.starts_with('-') { format!("./{text}") } else { text };
    let is_plain = text.chars().all(|it| it.is_alphanumeric() || "-_./".contains(it));
    if is_plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

fn standing(rivalry: &Rivalry) -> String {
    let Rivalry { names, scores, wins, bouts } = rivalry;
    let means = [0, 1].map(|side| scores.iter().map(|pair| pair[side]).sum::<f64>() / scores.len() as f64);
    if scores.is_empty() {
        return format!("no bout between {} and {} counted.", names[0], names[1]);
    }
    let (leader, other) = if means[0] > means[1] { (0, 1) } else { (1, 0) };
    if means[leader] - means[other] < 0.01 {
        return format!("{} and {} are level, at a mean score of {:.2}.", names[0], names[1], means[0]);
    }
    let mut text = format!("{} is ahead of {}.\n", names[leader], names[other]);
    let (won, bouts) = (wins[leader], counted(*bouts as u64, "bout"));
    write!(
        text,
        "Its champions won {won} of {bouts}, with a mean score of {:.2} to {:.2}",
        means[leader], means[other]
    )
    .ok();
    if scores.len() > 1 {
        let led = scores.iter().filter(|pair| pair[leader] > pair[other]).count();
        write!(text, ", and led in {led} of {} replicates", scores.len()).ok();
    }
    text + "."
}

/// A number and its noun.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
