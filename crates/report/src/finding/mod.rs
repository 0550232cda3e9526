//! What a study found, in a sentence or two. It claims only what a corrected test supports.

mod claims;
mod flags;
mod race;
mod troubles;

use std::collections::BTreeSet;

use crate::comparison::Comparison;
use crate::survey::{Arm, Survey};
use crate::words::counted;

/// The tables have the rest.
const MOST_TROUBLES: usize = 3;
/// Of the conditions that have unfinished runs, or a main outcome.
const MOST_NAMED: usize = 30;

/// The finding, and then what a reader must know to trust it.
pub(crate) fn sentences(survey: &Survey, comparisons: &[Comparison]) -> Vec<String> {
    if !survey.is_complete() {
        let lack = if survey.done < survey.total {
            format!("{} of its {} generations are done", survey.done, survey.total)
        } else {
            "its champions are yet to be scored again".into()
        };
        let claim = format!("The study is unfinished, and claims nothing: {lack}.");
        return [Some(claim), unfinished(survey)].into_iter().flatten().collect();
    }
    let mut sentences = claims::sentences(survey, comparisons);
    sentences.extend(troubles::copies(survey));
    sentences.extend(race::sentences(survey, comparisons));
    sentences.extend(flags::summary(survey));
    sentences.extend(troubles::failing_champions(survey));
    sentences.extend(survey.arms.iter().filter_map(troubles::of).take(MOST_TROUBLES));
    if survey.has_first_condition_panel {
        sentences.push(
            "Warning: engine revision 2 measured these outcomes against the first condition's champions alone, so they \
             depend on the order of the sweep. Run it with another analysis.trials to measure them against all.".into(),
        );
    }
    if !survey.changes.is_empty() {
        let changed =
            BTreeSet::from_iter(survey.changes.iter().map(|(run, _)| (&run.condition.name, run.replicate)));
        let all = counted(survey.results.runs().count() as u64, "run");
        sentences.push(format!("Search settings were changed in the course of {} of {all}.", changed.len()));
    }
    if survey.arms.iter().all(|arm| arm.condition.is_all_warm_up()) {
        sentences.push(
            "Every generation is within world.warm_up, so no robot evolved against an opponent.".into(),
        );
    }
    sentences
}

/// Names the runs that have generations to come, or else those that have yet to be analysed, unless there is only one.
fn unfinished(survey: &Survey) -> Option<String> {
    let is_evolving = survey.done < survey.total;
    let of_condition = |arms: &[Arm]| {
        let condition = arms[0].condition;
        let is_done = |replicate: u32| {
            let record =
                |arm: &Arm| arm.records.iter().any(|it| it.replicate == replicate && it.outcome().is_some());
            if is_evolving {
                survey.ended.contains(&(&*condition.name, replicate))
            } else {
                arms.iter().all(record)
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
        Vec::from_iter(survey.arms.chunk_by(|a, b| a.place.0 == b.place.0).filter_map(of_condition));
    if named.len() > MOST_NAMED {
        let more = named.drain(MOST_NAMED..).count();
        named.push(format!("and runs of {}", counted(more as u64, "more condition")));
    }
    let lack = if is_evolving { "Not finished" } else { "Not scored again" };
    survey.results.runs().nth(1).map(|_| format!("{lack}: {}.", named.join("; ")))
}
