//! Records a replay.

use replay::Recording;

use crate::swarms::Survey;
use crate::{Camera, Clock, Entrant, Episode, Recorder, Standing, Trial, World, evaluate};

/// Records a replay.
#[derive(Clone)]
pub struct Film {
    lens: Lens,
    clock: Clock,
    /// How many the episode has taken.
    steps: u32,
}

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "a film has one")]
enum Lens {
    Bodies(Camera),
    Swarm(Survey),
}

impl Film {
    /// Plays a trial, with the robots under these names. Returns their standings, and a film that ends as it ended.
    pub fn of_trial(
        world: &dyn World,
        entrants: &[&Entrant],
        trial: Trial,
        names: &[&str],
    ) -> (Vec<Standing>, Self) {
        let shoot = |episode: &mut dyn Episode, clock: Clock| {
            let mut film = Self::timed_by(clock, world, episode, names);
            (evaluate(episode, entrants, &mut film), film.up_to(episode))
        };
        let mut episode = world.episode(entrants, trial);
        let planned = episode.clock();
        let (standings, film) = shoot(&mut *episode, planned);

        // A swarm's frames are spread over the longest that its trial could last, so a short trial gets only a few.
        // Now that its length is known, the same trial is played again with the frames spread over that.
        let record = film.steps.div_ceil(planned.steps.div_ceil(planned.record));
        let is_free = episode.crowd().is_some_and(|crowd| crowd.site.settings.record_interval.is_none());
        if !is_free || film.steps == planned.steps || record == planned.record {
            return (standings, film);
        }
        let fitted = Clock { steps: film.steps, record, ..planned };
        (standings, shoot(&mut *world.episode(entrants, trial), fitted).1)
    }

    /// An empty film of an episode of a world, with the robots under these names.
    pub fn of(world: &dyn World, episode: &dyn Episode, names: &[&str]) -> Self {
        Self::timed_by(episode.clock(), world, episode, names)
    }

    fn timed_by(clock: Clock, world: &dyn World, episode: &dyn Episode, names: &[&str]) -> Self {
        let frames = 1 + clock.steps.div_ceil(clock.record) as usize;
        let lens = match episode.crowd() {
            Some(crowd) => Lens::Swarm(Survey::of(crowd, names[0], world.measures(), frames, None)),
            None => Lens::Bodies(episode.bout().expect("it has one or the other").camera(names)),
        };
        Self { lens, clock, steps: 0 }
    }

    /// One frame, of how an episode stands now. Of a swarm, it has the readings of the rover `chosen`.
    pub fn still(episode: &dyn Episode, names: &[&str], chosen: Option<u32>, title: String) -> Recording {
        let lens = match episode.crowd() {
            Some(crowd) => Lens::Swarm(Survey::of(crowd, names[0], &[], 1, chosen)),
            None => Lens::Bodies(episode.bout().expect("it has one or the other").camera(names)),
        };
        let mut film = Self { lens, clock: episode.clock(), steps: 0 };
        film.capture(episode);
        film.finish(title)
    }

    /// Ends the film on the episode's present state. Between two frames, that state takes the place of the later one.
    pub fn up_to(mut self, episode: &dyn Episode) -> Self {
        if !self.is_on_frame() {
            self.capture(episode);
        }
        if let (Lens::Swarm(survey), Some(crowd)) = (&mut self.lens, episode.crowd()) {
            survey.cut_short(crowd);
        }
        self
    }

    fn is_on_frame(&self) -> bool {
        self.steps.is_multiple_of(self.clock.record) || self.steps == self.clock.steps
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
        self.steps = steps;
        if self.is_on_frame() {
            self.capture(episode);
        }
    }
}
