//! What a study found, in a sentence or two. A finding claims only what a corrected test supports.

mod claims;
mod flags;
mod target;
mod warnings;

use std::collections::BTreeSet;

use crate::comparison::Comparison;
use crate::data::{Arm, Record, StudyData};
use crate::words::counted;

/// The most arms that the warnings name. The tables have the rest.
const MOST_WARNED: usize = 3;
/// The most conditions that are named as having unfinished runs, or a main outcome.
const MOST_NAMED: usize = 30;

/// The finding, and then what a reader must know to trust it.
pub(crate) fn sentences(
    data: &StudyData,
    comparisons: &[Comparison],
    held_out: &[Comparison],
) -> Vec<String> {
    if !data.is_complete() {
        let lack = if data.done < data.total {
            format!("{} of its {} generations are done", data.done, data.total)
        } else {
            "its champions are yet to be scored again".into()
        };
        let claim = format!("The study is unfinished, and claims nothing: {lack}.");
        return [Some(claim), unfinished(data)].into_iter().flatten().collect();
    }
    let mut sentences = claims::sentences(data, comparisons);
    sentences.extend(crate::held_out::sentences(data, held_out));
    sentences.extend(warnings::copies(data));
    sentences.extend(target::sentences(data, comparisons));
    sentences.extend(flags::summary(data));
    sentences.extend(warnings::failing_champions(data));
    sentences.extend(data.arms.iter().filter_map(warnings::of).take(MOST_WARNED));
    if data.has_first_condition_panel {
        sentences.push(
            "Warning: engine revision 2 measured these outcomes against the first condition's champions alone, so they \
             depend on the order of the sweep. Run it with another analysis.trials to measure them against all.".into(),
        );
    }
    if !data.changes.is_empty() {
        let changed =
            BTreeSet::from_iter(data.changes.iter().map(|(run, _)| (&run.condition.name, run.replicate)));
        let all = counted(data.results.runs().count() as u64, "run");
        sentences.push(format!("Search settings were changed in the course of {} of {all}.", changed.len()));
    }
    if data.arms.iter().all(|arm| arm.condition.is_all_warm_up()) {
        let warning = "Every generation is within world.warm_up, so no robot evolved against an opponent.";
        sentences.push(warning.into());
    }
    sentences
}

/// Names the runs that are still evolving, or else those that await analysis. A study of one run needs no list.
fn unfinished(data: &StudyData) -> Option<String> {
    let is_evolving = data.done < data.total;
    let of_condition = |arms: &[Arm]| {
        let condition = arms[0].condition;
        let is_done = |replicate: u32| {
            let is_scored = |it: &Record| it.replicate == replicate && it.outcome.is_some();
            match is_evolving {
                true => data.ended.contains(&(&*condition.name, replicate)),
                false => arms.iter().all(|arm| arm.records.iter().any(is_scored)),
            }
        };
        let lacking = Vec::from_iter((1..=condition.replicates()).filter(|&it| !is_done(it)));
        let range = |stretch: &[u32]| match stretch {
            [first, .., last] => format!("{first}–{last}"),
            _ => stretch[0].to_string(),
        };
        let ranges = Vec::from_iter(lacking.chunk_by(|a, b| a + 1 == *b).map(range)).join(", ");
        let noun = if lacking.len() == 1 { "replicate" } else { "replicates" };
        let owner =
            if condition.levels.is_empty() { String::new() } else { format!(" of {}", condition.name) };
        (!lacking.is_empty()).then(|| format!("{noun} {ranges}{owner}"))
    };
    let mut named =
        Vec::from_iter(data.arms.chunk_by(|a, b| a.place.0 == b.place.0).filter_map(of_condition));
    if named.len() > MOST_NAMED {
        let more = named.drain(MOST_NAMED..).count();
        named.push(format!("and runs of {}", counted(more as u64, "more condition")));
    }
    let lack = if is_evolving { "Not finished" } else { "Not scored again" };
    data.results.runs().nth(1).map(|_| format!("{lack}: {}.", named.join("; ")))
}
