//! Brains that take turns, one for each motion of a chain.

use base::{Abort, Diagram, Seed, Stream};
use brain::Brain;
use brain::program::Listing;

/// Brains that take turns. Each starts from its initial state when its turn comes, and the last never hands over.
pub(super) struct Sequence {
    /// Each brain, with the number of decisions in its turn.
    turns: Vec<(Box<dyn Brain>, u32)>,
    current: usize,
    /// The decisions taken so far in the current turn.
    decisions: u32,
}

impl Sequence {
    /// A sequence at its start. There must be at least one turn.
    pub(super) fn new(turns: Vec<(Box<dyn Brain>, u32)>) -> Self {
        Self { turns, current: 0, decisions: 0 }
    }
}

impl Brain for Sequence {
    fn think(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]) {
        if self.decisions == self.turns[self.current].1 && self.current + 1 < self.turns.len() {
            (self.current, self.decisions) = (self.current + 1, 0);
        }
        self.turns[self.current].0.think(period, sensors, effectors);
        self.decisions += 1;
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        let turns = self.turns.iter().map(|(brain, length)| (brain.duplicate(), *length)).collect();
        Box::new(Self { turns, ..*self })
    }

    fn begin(&mut self, mut noise: Stream) {
        self.turns.iter_mut().for_each(|(brain, _)| brain.begin(Seed::new(noise.bits().into()).stream()));
    }

    fn is_program(&self) -> bool {
        self.turns.iter().any(|(brain, _)| brain.is_program())
    }

    fn error(&self) -> Option<Abort> {
        self.turns.iter().find_map(|(brain, _)| brain.error())
    }

    fn is_deterministic(&self) -> bool {
        self.turns.iter().all(|(brain, _)| brain.is_deterministic())
    }

    fn scramble(&mut self, stream: &mut Stream) -> bool {
        self.turns.iter_mut().all(|(brain, _)| brain.scramble(stream))
    }

    /// The diagram of the last stage's brain.
    fn diagram(&self) -> Diagram {
        self.turns[self.turns.len() - 1].0.diagram()
    }

    fn listing(&self, sensors: &[String], effectors: &[String]) -> Listing {
        let of_goal = |(goal, (brain, _)): (usize, &(Box<dyn Brain>, u32))| {
            let lines = brain.listing(sensors, effectors).into_iter();
            lines.map(move |[name, tree]| [format!("goal {goal}: {name}"), tree])
        };
        (1..).zip(&self.turns).flat_map(of_goal).collect()
    }
}
