//! Which arms are compared, by which test, and with what result.

pub(crate) use config::Metric as Measure;
use config::{Error, MainOutcome};
use evolve::shown;
use study::Results;
use study::analysis::Player;
use study::results::COMPARISONS;

use crate::statistics::*;
use crate::survey::{Arm, Record, Survey};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// No result could have been significant.
    TooFew,
    Undecided,
    /// The arm, of the two, that is better.
    Better(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Comparison {
    /// Their places in the survey.
    pub arms: [usize; 2],
    pub measure: Measure,
    /// Whether the study named it beforehand.
    pub is_main: bool,
    pub counts: [usize; 2],
    pub medians: [f64; 2],
    pub p: f64,
    pub p_holm: f64,
    /// How often the first has the greater value.
    pub a12: f64,
    /// How many tests it is corrected for.
    pub family: usize,
    /// Whether an arm is better, and would not be without its champions that the audit flags.
    pub rests_on_flagged: bool,
    /// Whether the test's own statistic is greater for the first.
    is_first_greater: bool,
}

/// Nothing is compared until all runs have ended, since those that end first are not a fair sample.
pub(crate) fn compare(survey: &Survey) -> Vec<Comparison> {
    if !survey.is_complete() {
        return Vec::new();
    }
    let count = survey.arms.len();
    let pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
    // A test would take each copy of a run for more evidence.
    let pairs = pairs.filter(|places| !places.iter().any(|&place| survey.arms[place].is_copies()));
    let pairs: Vec<[usize; 2]> =
        pairs.filter(|&[a, b]| differ_in_one_thing(&survey.arms[a], &survey.arms[b])).collect();
    // One for the main outcome, and one for the rest of each measure.
    let mut families: [Vec<Comparison>; 4] = Default::default();
    for places in pairs {
        let arms = places.map(|place| &survey.arms[place]);
        for measure in [Measure::Outcome, Measure::EvaluationsToTarget, Measure::HeadToHead] {
            if let Some(comparison) = Comparison::of(survey, places, measure, None) {
                let is_main = is_main(arms, measure);
                families[if is_main { 0 } else { 1 + measure as usize }]
                    .push(Comparison { is_main, ..comparison });
            }
        }
    }
    for family in &mut families {
        let (corrected, size) = (holm(&Vec::from_iter(family.iter().map(|it| it.p))), family.len());
        family.iter_mut().zip(corrected).for_each(|(it, p)| (it.p_holm, it.family) = (p, size));

        let unflagged = Vec::from_iter(family.iter().map(|it| it.p_without_flagged(survey)));
        for (it, p) in family.iter_mut().zip(holm(&unflagged)) {
            it.rests_on_flagged =
                it.winner().is_some_and(|winner| survey.arms[winner].flagged() > 0) && p >= ALPHA;
        }
    }
    families.concat()
}

fn is_main([a, b]: [&Arm; 2], measure: Measure) -> bool {
    let names = |main: &MainOutcome| {
        [a, b].iter().all(|arm| main.populations.iter().any(|it| it == arm.population()))
    };
    a.place.0 == b.place.0
        && a.condition.main_outcome().is_some_and(|main| main.measure == measure && names(main))
}

/// A difference between any other two could not be put down to one cause, and testing it would cost the rest power.
fn differ_in_one_thing(a: &Arm, b: &Arm) -> bool {
    let levels = a.condition.levels.values().zip(b.condition.levels.values()).filter(|(a, b)| a != b).count();
    levels + usize::from(a.population() != b.population()) == 1 && a.is_scored_like(b)
}

impl Comparison {
    /// Compares the arms in two places, without any flagged champions of the arm in the place `purged`. None, if they
    /// have no such measure.
    fn of(survey: &Survey, places: [usize; 2], measure: Measure, purged: Option<usize>) -> Option<Self> {
        let [a, b] = places.map(|place| &survey.arms[place]);
        let records = places.map(|place| {
            let all = survey.arms[place].records.iter();
            Vec::from_iter(all.filter(|record| purged != Some(place) || !record.is_flagged()))
        });
        if records.iter().any(Vec::is_empty) {
            return None;
        }
        let samples = |value: &dyn Fn(&Record) -> Option<f64>| {
            records.each_ref().map(|records| records.iter().filter_map(|record| value(record)).collect())
        };
        match measure {
            Measure::Outcome => Some(Self::independent(places, measure, samples(&Record::outcome))),
            Measure::EvaluationsToTarget => {
                a.condition.target().filter(|&target| b.condition.target() == Some(target))?;
                // A run that needed more than the other arm was allowed counts as never having arrived.
                let limit = Some(a.race_length().min(b.race_length())).filter(|&it| it > 0.0)?;
                let time = |record: &Record| {
                    Some(record.time_to_target()).filter(|&it| it <= limit).or(Some(f64::INFINITY))
                };
                Some(Self::independent(places, measure, samples(&time)))
            }
            Measure::HeadToHead => {
                let counts = |side: usize, player: Player| {
                    player.population == [a, b][side].place.1
                        && records[side].binary_search_by_key(&player.replicate, |it| it.replicate).is_ok()
                };
                let duels = survey.rivalries[a.place.0].duels.iter().filter(|_| a.place.0 == b.place.0);
                let own = duels.filter(|duel| counts(0, duel.players[0]) && counts(1, duel.players[1]));
                let scores = Vec::from_iter(own.map(|duel| duel.scores));
                (!scores.is_empty()).then(|| Self::paired(places, &scores))
            }
        }
    }

    /// Its p once the winner has lost its flagged champions, which is 1 if it is then no longer ahead.
    fn p_without_flagged(&self, survey: &Survey) -> f64 {
        let Some(winner) = self.winner().filter(|&it| survey.arms[it].flagged() > 0) else { return self.p };
        let purged = Self::of(survey, self.arms, self.measure, Some(winner));
        purged.filter(|it| it.is_first_greater == self.is_first_greater).map_or(1.0, |it| it.p)
    }

    /// The place in the survey of the arm that is better, if one is.
    pub(crate) fn winner(&self) -> Option<usize> {
        let Verdict::Better(side) = self.verdict() else { return None };
        Some(self.arms[side])
    }

    fn independent(arms: [usize; 2], measure: Measure, [a, b]: [Vec<f64>; 2]) -> Self {
        let (p, a12, counts) = (mann_whitney(&a, &b), a12(&a, &b), [a.len(), b.len()]);
        let medians = [median(&a), median(&b)];
        Self {
            arms,
            measure,
            is_main: false,
            counts,
            medians,
            p,
            p_holm: p,
            a12,
            family: 1,
            rests_on_flagged: false,
            is_first_greater: a12 > 0.5,
        }
    }

    /// The two scores of a bout sum to a constant, so they are one sample and not two.
    fn paired(arms: [usize; 2], scores: &[[f64; 2]]) -> Self {
        let (leads, count) = (scores.iter().map(|[a, b]| a - b).collect::<Vec<_>>(), scores.len());
        let medians = [0, 1].map(|side| median(&scores.iter().map(|pair| pair[side]).collect::<Vec<_>>()));
        let (p, is_first_greater) = (sign_flip(&leads), leads.iter().sum::<f64>() > 0.0);
        let (measure, a12) = (Measure::HeadToHead, a12(&leads, &[0.0]));
        Self {
            arms,
            measure,
            is_main: false,
            counts: [count; 2],
            medians,
            p,
            p_holm: p,
            a12,
            family: 1,
            rests_on_flagged: false,
            is_first_greater,
        }
    }

    pub(crate) fn test(&self) -> &'static str {
        if self.measure == Measure::HeadToHead { "sign-flip" } else { "mann-whitney" }
    }

    pub(crate) fn measure_name(&self) -> String {
        base::word_for(self.measure)
    }

    pub(crate) fn verdict(&self) -> Verdict {
        let can_decide = match self.measure {
            Measure::HeadToHead => can_sign_flip_decide(self.counts[0], self.family),
            _ => can_mann_whitney_decide(self.counts[0], self.counts[1], self.family),
        };
        match can_decide {
            false => Verdict::TooFew,
            true if self.p_holm >= ALPHA => Verdict::Undecided,
            true => Verdict::Better(usize::from(
                self.is_first_greater == (self.measure == Measure::EvaluationsToTarget),
            )),
        }
    }
}

pub(crate) fn write(results: Results, arms: &[Arm], comparisons: &[Comparison]) -> Result<(), Error> {
    let mut table = results.begin(COMPARISONS)?;
    let columns = "condition_a population_a condition_b population_b test p p_holm a12 measure n_a n_b median_a median_b verdict main rests_on_flagged";
    table.row(columns.split(' '));
    let number = |value: f64| {
        if value.is_finite() && shown(value).is_some() {
            serde_json::Value::from(value).to_string()
        } else {
            String::new()
        }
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
            &[it.test().into(), number(it.p), number(it.p_holm), number(it.a12), it.measure_name()],
            &it.counts.map(|count| count.to_string()),
            &it.medians.map(number),
            &[verdict.into(), it.is_main.to_string(), it.rests_on_flagged.to_string()],
        ];
        table.row(cells.concat());
    }
    results.finish(COMPARISONS, table)
}
