//! The tables whose keys have an order that matters, which JSON tools do not always keep.

use serde_json::Value;

use crate::migration::FIRST_FORMAT;

/// A brain reads its sensors in this order, genes go by it, and a measure may use those before it.
const ORDERED: [[&str; 2]; 5] = [
    ["body", "sensors"],
    ["body", "evolve"],
    ["brain", "evolve"],
    ["world", "measures"],
    ["world", "groups"],
];

/// Whether two values of a table's key have the same keys in another order, where that order matters.
pub(crate) fn is_reordered([table, key]: [&str; 2], first: &Value, second: &Value) -> bool {
    let both = first.as_object().zip(second.as_object());
    ORDERED.contains(&[table, key]) && first == second && both.is_some_and(|(a, b)| !a.keys().eq(b.keys()))
}

/// Puts the keys of `own` in the order of `saved`, where that order matters and `saved` has them all.
pub(crate) fn take_order([table, key]: [&str; 2], own: &mut Value, saved: &Value) {
    if ORDERED.contains(&[table, key])
        && let Some((own, saved)) = own.as_object_mut().zip(saved.as_object())
        && own.keys().all(|name| saved.contains_key(name))
    {
        *own = saved.keys().filter_map(|name| own.swap_remove_entry(name)).collect();
    }
}

/// Refuses a champion or a snapshot whose keys a tool has sorted, if an order that matters was lost.
pub(crate) fn check_unsorted(file: &Value) -> Result<(), String> {
    // The first format's files may be in stored results as they are.
    let is_checked = file["format"].as_u64().is_some_and(|format| format > FIRST_FORMAT.into());
    let is_sorted = is_checked && file.as_object().is_some_and(|all| all.keys().is_sorted());
    let has_several = |[table, key]: &[&str; 2]| file[table][key].as_object().is_some_and(|it| it.len() > 1);
    match ORDERED.into_iter().find(has_several).filter(|_| is_sorted) {
        Some([table, key]) => Err(format!(
            "has had its keys sorted, which loses the order of {table}.{key}; use the file as it was written"
        )),
        None => Ok(()),
    }
}
