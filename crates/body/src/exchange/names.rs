//! Looks up the names in a file that is read, and makes unique, valid names for a file that is written.

use std::collections::{BTreeMap, BTreeSet};

use base::suggestion;

use super::Result;
use super::xml::Node;

/// Both formats keep this name for what never moves.
pub(super) const WORLD: &str = "world";

/// The item that `node` refers to by name.
pub(super) fn named<'m, T>(
    known: &'m BTreeMap<&str, T>,
    noun: &str,
    name: &str,
    node: &Node,
) -> Result<&'m T> {
    let hint = || suggestion(name, known.keys().copied());
    known.get(name).ok_or_else(|| node.note(format!("no {noun} is named \"{name}\"; {}", hint())))
}

/// The names that have been given out so far.
pub(super) struct Names(BTreeSet<String>);

impl Names {
    pub(super) fn new() -> Self {
        Self([WORLD.to_owned(), String::new()].into())
    }

    /// Takes a name like the one that is wanted, which is safe as the stem of a file on any system.
    pub(super) fn claim_file(&mut self, wanted: &str) -> String {
        let stem = wanted.to_lowercase().replace(|it: char| !it.is_alphanumeric() && it != '_', "-");
        self.claim(&stem[..stem.floor_char_boundary(100)])
    }

    /// Takes the name that is wanted, or a similar name if that one is taken or invalid.
    pub(super) fn claim(&mut self, wanted: &str) -> String {
        let stem = wanted.replace(|it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}'), "_");
        let mut candidates = std::iter::once(stem.clone()).chain((2..).map(|it| format!("{stem}-{it}")));
        candidates.find(|name| self.0.insert(name.clone())).expect("numbers do not run out")
    }
}
