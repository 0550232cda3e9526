//! Signals that spread from rover to rover.

use base::Stream;

use super::{count, word};

/// News that is caught from a neighbour, and passed on until it is too old. Its age counts from when it began, so it cannot
/// keep itself alive by going round in circles.
#[derive(Clone, Debug)]
pub struct Contagion {
    lifetime: u32,
    chance: f32,
    /// The steps until the news is forgotten.
    left: u32,
}

impl Contagion {
    /// News that lasts `lifetime` steps, up to 65,536. A rover that hears it catches it with this `chance` in each step.
    pub fn new(lifetime: u32, chance: f32) -> Self {
        Self { lifetime, chance, left: 0 }
    }

    /// Makes this rover a source of the news.
    pub fn begin(&mut self) {
        self.left = self.lifetime;
    }

    /// The word to send at this step.
    pub fn word(&self) -> f32 {
        word(self.left)
    }

    /// Takes one step. Each message is a word and whatever goes with it, which is returned if it is caught.
    pub fn hear<T>(
        &mut self,
        messages: impl IntoIterator<Item = (f32, T)>,
        stream: &mut Stream,
    ) -> Option<T> {
        let freshest = messages.into_iter().map(|(word, news)| (count(word), news)).max_by_key(|it| it.0);
        let caught = freshest.filter(|it| it.0 > self.left && stream.chance(self.chance));
        self.left = caught.as_ref().map_or(self.left, |it| it.0).saturating_sub(1);
        caught.map(|it| it.1)
    }

    /// Whether this rover has the news.
    pub fn is_active(&self) -> bool {
        self.left > 0
    }
}
