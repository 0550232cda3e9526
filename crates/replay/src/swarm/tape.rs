//! Gathers a swarm's frames, and packs them for a log.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;

use super::header::Swarm;
use super::layers::{Album, Picture};
use super::readings::Readings;
use super::rovers::Rovers;
use super::{Holds, Moment, Setting, Sighting, header};

/// A swarm is small if it never has more rovers than this, counting the dead.
const FEW_ROVERS: usize = 200;
/// Nor more rover-frames than this, each of which is some 65 bytes of Review's JSON.
const FEW_ROVER_FRAMES: usize = 51_000;

/// Of zlib's nine levels. Higher ones take half as long again, and save 1%.
const DEFLATION: u32 = 3;

/// A recording in the making.
#[derive(Clone, Debug)]
pub struct Tape {
    pub(crate) setting: Setting,
    /// Every frame in full, for as long as the swarm is small enough for Review.
    pub(crate) few: Option<Few>,
    frames: usize,
    expected_frames: usize,
    rovers: Rovers,
    readings: Readings,
    albums: Vec<Album>,
}

/// A small swarm.
#[derive(Clone, Debug, Default)]
pub(crate) struct Few {
    /// Each rover as it was first seen.
    pub rovers: Vec<Sighting>,
    pub frames: Vec<Vec<Sighting>>,
    rover_frames: usize,
}

impl Tape {
    /// One that is expected to have so many frames of so many rovers. It has the signals of the rover `chosen`, and of
    /// as many others as there is room for.
    pub fn new(setting: Setting, frames: usize, rovers: usize, chosen: Option<u32>) -> Self {
        let (frames, rover_frames) = (frames.max(1), frames.saturating_mul(rovers));
        let is_still = frames == 1;
        // Readings get the room that positions leave. Each deflates to about two bytes.
        let numbers = match rover_frames {
            _ if is_still => 1_000,
            0..=800_000 => 700_000,
            _ => 300_000,
        };
        Self {
            few: (!is_still).then(Few::default),
            frames: 0,
            expected_frames: frames,
            rovers: Rovers::new(setting.size, rover_frames),
            readings: Readings::new(&setting.groups, numbers / frames, chosen),
            albums: (0..setting.layers.len()).map(|index| Album::new(&setting, index, is_still)).collect(),
            setting,
        }
    }

    /// Adds a frame.
    pub fn add(&mut self, moment: &dyn Moment) {
        let rovers = moment.rovers();
        let watched = self.readings.add(moment, &rovers);
        self.rovers.add(&rovers, &watched);
        self.add_pictures(moment, self.frames, self.expected_frames);
        self.few = self.few.take().and_then(|few| few.with(rovers));
        self.frames += 1;
    }

    /// Brings the layers up to date in the latest frame, which was of this moment, since no more frames will follow.
    pub fn cut_short(&mut self, moment: &dyn Moment) {
        if (1..self.expected_frames).contains(&self.frames) {
            self.add_pictures(moment, self.frames - 1, self.frames);
        }
    }

    fn add_pictures(&mut self, moment: &dyn Moment, frame: usize, frames: usize) {
        let sharers = self.albums.iter().filter(|album| album.has_changed()).count().max(1);
        for album in &mut self.albums {
            album.add(moment, self.setting.size, frame, frames, sharers);
        }
    }

    pub(crate) fn frames(&self) -> usize {
        self.frames
    }

    /// The pictures of the layers of walls.
    pub(crate) fn walls(&self) -> impl Iterator<Item = &Picture> {
        let albums = self.albums.iter().zip(&self.setting.layers);
        let of_walls = albums.filter(|(_, layer)| layer.holds == Holds::Walls);
        of_walls.flat_map(|(album, _)| &album.pictures).map(|(_, picture)| picture)
    }

    pub(crate) fn pack(&self) -> Swarm {
        // A log has at least one frame, and one of no rovers is three empty lists.
        let roster = if self.frames == 0 { &[0; 3][..] } else { &self.rovers.roster };
        let planes = self.rovers.planes.iter().chain(&self.readings.planes);
        let pictures = self.albums.iter().flat_map(|album| &album.pictures);
        let planes = planes.chain(pictures.flat_map(|(_, it)| [&it.values, &it.directions]));

        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(DEFLATION));
        let mut bytes = 0;
        for part in std::iter::once(roster).chain(planes.map(Vec::as_slice)) {
            encoder.write_all(part).expect("memory takes it");
            bytes += part.len();
        }
        Swarm {
            size: self.setting.size,
            torus: self.setting.is_torus,
            steps_per_metre: self.rovers.steps_per_metre,
            groups: self.setting.groups.iter().map(header::Group::from).collect(),
            layers: self.albums.iter().filter_map(|album| album.header(&self.setting)).collect(),
            bytes,
            data: BASE64_STANDARD.encode(encoder.finish().expect("memory takes it")),
        }
    }
}

impl Few {
    /// With one more frame, unless it is then no longer small.
    fn with(mut self, rovers: Vec<Sighting>) -> Option<Self> {
        let known = self.rovers.last().map_or(0, |last| rovers.partition_point(|rover| rover.id <= last.id));
        self.rover_frames += rovers.len();
        if self.rovers.len() + rovers.len() - known > FEW_ROVERS || self.rover_frames > FEW_ROVER_FRAMES {
            return None;
        }
        self.rovers.extend(&rovers[known..]);
        self.frames.push(rovers);
        Some(self)
    }
}
