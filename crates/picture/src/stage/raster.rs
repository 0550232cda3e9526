//! Some rows of a picture in the making. Each pixel has eight samples of depth and colour, and is shaded once for each
//! triangle that covers any of them, as a graphics card does it.

use std::ops::Range;

use glam::{BVec4A, Vec2, Vec3A, Vec4, vec2, vec4};

use super::edges::Edges;
use crate::color;

const SAMPLES: usize = 8;
/// Direct3D's standard pattern, in sixteenths of a pixel from its middle. No two samples share a row or a column.
const ACROSS: [f32; SAMPLES] = [1.0, -1.0, 5.0, -3.0, -5.0, -7.0, 3.0, 7.0];
const DOWN: [f32; SAMPLES] = [-3.0, 3.0, 1.0, -5.0, 5.0, -1.0, 7.0, -7.0];
/// A mask has a bit for each sample.
const ALL: u32 = (1 << SAMPLES) - 1;
/// The ground's nearness is multiplied by this, so that what lies flat on the ground shows.
const SETBACK: f32 = 0.9999;

/// A number for each sample of a pixel.
type Lanes = [Vec4; 2];

#[derive(Clone, Copy, Default)]
struct Pixel {
    nearness: Lanes,
    /// Red, green, blue and opacity, with the first three multiplied by the last. The backdrop shows through the rest.
    colors: [[u8; 4]; SAMPLES],
}

impl Pixel {
    #[inline]
    fn mean(&self) -> Vec4 {
        // Two channels are summed at a time, in the two halves of a word.
        let words = self.colors.map(u32::from_le_bytes);
        let [even, odd] = [0, 8].map(|shift| words.iter().map(|it| it >> shift & 0x00ff_00ff).sum::<u32>());
        Vec4::from([even, odd, even >> 16, odd >> 16].map(|it| f32::from(it as u16))) / (255 * SAMPLES) as f32
    }

    /// Has some samples hide whatever is less near than this.
    #[inline]
    fn hide_behind(&mut self, mask: u32, nearness: Lanes) {
        if mask == ALL {
            self.nearness = nearness;
            return;
        }
        for (half, kept) in self.nearness.iter_mut().enumerate() {
            let is_set = BVec4A::from_array(std::array::from_fn(|lane| mask >> (4 * half + lane) & 1 == 1));
            *kept = Vec4::select(is_set, nearness[half], *kept);
        }
    }

    #[inline]
    fn paint(&mut self, mask: u32, color: Vec3A, opacity: f32) {
        let [red, green, blue] = color::to_bytes(color.min(Vec3A::ONE) * opacity);
        let paint = [red, green, blue, (255.0 * opacity + 0.5) as u8];
        if mask == ALL && paint[3] == u8::MAX {
            self.colors = [paint; SAMPLES];
            return;
        }
        let clear = u16::from(u8::MAX - paint[3]);
        for (_, sample) in self.colors.iter_mut().enumerate().filter(|(index, _)| mask >> index & 1 == 1) {
            let through = sample.map(|it| ((u16::from(it) * clear + 127) / 255) as u8);
            *sample = std::array::from_fn(|channel| paint[channel].saturating_add(through[channel]));
        }
    }
}

/// A linear function of the point, at the samples of any pixel.
struct Sampled {
    coefficients: Vec3A,
    offsets: Lanes,
}

impl Sampled {
    #[inline]
    fn new(coefficients: Vec3A) -> Self {
        let half = |first: usize| {
            let [across, down] = [ACROSS, DOWN].map(|it| Vec4::from_slice(&it[first..]) / 16.0);
            across * coefficients.x + down * coefficients.y
        };
        Self { coefficients, offsets: [half(0), half(4)] }
    }

    #[inline]
    fn at(&self, middle: Vec2) -> Lanes {
        let value = self.coefficients.x * middle.x + (self.coefficients.y * middle.y + self.coefficients.z);
        self.offsets.map(|offset| offset + value)
    }
}

/// The mask of the samples at which one number is at least another.
#[inline]
fn at_least(values: Lanes, least: Lanes) -> u32 {
    values[0].cmpge(least[0]).bitmask() | values[1].cmpge(least[1]).bitmask() << 4
}

/// A band of rows.
pub(super) struct Band {
    width: usize,
    rows: Range<usize>,
    /// The nearness of the ground, which hides what is under it.
    floor: Sampled,
    /// For each pixel, its index in `touched`. Most pixels show only the backdrop, and share the blank one at index 0.
    indices: Vec<u32>,
    touched: Vec<Pixel>,
}

