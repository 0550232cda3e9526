//! The finding's claims that one arm does better than another.

use evolve::shown;

use super::{MOST_NAMED, flags};
use crate::comparison::{Comparison, Measure, Verdict};
use crate::statistics::{can_mann_whitney_decide, median};
use crate::survey::{Arm, Survey, described};
use crate::words::{brief, counted, interval, p_value};

/// So many wins are named, and the tables have the rest.
const MOST_WINS: usize = 3;

/// Of a study that is complete. Any main outcome comes first, and no difference that is shown goes unmentioned.
pub(super) fn sentences(survey: &Survey, comparisons: &[Comparison]) -> Vec<String> {
    let those = |is_one: fn(&Comparison) -> bool| Vec::from_iter(comparisons.iter().filter(|it| is_one(it)));
    let (outcomes, duels) =
        (those(|it| it.measure == Measure::Outcome), those(|it| it.measure == Measure::HeadToHead));
    match (&survey.arms[..], &outcomes[..]) {
        ([_, _, ..], _) if survey.arms.iter().flat_map(Arm::outcomes).all(|it| shown(it).is_none()) => {
            vec!["No arm has an outcome, since no champion finished a fresh trial.".into()]
        }
        _ if comparisons.iter().any(|it| it.is_main) => {
            [main_outcome(survey, comparisons), further_wins(survey, &those(|it| !it.is_main))].concat()
        }
        ([arm], _) => vec![format!("{} {}.", arm.label, standing(arm))],
        ([_, _], [only]) => of_two(survey, only, duels.first().copied()),
        _ => [of_many(survey, &outcomes), further_wins(survey, &duels)].concat(),
    }
}

/// The tests that have a winner, the plainest first.
fn decided<'a>(tests: &[&'a Comparison]) -> Vec<&'a Comparison> {
    let mut decided = Vec::from_iter(tests.iter().copied().filter(|test| test.winner().is_some()));
    decided.sort_by(|a, b| a.p.total_cmp(&b.p));
    decided
}

/// Says who has won a test that has a winner.
fn win(survey: &Survey, test: &Comparison) -> String {
    let side = usize::from(test.winner() == Some(test.arms[1]));
    let [better, worse] = [side, 1 - side].map(|it| &survey.arms[test.arms[it]].label);
    match test.measure {
        Measure::Outcome => format!("{better} does better than {worse}"),
        Measure::EvaluationsToTarget => format!("{better} reaches the target sooner than {worse}"),
        Measure::HeadToHead => format!("{better} beats {worse} head to head"),
    }
}

/// The wins among some tests, after a finding that was about others.
fn further_wins(survey: &Survey, tests: &[&Comparison]) -> Vec<String> {
    let mut named = decided(tests);
    let unnamed = named.split_off(MOST_WINS.min(named.len()));
    let sentence = |test: &Comparison| {
        format!("Also, {} (p = {}){}.", win(survey, test), p_value(test.p_holm), flags::on_win(survey, test))
    };
    let rest = (!unnamed.is_empty()).then(|| {
        let count = counted(unnamed.len() as u64, "more difference");
        format!("comparisons.csv has {count}{}.", flags::on_wins(&unnamed))
    });
    named.into_iter().map(sentence).chain(rest).collect()
}

fn standing(arm: &Arm) -> String {
    let (estimate, runs) = (arm.estimate(), arm.records.len());
    let words = match (runs, interval(estimate)) {
        _ if shown(estimate.median).is_none() => {
            "has no outcome, since no champion finished a fresh trial".into()
        }
        _ if arm.is_copies() => {
            format!("has an outcome of {} in {runs} copies of one run", brief(estimate.median))
        }
        (1, _) => format!("has an outcome of {} in its one run", brief(estimate.median)),
        (_, span) if span.is_empty() => {
            format!("has a median outcome of {} over {runs} runs", brief(estimate.median))
        }
        (_, span) => format!(
            "has a median outcome of {} over {runs} runs (95% interval {span})",
            brief(estimate.median)
        ),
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
        let (measure, runs) = (test.measure_name().replace('-', " "), counted(test.counts[0] as u64, "run"));
        let figures = format!(
            "medians of {} to {} over {runs}, p = {}",
            medians[first],
            medians[1 - first],
            p_value(test.p_holm)
        );
        format!("Main outcome{place}: {verdict} ({measure}: {figures}){}.", flags::on_win(survey, test))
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
        Verdict::Better(_) => vec![format!(
            "{} does better than {}, with {figures}{}.",
            a.label,
            b.label,
            flags::on_win(survey, test)
        )],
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
                format!(
                    "After {after}, {} {lead} {} in {place}, by {medians}{}.",
                    a.label,
                    b.label,
                    flags::on_arm(a)
                ),
                too_few(test),
            ]
        }
    };
    if let Some((duel, Verdict::Better(side))) = duel.map(|it| (it, it.verdict())) {
        let (winner, scores) =
            (&survey.arms[duel.arms[side]].label, [side, 1 - side].map(|it| brief(duel.medians[it])));
        sentences.push(format!(
            "Head to head, {winner} wins by {} to {} (sign-flip p = {}){}.",
            scores[0],
            scores[1],
            p_value(duel.p_holm),
            flags::on_win(survey, duel)
        ));
    }
    sentences
}

fn of_many(survey: &Survey, tests: &[&Comparison]) -> Vec<String> {
    let difference = survey.arms.iter().find_map(|arm| arm.scale.difference(&survey.arms[0].scale));
    let overview = difference.map_or_else(|| highest(survey), |difference| {
        format!("Arms with {difference} are not compared, since their outcomes are on different scales; outcomes.csv has their measures.")
    });
    let (wins, all) = (decided(tests), counted(tests.len() as u64, "comparison"));
    let differences = format!("Outcomes differ in {} of {all}, after Holm's correction", wins.len());
    let claim = match wins.len() {
        _ if tests.is_empty() && (difference.is_some() || survey.arms.iter().any(Arm::is_copies)) => {
            return vec![overview];
        }
        _ if tests.is_empty() => "No two arms differ in just one thing, so none were compared.".into(),
        _ if tests.iter().all(|it| it.verdict() == Verdict::TooFew) => too_few(tests[0]),
        0 => format!("No difference was shown in any of {all}, after Holm's correction."),
        1..=MOST_WINS => {
            let named = wins.iter().map(|test| win(survey, test) + &flags::on_win(survey, test));
            format!("{differences}: {}.", Vec::from_iter(named).join("; "))
        }
        _ => format!("{differences}{}.", flags::on_wins(&wins)),
    };
    vec![claim, overview]
}

/// Of arms that are all on one scale.
fn highest(survey: &Survey) -> String {
    let medians = Vec::from_iter(survey.arms.iter().map(|arm| median(&arm.outcomes())));
    let (greatest, count) = (medians.iter().copied().fold(f64::MIN, f64::max), survey.arms.len());
    match Vec::from_iter(survey.arms.iter().zip(medians).filter(|it| it.1 == greatest))[..] {
        [(best, _)] => format!("The highest of the {count} arms, {}, {}.", best.label, standing(best)),
        ref level => format!(
            "{} of the {count} arms share the highest median outcome, {}.",
            level.len(),
            brief(greatest)
        ),
    }
}
