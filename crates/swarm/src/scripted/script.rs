//! What a script is, and how one becomes a brain.

use std::sync::Arc;

use base::{Seed, Stream};
use brain::Brain;
use glam::DVec2;
use replay::swarm::IoSpec;

use super::wheels::{Dodge, Wheels};
use super::wiring::Missing;

pub(super) trait Script: Send + Sync + 'static {
    /// The indices of the sensors and effectors that the script uses.
    type Wires: Send + Sync;
    /// What one rover remembers.
    type Memory: Clone + Send + Sync;

    fn wire(&self, io_spec: &IoSpec) -> Result<Self::Wires, Missing>;

    /// The memory that a rover starts with. Its steps last `period` seconds.
    fn begin(&self, period: f64, stream: &mut Stream) -> Self::Memory;

    /// Sets any effectors but the wheels and the role, and returns what those two should do.
    fn decide(&self, wires: &Self::Wires, memory: &mut Self::Memory, tick: &mut Tick) -> Intent;

    /// The name of each role.
    fn roles(&self) -> &'static [&'static str] {
        &[]
    }
}

/// The inputs and outputs of one decision.
pub(super) struct Tick<'a> {
    /// The length of a step, in seconds.
    pub period: f64,
    pub readings: &'a [f32],
    pub commands: &'a mut [f32],
    pub stream: &'a mut Stream,
}

impl Tick<'_> {
    pub(super) fn read(&self, index: usize) -> f64 {
        self.readings[index].into()
    }

    /// Two readings in a row.
    pub(super) fn vector(&self, index: usize) -> DVec2 {
        DVec2::new(self.read(index), self.read(index + 1))
    }

    /// The next velocity of a random walk, whose heading strays by about `meander` radians in a second. Its forward part is
    /// 1.
    pub(super) fn roam(&mut self, meander: f64) -> DVec2 {
        // A uniform draw from −1 to 1 has a variance of ⅓.
        DVec2::new(1.0, f64::from(self.stream.between(-1.0, 1.0)) * meander * (3.0 * self.period).sqrt())
    }
}

/// What a rover means to do.
#[derive(Clone, Copy)]
pub(super) struct Intent {
    /// The wanted velocity, forward and leftward, as shares of the top speed.
    pub velocity: DVec2,
    /// Whether the rover steers clear of obstacles.
    pub avoids: bool,
    pub role: usize,
}

impl Intent {
    pub(super) fn to(velocity: DVec2) -> Self {
        Self { velocity, avoids: true, role: 0 }
    }

    pub(super) fn in_role(self, role: usize) -> Self {
        Self { role, ..self }
    }
}

/// What all the rovers of a group share.
struct Wired<S: Script> {
    script: S,
    wires: S::Wires,
    wheels: Wheels,
    role: Option<usize>,
}

struct Running<S: Script> {
    wired: Arc<Wired<S>>,
    /// The rover's memory, from its first decision on.
    memory: Option<S::Memory>,
    dodge: Dodge,
    stream: Stream,
}

pub(super) fn run<S: Script>(script: S, io_spec: &IoSpec) -> Result<Box<dyn Brain>, Missing> {
    let (wires, wheels, role) = (script.wire(io_spec)?, Wheels::of(io_spec), io_spec.effector("role"));
    let wired = Arc::new(Wired { script, wires, wheels, role });
    Ok(Box::new(Running { wired, memory: None, dodge: Dodge::default(), stream: Seed::new(0).stream() }))
}

impl<S: Script> Brain for Running<S> {
    fn begin(&mut self, stream: Stream) {
        self.stream = stream;
    }

    fn think(&mut self, period: f32, readings: &[f32], commands: &mut [f32]) {
        let Wired { script, wires, wheels, role } = &*self.wired;
        let memory = self.memory.get_or_insert_with(|| script.begin(period.into(), &mut self.stream));
        commands.fill(0.0);
        let mut tick = Tick { period: period.into(), readings, commands, stream: &mut self.stream };
        let intent = script.decide(wires, memory, &mut tick);
        wheels.drive(intent, &mut self.dodge, &mut tick);
        if let Some(role) = *role {
            commands[role] = intent.role.min(IoSpec::ROLES.into()) as f32 / f32::from(IoSpec::ROLES);
        }
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        let Self { wired, memory, dodge, stream } = self;
        Box::new(Self { wired: wired.clone(), memory: memory.clone(), dodge: *dodge, stream: stream.clone() })
    }

    fn roles(&self) -> &[&str] {
        self.wired.script.roles()
    }
}

/// A time in whole steps, at least one.
pub(super) fn steps(seconds: f64, period: f64) -> u32 {
    (seconds / period).round().max(1.0) as u32
}
