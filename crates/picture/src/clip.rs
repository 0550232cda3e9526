//! A stretch of a replay, as the frames of a video.

use std::ops::Range;

use crate::{Image, Renderer, View};

/// The most pixels that are drawn before any is written, so that memory does not grow with a video's length.
const PIXELS_AT_ONCE: usize = 16_000_000;

/// Evenly spaced moments of a replay.
pub struct Clip<'a> {
    /// The replay.
    pub renderer: &'a Renderer<'a>,
    /// How the replay is seen.
    pub view: View,
    /// The replay's time at the first frame, in seconds.
    pub start: f64,
    /// The number of frames, which is at least 1.
    pub frames: usize,
    /// The frames in a second of the video.
    pub rate: f64,
    /// The seconds of the replay in a second of the video.
    pub speed: f64,
}

impl Clip<'_> {
    pub(crate) fn draw(&self, frame: usize) -> Image {
        self.renderer.draw(self.start + frame as f64 * self.speed / self.rate, &self.view)
    }

    /// All the frames, in runs that are long enough to keep the threads busy.
    pub(crate) fn batches(&self) -> impl Iterator<Item = Range<usize>> {
        let most = PIXELS_AT_ONCE / (self.view.size[0] * self.view.size[1]);
        let length = most.clamp(1, 4 * rayon::current_num_threads());
        (0..self.frames).step_by(length).map(move |first| first..self.frames.min(first + length))
    }
}
