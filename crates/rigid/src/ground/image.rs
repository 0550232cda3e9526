//! Terrain from an image.

use std::f32::consts::SQRT_2;
use std::io::Cursor;

use base::Invalid;
use environment::Files;
use physics::{ContactMaterial, Heightfield, Vec2};
use png::{BitDepth, Decoder, Limits, Transformations};

use super::MOST_CELLS;
use super::terrain::Image;

/// The most pixels on each side of an image.
const MOST_PIXELS: u32 = 4096;

/// The brightness of an image from 0 to 1, on a square grid that a heightfield can hold. The shorter side is padded.
pub struct HeightImage {
    side: usize,
    /// Row by row, from the top.
    levels: Vec<f32>,
}

impl HeightImage {
    /// Reads a PNG file. A larger image than a heightfield can hold is averaged down. What is transparent is black.
    pub fn decode(file: &[u8]) -> Result<Self, String> {
        let unreadable = |error| format!("is not a PNG image that can be read: {error}");
        let mut decoder = Decoder::new_with_limits(Cursor::new(file), Limits::default());
        decoder.set_transformations(Transformations::EXPAND);
        let mut reader = decoder.read_info().map_err(unreadable)?;
        let (width, height) = reader.info().size();
        if width.max(height) > MOST_PIXELS {
            return Err(format!(
                "has {width} × {height} pixels, and the limit is {MOST_PIXELS} on each side"
            ));
        }
        let mut bytes = vec![0; reader.output_buffer_size().expect("its size has been checked")];
        let frame = reader.next_frame(&mut bytes).map_err(unreadable)?;
        let depth = if frame.bit_depth == BitDepth::Sixteen { 2 } else { 1 };

        let (width, height, longer) = (width as usize, height as usize, width.max(height) as usize);
        let side = longer.min(MOST_CELLS - 1);
        let cell = |pixel: usize, pixels: usize| (pixel + (longer - pixels) / 2) * side / longer;
        let mut sums = vec![(0.0, 0.0); side * side];
        for (index, pixel) in bytes.chunks(depth * frame.color_type.samples()).enumerate() {
            let sum = &mut sums[cell(index / width, height) * side + cell(index % width, width)];
            *sum = (sum.0 + brightness(pixel, depth), sum.1 + 1.0);
        }
        Ok(Self { side, levels: sums.into_iter().map(|(sum, count)| sum / f32::max(count, 1.0)).collect() })
    }

    /// The level of the cell at a point, which is given in sides of the image from its centre.
    fn level(&self, point: Vec2) -> f32 {
        let [column, row] = [0.5 + point.x, 0.5 - point.y].map(|it| (it * self.side as f32).floor());
        let is_within = [column, row].iter().all(|it| (0.0..self.side as f32).contains(it));
        if is_within { self.levels[row as usize * self.side + column as usize] } else { 0.0 }
    }
}

/// The brightness of a pixel whose samples each have `depth` bytes, with the most significant first.
fn brightness(pixel: &[u8], depth: usize) -> f32 {
    let sample = |at: usize| {
        f32::from(u16::from_be_bytes([pixel[at * depth], pixel[at * depth + depth - 1]])) / 65535.0
    };
    match pixel.len() / depth {
        1 => sample(0),
        2 => sample(0) * sample(1),
        count => (sample(0) + sample(1) + sample(2)) / 3.0 * if count == 4 { sample(3) } else { 1.0 },
    }
}

/// The hills of an image, which are level around some points. Each corner is at the centre of a cell of the image.
pub(super) fn hills(
    terrain: &Image,
    friction: f32,
    level_points: &[Vec2],
    files: &Files,
) -> Result<Heightfield, Invalid> {
    let missing = || Invalid::new("an \"image\" terrain needs the key \"path\"");
    let image: &HeightImage = files.get(&terrain.path).ok_or_else(missing)?;
    let [height, extent, clearing] = [terrain.height, terrain.extent, terrain.clearing].map(|it| it as f32);
    let (spacing, material) =
        (extent / image.side as f32, ContactMaterial { friction, ..ContactMaterial::default() });
    let hills = Heightfield::new(image.side + 1, spacing, material, |at| {
        // A corner shapes the ground for up to a diagonal around it.
        let is_near = |point: &&Vec2| clearing > 0.0 && point.distance(at) < clearing + spacing * SQRT_2;
        height * image.level(*level_points.iter().find(is_near).unwrap_or(&at) / extent)
    });
    if hills.triangles().next().is_none() {
        return Err(Invalid::at(
            "path",
            "the image is black wherever it is not levelled, so there are no hills",
        ));
    }
    Ok(hills)
}
