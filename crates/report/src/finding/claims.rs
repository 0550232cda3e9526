//! The finding's claims that one arm does better than another.

use config::Metric;
use evolve::shown;

use super::{MOST_NAMED, flags};
use crate::comparison::{Comparison, Verdict};
use crate::data::{Arm, StudyData, described};
use crate::statistics::{can_mann_whitney_decide, median};
use crate::words::{brief, counted, interval, p_value};

/// The most wins that the finding names. The tables have the rest.
const MOST_WINS: usize = 3;

/// The claims of a complete study. Any main outcome comes first, and every significant difference is mentioned.
pub(super) fn sentences(data: &StudyData, comparisons: &[Comparison]) -> Vec<String> {
    let those = |is_one: fn(&Comparison) -> bool| Vec::from_iter(comparisons.iter().filter(|it| is_one(it)));
    let (outcomes, duels) =
        (those(|it| it.metric == Metric::Outcome), those(|it| it.metric == Metric::HeadToHead));
    match (&data.arms[..], &outcomes[..]) {
        ([_, _, ..], _) if data.arms.iter().flat_map(Arm::outcomes).all(|it| shown(it).is_none()) => {
            vec!["No arm has an outcome, since no champion finished a fresh trial.".into()]
        }
        _ if comparisons.iter().any(|it| it.is_main) => {
            [main_outcome(data, comparisons), further_wins(data, &those(|it| !it.is_main))].concat()
        }
        ([arm], _) => vec![format!("{} {}.", arm.label, outcome_clause(arm))],
        ([_, _], [only]) => of_two(data, only, duels.first().copied()),
        _ => [of_many(data, &outcomes), further_wins(data, &duels)].concat(),
    }
}

/// The tests that have a winner, with the lowest p-value first.
fn decided<'a>(tests: &[&'a Comparison]) -> Vec<&'a Comparison> {
    let mut decided = Vec::from_iter(tests.iter().copied().filter(|test| test.winner().is_some()));
    decided.sort_by(|a, b| a.p.total_cmp(&b.p));
    decided
}

/// Says who has won a test that has a winner.
fn win(data: &StudyData, test: &Comparison) -> String {
    let side = usize::from(test.winner() == Some(test.arms[1]));
    let [better, worse] = [side, 1 - side].map(|it| &data.arms[test.arms[it]].label);
    match test.metric {
        Metric::Outcome => format!("{better} does better than {worse}"),
        Metric::EvaluationsToTarget => format!("{better} reaches the target sooner than {worse}"),
        Metric::HeadToHead => format!("{better} beats {worse} head to head"),
    }
}

/// The wins among some tests, after a finding that was about others.
fn further_wins(data: &StudyData, tests: &[&Comparison]) -> Vec<String> {
    let mut named = decided(tests);
    let unnamed = named.split_off(MOST_WINS.min(named.len()));
    let sentence = |test: &Comparison| {
        format!("Also, {} (p = {}){}.", win(data, test), p_value(test.p_holm), flags::on_win(data, test))
    };
    let rest = (!unnamed.is_empty()).then(|| {
        let count = counted(unnamed.len() as u64, "more difference");
        format!("comparisons.csv has {count}{}.", flags::on_wins(&unnamed))
    });
    named.into_iter().map(sentence).chain(rest).collect()
}

fn outcome_clause(arm: &Arm) -> String {
    let (estimate, runs) = (arm.estimate(), arm.records.len());
    let median = brief(estimate.median);
    let words = match (runs, interval(estimate)) {
        _ if shown(estimate.median).is_none() => {
            "has no outcome, since no champion finished a fresh trial".into()
        }
        _ if arm.is_copies() => format!("has an outcome of {median} in {runs} copies of one run"),
        (1, _) => format!("has an outcome of {median} in its one run"),
        (_, span) if span.is_empty() => format!("has a median outcome of {median} over {runs} runs"),
        (_, span) => format!("has a median outcome of {median} over {runs} runs (95% interval {span})"),
    };
    words + &flags::on_arm(arm)
}

fn too_few(test: &Comparison) -> String {
    let runs = test.counts[0].min(test.counts[1]);
    let fewest = (runs + 1..).find(|&it| can_mann_whitney_decide(it, it, test.family)).unwrap_or_default();
    let runs = if runs == 1 { "One replicate is".into() } else { format!("{runs} replicates are") };
    format!("{runs} too few to claim anything; that takes at least {fewest}, and --replicates adds more.")
}

