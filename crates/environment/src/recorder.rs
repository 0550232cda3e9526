//! How a scene becomes a replay.

use replay::Recording;

use crate::Measure;

/// Samples a scene `S` into a recording. It only reads the scene, so recording never changes a result.
pub trait ReplayRecorder<S>: Clone + Send {
    /// A recorder that has no frame yet.
    fn new(scene: &S, options: ReplayOptions) -> Self;

    /// Takes note of a step, so that a brief event between two frames is not lost.
    fn after_step(&mut self, _scene: &S) {}

    /// Takes one frame. `measures` gives the first robot's measures so far.
    fn capture(&mut self, scene: &S, measures: impl FnOnce() -> Vec<f64>);

    /// The recording, whose frames are `interval` seconds apart. The last frame was of this scene.
    fn finish(self, scene: &S, title: String, interval: f64) -> Recording;
}

/// What a recorder is asked for.
#[derive(Clone, Copy)]
pub struct ReplayOptions<'a> {
    /// The name of each robot.
    pub names: &'a [&'a str],
    /// The measures that the replay may plot.
    pub measures: &'a [Measure<String>],
    /// The most frames that the replay will have.
    pub frames: usize,
    /// The copy of a robot whose readings must be kept, where there are too many copies to keep them all.
    pub focus: Option<u32>,
}
