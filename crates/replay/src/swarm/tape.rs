//! Gathers a swarm's frames, and packs them for a log.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;

use super::header::Swarm;
use super::layers::{LayerHistory, Picture};
use super::readings::Readings;
use super::rovers::Rovers;
use super::{Holds, Moment, RoverState, Setting, header};

/// The most rovers that a small swarm ever has, counting the dead.
const SMALL_ROVERS: usize = 200;
/// The most rover-frames of a small swarm. Each is some 65 bytes of Review's JSON.
const SMALL_ROVER_FRAMES: usize = 51_000;

/// The level of zlib, out of nine. Higher levels take half as long again, and save 1%.
const DEFLATION: u32 = 3;

/// A swarm's recording in the making.
#[derive(Clone, Debug)]
pub struct SwarmRecording {
    pub(crate) setting: Setting,
    /// Every frame in full, for as long as the swarm is small enough for Review.
    pub(crate) small: Option<SmallSwarm>,
    frames: usize,
    expected_frames: usize,
    rovers: Rovers,
    readings: Readings,
    histories: Vec<LayerHistory>,
}

/// The frames of a swarm that is small enough for its rovers to be Review's objects.
#[derive(Clone, Debug, Default)]
pub(crate) struct SmallSwarm {
    /// Each rover as it was first seen.
    pub rovers: Vec<RoverState>,
    pub frames: Vec<Vec<RoverState>>,
    rover_frames: usize,
}

impl SwarmRecording {
    /// A recording that is expected to have this many `frames` and `rovers`. It keeps the signals of the rover `chosen`,
    /// and of as many others as there is room for.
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
            small: (!is_still).then(SmallSwarm::default),
            frames: 0,
            expected_frames: frames,
            rovers: Rovers::new(setting.size, rover_frames),
            readings: Readings::new(&setting.groups, numbers / frames, chosen),
            histories: (0..setting.layers.len())
                .map(|index| LayerHistory::new(&setting, index, is_still))
                .collect(),
            setting,
        }
    }

    /// Adds a frame.
    pub fn add(&mut self, moment: &dyn Moment) {
        let rovers = moment.rovers();
        let watched = self.readings.add(moment, &rovers);
        self.rovers.add(&rovers, &watched);
        self.add_pictures(moment, self.frames, self.expected_frames);
        self.small = self.small.take().and_then(|small| small.with(rovers));
        self.frames += 1;
    }

    /// Brings the layers up to date in the latest frame, which was of this moment, since no more frames will follow.
    pub fn cut_short(&mut self, moment: &dyn Moment) {
        if (1..self.expected_frames).contains(&self.frames) {
            self.add_pictures(moment, self.frames - 1, self.frames);
        }
    }

    fn add_pictures(&mut self, moment: &dyn Moment, frame: usize, frames: usize) {
        let sharers = self.histories.iter().filter(|history| history.has_changed()).count().max(1);
        for history in &mut self.histories {
            history.add(moment, self.setting.size, frame, frames, sharers);
        }
    }

    pub(crate) fn frames(&self) -> usize {
        self.frames
    }

    /// The pictures of the layers of walls.
    pub(crate) fn walls(&self) -> impl Iterator<Item = &Picture> {
        let histories = self.histories.iter().zip(&self.setting.layers);
        let of_walls = histories.filter(|(_, layer)| layer.holds == Holds::Walls);
        of_walls.flat_map(|(history, _)| &history.pictures).map(|(_, picture)| picture)
    }

    pub(crate) fn pack(&self) -> Swarm {
        // A log has at least one frame, and one of no rovers is three empty lists.
        let roster = if self.frames == 0 { &[0; 3][..] } else { &self.rovers.roster };
        let planes = self.rovers.planes.iter().chain(&self.readings.planes);
        let pictures = self.histories.iter().flat_map(|history| &history.pictures);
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
            layers: self.histories.iter().filter_map(|history| history.header(&self.setting)).collect(),
            bytes,
            data: BASE64_STANDARD.encode(encoder.finish().expect("memory takes it")),
        }
    }
}

impl SmallSwarm {
    /// Adds a frame. Returns `None` if the swarm is then no longer small.
    fn with(mut self, rovers: Vec<RoverState>) -> Option<Self> {
        let known = self.rovers.last().map_or(0, |last| rovers.partition_point(|rover| rover.id <= last.id));
        self.rover_frames += rovers.len();
        if self.rovers.len() + rovers.len() - known > SMALL_ROVERS || self.rover_frames > SMALL_ROVER_FRAMES {
            return None;
        }
        self.rovers.extend(&rovers[known..]);
        self.frames.push(rovers);
        Some(self)
    }
}
