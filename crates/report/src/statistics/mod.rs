//! The statistics of a study, as plain functions of numbers. `docs/statistics.md` explains their use.

mod median;
mod ranks;
mod ratings;
mod significance;

pub(crate) use median::FEWEST;
pub use median::{Estimate, median};
pub use ranks::{a12, can_mann_whitney_decide, mann_whitney};
pub use ratings::{Contest, bradley_terry, cyclic_triples};
pub(crate) use significance::{ALPHA, can_sign_flip_decide};
pub use significance::{holm, sign_flip};

fn sorted(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    values
}
