//! Mechanisms of social behaviour, for a rover's brain to be built from.
//!
//! Each is one rover's part in something that a group does together. Those that talk have `words`, to be sent at every
//! step, and `hear`, to be called at every step with the words of each message that has come.

mod coalition;
mod contagion;
mod election;
mod landmarks;
mod roles;
mod switching;

pub use coalition::Coalition;
pub use contagion::Contagion;
pub use election::Election;
pub use landmarks::{Landmark, Landmarks, Sight};
pub use roles::Roles;
pub use switching::Switching;

/// A word is from −1 to 1, so a count is sent as a share of this. It is a power of two, which keeps that exact.
const MOST_COUNTED: u32 = 1 << 16;

fn word(count: u32) -> f32 {
    count.min(MOST_COUNTED) as f32 / MOST_COUNTED as f32
}

fn count(word: f32) -> u32 {
    ((word * MOST_COUNTED as f32) as u32).min(MOST_COUNTED)
}

/// A number by which a rover can be known: above 0, at most 1, and one of 16 million.
pub fn code(luck: &mut base::Stream) -> f32 {
    1.0 - luck.unit()
}
