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

    /// This fault, as seen from the table or list that holds it under `key`.
    pub fn within(mut self, key: impl ToString) -> Self {
        self.path.insert(0, key.to_string());
        self
    }
}
