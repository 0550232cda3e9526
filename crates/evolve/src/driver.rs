//! What makes each generation of a population from the last.

use std::sync::Arc;

use base::{DynEncoding, Genome, Stream};
use search::{Member, OffspringFactory, Search, SearchKind, restore_all, save_all};
use serde_json::Value;

use crate::Assessment;

/// What makes each generation of a population from the last.
#[derive(Clone)]
pub enum Driver {
    /// A search chooses parents by their scores.
    Search(Arc<dyn SearchKind>),
    /// The robots have no genes, so a run is one evaluation of one robot.
    Fixed,
    /// Robots reproduce and die inside the world. One genome holds them all, and a trial's survivors are the next genome.
    Ecology,
}

impl Driver {
    /// The driver's state before the first generation, of `size` individuals.
    pub(crate) fn start(&self, size: usize) -> Box<dyn Search> {
        match self {
            Self::Search(kind) => kind.start(size),
            Self::Fixed | Self::Ecology => Box::new(CarryOver(Vec::new())),
        }
    }

    /// In an ecology: the genes of the survivors, which replace the individual in the next generation.
    pub(crate) fn successor<'a>(&self, assessment: &'a Assessment) -> Option<&'a Value> {
        let survivors = assessment.scorecard.results.iter().find_map(|result| result.survivors.as_ref());
        survivors.filter(|_| matches!(self, Self::Ecology))
    }
}

/// The state of a driver that does not search: one genome, which goes on to the next generation whatever it scored.
struct CarryOver(Vec<Member>);

impl Search for CarryOver {
    fn ask(&self, factory: &mut OffspringFactory) -> Vec<Genome> {
        vec![self.0.first().map_or_else(|| factory.founder(), |member| member.genome.clone())]
    }

    fn tell(&mut self, scored: Vec<Member>, _: &dyn DynEncoding, _: &mut Stream) {
        self.0 = scored;
    }

    fn kept(&self) -> Vec<&Member> {
        self.0.iter().collect()
    }

    fn save(&self, encoding: &dyn DynEncoding) -> Value {
        save_all(&self.0, encoding)
    }

    fn restore(&mut self, saved: &Value, encoding: &dyn DynEncoding) -> Result<(), String> {
        restore_all(saved, encoding).map(|members| self.0 = members)
    }
}
