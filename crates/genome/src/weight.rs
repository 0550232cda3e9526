//! The strength of a connection between two units.

use base::Stream;

/// No weight grows beyond this.
pub const LARGEST: f32 = 8.0;

/// The nearest weight that is allowed.
pub fn clamped(weight: f32) -> f32 {
    weight.clamp(-LARGEST, LARGEST)
}

/// A weight from a normal distribution about zero.
pub fn random(deviation: f32, stream: &mut Stream) -> f32 {
    clamped(stream.normal() * deviation)
}

/// The weight plus Gaussian noise that grows with the weight's size.
pub fn nudged(weight: f32, stream: &mut Stream) -> f32 {
    clamped(weight + stream.normal() * (0.3 + 0.2 * weight.abs()))
}

/// Says what is wrong with a weight from a file.
pub fn check(weight: f32) -> Result<(), String> {
    if weight.abs() <= LARGEST { Ok(()) } else { Err(format!("the weight {weight} is beyond ±{LARGEST}")) }
}