impl Band {
    pub(super) fn new(width: usize, rows: Range<usize>, floor: Option<Vec3A>) -> Self {
        let (indices, floor) =
            (vec![0; width * rows.len()], Sampled::new(floor.unwrap_or_default() * SETBACK));
        Self { width, rows, floor, indices, touched: vec![Pixel::default()] }
    }

    /// The top left corner and the bottom right corner.
    pub(super) fn corners(&self) -> [Vec2; 2] {
        [vec2(0.0, self.rows.start as f32), vec2(self.width as f32, self.rows.end as f32)]
    }

    /// A bit for each side of the band that a projected place lies beyond. A triangle whose corners share a bit is unseen.
    #[inline]
    pub(super) fn outcode(&self, place: Vec3A) -> u32 {
        let [from, to] = self.corners();
        let sides = vec4(from.x, from.y, -to.x, -to.y) * place.z;
        vec4(place.x, place.y, -place.x, -place.y).cmplt(sides).bitmask() | u32::from(place.z <= 0.0) << 4
    }

    /// Those of a pixel's samples in `mask` at which something of this nearness is not hidden, and the pixel if there are any.
    #[inline]
    fn unhidden(&mut self, x: usize, y: usize, nearness: Lanes, mask: u32) -> Option<(u32, &mut Pixel)> {
        let index = &mut self.indices[(y - self.rows.start) * self.width + x];
        let mask = mask
            & at_least(nearness, self.floor.at(middle_of(x, y)))
            & at_least(nearness, self.touched[*index as usize].nearness);
        if mask == 0 {
            return None;
        }
        if *index == 0 {
            *index = self.touched.len() as u32;
            self.touched.push(Pixel::default());
        }
        Some((mask, &mut self.touched[*index as usize]))
    }

    /// Draws a triangle. `shade` gives its colour at a point within it. Only an opaque triangle hides what is drawn later.
    #[inline]
    pub(super) fn triangle(&mut self, edges: &Edges, opacity: f32, shade: impl Fn(Vec2) -> Vec3A) {
        let (sides, plane) = (edges.functions.map(Sampled::new), Sampled::new(edges.plane(Vec3A::ONE)));
        for (y, columns) in edges.spans(self.width, self.rows.clone(), 0.5) {
            for x in columns {
                let middle = middle_of(x, y);
                let inside =
                    sides.iter().fold(ALL, |mask, it| mask & at_least(it.at(middle), [Vec4::ZERO; 2]));
                let nearness = plane.at(middle);
                let Some((mask, pixel)) = self.unhidden(x, y, nearness, inside) else { continue };
                // The pixel's middle may be outside the triangle, and far off its surface if that is seen edge on.
                let first = mask.trailing_zeros() as usize;
                let point =
                    if inside == ALL { middle } else { middle + vec2(ACROSS[first], DOWN[first]) / 16.0 };
                pixel.paint(mask, shade(point), opacity);
                if opacity >= 1.0 {
                    pixel.hide_behind(mask, nearness);
                }
            }
        }
    }

    /// Draws a disc with a soft edge, around a projected place. Its radius is in pixels.
    pub(super) fn disc(&mut self, place: Vec3A, radius: f32, color: Vec3A, opacity: f32) {
        let (centre, nearness) = (vec2(place.x, place.y) / place.z, [Vec4::splat(place.z.recip()); 2]);
        let (from, to) = (centre - radius, centre + radius + 1.0);
        for y in self.rows.start.max(from.y as usize)..self.rows.end.min(to.y as usize) {
            for x in from.x as usize..self.width.min(to.x as usize) {
                let cover = color::smoothstep(radius, 0.5 * radius, middle_of(x, y).distance(centre));
                if let Some((mask, pixel)) = self.unhidden(x, y, nearness, ALL) {
                    pixel.paint(mask, color, opacity * cover);
                }
            }
        }
    }

    /// Averages each pixel's samples, over the colour that `backdrop` gives for its middle.
    pub(super) fn resolve(&self, pixels: &mut [[u8; 3]], backdrop: impl Fn(Vec2) -> Vec3A) {
        let rows = pixels.chunks_mut(self.width).zip(self.indices.chunks(self.width));
        for (y, (pixels, indices)) in self.rows.clone().zip(rows) {
            for (x, (pixel, &index)) in pixels.iter_mut().zip(indices).enumerate() {
                let mean = if index == 0 { Vec4::ZERO } else { self.touched[index as usize].mean() };
                let behind = if mean.w < 1.0 { backdrop(middle_of(x, y)) } else { Vec3A::ZERO };
                *pixel = color::to_bytes(Vec3A::from_vec4(mean) + behind * (1.0 - mean.w));
            }
        }
    }
}

#[inline]
fn middle_of(x: usize, y: usize) -> Vec2 {
    vec2(x as i32 as f32, y as i32 as f32) + 0.5
}
