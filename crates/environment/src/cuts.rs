//! Sensors and motors that have been cut off from the brain.

use std::ops::Range;

use base::{Abort, Stream, suggestion};
use brain::Brain;

use crate::Body;

/// The readings and the effectors of a robot that stay at zero.
#[derive(Clone, Debug, Default)]
pub struct Cuts {
    /// The indices of the readings.
    pub readings: Vec<usize>,
    /// The indices of the effectors.
    pub effectors: Vec<usize>,
}

impl Cuts {
    /// Cuts each sensor and motor of a body that has one of some names, or whose name goes on from one after a dot.
    pub fn named(names: &[String], body: &dyn Body) -> Self {
        let is_cut = |own: &str| names.iter().any(|name| covers(name, own));
        let sensors = Self::sensors(body).into_iter().filter(|(name, _)| is_cut(name));
        let effectors = body.effector_names().into_iter().enumerate().filter(|(_, name)| is_cut(name));
        Self {
            readings: sensors.flat_map(|it| it.1).collect(),
            effectors: effectors.map(|it| it.0).collect(),
        }
    }

    /// Refuses a name that cuts nothing of a body.
    pub fn check(name: &str, body: &dyn Body) -> Result<(), String> {
        let known = Vec::from_iter(body.sensors().into_iter().map(|it| it.0).chain(body.effector_names()));
        if known.iter().any(|own| covers(name, own)) {
            return Ok(());
        }
        let hint = suggestion(name, known.iter().map(String::as_str));
        Err(format!("the robot has no sensor or motor \"{name}\"; {hint}"))
    }

    /// The name of each of a body's sensors, and the indices of its readings.
    pub fn sensors(body: &dyn Body) -> Vec<(String, Range<usize>)> {
        let place = |end: &mut usize, (name, readings)| {
            *end += readings;
            Some((name, *end - readings..*end))
        };
        body.sensors().into_iter().scan(0, place).collect()
    }

    /// Takes one decision of a brain that has these cuts.
    pub fn think(&self, brain: &mut dyn Brain, period: f32, sensors: &[f32], effectors: &mut [f32]) {
        let mut sensors = sensors.to_vec();
        zero(&mut sensors, &self.readings);
        brain.think(period, &sensors, effectors);
        zero(effectors, &self.effectors);
    }

    /// A copy of a brain that has these cuts within it, unless there are none.
    pub(crate) fn around(&self, brain: &dyn Brain) -> Option<Box<dyn Brain>> {
        let has_cuts = !self.readings.is_empty() || !self.effectors.is_empty();
        has_cuts.then(|| Box::new(CutBrain { brain: brain.duplicate(), cuts: self.clone() }) as _)
    }
}

pub(crate) fn zero(values: &mut [f32], indices: &[usize]) {
    indices.iter().for_each(|&index| values[index] = 0.0);
}

fn covers(name: &str, own: &str) -> bool {
    let rest = own.to_lowercase().strip_prefix(&name.trim().to_lowercase()).map(str::to_owned);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

struct CutBrain {
    brain: Box<dyn Brain>,
    cuts: Cuts,
}

impl Brain for CutBrain {
    fn think(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]) {
        self.cuts.think(&mut *self.brain, period, sensors, effectors);
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(Self { brain: self.brain.duplicate(), cuts: self.cuts.clone() })
    }

    fn begin(&mut self, stream: Stream) {
        self.brain.begin(stream);
    }

    fn neurons(&self) -> &[f32] {
        self.brain.neurons()
    }

    fn is_program(&self) -> bool {
        self.brain.is_program()
    }

    fn error(&self) -> Option<Abort> {
        self.brain.error()
    }

    fn roles(&self) -> &[&str] {
        self.brain.roles()
    }
}
