//! Every step of a trial as rows of a table. `docs/audit.md` explains the columns.

use brain::Brain;

use crate::{Episode, Observer, PreparedRobot};

/// The name and the value of each of some columns.
type Columns = Vec<(String, f32)>;

/// Writes a heading, and then the rows of the start and of each step.
pub struct Trace<'a> {
    /// Each robot's name, and its sensors, neurons and effectors at its last decision.
    robots: Vec<(&'a str, Columns)>,
    write: &'a mut dyn FnMut(&[String]),
}

impl<'a> Trace<'a> {
    /// A trace of these robots, under these names.
    pub fn new(robots: &[&PreparedRobot], names: &[&'a str], write: &'a mut dyn FnMut(&[String])) -> Self {
        let signals = |robot: &&PreparedRobot| {
            let neurons = robot.brain.as_ref().map_or(0, |brain| brain.neurons().len());
            // Sensors are numbered, since two may read the same thing.
            let sensors =
                robot.body.sensor_names().into_iter().enumerate().map(|(at, it)| format!("sensor.{at}.{it}"));
            let effectors = robot.body.effector_names().into_iter().map(|it| format!("{it}.command"));
            let names = sensors.chain((0..neurons).map(|it| format!("neuron.{it}"))).chain(effectors);
            names.map(|name| (name, 0.0)).collect()
        };
        Self { robots: names.iter().copied().zip(robots.iter().map(signals)).collect(), write }
    }
}

impl Observer for Trace<'_> {
    fn observe_state(&mut self, episode: &dyn Episode) {
        let (steps, timestep) = (episode.steps(), episode.clock().timestep);
        let seconds = f64::from(steps) * timestep;
        episode.trace(&mut TraceStep {
            is_first: steps == 0,
            seconds,
            robots: &self.robots,
            write: self.write,
        });
    }

    fn observe_decision(&mut self, robot: usize, sensors: &[f32], brain: &dyn Brain, effectors: &[f32]) {
        let values = sensors.iter().chain(brain.neurons()).chain(effectors);
        self.robots[robot].1.iter_mut().zip(values).for_each(|(signal, &value)| signal.1 = value);
    }
}

/// One moment of a trace, for a scene to write.
pub struct TraceStep<'a> {
    /// Whether this is the start, whose rows follow a heading.
    pub is_first: bool,
    /// Takes the heading, or one row.
    pub write: &'a mut dyn FnMut(&[String]),
    seconds: f64,
    robots: &'a [(&'a str, Columns)],
}

impl TraceStep<'_> {
    /// Writes one row: the time and, for each robot, the columns of its `state` and then its brain's signals.
    pub fn write_robots(&mut self, state: impl Fn(usize) -> Columns) {
        let mut cells = vec![("time".to_owned(), self.seconds as f32)];
        for (robot, (name, signals)) in self.robots.iter().enumerate() {
            let columns = state(robot).into_iter().chain(signals.clone());
            cells.extend(columns.map(|(column, value)| (format!("{name}.{column}"), value)));
        }
        let (heading, row): (Vec<_>, Vec<_>) =
            cells.into_iter().map(|(name, it)| (name, it.to_string())).unzip();
        if self.is_first {
            (self.write)(&heading);
        }
        (self.write)(&row);
    }
}
