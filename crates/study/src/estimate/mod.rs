//! What a study will cost, in time and in memory, before it is run.

mod footprint;
mod limit;
mod memory;
mod time;

pub use memory::{Bytes, Memory, default_threads};
pub use time::seconds;
