//! Names as people type them.

use unicode_normalization::UnicodeNormalization;

/// The known name that was meant: the one that is just as typed, or else one that differs in letter case.
pub fn spelling<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    known.into_iter().filter(|name| folded(name) == folded(typed)).min_by_key(|name| *name != typed)
}

/// The end of a message about an unknown name: the nearest known one, or else all of them.
pub fn suggestion<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match known.iter().rev().max_by(|a, b| likeness(unknown, a).total_cmp(&likeness(unknown, b))) {
        Some(nearest) if is_like(unknown, nearest) => format!("did you mean \"{nearest}\"?"),
        Some(_) => format!("the choices are {}", known.join(", ")),
        None => "there are none to choose from".into(),
    }
}

/// Whether one name may be a slip for the other.
pub fn is_like(a: &str, b: &str) -> bool {
    likeness(a, b) > 0.55
}

/// Whether one word is the other but for its capitals and a slip of the finger, which is stricter than [`is_like`].
pub fn is_typo(a: &str, b: &str) -> bool {
    strsim::damerau_levenshtein(&folded(a), &folded(b)) <= 1 + usize::from(b.len() > 8)
}

fn likeness(a: &str, b: &str) -> f64 {
    let (a, b) = (folded(a), folded(b));
    let is_part = a.len() > 2 && b.len() > 2 && (a.contains(&b) || b.contains(&a));
    strsim::normalized_damerau_levenshtein(&a, &b).max(if is_part { 0.6 } else { 0.0 })
}

/// A name in lower case, with each accent joined to its letter. macOS stores them apart.
fn folded(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}
