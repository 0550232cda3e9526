//! Where a genome comes from. The operators keep this record, so a search need not.

use serde::{Deserialize, Serialize};

/// An individual's identity and parentage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pedigree {
    /// Unique within its population and run. It has none until it is born.
    pub id: Option<u64>,
    /// The parent that its line of descent follows.
    pub parent: Option<u64>,
    /// Its other parent.
    pub mate: Option<u64>,
    /// What made it. A mutation of something that is not yet born does not count.
    pub operator: Operator,
    /// The generation of the oldest founder among its ancestors.
    pub founded: u32,
    /// The generation in which the body last changed in its line of descent.
    pub reshaped: u32,
    /// What tells that body from others.
    pub body: u32,
}

/// A way to make a genome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Operator {
    Random,
    /// From a file.
    #[default]
    Loaded,
    Mutation,
    Crossover,
    Grafting,
    /// From a distribution that a search has learned.
    Sampling,
}

impl Pedigree {
    /// The pedigree of a random founder that is not yet born.
    pub fn random() -> Self {
        Self { operator: Operator::Random, ..Self::default() }
    }

    /// The pedigree of a child of this individual, and of a `mate`. A genome that is not yet born passes on its own.
    pub fn child(&self, operator: Operator, mate: Option<&Self>) -> Self {
        match self.id {
            None => *self,
            parent => {
                let founded = mate.map_or(self.founded, |it| it.founded.min(self.founded));
                Self { id: None, parent, mate: mate.and_then(|it| it.id), operator, founded, ..*self }
            }
        }
    }
}
