//! Recordings of moving shapes, and the files they are written to. Internal to Rabbitstew: no stable
//! interface.

mod recording;
pub mod review;

pub use recording::{Colour, Form, Object, Recording};
