//! Draws a log: its shapes in space, or else its swarm on a map.

use replay::review::Log;

use crate::map::Map;
use crate::stage::{Meshes, Stage, Tracker};
use crate::{Image, View};

/// Draws any moment of one log. The camera depends on the moment alone, so moments may be drawn in any order.
pub struct Renderer<'a> {
    log: &'a Log,
    content: Content<'a>,
}

enum Content<'a> {
    Stage(Stage<'a>),
    Map(Map),
}

impl<'a> Renderer<'a> {
    /// Prepares a log. It fails only if a swarm's recording is damaged, with words to follow the name of the log's file.
    pub fn new(log: &'a Log) -> Result<Self, String> {
        Self::with_meshes(log, &mut Meshes::default())
    }

    fn with_meshes(log: &'a Log, meshes: &mut Meshes) -> Result<Self, String> {
        let content = match log.swarm()? {
            Some(swarm) => Content::Map(Map::new(swarm, log.scene())),
            None => Content::Stage(Stage::new(log, meshes)),
        };
        Ok(Self { log, content })
    }

    /// Draws the moment that is `time` seconds after the start. A replay that has ended stays on its last frame.
    pub fn draw(&self, time: f64, view: &View) -> Image {
        let frame = time.min(self.log.duration()).max(0.0) / self.log.time_step();
        // Rounding must not put a frame's own time just before that frame.
        let frame = if (frame - frame.round()).abs() < 1e-6 { frame.round() } else { frame };
        match &self.content {
            Content::Stage(stage) => stage.draw(frame, view, stage.shot(frame, view)),
            Content::Map(map) => map.draw(frame, view),
        }
    }
}

/// Draws one trial while it goes on, from logs of one frame each. Its camera follows with a slight lag.
#[derive(Default)]
pub struct LiveRenderer {
    meshes: Meshes,
    tracker: Tracker,
}

impl LiveRenderer {
    /// Draws a snapshot that was taken `time` seconds into the trial. It fails as [`Renderer::new`] does.
    pub fn draw(&mut self, snapshot: &Log, time: f64, view: &View) -> Result<Image, String> {
        Ok(match Renderer::with_meshes(snapshot, &mut self.meshes)?.content {
            Content::Stage(stage) => stage.draw(0.0, view, self.tracker.follow(stage.shot(0.0, view), time)),
            Content::Map(map) => map.draw(0.0, view),
        })
    }
}
