//! Numbers and lists in sentences.

use crate::statistics::Estimate;

/// A number and its noun.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Writes a number to about three significant figures.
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

/// The different items, in the order in which they first occur.
pub(crate) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        kept.extend(Some(item).filter(|item| !kept.contains(item)));
    }
    kept
}

/// Joins items as in "a, b and c".
pub(crate) fn listed(items: impl IntoIterator<Item: ToString>) -> String {
    joined(items, "and")
}

/// Joins the different items as in "a, b or c".
pub(crate) fn either(items: impl IntoIterator<Item: ToString + PartialEq>) -> String {
    joined(distinct(items), "or")
}

fn joined(items: impl IntoIterator<Item: ToString>, conjunction: &str) -> String {
    let mut items = Vec::from_iter(items.into_iter().map(|item| item.to_string()));
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}
