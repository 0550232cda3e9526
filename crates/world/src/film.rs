//! Records a replay.

use replay::Recording;

use crate::swarms::Survey;
use crate::{Camera, Clock, Episode, Recorder, World};

/// Records a replay.
#[derive(Clone)]
pub struct Film {
    lens: Lens,
    clock: Clock,
}

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "a film has one")]
enum Lens {
    Bodies(Camera),
    Swarm(Survey),
}

impl Film {
    /// An empty film of an episode of a world, with the robots under these names.
    pub fn of(world: &dyn World, episode: &dyn Episode, names: &[&str]) -> Self {
        let clock = episode.clock();
        let frames = 1 + clock.steps.div_ceil(clock.record) as usize;
        let lens = match episode.crowd() {
            Some(crowd) => Lens::Swarm(Survey::of(crowd, names[0], world.measures(), frames, None)),
            None => Lens::Bodies(episode.bout().expect("it has one or the other").camera(names)),
        };
        Self { lens, clock }
    }

    /// One frame, of how an episode stands now. Of a swarm, it has the readings of the rover `chosen`.
    pub fn still(episode: &dyn Episode, names: &[&str], chosen: Option<u32>, title: String) -> Recording {
        let lens = match episode.crowd() {
            Some(crowd) => Lens::Swarm(Survey::of(crowd, names[0], &[], 1, chosen)),
            None => Lens::Bodies(episode.bout().expect("it has one or the other").camera(names)),
        };
        let mut film = Self { lens, clock: episode.clock() };
        film.capture(episode);
        film.finish(title)
    }

    fn capture(&mut self, episode: &dyn Episode) {
        match (&mut self.lens, episode.simulation(), episode.crowd()) {
            (Lens::Bodies(camera), Some(simulation), _) => camera.capture(simulation),
            (Lens::Swarm(survey), _, Some(crowd)) => survey.capture(crowd, || episode.measures(0)),
            _ => {}
        }
    }

    /// What was filmed, under a title.
    pub fn finish(self, title: String) -> Recording {
        let interval = f64::from(self.clock.record) * self.clock.timestep;
        match self.lens {
            Lens::Bodies(camera) => camera.finish(title, interval),
            Lens::Swarm(survey) => survey.finish(title, (interval * 1e9).round() / 1e9),
        }
    }
}

impl Recorder for Film {
    fn record(&mut self, steps: u32, episode: &dyn Episode) {
        if let (Lens::Bodies(camera), Some(simulation), 1..) = (&mut self.lens, episode.simulation(), steps) {
            camera.expose(simulation);
        }
        // The pose that is scored is always shown, though its frame may then come a little late.
        if steps.is_multiple_of(self.clock.record) || steps == self.clock.steps {
            self.capture(episode);
        }
    }
}
