//! What a script is, and how one becomes a brain.

use std::sync::Arc;

use base::{Seed, Stream};
use brain::Brain;
use glam::DVec2;
use replay::swarm::IoSpec;

use super::wheels::{Dodge, Wheels};
use super::wiring::Lack;

pub(super) trait Script: Send + Sync + 'static {
    /// Where it finds its sensors and effectors.
    type Wires: Send + Sync;
    /// What one rover remembers.
    type Memory: Clone + Send + Sync;

    fn wire(&self, io_spec: &IoSpec) -> Result<Self::Wires, Lack>;

    /// What a rover starts with. Its steps last so many seconds.
    fn begin(&self, period: f64, luck: &mut Stream) -> Self::Memory;

    /// Sets any effectors but the wheels and the role, and says what those are to do.
    fn decide(&self, wires: &Self::Wires, memory: &mut Self::Memory, turn: &mut Turn) -> Intent;

    /// What it calls each role.
    fn roles(&self) -> &'static [&'static str] {
        &[]
    }
}

/// One decision.
pub(super) struct Turn<'a> {
    /// In seconds.
    pub period: f64,
    pub readings: &'a [f32],
    pub commands: &'a mut [f32],
    pub luck: &'a mut Stream,
}

impl Turn<'_> {
    pub(super) fn read(&self, place: usize) -> f64 {
        self.readings[place].into()
    }

    /// Two readings in a row.
    pub(super) fn vector(&self, place: usize) -> DVec2 {
        DVec2::new(self.read(place), self.read(place + 1))
    }

    /// The next way of a random walk, whose heading strays by about so many radians in a second. It is 1 forward.
    pub(super) fn roam(&mut self, meander: f64) -> DVec2 {
        // A uniform draw from −1 to 1 has a variance of ⅓.
        DVec2::new(1.0, f64::from(self.luck.between(-1.0, 1.0)) * meander * (3.0 * self.period).sqrt())
    }
}

/// What a rover means to do.
#[derive(Clone, Copy)]
pub(super) struct Intent {
    /// Forward and leftward, as shares of its top speed.
    pub way: DVec2,
    /// Whether it steers clear of obstacles.
    pub is_wary: bool,
    pub role: usize,
}

impl Intent {
    pub(super) fn to(way: DVec2) -> Self {
        Self { way, is_wary: true, role: 0 }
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
    /// From its first decision on.
    memory: Option<S::Memory>,
    dodge: Dodge,
    luck: Stream,
}

pub(super) fn run<S: Script>(script: S, io_spec: &IoSpec) -> Result<Box<dyn Brain>, Lack> {
    let (wires, wheels, role) = (script.wire(io_spec)?, Wheels::of(io_spec), io_spec.effector("role"));
    let wired = Arc::new(Wired { script, wires, wheels, role });
    Ok(Box::new(Running { wired, memory: None, dodge: Dodge::default(), luck: Seed::new(0).stream() }))
}

impl<S: Script> Brain for Running<S> {
    fn begin(&mut self, luck: Stream) {
        self.luck = luck;
    }

    fn think(&mut self, period: f32, readings: &[f32], commands: &mut [f32]) {
        let Wired { script, wires, wheels, role } = &*self.wired;
        let memory = self.memory.get_or_insert_with(|| script.begin(period.into(), &mut self.luck));
        commands.fill(0.0);
        let mut turn = Turn { period: period.into(), readings, commands, luck: &mut self.luck };
        let intent = script.decide(wires, memory, &mut turn);
        wheels.drive(intent, &mut self.dodge, &mut turn);
        if let Some(role) = *role {
            commands[role] = intent.role.min(IoSpec::ROLES.into()) as f32 / f32::from(IoSpec::ROLES);
        }
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        let Self { wired, memory, dodge, luck } = self;
        Box::new(Self { wired: wired.clone(), memory: memory.clone(), dodge: *dodge, luck: luck.clone() })
    }

    fn roles(&self) -> &[&str] {
        self.wired.script.roles()
    }
}

/// So many seconds, in steps.
pub(super) fn steps(seconds: f64, period: f64) -> u32 {
    (seconds / period).round().max(1.0) as u32
}
