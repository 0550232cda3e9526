//! Builds a world or a robot from the values that its settings take in one trial.

use std::collections::BTreeSet;
use std::sync::Arc;

use base::{Abort, Cache, Digest, Invalid, Seed};
use environment::{Drawn, Trial, Varying};
use serde_json::Value;

use super::Variables;
use super::expression::Sampling;

/// How many draws are tried before a study runs. Half of them are at the ends of their ranges.
const CHECKS: u32 = 200;
/// A draw that is invalid, and too rare for the checks to find, is drawn again up to this many times.
const ATTEMPTS: u64 = 100;

/// Whether to try some draws when settings are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Draws {
    Check,
    /// They have been tried before.
    Trust,
}

pub(crate) struct Sampler<B> {
    pub variables: Variables,
    /// The settings, with typical values.
    pub settings: Value,
    /// Builds the thing that some settings describe.
    pub build: B,
}

impl<T, B> Sampler<B>
where
    T: Send + Sync + 'static,
    B: Fn(Value) -> Result<T, Invalid> + Send + Sync + 'static,
{
    /// The thing of each trial. All robots of a generation share their starts, so the latest things are kept, up to about
    /// this `capacity`.
    pub(crate) fn into_varying(self, draws: Draws, capacity: usize) -> Result<Varying<T>, Invalid> {
        if draws == Draws::Check {
            self.check()?;
        }
        let cache = Cache::new(capacity);
        Ok(Arc::new(move |trial: Trial| {
            let draw = |attempt: u64| {
                let seed = Seed::new(trial.seed.into()).name("settings").number(attempt);
                let values = self.variables.values(Sampling::Random(seed), trial.generation);
                let digest = Digest::of(format_args!("{values:?}"));
                let value = cache.get_or_insert_with(digest, || self.build_with(&values).map(Arc::new))?;
                Ok(Drawn { value, digest })
            };
            let valid = (0..ATTEMPTS).find_map(|attempt| draw(attempt).ok());
            valid.map_or_else(|| draw(0).map_err(|fault: Invalid| Abort::new(fault)), Ok)
        }))
    }

    fn check(&self) -> Result<(), Invalid> {
        let mut tried = BTreeSet::new();
        for check in 0..CHECKS {
            let seed = Seed::new(check.into());
            let sampling = if check % 2 == 0 { Sampling::Extreme(seed) } else { Sampling::Random(seed) };
            // A third of the draws are from the first generation, a third from the last, and a third from any.
            let generation = self.variables.last_change().map(|last| match check % 3 {
                0 => 1,
                1 => last,
                _ => 1 + seed.stream().below(last as usize) as u32,
            });
            let values = self.variables.values(sampling, generation);
            if tried.insert(Digest::of(format_args!("{values:?}"))) {
                self.build_with(&values)?;
            }
        }
        Ok(())
    }

    fn build_with(&self, values: &[Value]) -> Result<T, Invalid> {
        let mut settings = self.settings.clone();
        self.variables.fill(&mut settings, values.iter().cloned());
        (self.build)(settings).map_err(|fault| match values {
            [] => fault,
            _ => Invalid { message: format!("{fault}, when {}", self.variables.listed(values)), ..fault },
        })
    }
}
