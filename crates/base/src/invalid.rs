//! A fault in settings, and where among them it is.

/// A setting that cannot be used. Whoever read the file turns the path into a line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Invalid {
    /// The keys and list indices that lead to the setting, outermost first.
    pub path: Vec<String>,
    /// What is wrong and, if possible, what to do.
    pub message: String,
}

impl Invalid {
    /// A fault in the value at hand.
    pub fn new(message: impl Into<String>) -> Self {
        Self { path: Vec::new(), message: message.into() }
    }

    /// A fault in one key of the table at hand.
    pub fn at(key: impl ToString, message: impl Into<String>) -> Self {
        Self::new(message).within(key)
    }

    /// The same fault, seen from the table or list that holds it under `key`.
    pub fn within(mut self, key: impl ToString) -> Self {
        self.path.insert(0, key.to_string());
        self
    }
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

fn likeness(a: &str, b: &str) -> f64 {
    let (a, b) = (a.to_lowercase(), b.to_lowercase());
    let is_part = a.len() > 2 && b.len() > 2 && (a.contains(&b) || b.contains(&a));
    strsim::normalized_damerau_levenshtein(&a, &b).max(if is_part { 0.6 } else { 0.0 })
}
