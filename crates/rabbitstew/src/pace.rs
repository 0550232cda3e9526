//! Estimates how fast a study goes, and how long it has left.

use std::collections::VecDeque;

/// The generations that an estimate looks back over, or the seconds if those reach further. Older generations would
/// mislead, since generations grow dearer as bodies grow.
const RECENT: (u64, f64) = (10, 20.0);
/// The least seconds between the samples that are kept.
const SPACING: f64 = 1.0;

/// What had been done at some time.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub seconds: f64,
    pub generations: u64,
    pub trials: u64,
}

pub(crate) struct Forecast {
    pub trials_a_second: f64,
    pub seconds_left: f64,
}

#[derive(Default)]
pub(crate) struct RateEstimator(VecDeque<Sample>);

impl RateEstimator {
    pub(crate) fn starting(start: Sample) -> Self {
        Self([start].into())
    }

    /// Forecasts the `to_do` generations that are left, where a run has `length`. Runs that have yet to start will be
    /// like whole runs, not like the last few generations, so the estimate looks back as far as those runs reach ahead.
    pub(crate) fn forecast(&mut self, now: Sample, to_do: u64, length: u64) -> Option<Forecast> {
        let span = to_do.saturating_sub(length).max(RECENT.0);
        let is_old =
            |it: &Sample| it.generations + span <= now.generations && it.seconds + RECENT.1 <= now.seconds;
        while self.0.get(1).is_some_and(is_old) {
            self.0.pop_front();
        }
        let then = self.0.front().copied();
        if self.0.back().is_none_or(|last| last.seconds + SPACING <= now.seconds) {
            self.0.push_back(now);
        }
        let then = then?;
        let (seconds, generations) =
            (now.seconds - then.seconds, now.generations.saturating_sub(then.generations));
        Some(Forecast {
            trials_a_second: now.trials.saturating_sub(then.trials) as f64 / seconds,
            seconds_left: seconds * to_do as f64 / generations.max(1) as f64,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// After each generation, the forecast over the time that is truly left. In each run, 35 generations of 1 s come
    /// before 15 of 4 s.
    fn ratios(runs: usize) -> Vec<f64> {
        let costs = [vec![1.0; 35], vec![4.0; 15]].concat().repeat(runs);
        let mut now = Sample { seconds: 0.0, generations: 0, trials: 0 };
        let mut pace = RateEstimator::starting(now);
        let after = |done: usize| {
            now = Sample { seconds: now.seconds + costs[done - 1], generations: done as u64, trials: 0 };
            let forecast = pace.forecast(now, (costs.len() - done) as u64, 50).unwrap();
            forecast.seconds_left / costs[done..].iter().sum::<f64>()
        };
        (1..costs.len()).map(after).collect()
    }

    #[test]
    fn a_forecast_for_many_runs_does_not_swing_with_each_warm_up() {
        assert!(ratios(30)[100..1300].iter().all(|ratio| (0.8..1.2).contains(ratio)));
    }

    #[test]
    fn a_forecast_for_one_run_forgets_its_warm_up() {
        assert_eq!(ratios(1)[44..], [1.0; 5]);
    }
}
