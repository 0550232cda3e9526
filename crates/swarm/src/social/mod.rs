//! Mechanisms of social behaviour, for a rover's brain to be built from.
//!
//! Each is one rover's part in something that a group does together. Those that talk have `words`, to be sent at every
//! step, and `hear`, to be called at every step with the words of each message that has come.
//!
//! This brain shows role 1 if its rover leads. The rover has `words = 3`, `effectors = ["role"]`, and one sensor, an `inbox`.
//!
//! ```
//! # use rabbitstew_swarm as rabbitstew;
//! use rabbitstew::social::Election;
//!
//! fn think(election: &mut Election, sensors: &[f32], effectors: &mut [f32]) {
//!     // A message is 1, the way to its sender, and its words.
//!     let messages = sensors.chunks(6).filter(|message| message[0] > 0.0);
//!     election.hear(messages.map(|message| [message[3], message[4], message[5]]));
//!     let ([a, b, c], role) = (election.words(), if election.hops() == 0 { 1.0 / 8.0 } else { 0.0 });
//!     // Forward, turn, role, send, and the words.
//!     effectors.copy_from_slice(&[0.0, 0.0, role, 1.0, a, b, c]);
//! }
//! # let (mut election, mut effectors) = (Election::new(0.5, 100), [0.0; 7]);
//! # think(&mut election, &[1.0, 0.1, 0.1, 0.75, 0.0, 0.0], &mut effectors);
//! # assert_eq!([effectors[2], effectors[4]], [0.0, 0.75]);
//! ```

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

/// A word is from −1 to 1, so a count is sent as a share of this number. A power of two keeps the share exact.
const MOST_COUNTED: u32 = 1 << 16;

fn word(count: u32) -> f32 {
    count.min(MOST_COUNTED) as f32 / MOST_COUNTED as f32
}

fn count(word: f32) -> u32 {
    ((word * MOST_COUNTED as f32) as u32).min(MOST_COUNTED)
}

/// A number by which a rover can be known: above 0, at most 1, and one of a thousand million.
pub fn code(stream: &mut base::Stream) -> f32 {
    let [least, most] = [f32::MIN_POSITIVE, 1.0].map(f32::to_bits);
    f32::from_bits(least + stream.below((most - least) as usize) as u32)
}
