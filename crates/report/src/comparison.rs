//! Which arms are compared, by which test, and with what result.

use config::{Error, MainOutcome, Metric};
use evolve::shown;
use study::Results;
use study::analysis::Player;
use study::results::COMPARISONS;

use crate::data::{Arm, StudyData};
use crate::statistics::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// No result could have been significant.
    TooFew,
    Undecided,
    /// Which of the two arms is better: 0 or 1.
    Better(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Comparison {
    /// The indices of the two arms.
    pub arms: [usize; 2],
    pub metric: Metric,
    /// The index and the name of the held-out test whose outcomes are compared, if any.
    pub held_out: Option<(usize, String)>,
    /// Whether the study named this comparison beforehand, as its main outcome.
    pub is_main: bool,
    pub counts: [usize; 2],
    pub medians: [f64; 2],
    pub p: f64,
    pub p_holm: f64,
    /// Vargha and Delaney's effect size: how often the first arm has the greater value.
    pub a12: f64,
    /// The number of tests in Holm's correction.
    pub family: usize,
    /// Whether an arm is better, but only with the champions that the audit flags.
    pub rests_on_flagged: bool,
    /// Whether the test's statistic is greater for the first arm.
    is_first_greater: bool,
}

/// Makes every test. None is made until all runs have ended, since the first to end are not a fair sample.
pub(crate) fn compare(data: &StudyData) -> Vec<Comparison> {
    // One family for the main outcome, and one for the other tests of each metric.
    let mut families: [Vec<Comparison>; 4] = Default::default();
    for places in pairs(data).filter(|&[a, b]| data.arms[a].is_scored_like(&data.arms[b])) {
        for metric in [Metric::Outcome, Metric::EvaluationsToTarget, Metric::HeadToHead] {
            let Some(comparison) = Comparison::of(data, places, metric, None, None) else { continue };
            families[if comparison.is_main { 0 } else { 1 + metric as usize }].push(comparison);
        }
    }
    families.into_iter().flat_map(|family| corrected(data, family)).collect()
}

/// Compares the arms in each held-out test. All these comparisons are one family.
pub(crate) fn compare_held_out(data: &StudyData) -> Vec<Comparison> {
    let of_test = |test: usize| {
        let is_fair = move |places: &[usize; 2]| {
            let [a, b] = places.map(|place| &data.arms[place]);
            a.takes(test) && b.takes(test) && a.condition.tests[test].scale == b.condition.tests[test].scale
        };
        pairs(data)
            .filter(is_fair)
            .filter_map(move |it| Comparison::of(data, it, Metric::Outcome, Some(test), None))
    };
    corrected(data, (0..data.conditions[0].tests.len()).flat_map(of_test).collect())
}

/// The indices of each two arms that may be compared.
fn pairs(data: &StudyData) -> impl Iterator<Item = [usize; 2]> {
    let count = if data.is_complete() { data.arms.len() } else { 0 };
    let pairs = (0..count).flat_map(move |a| (a + 1..count).map(move |b| [a, b]));
    // A test would take each copy of a run for more evidence.
    let pairs = pairs.filter(|places| !places.iter().any(|&place| data.arms[place].is_copies()));
    pairs.filter(|&[a, b]| differ_in_one_thing(&data.arms[a], &data.arms[b]))
}

/// Applies Holm's correction to a family of comparisons.
fn corrected(data: &StudyData, mut family: Vec<Comparison>) -> Vec<Comparison> {
    let (corrected, size) = (holm(&Vec::from_iter(family.iter().map(|it| it.p))), family.len());
    family.iter_mut().zip(corrected).for_each(|(it, p)| (it.p_holm, it.family) = (p, size));

    let unflagged = Vec::from_iter(family.iter().map(|it| it.p_without_flagged(data)));
    for (it, p) in family.iter_mut().zip(holm(&unflagged)) {
        it.rests_on_flagged = it.winner().is_some_and(|winner| data.arms[winner].flagged() > 0) && p >= ALPHA;
    }
    family
}

fn is_main([a, b]: [&Arm; 2], metric: Metric) -> bool {
    let names = |main: &MainOutcome, arm: &Arm| main.populations.iter().any(|it| it == arm.population());
    let main = a.condition.main_outcome().filter(|_| a.place.0 == b.place.0);
    main.is_some_and(|main| main.measure == metric && names(main, a) && names(main, b))
}

/// Whether two arms differ in one factor. Any other difference has no single cause, and its test would cost power.
fn differ_in_one_thing(a: &Arm, b: &Arm) -> bool {
    let levels = a.condition.levels.values().zip(b.condition.levels.values()).filter(|(a, b)| a != b).count();
    levels + usize::from(a.population() != b.population()) == 1
}

impl Comparison {
    /// Compares two arms, if they have the metric. `excluding` names an arm whose flagged champions are left out.
    fn of(
        data: &StudyData,
        arms: [usize; 2],
        metric: Metric,
        test: Option<usize>,
        excluding: Option<usize>,
    ) -> Option<Self> {
        let [a, b] = arms.map(|place| &data.arms[place]);
        let records = arms.map(|place| {
            let all = data.arms[place].records.iter();
            Vec::from_iter(all.filter(|record| excluding != Some(place) || !record.is_flagged()))
        });
        if records.iter().any(Vec::is_empty) {
            return None;
        }
        let [first, second]: [Vec<f64>; 2] = match metric {
            Metric::Outcome => records
                .map(|all| all.iter().filter_map(|it| test.map_or(it.outcome, |at| it.tests[at])).collect()),
            Metric::EvaluationsToTarget => {
                a.condition.target().filter(|&target| b.condition.target() == Some(target))?;
                // A run that needed more than the other arm was allowed counts as never having arrived.
                let limit = Some(a.target_deadline().min(b.target_deadline())).filter(|&it| it > 0.0)?;
                let censored = |time: f64| if time <= limit { time } else { f64::INFINITY };
                records.map(|all| all.iter().map(|it| censored(it.time_to_target())).collect())
            }
            Metric::HeadToHead => {
                let counts = |side: usize, player: Player| {
                    player.population == [a, b][side].place.1
                        && records[side].binary_search_by_key(&player.replicate, |it| it.replicate).is_ok()
                };
                let duels = data.competitions[a.place.0].duels.iter().filter(|_| a.place.0 == b.place.0);
                let own = duels.filter(|duel| counts(0, duel.players[0]) && counts(1, duel.players[1]));
                let own = Some(Vec::from_iter(own)).filter(|it| !it.is_empty())?;
                [0, 1].map(|side| own.iter().map(|duel| duel.scores[side]).collect())
            }
        };
        let (p, a12, is_first_greater) = if metric == Metric::HeadToHead {
            // The two scores of a bout sum to a constant, so they are one sample and not two.
            let leads = Vec::from_iter(first.iter().zip(&second).map(|(a, b)| a - b));
            (sign_flip(&leads), a12(&leads, &[0.0]), leads.iter().sum::<f64>() > 0.0)
        } else {
            let a12 = a12(&first, &second);
            (mann_whitney(&first, &second), a12, a12 > 0.5)
        };
        Some(Self {
            arms,
            metric,
            held_out: test.map(|test| (test, a.condition.tests[test].name.clone())),
            is_main: test.is_none() && is_main([a, b], metric),
            counts: [first.len(), second.len()],
            medians: [median(&first), median(&second)],
            p,
            p_holm: p,
            a12,
            family: 1,
            rests_on_flagged: false,
            is_first_greater,
        })
    }

    /// The p-value without the winner's flagged champions. It is 1 if the winner is then no longer ahead.
    fn p_without_flagged(&self, data: &StudyData) -> f64 {
        let Some(winner) = self.winner().filter(|&it| data.arms[it].flagged() > 0) else { return self.p };
        let excluding =
            Self::of(data, self.arms, self.metric, self.held_out.as_ref().map(|it| it.0), Some(winner));
        excluding.filter(|it| it.is_first_greater == self.is_first_greater).map_or(1.0, |it| it.p)
    }

    /// The index of the better arm, if the test shows one.
    pub(crate) fn winner(&self) -> Option<usize> {
        let Verdict::Better(side) = self.verdict() else { return None };
        Some(self.arms[side])
    }

    pub(crate) fn test(&self) -> &'static str {
        if self.metric == Metric::HeadToHead { "sign-flip" } else { "mann-whitney" }
    }

    pub(crate) fn metric_name(&self) -> String {
        self.held_out.as_ref().map_or_else(|| base::word_for(self.metric), |(_, name)| format!("test {name}"))
    }

    pub(crate) fn verdict(&self) -> Verdict {
        let can_decide = match self.metric {
            Metric::HeadToHead => can_sign_flip_decide(self.counts[0], self.family),
            _ => can_mann_whitney_decide(self.counts[0], self.counts[1], self.family),
        };
        let is_lower_better = self.metric == Metric::EvaluationsToTarget;
        match can_decide {
            false => Verdict::TooFew,
            true if self.p_holm >= ALPHA => Verdict::Undecided,
            true => Verdict::Better(usize::from(self.is_first_greater == is_lower_better)),
        }
    }
}

