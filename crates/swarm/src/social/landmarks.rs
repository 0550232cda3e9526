//! A route, as the landmarks that were passed on it (Karpova 2017).

use std::f64::consts::TAU;

use super::{count, word};

/// The bounds between the five degrees of distance, in metres.
const DISTANCES: [f64; 4] = [2.0, 5.0, 10.0, 15.0];
const SECTORS: u8 = 8;

/// Something that a superlocator sees: a run of rays that find one colour.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sight {
    /// The colour, from 1 to 255.
    pub colour: u8,
    /// The bearing of the middle ray, in radians anticlockwise from straight ahead.
    pub bearing: f64,
    /// The distance along the middle ray, in metres.
    pub distance: f64,
}

impl Sight {
    /// All that is in the readings of a superlocator, whose rays have these bearings.
    pub fn all(bearings: &[f64], readings: &[f32]) -> impl Iterator<Item = Self> {
        let mut first = 0;
        readings.as_chunks::<2>().0.chunk_by(|a, b| a[0] == b[0]).filter_map(move |run| {
            let ([colour, distance], bearing) = (run[run.len() / 2], *bearings.get(first + run.len() / 2)?);
            first += run.len();
            (colour >= 1.0).then_some(Self { colour: colour as u8, bearing, distance: distance.into() })
        })
    }
}

/// A colour, and roughly where it was when it was last seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Landmark {
    /// The colour, from 1 to 255.
    pub colour: u8,
    /// The direction, as one of eight sectors that count anticlockwise from 0, which is straight ahead.
    pub sector: u8,
    /// The distance, as a class from 0 to 4: up to 2, 5, 10 and 15 metres, and beyond.
    pub remoteness: u8,
}

/// A memory of landmarks, in the order in which they were last seen. Since each is there once, a loop in the way that
/// was taken is not in the route.
#[derive(Clone, Debug, Default)]
pub struct Landmarks {
    /// The landmarks in order. There are gaps while a route is still being received.
    entries: Vec<Option<Landmark>>,
}

impl Landmarks {
    /// Notes something that is in view now.
    pub fn see(&mut self, Sight { colour, bearing, distance }: Sight) {
        let sector = (bearing / TAU * f64::from(SECTORS)).round().rem_euclid(SECTORS.into()) as u8;
        let remoteness = DISTANCES.partition_point(|&bound| bound < distance) as u8;
        self.entries.retain(|entry| entry.is_some_and(|it| it.colour != colour));
        self.entries.push(Some(Landmark { colour, sector, remoteness }));
    }

    /// The words to send at a step. Each message describes one landmark, and they come round in turn.
    pub fn words(&self, step: usize) -> [f32; 3] {
        let index = step % self.entries.len().max(1);
        let pack =
            |it: Landmark| u32::from(it.colour) << 6 | u32::from(it.sector) << 3 | u32::from(it.remoteness);
        let entry = self.entries.get(index).copied().flatten();
        [self.entries.len() as u32, index as u32, entry.map_or(0, pack)].map(word)
    }

    /// Learns another rover's route.
    pub fn hear(&mut self, messages: impl IntoIterator<Item = [f32; 3]>) {
        for [length, index, packed] in messages.into_iter().map(|words| words.map(count)) {
            if index < length && length <= u8::MAX.into() && packed != 0 {
                let [colour, sector, remoteness] =
                    [packed >> 6, packed >> 3 & 7, packed & 7].map(|it| it as u8);
                self.entries.resize(length as usize, None);
                self.entries[index as usize] = Some(Landmark { colour, sector, remoteness });
            }
        }
    }

    /// Whether there is a route with no gaps.
    pub fn is_whole(&self) -> bool {
        !self.entries.is_empty() && self.entries.iter().all(Option::is_some)
    }

    /// The landmark of a colour, and how far along the route it is.
    pub fn find(&self, colour: u8) -> Option<(usize, Landmark)> {
        let mut entries = self.entries.iter().enumerate();
        entries.find_map(|(index, it)| Some((index, it.filter(|it| it.colour == colour)?)))
    }
}
