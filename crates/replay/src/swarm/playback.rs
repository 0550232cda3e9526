//! Reads the rovers and the pictures of a compact recording. The rovers' readings are skipped.

use std::f32::consts::TAU;
use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::ZlibDecoder;

use super::header::{self, Swarm};
use super::rovers::{LADEN, Quantised};
use super::{Holds, RoverState};

/// The most bytes of an inflated stream, and the most rovers summed over its frames. The viewer has the same limits.
const MOST_BYTES: usize = 400_000_000;
const MOST_ROVER_FRAMES: usize = 40_000_000;
/// Positions are 16-bit numbers of steps, and a step is at most a metre.
const LONGEST_SIDE: u32 = 1 << u16::BITS;
const DAMAGED: &str = "its data is damaged";

/// A swarm's recording, unpacked.
#[derive(Clone, Debug)]
pub struct SwarmPlayback {
    /// The size of the map, in metres, along X and Y.
    pub size: [u32; 2],
    /// Whether what leaves at one edge comes in at the other.
    pub is_torus: bool,
    /// For each group whose rovers can show a role: how many roles it names.
    pub named_roles: Vec<Option<usize>>,
    /// The layers that are not empty throughout.
    pub layers: Vec<LayerPictures>,
    steps_per_metre: f64,
    /// The rovers of each frame in rising order of id, each with its group.
    frames: Vec<Vec<(Quantised, u8)>>,
}

/// All the pictures of one layer.
#[derive(Clone, Debug)]
pub struct LayerPictures {
    /// The layer's place among all the world's layers.
    pub index: usize,
    /// What the bytes mean.
    pub holds: Holds,
    /// The side of a picture's cells, in metres.
    pub cell: u32,
    /// The number of cells in a row.
    pub columns: usize,
    /// Each picture's frame, its greatest value, and its bytes in rows from Y = 0.
    pub pictures: Vec<(u32, f32, Vec<u8>)>,
}

impl SwarmPlayback {
    pub(crate) fn unpack(swarm: &Swarm, frames: usize) -> Result<Self, String> {
        if swarm.steps_per_metre == 0 || swarm.size.iter().any(|side| !(1..=LONGEST_SIDE).contains(side)) {
            return Err(format!("a side must be from 1 to {LONGEST_SIDE} m, and stepsPerMetre at least 1"));
        }
        let data = inflate(swarm)?;
        let mut stream = Stream(&data);
        let roster = Roster::read(&mut stream, swarm, frames)?;
        let mut planes = [&data[..0]; 6];
        for plane in &mut planes {
            *plane = stream.take(roster.rover_frames)?;
        }
        stream.take(roster.signals.saturating_mul(size_of::<f32>()))?;
        let layers = swarm.layers.iter().map(|layer| pictures(&mut stream, layer, swarm.size));
        let shows_role = |group: &header::Group| group.effectors.iter().any(|it| it == "role");
        Ok(Self {
            size: swarm.size,
            is_torus: swarm.torus,
            named_roles: swarm.groups.iter().map(|it| shows_role(it).then_some(it.roles.len())).collect(),
            layers: layers.collect::<Result<_, _>>()?,
            steps_per_metre: swarm.steps_per_metre.into(),
            frames: roster.with_motion(planes),
        })
    }