pub(crate) fn write(results: Results, arms: &[Arm], comparisons: &[Comparison]) -> Result<(), Error> {
    let mut table = results.begin(COMPARISONS)?;
    let columns = "condition_a population_a condition_b population_b test p p_holm a12 measure n_a n_b median_a median_b verdict main rests_on_flagged";
    table.row(columns.split(' '));
    let number = |value: f64| match shown(value) {
        Some(_) if value.is_finite() => serde_json::Value::from(value).to_string(),
        _ => String::new(),
    };
    for it in comparisons {
        let names =
            it.arms.map(|place| [arms[place].condition.name.clone(), arms[place].population().to_owned()]);
        let verdict = match it.verdict() {
            Verdict::TooFew => "too-few-replicates",
            Verdict::Undecided => "undecided",
            Verdict::Better(side) => ["a-is-better", "b-is-better"][side],
        };
        let cells = [
            &names.concat()[..],
            &[it.test().into(), number(it.p), number(it.p_holm), number(it.a12), it.metric_name()],
            &it.counts.map(|count| count.to_string()),
            &it.medians.map(number),
            &[verdict.into(), it.is_main.to_string(), it.rests_on_flagged.to_string()],
        ];
        table.row(cells.concat());
    }
    results.finish(COMPARISONS, table)
}
