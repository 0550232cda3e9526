//! x
pub mod mjcf;
