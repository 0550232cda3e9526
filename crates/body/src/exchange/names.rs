//! Names for what is exported, which XML can hold and which differ from each other.

use std::collections::BTreeSet;

/// Both formats keep this name for what never moves.
pub(super) const WORLD: &str = "world";

/// Those given out so far.
pub(super) struct Names(BTreeSet<String>);

impl Names {
    pub(super) fn new() -> Self {
        Self([WORLD.to_owned(), String::new()].into())
    }

    /// The name that is wanted, or one like it if that cannot be had.
    pub(super) fn claim(&mut self, wanted: &str) -> String {
        let stem = wanted.replace(|it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}'), "_");
        let mut candidates = std::iter::once(stem.clone()).chain((2..).map(|it| format!("{stem}-{it}")));
        candidates.find(|name| self.0.insert(name.clone())).expect("numbers do not run out")
    }
}