    /// The most rovers that any frame has.
    pub fn most_rovers(&self) -> usize {
        self.frames.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The rovers of a frame, in rising order of id. There are none after the last frame.
    pub fn rovers(&self, frame: usize) -> impl Iterator<Item = RoverState> {
        self.frames.get(frame).into_iter().flatten().map(|&(rover, group)| RoverState {
            id: rover.id,
            group,
            position: rover.position.map(|steps| (f64::from(steps) + 0.5) / self.steps_per_metre),
            heading: f32::from(rover.heading) * (TAU / 256.0),
            role: rover.state & (LADEN - 1),
            is_laden: rover.state & LADEN != 0,
        })
    }
}

fn inflate(swarm: &Swarm) -> Result<Vec<u8>, String> {
    if swarm.bytes > MOST_BYTES {
        return Err(format!("its data passes the limit of {MOST_BYTES} bytes"));
    }
    let (packed, mut data) = (BASE64_STANDARD.decode(&swarm.data).map_err(|_| DAMAGED)?, Vec::new());
    ZlibDecoder::new(&packed[..]).take(swarm.bytes as u64 + 1).read_to_end(&mut data).map_err(|_| DAMAGED)?;
    if data.len() == swarm.bytes { Ok(data) } else { Err(DAMAGED.into()) }
}

/// Who is in each frame.
struct Roster {
    frames: Vec<Vec<(Quantised, u8)>>,
    rover_frames: usize,
    /// How many readings and commands are stored, over all frames.
    signals: usize,
}

impl Roster {
    fn read(stream: &mut Stream, swarm: &Swarm, frames: usize) -> Result<Self, String> {
        let width = |group: &header::Group| {
            group.sensors.iter().map(|it| it.labels.len()).sum::<usize>() + group.effectors.len()
        };
        let widths: Vec<usize> = swarm.groups.iter().map(width).collect();
        let (mut roster, mut living) = (Self { frames: Vec::new(), rover_frames: 0, signals: 0 }, Vec::new());
        for _ in 0..frames {
            let (mut dead, mut places) = (stream.list()?.into_iter().peekable(), 0..);
            living.retain(|_| places.next().is_some_and(|place| dead.next_if_eq(&place).is_none()));
            let born = stream.list()?;
            roster.rover_frames += living.len() + born.len();
            if roster.rover_frames > MOST_ROVER_FRAMES {
                return Err(format!("it passes the limit of {MOST_ROVER_FRAMES} rovers over all frames"));
            }
            let groups = stream.take(born.len())?;
            if dead.next().is_some() || groups.iter().any(|&group| usize::from(group) >= widths.len()) {
                return Err(DAMAGED.into());
            }
            let newborn = |(&id, &group)| (Quantised { id, ..Quantised::default() }, group);
            living.extend(born.iter().zip(groups).map(newborn));
            for watched in stream.list()? {
                let &(_, group) = living.get(watched as usize).ok_or(DAMAGED)?;
                roster.signals = roster.signals.saturating_add(widths[usize::from(group)]);
            }
            roster.frames.push(living.clone());
        }
        Ok(roster)
    }

    /// Adds up each rover's changes, from the frame in which it was born.
    fn with_motion(mut self, planes: [&[u8]; 6]) -> Vec<Vec<(Quantised, u8)>> {
        let (mut before, mut at): (&[(Quantised, u8)], _) = (&[], 0);
        for frame in &mut self.frames {
            // Survivors keep their order, and come before the newborn.
            let mut earlier = before.iter();
            for (rover, _) in frame.iter_mut() {
                *rover = earlier.find(|it| it.0.id == rover.id).map_or(*rover, |it| it.0);
                for (axis, steps) in rover.position.iter_mut().enumerate() {
                    let zigzag = u16::from_le_bytes([planes[2 * axis][at], planes[2 * axis + 1][at]]);
                    *steps = steps.wrapping_add((zigzag >> 1) ^ (zigzag & 1).wrapping_neg());
                }
                rover.heading = rover.heading.wrapping_add(planes[4][at]);
                rover.state ^= planes[5][at];
                at += 1;
            }
            before = frame;
        }
        self.frames
    }
}

fn pictures(stream: &mut Stream, layer: &header::Layer, size: [u32; 2]) -> Result<LayerPictures, String> {
    let header::Layer { index, holds, cell, .. } = *layer;
    if cell == 0 || layer.frames.len() != layer.peaks.len() {
        return Err("a layer needs a cell of at least 1, and a peak for each of its frames".into());
    }
    let [columns, rows] = size.map(|side| side.div_ceil(cell) as usize);
    let (cells, mut pictures) = (columns.saturating_mul(rows), Vec::new());
    for (&frame, &peak) in layer.frames.iter().zip(&layer.peaks) {
        pictures.push((frame, peak, stream.take(cells)?.to_vec()));
        stream.take(if holds == Holds::Trails { cells } else { 0 })?;
    }
    Ok(LayerPictures { index, holds, cell, columns, pictures })
}

/// The bytes that have not been read yet.
struct Stream<'a>(&'a [u8]);

impl<'a> Stream<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], &'static str> {
        self.0.split_off(..count).ok_or(DAMAGED)
    }

    /// Reads unsigned LEB128.
    fn number(&mut self) -> Result<u32, &'static str> {
        let mut number = 0;
        for shift in (0..u32::BITS).step_by(7) {
            let byte = self.take(1)?[0];
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return number.try_into().map_err(|_| DAMAGED);
            }
        }
        Err(DAMAGED)
    }

    /// Reads rising numbers: how many there are, and then how many whole numbers are skipped before each.
    fn list(&mut self) -> Result<Vec<u32>, &'static str> {
        let count = Some(self.number()?).filter(|&it| it as usize <= MOST_ROVER_FRAMES).ok_or(DAMAGED)?;
        let mut list: Vec<u32> = Vec::new();
        for _ in 0..count {
            let least = list.last().map_or(0, |&last| u64::from(last) + 1);
            list.push((least + u64::from(self.number()?)).try_into().map_err(|_| DAMAGED)?);
        }
        Ok(list)
    }
}
