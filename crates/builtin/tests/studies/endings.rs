//! A replay covers its whole trial, and ends on the state that was scored, however the trial ends.

use std::path::Path;

use base::Seed;
use config::{Source, Study};
use serde_json::Value;

/// The first trial of a founder, as it is played with no film, and its replay.
struct Filmed {
    seconds: f64,
    /// Where the robot ends, along the log's X and Z.
    place: [f64; 2],
    measures: Vec<(String, f64)>,
    log: Value,
}

impl Filmed {
    fn of(world: &str, population: &str) -> Self {
        let text = format!("world = {{ {world} }}\npopulations.a = {{ {population} }}");
        let source = Source::parse(&text, Path::new("s.toml"), "s").unwrap();
        let condition = Study::new(&source, &rabbitstew_builtin::kinds()).unwrap().conditions.remove(0);
        let (world, population, trial) =
            (&condition.world, &condition.populations[0], condition.first_trial());
        let entrant =
            world.prepare(population.encoding.robot(&population.founder(Seed::new(1))).unwrap()).unwrap();

        let mut episode = world.episode(&[&entrant], trial);
        let results = environment::rollout(&mut *episode, &[&entrant], &mut (), || false).unwrap();
        assert!(episode.steps() < episode.clock().steps, "the trial ends early");

        let (filmed, recording) = world.record(&[&entrant], trial, &["a"], "a").unwrap();
        assert_eq!(filmed, results);
        let names = world.info.measures.iter().map(|it| it.name.clone());
        let [x, y, _] =
            episode.scene().downcast_ref::<rigid::RigidScene>().map_or([f64::NAN; 3], |it| it.centre(0));
        Self {
            seconds: f64::from(episode.steps()) * episode.clock().timestep,
            place: [x, -y],
            measures: names.zip(results[0].measures.iter().copied()).collect(),
            log: serde_json::from_str(&replay::review::write(&recording)).unwrap(),
        }
    }

    fn interval(&self) -> f64 {
        self.log["timeStep"].as_f64().unwrap()
    }

    fn frames(&self) -> usize {
        self.log["frames"].as_array().unwrap().len()
    }

    fn assert_covers_the_trial(&self) {
        let excess = (self.frames() - 1) as f64 * self.interval() - self.seconds;
        assert!((-1e-6..self.interval() - 1e-6).contains(&excess), "{excess} s past {} s", self.seconds);
    }

    fn assert_plots_end_on_the_measures(&self) {
        let signals = self.log["rabbitstew"]["contestants"][0]["signals"].as_array().unwrap();
        for (name, measure) in &self.measures {
            let signal = signals.iter().find(|it| it["name"] == *name).unwrap();
            let last = signal["values"][self.frames() - 1].as_f64().unwrap();
            assert!((last - measure).abs() < 1e-3, "{name} ends at {last}, not {measure}");
        }
    }
}

const ROVER: &str = "body.kind = 'rover', brain.kind = 'scripted'";

#[test]
fn a_swarm_that_arrives_early_has_hundreds_of_frames_up_to_its_arrival() {
    let filmed = Filmed::of("kind = 'route', allowance = 2000", ROVER);
    assert!(filmed.measures.contains(&("found".into(), 1.0)));
    filmed.assert_covers_the_trial();
    filmed.assert_plots_end_on_the_measures();
    assert!((300..=601).contains(&filmed.frames()), "{}", filmed.frames());
}

#[test]
fn a_swarm_keeps_the_interval_that_it_is_given_and_still_ends_on_its_last_state() {
    let filmed = Filmed::of("kind = 'route', record_interval = 47.3", ROVER);
    assert_eq!(filmed.interval(), 47.3);
    filmed.assert_covers_the_trial();
    filmed.assert_plots_end_on_the_measures();
}

#[test]
fn a_swarm_that_dies_out_is_seen_to() {
    let filmed = Filmed::of("kind = 'energy', charge = 0.02", ROVER);
    assert!(filmed.measures.contains(&("alive".into(), 0.0)));
    filmed.assert_covers_the_trial();
    filmed.assert_plots_end_on_the_measures();
}

#[test]
fn a_robot_that_is_stopped_between_two_frames_is_last_seen_where_it_was_scored() {
    let world = "kind = 'walk', stop_if = 'time > 1.1', record_interval = 0.5";
    let filmed = Filmed::of(world, "body.kind = 'pioneer', brain.kind = 'oscillator'");
    filmed.assert_covers_the_trial();
    let centre = |frame: usize| {
        [0, 2].map(|axis| filmed.log["rabbitstew"]["contestants"][0]["centre"][frame][axis].as_f64().unwrap())
    };
    let is_the_end = |place: [f64; 2]| (0..2).all(|axis| (place[axis] - filmed.place[axis]).abs() < 1e-4);
    assert!(is_the_end(centre(filmed.frames() - 1)) && !is_the_end(centre(filmed.frames() - 2)));
}
