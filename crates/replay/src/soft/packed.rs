//! A soft body as a log stores it. The comments on `Packed` are the text of the published schema.

use std::io::{Read, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Deformation, Material, SoftBody, Voxel};

/// The limits on all the soft bodies of a log together. The viewer has the same.
const MOST_VOXELS: usize = 10_000;
const MOST_POINTS: usize = 40_000;
const MOST_NUMBERS: usize = 20_000_000;
const DEEPEST: f32 = 1e6;

/// Stored numbers are whole. These are how many of them make a metre, and a command of 1.
const STEPS_PER_METRE: f64 = 1e4;
const STEPS_PER_COMMAND: f64 = 100.0;

/// The soft body that this cube and its pieces stand in for. Its voxels deform in the plane z = 0, whatever the cube does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "SoftBody")]
pub(crate) struct Packed {
    /// Its thickness along Z, in metres.
    #[schemars(range(min = 0, max = DEEPEST))]
    pub depth: f32,
    /// Of each voxel: 1 is rigid, 2 soft, 3 a horizontal actuator, 4 a vertical actuator, and 5 fixed.
    #[schemars(length(min = 1, max = MOST_VOXELS), inner(range(min = 1, max = 5)))]
    pub materials: Vec<u32>,
    /// Of each voxel, four different points, counted from 0: top left, top right, bottom right and bottom left.
    #[schemars(length(min = 1, max = MOST_VOXELS))]
    pub corners: Vec<[u32; 4]>,
    /// The number of points.
    #[schemars(range(min = 4, max = MOST_POINTS))]
    pub points: u32,
    /// The number of frames in `data`, which is at most the log's. The last of them holds.
    #[schemars(range(min = 1))]
    pub frames: u32,
    /// The points and the actuators' commands, as a zlib stream in base64. `log-format.md` has the layout.
    pub data: String,
}

/// The size of the soft bodies that have been read from a log so far.
#[derive(Default)]
pub(crate) struct Totals([usize; 3]);

impl Totals {
    fn add(&mut self, counts: [usize; 3]) -> Result<(), String> {
        let limits = [(MOST_VOXELS, "voxels"), (MOST_POINTS, "points"), (MOST_NUMBERS, "stored numbers")];
        for ((total, count), (most, noun)) in self.0.iter_mut().zip(counts).zip(limits) {
            *total = total.saturating_add(count);
            if *total > most {
                return Err(format!(": the log's soft bodies pass the limit of {most} {noun}"));
            }
        }
        Ok(())
    }
}

impl Packed {
    /// Packs a body that has at least one frame. A number that is not finite keeps its last sound value.
    pub(crate) fn of(body: &SoftBody, depth: f32) -> Self {
        let (points, frames) = (body.points[0].len(), body.points.len().max(body.actuation.len()));
        let series = |value: &dyn Fn(usize) -> Option<f32>, steps: f64| {
            let held = |last: &mut i32, frame: usize| {
                let sound = value(frame).filter(|it| it.is_finite());
                *last = sound.map_or(*last, |it| (f64::from(it) * steps).round() as i32);
                Some(*last)
            };
            Vec::from_iter((0..frames).scan(0, held))
        };
        let coordinates = (0..2 * points)
            .map(|at| series(&|frame| Some(body.points.get(frame)?.get(at / 2)?[at % 2]), STEPS_PER_METRE));
        let commands = (0..actuators(&body.voxels))
            .map(|at| series(&|frame| body.actuation.get(frame)?.get(at).copied(), STEPS_PER_COMMAND));
        let columns: Vec<Vec<i32>> = coordinates.chain(commands).collect();
        let is_still = columns.iter().all(|column| column.iter().all(|&it| it == column[0]));
        let frames = if is_still { 1 } else { frames };

        let codes: Vec<u32> = columns.iter().flat_map(|column| encoded(&column[..frames])).collect();
        let planes = [0, 8, 16, 24].map(|shift| Vec::from_iter(codes.iter().map(|it| (it >> shift) as u8)));
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
        let stream = encoder.write_all(&planes.concat()).and_then(|()| encoder.finish());
        Self {
            depth,
            materials: body.voxels.iter().map(|voxel| voxel.material as u32).collect(),
            corners: body.voxels.iter().map(|voxel| voxel.corners).collect(),
            points: points as u32,
            frames: frames as u32,
            data: BASE64_STANDARD.encode(stream.expect("memory takes it")),
        }
    }

