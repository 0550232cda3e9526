//! Chooses the few colours of a GIF, by splitting boxes of colours as Heckbert's median cut does (1982), but where that
//! most lessens the squared error.
//!
//! Quantisers for photographs weigh a colour by its pixels. Here most pixels are ground, and the robot would get few
//! colours. So a colour weighs the square root of its count.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DVec3, Vec3A};

use crate::Image;

/// The squared errors, in bytes, at which a colour is dithered. A smaller error is not seen, even as a band in a gradient.
/// A larger one belongs to a rare colour at an edge, where a pattern would only be noise.
const DITHERED: Range<f32> = 2.0..50.0;
/// Bayer's order of the pixels in a square of four.
const BAYER: [[usize; 2]; 2] = [[0, 2], [3, 1]];
/// The memory of colours has 2 to this power of slots.
const SLOT_BITS: u32 = 16;

/// How often each colour occurs.
#[derive(Default)]
pub(super) struct Histogram(BTreeMap<[u8; 3], u64>);

impl Histogram {
    pub(super) fn add(&mut self, image: &Image) {
        for run in image.pixels.chunk_by(PartialEq::eq) {
            *self.0.entry(run[0]).or_default() += run.len() as u64;
        }
    }
}

/// Some colours with their weights, which one entry of the palette stands for.
struct Cluster {
    members: Vec<(DVec3, f64)>,
    mean: DVec3,
    /// The weighted sum of squared errors in each channel.
    errors: DVec3,
}

impl Cluster {
    fn of(members: Vec<(DVec3, f64)>) -> Self {
        let total: f64 = members.iter().map(|it| it.1).sum();
        let mean = members.iter().map(|&(color, weight)| color * weight).sum::<DVec3>() / total;
        let errors = members.iter().map(|&(color, weight)| (color - mean) * (color - mean) * weight).sum();
        Self { members, mean, errors }
    }

    /// Splits two or more colours at their mean, in the channel that varies most.
    fn split(self) -> [Self; 2] {
        let channel = self.errors.max_position();
        let (low, high) = self.members.iter().partition(|it| it.0[channel] < self.mean[channel]);
        [low, high].map(Self::of)
    }
}

pub(super) struct Palette {
    pub colors: Vec<[u8; 3]>,
    /// The reds, the greens and the blues of those colours.
    planes: [Vec<f32>; 3],
}

impl Palette {
    /// At most `count` colours that stand for all those of a histogram.
    pub(super) fn new(histogram: &Histogram, count: usize) -> Self {
        let member =
            |(color, &pixels): (&[u8; 3], &u64)| (color.map(f64::from).into(), (pixels as f64).sqrt());
        let mut clusters = vec![Cluster::of(histogram.0.iter().map(member).collect())];
        while clusters.len() < count {
            let error = |index: &usize| clusters[*index].errors.max_element();
            let splittable = (0..clusters.len()).filter(|&it| clusters[it].members.len() > 1);
            let Some(worst) = splittable.max_by(|a, b| error(a).total_cmp(&error(b))) else { break };
            let halves = clusters.swap_remove(worst).split();
            clusters.extend(halves);
        }
        let colors = Vec::from_iter(clusters.iter().map(|it| it.mean.round().to_array().map(|it| it as u8)));
        Self { planes: [0, 1, 2].map(|channel| colors.iter().map(|it| it[channel].into()).collect()), colors }
    }

    /// An index for each pixel.
    pub(super) fn indices(&self, image: &Image) -> Vec<u8> {
        // A picture has a few thousand colours, so nearly every search is spared by remembering those before.
        let mut known = vec![(u32::MAX, [0; 4]); 1 << SLOT_BITS];
        let mut indices = vec![0; image.pixels.len()];
        for (y, (row, pixels)) in
            indices.chunks_mut(image.width).zip(image.pixels.chunks(image.width)).enumerate()
        {
            for (x, (index, &pixel)) in row.iter_mut().zip(pixels).enumerate() {
                let key = u32::from_le_bytes([pixel[0], pixel[1], pixel[2], 0]);
                // Knuth's multiplicative hash.
                let slot = &mut known[(key.wrapping_mul(0x9e37_79b1) >> (u32::BITS - SLOT_BITS)) as usize];
                if slot.0 != key {
                    *slot = (key, self.pattern(pixel));
                }
                *index = slot.1[BAYER[y % 2][x % 2]];
            }
        }
        indices
    }

    /// Four entries whose mean is near a colour, from dark to light. Each makes up for the errors of those before it.
    fn pattern(&self, color: [u8; 3]) -> [u8; 4] {
        let (wanted, mut error) = (channels(color), Vec3A::ZERO);
        let nearest = self.nearest(wanted);
        if !DITHERED.contains(&channels(self.colors[usize::from(nearest)]).distance_squared(wanted)) {
            return [nearest; 4];
        }
        let mut pattern = [0; 4].map(|_| {
            let index = self.nearest(wanted + error);
            error += wanted - channels(self.colors[usize::from(index)]);
            index
        });
        pattern.sort_by_key(|&index| channels(self.colors[usize::from(index)]).element_sum() as u32);
        pattern
    }

    fn nearest(&self, color: Vec3A) -> u8 {
        // With the index in the lowest byte of the squared error, the search is one minimum, which is vectorised.
        let [reds, greens, blues] = &self.planes;
        let entries = reds.iter().zip(greens).zip(blues).zip(0_u32..);
        let ranked = entries.map(|(((red, green), blue), index)| {
            let (red, green, blue) = (red - color.x, green - color.y, blue - color.z);
            ((red * red + green * green + blue * blue).to_bits() & !0xff | index) as i32
        });
        ranked.fold(i32::MAX, i32::min) as u8
    }
}

fn channels(color: [u8; 3]) -> Vec3A {
    color.map(f32::from).into()
}
