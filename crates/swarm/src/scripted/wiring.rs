//! Finds a script's sensors and effectors by their names.

use std::mem::discriminant;

use glam::DVec2;
use replay::swarm::{IoSpec, ReadingLayout, SensorSpec};

use super::script::Tick;
use crate::ray::towards;
use crate::social::Sight;

/// What a body lacks, in words to follow "the script needs".
pub(super) type Missing = String;

pub(super) fn instrument<'a>(
    io_spec: &'a IoSpec,
    name: &str,
    reads: ReadingLayout,
) -> Result<&'a SensorSpec, Missing> {
    let kind = match reads {
        ReadingLayout::Nearness | ReadingLayout::Distance | ReadingLayout::Value => {
            "a locator that reads nearness"
        }
        ReadingLayout::Sight => "a superlocator",
        ReadingLayout::Point => "a detector",
        ReadingLayout::Trail => "a trail sensor",
        ReadingLayout::Position => "a position sensor",
        ReadingLayout::Home => "a home sensor",
        ReadingLayout::State => "a state sensor",
        ReadingLayout::Signals => "a signals sensor",
        ReadingLayout::Inbox { .. } => "an inbox",
    };
    let is_it = |it: &&SensorSpec| it.name == name && discriminant(&it.reads) == discriminant(&reads);
    let found = io_spec.instruments.iter().find(is_it);
    found.ok_or_else(|| format!("{kind} called \"{name}\" among the body's sensors"))
}

/// The index of a sensor's first reading.
pub(super) fn reading(io_spec: &IoSpec, name: &str, reads: ReadingLayout) -> Result<usize, Missing> {
    Ok(instrument(io_spec, name, reads)?.first)
}

pub(super) fn effector(io_spec: &IoSpec, name: &str) -> Result<usize, Missing> {
    io_spec.effector(name).ok_or_else(|| match name.strip_prefix("mark.") {
        Some(layer) => format!("\"{layer}\" among the body's marks"),
        None => format!("\"{name}\" among the body's effectors"),
    })
}

/// A sensor that has readings for each of several directions.
pub(super) struct Fan {
    pub first: usize,
    pub directions: Vec<DVec2>,
    pub range: f64,
}

impl Fan {
    pub(super) fn of(instrument: &SensorSpec) -> Self {
        let directions = instrument.bearings.iter().copied().map(towards).collect();
        Self { first: instrument.first, directions, range: instrument.range }
    }

    /// Each direction of a locator, and its reading.
    pub(super) fn rays<'a>(&'a self, tick: &Tick<'a>) -> impl Iterator<Item = (DVec2, f64)> + use<'a> {
        self.directions.iter().copied().zip(tick.readings[self.first..].iter().map(|&it| it.into()))
    }
}

/// A superlocator called `eyes`.
pub(super) struct Eyes(pub SensorSpec);

impl Eyes {
    pub(super) fn of(io_spec: &IoSpec) -> Result<Self, Missing> {
        instrument(io_spec, "eyes", ReadingLayout::Sight).cloned().map(Self)
    }

    pub(super) fn sights<'a>(&'a self, readings: &'a [f32]) -> impl Iterator<Item = Sight> {
        Sight::all(&self.0.bearings, &readings[self.0.places()])
    }
}

/// Sends messages of `N` words.
pub(super) struct Transmitter<const N: usize>(usize);

impl<const N: usize> Transmitter<N> {
    pub(super) fn of(io_spec: &IoSpec) -> Result<Self, Missing> {
        let send = io_spec.effector("send").filter(|send| send + N < io_spec.effectors.len());
        send.map(Self).ok_or_else(|| format!("the body's words to be {N} or more"))
    }

    pub(super) fn send(&self, tick: &mut Tick, words: [f32; N]) {
        tick.commands[self.0] = 1.0;
        tick.commands[self.0 + 1..][..N].copy_from_slice(&words);
    }
}

/// Receives messages of `N` words, through the sensor `inbox`.
pub(super) struct Receiver<const N: usize> {
    places: std::ops::Range<usize>,
    /// How many readings one message takes.
    length: usize,
    pub range: f64,
}

impl<const N: usize> Receiver<N> {
    pub(super) fn of(io_spec: &IoSpec) -> Result<Self, Missing> {
        let inbox = instrument(io_spec, "inbox", ReadingLayout::Inbox { words: N })?;
        match inbox.reads {
            ReadingLayout::Inbox { words } if words >= N => {
                Ok(Self { places: inbox.places(), length: 3 + words, range: inbox.range })
            }
            _ => Err(format!("the body's words to be {N} or more")),
        }
    }

    /// How far forward and leftward each sender is, and its words.
    pub(super) fn heard<'a>(
        &self,
        readings: &'a [f32],
    ) -> impl Iterator<Item = (DVec2, [f32; N])> + Clone + use<'a, N> {
        let range = self.range;
        let read = move |it: &[f32]| {
            (DVec2::new(it[1].into(), it[2].into()) * range, std::array::from_fn(|at| it[3 + at]))
        };
        readings[self.places.clone()].chunks(self.length).take_while(|it| it[0] > 0.0).map(read)
    }
}