    /// Refuses what a log of so many `frames` may not have. The error is words to follow the path of the body's key.
    pub(crate) fn check(&self, frames: usize, totals: &mut Totals) -> Result<(), String> {
        if !(0.0..=DEEPEST).contains(&self.depth) {
            return Err(".depth: expected metres, from 0 to 1e6".into());
        }
        if !(1..=frames).contains(&(self.frames as usize)) {
            return Err(format!(".frames: expected from 1 to the log's {frames}, not {}", self.frames));
        }
        let is_sound = |corners: &[u32; 4]| {
            (0..4).all(|at| corners[at] < self.points && !corners[..at].contains(&corners[at]))
        };
        if let Some(voxel) = self.corners.iter().position(|it| !is_sound(it)) {
            return Err(format!(
                ".corners[{voxel}]: expected 4 different points, each below {}",
                self.points
            ));
        }
        let (voxels, points) = (self.voxels()?, self.points as usize);
        let numbers = (2 * points + actuators(&voxels)).saturating_mul(self.frames as usize);
        totals.add([voxels.len(), points, numbers])
    }

    /// Unpacks a body that is sound but for its `data`. The error is words to follow the path of the body's key.
    pub(crate) fn unpack(&self) -> Result<Deformation, String> {
        let (voxels, point_count, frames) = (self.voxels()?, self.points as usize, self.frames as usize);
        let width = 2 * point_count + actuators(&voxels);
        let (count, bytes) = (width * frames, self.inflated(4 * width * frames)?);
        let mut rows = vec![vec![0.0; width]; frames];
        for column in 0..width {
            let steps = if column < 2 * point_count { STEPS_PER_METRE } else { STEPS_PER_COMMAND };
            let code = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|plane| bytes[plane * count + at]));
            let values = decoded((column * frames..(column + 1) * frames).map(code));
            rows.iter_mut().zip(values).for_each(|(row, it)| row[column] = (f64::from(it) / steps) as f32);
        }
        Ok(Deformation { voxels, depth: self.depth, point_count, rows })
    }

    fn voxels(&self) -> Result<Vec<Voxel>, String> {
        if self.materials.is_empty() || self.materials.len() != self.corners.len() {
            return Err(": materials and corners must have one length, of at least 1".into());
        }
        let voxel = |(index, (&code, &corners)): (usize, (&u32, &[u32; 4]))| {
            let material = Material::ALL.into_iter().find(|&it| it as u32 == code);
            let fault = || format!(".materials[{index}]: expected a code from 1 to 5, not {code}");
            Ok(Voxel { material: material.ok_or_else(fault)?, corners })
        };
        self.materials.iter().zip(&self.corners).enumerate().map(voxel).collect()
    }

    /// Stops as soon as there is more than `length`, so that a small file cannot fill the memory.
    fn inflated(&self, length: usize) -> Result<Vec<u8>, String> {
        const BROKEN: &str = ".data: is damaged: it is not a whole zlib stream in base64";
        let (stream, mut bytes) = (BASE64_STANDARD.decode(&self.data).map_err(|_| BROKEN)?, Vec::new());
        ZlibDecoder::new(&stream[..]).take(length as u64 + 1).read_to_end(&mut bytes).map_err(|_| BROKEN)?;
        if bytes.len() != length {
            let way = if bytes.len() > length { "more" } else { "fewer" };
            return Err(format!(".data: is damaged: it has {way} than the {length} bytes promised"));
        }
        Ok(bytes)
    }
}

fn actuators(voxels: &[Voxel]) -> usize {
    voxels.iter().filter(|voxel| voxel.material.is_actuator()).count()
}

/// The zigzag codes of second differences, which are small for a smooth motion.
fn encoded(values: &[i32]) -> impl Iterator<Item = u32> {
    values.iter().scan((0_i32, 0_i32), |(last, rate), &value| {
        let change = value.wrapping_sub(*last).wrapping_sub(*rate);
        (*last, *rate) = (value, rate.wrapping_add(change));
        Some(((change << 1) ^ (change >> 31)) as u32)
    })
}

fn decoded(codes: impl Iterator<Item = u32>) -> impl Iterator<Item = i32> {
    codes.scan((0_i32, 0_i32), |(value, rate), code| {
        *rate = rate.wrapping_add((code >> 1) as i32 ^ -((code & 1) as i32));
        *value = value.wrapping_add(*rate);
        Some(*value)
    })
}
