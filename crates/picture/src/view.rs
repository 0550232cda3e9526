//! The choices that decide a picture, apart from its log and its moment.

use std::ops::RangeInclusive;

/// How a replay is seen. A swarm's map is always seen from above.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// The width and the height in pixels, each within [`View::SIDES`].
    pub size: [usize; 2],
    /// The camera's direction from its subject, in radians about Y, from Z towards X. None is the log's usual one.
    pub azimuth: Option<f32>,
    /// The camera's angle above the horizon, in radians. None is the log's usual one.
    pub elevation: Option<f32>,
    /// At 1 the subject just fits, and at 2 it is about twice as large.
    pub zoom: f32,
    /// Whether the background is dark, where the log does not give its colour.
    pub is_dark: bool,
    /// Whether a line shows the way that each robot has come.
    pub has_trails: bool,
}

impl View {
    /// The pixels that a side may have.
    pub const SIDES: RangeInclusive<usize> = 16..=4096;

    /// The viewer's usual view, at a size.
    pub fn of_size(size: [usize; 2]) -> Self {
        Self { size, azimuth: None, elevation: None, zoom: 1.0, is_dark: false, has_trails: true }
    }
}
