//! Boxes and arrows, for drawing a body or a brain.

use serde::{Deserialize, Serialize};

/// A directed graph with words on it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Diagram {
    /// The label of each box.
    pub nodes: Vec<String>,
    /// The arrows.
    pub links: Vec<Link>,
}

/// An arrow between two nodes, by their places.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Link {
    pub from: usize,
    pub to: usize,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub label: String,
    pub weight: f32,
}

impl Link {
    /// A signal's way.
    pub fn weighted(from: usize, to: usize, weight: f32) -> Self {
        Self { from, to, label: String::new(), weight }
    }

    /// A joint.
    pub fn labelled(from: usize, to: usize, label: String) -> Self {
        Self { from, to, label, weight: 1.0 }
    }
}

/// What a file calls a variant that has no fields.
pub fn word_for(variant: impl Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|word| Some(word.as_str()?.to_owned())).unwrap_or_default()
}
