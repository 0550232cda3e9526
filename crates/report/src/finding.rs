//! What a study found, in a sentence or two. It claims only what a corrected test supports.

use crate::comparison::{Comparison, Measure, Verdict};
use crate::race;
use crate::statistics::{Estimate, can_mann_whitney_decide, median};
use crate::survey::{Arm, Record, Survey, described};
use crate::words::{brief, counted, interval, p_value};

/// The tables have the rest.
const MOST_TROUBLES: usize = 3;
const MOST_LEADS: usize = 3;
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
    let outcomes: Vec<&Comparison> = comparisons.iter().filter(|it| it.measure == Measure::Outcome).collect();
    let mut sentences = match (&survey.arms[..], &outcomes[..]) {
        _ if comparisons.iter().any(|it| it.is_main) => main_outcome(survey, comparisons),
        ([arm], _) => vec![format!("{} {}.", arm.label, standing(arm))],
        ([_, _], [only]) => {
            of_two(survey, only, comparisons.iter().find(|it| it.measure == Measure::HeadToHead))
        }
        _ => of_many(survey, &outcomes),
    };
    sentences.extend(race::sentences(survey, comparisons));
    sentences.extend(audit(survey));
    sentences.extend(survey.arms.iter().filter_map(trouble).take(MOST_TROUBLES));
    if !survey.changes.is_empty() {
        sentences.push("Search settings were changed in the course of the runs.".into());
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

fn standing(arm: &Arm) -> String {
    let (estimate, runs) = (Estimate::of(&arm.outcomes()), arm.records.len());
    match (runs, interval(estimate)) {
        (1, _) => format!("has an outcome of {} in its one run", brief(estimate.median)),
        (_, span) if span.is_empty() => {
            format!("has a median outcome of {} over {runs} runs", brief(estimate.median))
        }
        (_, span) => format!(
            "has a median outcome of {} over {runs} runs (95% interval {span})",
            brief(estimate.median)
        ),
    }
}

fn too_few(test: &Comparison) -> String {
    let runs = test.counts[0].min(test.counts[1]);
    let fewest = (runs + 1..).find(|&it| can_mann_whitney_decide(it, it, test.family)).unwrap_or_default();
    let runs = if runs == 1 { "One replicate is".into() } else { format!("{runs} replicates are") };
    format!("{runs} too few to claim anything; that takes at least {fewest}, and --replicates adds more.")
}

/// The comparisons that the study named beforehand, whichever way they have fallen.
fn main_outcome(survey: &Survey, comparisons: &[Comparison]) -> Vec<String> {
    let sentence = |test: &Comparison| {
        let [a, b] = test.arms.map(|place| &survey.arms[place]);
        let place = if a.condition.levels.is_empty() {
            String::new()
        } else {
            format!(" ({})", described(a.condition))
        };
        let (names, medians) = ([a, b].map(Arm::population), test.medians.map(brief));
        let (first, verdict) = match test.verdict() {
            Verdict::Better(side) => (side, format!("{} does better than {}", names[side], names[1 - side])),
            Verdict::Undecided => {
                (0, format!("no difference was shown between {} and {}", names[0], names[1]))
            }
            Verdict::TooFew => (0, format!("there are too few runs to tell {} from {}", names[0], names[1])),
        };
        let (measure, runs) = (test.measure_name().replace('_', " "), counted(test.counts[0] as u64, "run"));
        let figures = format!(
            "medians of {} to {} over {runs}, p = {}",
            medians[first],
            medians[1 - first],
            p_value(test.p_holm)
        );
        format!("Main outcome{place}: {verdict} ({measure}: {figures}).")
    };
    comparisons.iter().filter(|it| it.is_main).take(MOST_NAMED).map(sentence).collect()
}

fn of_two(survey: &Survey, test: &Comparison, duel: Option<&Comparison>) -> Vec<String> {
    let leader = match test.verdict() {
        Verdict::Better(side) => side,
        _ => usize::from(test.medians[1] > test.medians[0]),
    };
    let [a, b] = [leader, 1 - leader].map(|side| &survey.arms[test.arms[side]]);
    let medians = format!("{} to {}", brief(test.medians[leader]), brief(test.medians[1 - leader]));
    let a12 = if leader == 0 { test.a12 } else { 1.0 - test.a12 };
    let runs = if test.counts[0] == test.counts[1] {
        format!("{} runs each", test.counts[0])
    } else {
        "their runs".into()
    };
    let figures = format!(
        "median outcomes of {medians} over {runs} (Mann-Whitney p = {}, A12 = {a12:.2})",
        p_value(test.p_holm)
    );
    let mut sentences = match test.verdict() {
        Verdict::Better(_) => vec![format!("{} does better than {}, with {figures}.", a.label, b.label)],
        Verdict::Undecided => {
            vec![format!("No difference was shown between {} and {}, with {figures}.", a.label, b.label)]
        }
        Verdict::TooFew => {
            let after = counted(
                a.records.iter().chain(&b.records).map(|it| it.latest().generation).max().unwrap_or(0).into(),
                "generation",
            );
            let lead = if brief(test.medians[0]) == brief(test.medians[1]) {
                "is level with"
            } else {
                "is ahead of"
            };
            let place = if test.counts == [1, 1] { "this run" } else { "these runs" };
            vec![
                format!("After {after}, {} {lead} {} in {place}, by {medians}.", a.label, b.label),
                too_few(test),
            ]
        }
    };
    if let Some((duel, Verdict::Better(side))) = duel.map(|it| (it, it.verdict())) {
        let (winner, scores) =
            (&survey.arms[duel.arms[side]].label, [side, 1 - side].map(|it| brief(duel.medians[it])));
        sentences.push(format!(
            "Head to head, {winner} wins by {} to {} (sign-flip p = {}).",
            scores[0],
            scores[1],
            p_value(duel.p_holm)
        ));
    }
    sentences
}

fn of_many(survey: &Survey, tests: &[&Comparison]) -> Vec<String> {
    let best =
        survey.arms.iter().rev().max_by(|a, b| median(&a.outcomes()).total_cmp(&median(&b.outcomes())));
    let best = best.expect("a study has arms");
    let has_one_scale = survey.arms.iter().all(|arm| arm.is_scored_like(best));
    let highest = match has_one_scale {
        true => format!("The highest of the {} arms, {}, {}.", survey.arms.len(), best.label, standing(best)),
        false => "Arms with different worlds or fitness formulas are not compared; outcomes.csv has their measures.".into(),
    };
    let lead = |test: &&Comparison| {
        let Verdict::Better(side) = test.verdict() else { return None };
        let [better, worse] = [side, 1 - side].map(|it| &survey.arms[test.arms[it]].label);
        Some(format!("{better} does better than {worse}"))
    };
    let leads: Vec<String> = tests.iter().filter_map(lead).collect();
    let decided = leads.len();
    let all = counted(tests.len() as u64, "comparison");
    let claim = match decided {
        _ if tests.is_empty() && !has_one_scale => return vec![highest],
        _ if tests.is_empty() => "No two arms differ in just one thing, so none were compared.".into(),
        _ if tests.iter().all(|it| it.verdict() == Verdict::TooFew) => too_few(tests[0]),
        0 => format!("No difference was shown in any of {all}, after Holm's correction."),
        1..=MOST_LEADS => {
            format!("Outcomes differ in {decided} of {all}, after Holm's correction: {}.", leads.join("; "))
        }
        _ => format!("Outcomes differ in {decided} of {all}, after Holm's correction."),
    };
    vec![claim, highest]
}

/// What has kept an arm from evolving as its study meant it to.
fn trouble(arm: &Arm) -> Option<String> {
    let (label, worst) = (&arm.label, arm.condition.world.scoring().worst);
    let failures = arm
        .failures
        .iter()
        .filter(|((stage, _), _)| stage == "trial")
        .map(|((_, cause), &count)| (count, cause.as_str()));
    let (failed, trials): (u64, u64) =
        (failures.clone().map(|it| it.0).sum(), arm.records.iter().map(|it| it.latest().trials).sum());
    if 2 * failed > trials {
        let cause = match failures.filter(|it| it.1 != "void").max().map_or("void", |it| it.1) {
            "obstructed" if arm.condition.world.site().is_some() => {
                "rovers did not fit where they start".into()
            }
            "obstructed" => {
                "robots did not fit where they start; give them room, as with world.start_distance".into()
            }
            "restless" => "robots did not come to rest; world.settle = false skips that".into(),
            "undefined" => "the fitness formula had no value".into(),
            cause => format!("failures.csv says \"{cause}\""),
        };
        Some(format!(
            "Warning: {}% of the trials of {label} failed or were void. Most often, {cause}.",
            100 * failed / trials
        ))
    } else if arm.condition.world.site().is_some_and(|it| it.founders().is_some()) {
        let is_extinct = |it: &&Record| {
            it.generations.iter().any(|season| season.best_measures.get("alive") == Some(&0.0.into()))
        };
        let runs = arm.records.iter().filter(is_extinct).count() as u64;
        (runs > 0).then(|| {
            format!(
                "Warning: {label} died out in {}. Any next season began from random genomes.",
                counted(runs, "run")
            )
        })
    } else if arm.records.iter().all(|it| it.latest().best == worst) {
        Some(format!(
            "Warning: no robot of {label} ends above world.worst_score, {worst}, to which all lower scores are raised."
        ))
    } else if arm.settings().chart.is_some() && arm.records.iter().all(|it| it.found.elites.is_empty()) {
        Some(format!(
            "Warning: {label} has no elites, because a formula of its search has had no value for any robot."
        ))
    } else {
        None
    }
}

fn audit(survey: &Survey) -> Option<String> {
    let audits: Vec<_> =
        survey.arms.iter().flat_map(|arm| &arm.records).filter_map(|it| it.found.audit.as_ref()).collect();
    let flagged = audits.iter().filter(|audit| !audit.flags.is_empty()).count();
    let mut kinds: Vec<&str> =
        audits.iter().flat_map(|audit| &audit.flags).map(|flag| flag.kind.as_str()).collect();
    kinds.sort_unstable();
    kinds.dedup();
    (flagged > 0).then(|| {
        format!(
            "The audit flags {flagged} of {} ({}).",
            counted(audits.len() as u64, "champion"),
            kinds.join(", ")
        )
    })
}
