//! Numbers in sentences.

use crate::statistics::Estimate;

/// A number and its noun.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// To about three figures.
pub(crate) fn brief(value: f64) -> String {
    match value.abs() {
        _ if evolve::shown(value).is_none() => "none".into(),
        1e9.. => format!("{value:.2e}"),
        100.0.. => format!("{value:.0}"),
        0.0 | 0.01.. => format!("{value:.2}"),
        _ => format!("{value:.1e}"),
    }
}

pub(crate) fn p_value(p: f64) -> String {
    if p < 0.001 { format!("{p:.1e}") } else { format!("{p:.3}") }
}

pub(crate) fn interval(estimate: Estimate) -> String {
    estimate.interval.map_or(String::new(), |[low, high]| format!("{} to {}", brief(low), brief(high)))
}

/// As in "a, b and c".
pub(crate) fn listed(items: &[String]) -> String {
    joined(items, "and")
}

/// As in "a, b or c".
pub(crate) fn either(items: &[String]) -> String {
    joined(items, "or")
}

fn joined(items: &[String], conjunction: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} {conjunction} {last}", most.join(", ")),
    }
}
