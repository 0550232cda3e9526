//! Finds a script's sensors and effectors by their names.

use glam::DVec2;
use replay::swarm::{IoSpec, ReadingLayout, SensorSpec};

use super::script::Turn;
use crate::social::Sight;

/// Words to follow "the script needs".
pub(super) type Lack = String;

pub(super) fn instrument<'a>(
    io_spec: &'a IoSpec,
    name: &str,
    reads: ReadingLayout,
) -> Result<&'a SensorSpec, Lack> {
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
    let is_it = |it: &&SensorSpec| {
        it.name == name && std::mem::discriminant(&it.reads) == std::mem::discriminant(&reads)
    };
    io_spec
        .instruments
        .iter()
        .find(is_it)
        .ok_or_else(|| format!("{kind} called \"{name}\" among the body's sensors"))
}

/// The place of an instrument's first reading.
pub(super) fn reading(io_spec: &IoSpec, name: &str, reads: ReadingLayout) -> Result<usize, Lack> {
    Ok(instrument(io_spec, name, reads)?.first)
}

pub(super) fn effector(io_spec: &IoSpec, name: &str) -> Result<usize, Lack> {
    io_spec.effector(name).ok_or_else(|| match name.strip_prefix("mark.") {
        Some(layer) => format!("\"{layer}\" among the body's marks"),
        None => format!("\"{name}\" among the body's effectors"),
    })
}

/// The unit vector at a bearing.
pub(super) fn towards(bearing: f64) -> DVec2 {
    let (sine, cosine) = libm::sincos(bearing);
    DVec2::new(cosine, sine)
}

/// An instrument that has readings for each of some directions.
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

    /// Of a locator: each direction, and its reading.
    pub(super) fn rays<'a>(&'a self, turn: &Turn<'a>) -> impl Iterator<Item = (DVec2, f64)> + use<'a> {
        self.directions.iter().copied().zip(turn.readings[self.first..].iter().map(|&it| it.into()))
    }
}

/// A superlocator called `eyes`.
pub(super) struct Eyes(pub SensorSpec);

impl Eyes {
    pub(super) fn of(io_spec: &IoSpec) -> Result<Self, Lack> {
        instrument(io_spec, "eyes", ReadingLayout::Sight).cloned().map(Self)
    }

    pub(super) fn sights<'a>(&'a self, readings: &'a [f32]) -> impl Iterator<Item = Sight> {
        Sight::all(&self.0.bearings, &readings[self.0.places()])
    }
}

/// How far forward and leftward it is.
pub(super) fn way_to(sight: Sight) -> DVec2 {
    towards(sight.bearing) * sight.distance
}

/// Sends messages of `N` words.
pub(super) struct Transmitter<const N: usize>(usize);

impl<const N: usize> Transmitter<N> {
    pub(super) fn of(io_spec: &IoSpec) -> Result<Self, Lack> {
        let send = io_spec.effector("send").filter(|send| send + N < io_spec.effectors.len());
        send.map(Self).ok_or_else(|| format!("the body's words to be {N} or more"))
    }

    pub(super) fn send(&self, turn: &mut Turn, words: [f32; N]) {
        turn.commands[self.0] = 1.0;
        turn.commands[self.0 + 1..][..N].copy_from_slice(&words);
    }
}

/// An inbox called `inbox`, for the same.
pub(super) struct Receiver<const N: usize> {
    places: std::ops::Range<usize>,
    /// The readings of one message.
    length: usize,
    pub range: f64,
}

impl<const N: usize> Receiver<N> {
    pub(super) fn of(io_spec: &IoSpec) -> Result<Self, Lack> {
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
