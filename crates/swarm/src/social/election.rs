//! Leader election.

use std::cmp::Reverse;

use super::{count, word};

/// Elects the rover with the highest code in each connected group.
///
/// Every rover passes on the best candidate that it knows, and how old that news is. Only a candidate makes its own news
/// fresh, so one that has gone is forgotten, and the next best takes over.
#[derive(Clone, Debug)]
pub struct Election {
    own: Candidate,
    best: Candidate,
    patience: u32,
    passes_on: bool,
}

#[derive(Clone, Copy, Debug)]
struct Candidate {
    code: f32,
    /// The age of the news, in steps.
    age: u32,
    hops: u32,
}

impl Election {
    /// A rover's part in an election. No two rovers may have the same [`code`](super::code). News is forgotten after
    /// `patience` steps, which must be more than the hops across the group.
    pub fn new(code: f32, patience: u32) -> Self {
        let own = Candidate { code, age: 0, hops: 0 };
        Self { own, best: own, patience, passes_on: true }
    }

    /// The rule of KVORUM's hunting demonstration: a rover leads if its code beats those of all that it hears itself. A
    /// wide group then has many leaders.
    pub fn among_neighbours(code: f32, patience: u32) -> Self {
        Self { passes_on: false, ..Self::new(code, patience) }
    }

    /// The words to send at this step.
    pub fn words(&self) -> [f32; 3] {
        let Candidate { code, age, hops } = if self.passes_on { self.best } else { self.own };
        [code, word(age), word(hops)]
    }

    /// Takes one step, given the words of each message that has come.
    pub fn hear(&mut self, messages: impl IntoIterator<Item = [f32; 3]>) {
        let heard =
            |[code, age, hops]: [f32; 3]| Candidate { code, age: count(age) + 1, hops: count(hops) + 1 };
        let remembered = Candidate { age: self.best.age + 1, ..self.best };
        let known = messages.into_iter().map(heard).chain([remembered]).filter(|it| it.age <= self.patience);
        let merit = |it: &Candidate| (it.code, Reverse(it.age), Reverse(it.hops));
        self.best = known.fold(self.own, |best, it| if merit(&it) > merit(&best) { it } else { best });
    }

    /// This rover's own code.
    pub fn code(&self) -> f32 {
        self.own.code
    }

    /// The code of this rover's leader, which may be itself.
    pub fn leader(&self) -> f32 {
        self.best.code
    }

    /// How many hops this rover is from its leader. For the leader it is 0.
    pub fn hops(&self) -> u32 {
        self.best.hops
    }
}
