//! Writes a clip as an animated GIF.
//!
//! All frames share one palette, and dithering follows a fixed pattern. So a colour in one place is always drawn alike,
//! and nothing flickers. A pixel that has not changed since the frame before is transparent, which compresses well.

mod palette;

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use rayon::prelude::*;

use self::palette::{Histogram, Palette};
use crate::Clip;

/// The most frames a second of a GIF. Its delays are in hundredths of a second, and browsers slow down a delay of one.
pub const FASTEST_GIF: f64 = 50.0;
/// How many frames are drawn beforehand, to choose the palette.
const SURVEYED: usize = 10;
/// The index that leaves a pixel as it was. The palette's colours have the indices below it.
const UNCHANGED: u8 = u8::MAX;

/// Writes a GIF that loops for ever. The clip's rate must be at most [`FASTEST_GIF`].
pub fn write_gif(clip: &Clip, output: &mut dyn Write) -> io::Result<()> {
    let (mut histogram, surveyed) = (Histogram::default(), clip.frames.min(SURVEYED));
    for sample in 0..surveyed {
        histogram.add(&clip.draw(sample * (clip.frames - 1) / (surveyed - 1).max(1)));
    }
    let palette = Palette::new(&histogram, UNCHANGED.into());
    let mut table = palette.colors.clone();
    table.resize(usize::from(UNCHANGED) + 1, [0; 3]);

    let [width, height] = clip.view.size.map(|side| side as u16);
    let mut encoder = Encoder::new(output, width, height, table.as_flattened()).map_err(io::Error::other)?;
    encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
    // Each frame starts at the nearest hundredth of a second, so that rounding never adds up.
    let start = |frame: usize| (100.0 * frame as f64 / clip.rate).round();
    let mut shown: Option<Vec<u8>> = None;
    for batch in clip.batches() {
        let mut indexed: Vec<_> =
            batch.clone().into_par_iter().map(|it| palette.indices(&clip.draw(it))).collect();
        let encode = |(place, number): (usize, usize)| {
            let before = place.checked_sub(1).map_or(shown.as_ref(), |it| indexed.get(it));
            let mut frame = Frame {
                width,
                height,
                delay: (start(number + 1) - start(number)) as u16,
                dispose: DisposalMethod::Keep,
                transparent: before.and(Some(UNCHANGED)),
                buffer: changes(&indexed[place], before).into(),
                ..Frame::default()
            };
            frame.make_lzw_pre_encoded();
            frame
        };
        for frame in batch.into_par_iter().enumerate().map(encode).collect::<Vec<_>>() {
            encoder.write_lzw_pre_encoded_frame(&frame).map_err(io::Error::other)?;
        }
        shown = indexed.pop();
    }
    encoder.into_inner().map(drop).map_err(io::Error::other)
}

/// A frame's indices, with [`UNCHANGED`] for pixels that are as they were `before`. A run of one colour is never broken
/// for that, since LZW thrives on runs.
fn changes(indices: &[u8], before: Option<&Vec<u8>>) -> Vec<u8> {
    let Some(before) = before else { return indices.to_vec() };
    let mut last = UNCHANGED;
    let change = |(&index, &old): (&u8, &u8)| {
        last = if index == old && index != last { UNCHANGED } else { index };
        last
    };
    indices.iter().zip(before).map(change).collect()
}