/// The comparisons that the study named beforehand, whichever way they have fallen.
fn main_outcome(data: &StudyData, comparisons: &[Comparison]) -> Vec<String> {
    let sentence = |test: &Comparison| {
        let [a, b] = test.arms.map(|place| &data.arms[place]);
        let has_levels = !a.condition.levels.is_empty();
        let place = if has_levels { format!(" ({})", described(a.condition)) } else { String::new() };
        let first = usize::from(test.verdict() == Verdict::Better(1));
        let [one, other] = [first, 1 - first].map(|side| [a, b][side].population());
        let verdict = match test.verdict() {
            Verdict::Better(_) => format!("{one} does better than {other}"),
            Verdict::Undecided => format!("no difference was shown between {one} and {other}"),
            Verdict::TooFew => format!("there are too few runs to tell {one} from {other}"),
        };
        let (measure, runs) = (test.metric_name().replace('-', " "), counted(test.counts[0] as u64, "run"));
        let figures =
            format!("medians of {} over {runs}, p = {}", medians(test, first), p_value(test.p_holm));
        format!("Main outcome{place}: {verdict} ({measure}: {figures}){}.", flags::on_win(data, test))
    };
    comparisons.iter().filter(|it| it.is_main).take(MOST_NAMED).map(sentence).collect()
}

/// The two medians of a test, as in "3 to 2", with this side's first.
fn medians(test: &Comparison, side: usize) -> String {
    format!("{} to {}", brief(test.medians[side]), brief(test.medians[1 - side]))
}

fn of_two(data: &StudyData, test: &Comparison, duel: Option<&Comparison>) -> Vec<String> {
    let leader = match test.verdict() {
        Verdict::Better(side) => side,
        _ => usize::from(test.medians[1] > test.medians[0]),
    };
    let [a, b] = [leader, 1 - leader].map(|side| &data.arms[test.arms[side]]);
    let (ahead, behind, by, p) = (&a.label, &b.label, medians(test, leader), p_value(test.p_holm));
    let a12 = if leader == 0 { test.a12 } else { 1.0 - test.a12 };
    let [count, other_count] = test.counts;
    let runs = if count == other_count { format!("{count} runs each") } else { "their runs".into() };
    let figures = format!("median outcomes of {by} over {runs} (Mann-Whitney p = {p}, A12 = {a12:.2})");
    let mut sentences = match test.verdict() {
        Verdict::Better(_) => {
            vec![format!("{ahead} does better than {behind}, with {figures}{}.", flags::on_win(data, test))]
        }
        Verdict::Undecided => {
            vec![format!("No difference was shown between {ahead} and {behind}, with {figures}.")]
        }
        Verdict::TooFew => {
            let last = a.records.iter().chain(&b.records).map(|it| it.latest().generation).max();
            let (after, flags) = (counted(last.unwrap_or(0).into(), "generation"), flags::on_arm(a));
            let is_level = brief(test.medians[0]) == brief(test.medians[1]);
            let lead = if is_level { "is level with" } else { "is ahead of" };
            let runs = if test.counts == [1, 1] { "this run" } else { "these runs" };
            vec![format!("After {after}, {ahead} {lead} {behind} in {runs}, by {by}{flags}."), too_few(test)]
        }
    };
    if let Some((duel, Verdict::Better(side))) = duel.map(|it| (it, it.verdict())) {
        let (winner, by) = (&data.arms[duel.arms[side]].label, medians(duel, side));
        let (p, flags) = (p_value(duel.p_holm), flags::on_win(data, duel));
        sentences.push(format!("Head to head, {winner} wins by {by} (sign-flip p = {p}){flags}."));
    }
    sentences
}

fn of_many(data: &StudyData, tests: &[&Comparison]) -> Vec<String> {
    let difference = data.arms.iter().find_map(|arm| arm.scale.difference(&data.arms[0].scale));
    let overview = difference.map_or_else(|| highest(data), |difference| {
        format!("Arms with {difference} are not compared, since their outcomes are on different scales; outcomes.csv has their measures.")
    });
    let (wins, all) = (decided(tests), counted(tests.len() as u64, "comparison"));
    let differences = format!("Outcomes differ in {} of {all}, after Holm's correction", wins.len());
    let claim = match wins.len() {
        _ if tests.is_empty() && (difference.is_some() || data.arms.iter().any(Arm::is_copies)) => {
            return vec![overview];
        }
        _ if tests.is_empty() => "No two arms differ in just one thing, so none were compared.".into(),
        _ if tests.iter().all(|it| it.verdict() == Verdict::TooFew) => too_few(tests[0]),
        0 => format!("No difference was shown in any of {all}, after Holm's correction."),
        1..=MOST_WINS => {
            let named = wins.iter().map(|test| win(data, test) + &flags::on_win(data, test));
            format!("{differences}: {}.", Vec::from_iter(named).join("; "))
        }
        _ => format!("{differences}{}.", flags::on_wins(&wins)),
    };
    vec![claim, overview]
}

/// A sentence on the arm with the highest median. The arms must all be on one scale.
fn highest(data: &StudyData) -> String {
    let medians = Vec::from_iter(data.arms.iter().map(|arm| median(&arm.outcomes())));
    let (greatest, count) = (medians.iter().copied().fold(f64::MIN, f64::max), data.arms.len());
    match Vec::from_iter(data.arms.iter().zip(medians).filter(|it| it.1 == greatest))[..] {
        [(best, _)] => format!("The highest of the {count} arms, {}, {}.", best.label, outcome_clause(best)),
        ref tied => {
            format!(
                "{} of the {count} arms share the highest median outcome, {}.",
                tied.len(),
                brief(greatest)
            )
        }
    }
}
