//! What stands in for a search where there is nothing to search.

use base::{Genetics, Genome, Invalid, Stream};
use serde_json::Value;

use crate::member::{restore_all, save_all};
use crate::{Member, Nursery, Search, SearchKind};

/// Has one genome. It asks for whichever it was last told of, whatever that scored.
#[derive(Default)]
pub struct Succession(Vec<Member>);

impl SearchKind for Succession {
    fn start(&self, _: usize) -> Box<dyn Search> {
        Box::new(Self::default())
    }

    fn check(&self, _: usize, _: &dyn Genetics, _: &Genome) -> Result<(), Invalid> {
        Ok(())
    }
}

impl Search for Succession {
    fn ask(&self, nursery: &mut Nursery) -> Vec<Genome> {
        vec![self.0.first().map_or_else(|| nursery.founder(), |member| member.genome.clone())]
    }

    fn tell(&mut self, scored: Vec<Member>, _: &dyn Genetics, _: &mut Stream) {
        self.0 = scored;
    }

    fn kept(&self) -> Vec<&Member> {
        self.0.iter().collect()
    }

    fn save(&self, genetics: &dyn Genetics) -> Value {
        save_all(&self.0, genetics)
    }

    fn restore(&mut self, saved: &Value, genetics: &dyn Genetics) -> Result<(), String> {
        restore_all(saved, genetics).map(|members| self.0 = members)
    }
}
