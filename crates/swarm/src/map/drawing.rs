//! A map that someone has drawn, as text or as a picture.

use std::io::Cursor;

use base::Invalid;
use indexmap::IndexMap;
use png::{ColorType, Decoder, Limits, Transformations};

use super::{MOST_CELLS, Map, Paint, check_size};
use crate::GROUND;

/// The marks that need no legend. The legend's own marks come after these, in its order.
const OPEN: u8 = 0;
const WALL: u8 = 1;
const MOST_KEYS: usize = 250;

pub(super) struct Drawing {
    pub size: [u32; 2],
    /// Each pixel's or character's mark, row by row from the top.
    marks: Vec<u8>,
}

impl Drawing {
    /// Reads text, in which `#` is a wall, and `.` or a space is open. Short rows are open to their ends.
    pub(super) fn of_text(text: &str, legend: &IndexMap<String, Paint>) -> Result<Self, Invalid> {
        let one_character = |key: &str| key.chars().next().filter(|it| it.len_utf8() == key.len());
        let mut keys = keys(legend, one_character, "one character of the map")?;
        keys.extend([('#', WALL), ('.', OPEN), (' ', OPEN)]);

        let rows = rows(text);
        let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
        let size = [width, rows.len()].map(|side| side as u32);
        check_size(size).map_err(|why| Invalid::at("map", why))?;
        let mut marks = vec![OPEN; width * rows.len()];
        for ((number, row), marks) in (1..).zip(rows).zip(marks.chunks_mut(width)) {
            for ((column, character), mark) in (1..).zip(row.chars()).zip(marks) {
                let unknown = || {
                    let found = format!("row {number} of the map has {character:?} in column {column}");
                    let rule = "which is not in the legend; # is a wall, and . is open";
                    Invalid::at("map", format!("{found}, {rule}"))
                };
                *mark = keys.iter().find(|key| key.0 == character).ok_or_else(unknown)?.1;
            }
        }
        Ok(Self { size, marks })
    }

    /// Reads a picture against a white background. Each pixel counts as one of the legend's colours, black or white.
    pub(super) fn of_png(file: &[u8], legend: &IndexMap<String, Paint>) -> Result<Self, Invalid> {
        let mut keys = keys(legend, colour, "a colour of the image, such as \"#ff0000\"")?;
        keys.extend([([0; 3], WALL), ([255; 3], OPEN)]);

        let (size, pixels, kind) = decode(file).map_err(|why| Invalid::at("image", why))?;
        let mut last = (&[][..], OPEN);
        let mark = |pixel| {
            if pixel != last.0 {
                last = (pixel, mark_of(against_white(pixel), &keys));
            }
            last.1
        };
        Ok(Self { size, marks: pixels.chunks(kind.samples()).map(mark).collect() })
    }

    /// Stretches the drawing over a map. `legend` has the layers and values of each key.
    pub(super) fn paint(&self, map: &mut Map, legend: &[Vec<(usize, f32)>]) {
        let paints = [&[Vec::new(), vec![(GROUND, 1.0)]], legend].concat();
        let ([width, height], [columns, rows]) = (map.grid.size().map(u64::from), self.size.map(u64::from));
        let footprint = |at: u64, cells: u64, marks: u64| {
            at * marks / cells..((at + 1) * marks / cells).max(at * marks / cells + 1)
        };
        for (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
            let within = footprint(y, height, rows)
                .flat_map(|row| footprint(x, width, columns).map(move |it| (rows - 1 - row) * columns + it));
            // When a drawing is shrunk, a thin wall must not be lost, nor a small mark.
            let mark = within
                .map(|it| usize::from(self.marks[it as usize]))
                .max_by_key(|&it| (paints[it].contains(&(GROUND, 1.0)), it));
            for &(layer, value) in &paints[mark.unwrap_or_default()] {
                map.layers[layer].set((y * width + x) as usize, value);
            }
        }
    }
}

/// The mark of the colour that a pixel was most likely painted in. The last two `keys` are black and white.
///
/// A smooth brush blends its colour with the paper or a wall, and the blend may lie nearest to a third colour, as grey does
/// to many a green. So the pixel is matched to a line from a key to black or white, and takes that line's nearer end.
fn mark_of(pixel: [u8; 3], keys: &[([u8; 3], u8)]) -> u8 {
    /// How much the distance to that end counts, so that a colour which is slightly off stays with its own key.
    const END_WEIGHT: f32 = 0.05;
    let gap =
        |a: [u8; 3], b: [u8; 3]| (0..3).map(|it| u32::from(a[it].abs_diff(b[it])).pow(2)).sum::<u32>() as f32;
    let line = |first: ([u8; 3], u8), second: ([u8; 3], u8)| {
        let (near, far) =
            if gap(pixel, first.0) <= gap(pixel, second.0) { (first, second) } else { (second, first) };
        // These distances are all squared, and `along` follows from the law of cosines.
        let (to_near, length) = (gap(pixel, near.0), gap(near.0, far.0).max(1.0));
        let along = (to_near + length - gap(pixel, far.0)).max(0.0) / 2.0;
        (to_near - along * along / length + END_WEIGHT * to_near, near.1)
    };
    let lines =
        keys.iter().flat_map(|&key| keys[keys.len() - 2..].iter().map(move |&paper| line(key, paper)));
    lines.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are black and white").1
}

/// What each key of a legend stands for, and its mark.
fn keys<K>(
    legend: &IndexMap<String, Paint>,
    read: impl Fn(&str) -> Option<K>,
    wanted: &str,
) -> Result<Vec<(K, u8)>, Invalid> {
    if legend.len() > MOST_KEYS {
        return Err(Invalid::at("legend", format!("a legend has at most {MOST_KEYS} keys")));
    }
    let key = |(key, mark): (&String, u8)| {
        let unfit =
            || Invalid::at(key, format!("a key of the legend is {wanted}, not {key:?}")).within("legend");
        Ok((read(key).ok_or_else(unfit)?, mark))
    };
    legend.keys().zip(WALL + 1..).map(key).collect()
}

/// The rows of a map, without the blank lines around them or the indentation that they all share.
fn rows(text: &str) -> Vec<&str> {
    let all: Vec<&str> =
        text.trim_end().lines().map(str::trim_end).skip_while(|row| row.is_empty()).collect();
    let indentation = |row: &&str| row.len() - row.trim_start_matches([' ', '\t']).len();
    let shared = all.iter().filter(|row| !row.is_empty()).map(indentation).min().unwrap_or(0);
    all.into_iter().map(|row| row.get(shared..).unwrap_or_default()).collect()
}

fn colour(key: &str) -> Option<[u8; 3]> {
    let digits =
        key.strip_prefix('#').filter(|it| it.len() == 6 && it.bytes().all(|it| it.is_ascii_hexdigit()))?;
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue])
}

/// A PNG file's size and pixels, with 8 bits to each sample.
fn decode(file: &[u8]) -> Result<([u32; 2], Vec<u8>, ColorType), String> {
    if !file.starts_with(b"\x89PNG") {
        return Err("the image is not a PNG file; save it as one".into());
    }
    let damaged = |error: png::DecodingError| format!("the image is damaged: {error}");
    let mut decoder = Decoder::new_with_limits(Cursor::new(file), Limits { bytes: 4 * MOST_CELLS as usize });
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(damaged)?;
    let size = reader.info().size().into();
    check_size(size)?;
    let mut pixels = vec![0; reader.output_buffer_size().expect("its size has been checked")];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    Ok((size, pixels, frame.color_type))
}

fn against_white(pixel: &[u8]) -> [u8; 3] {
    let (colour, opacity) = match *pixel {
        [grey] => ([grey; 3], u8::MAX),
        [grey, opacity] => ([grey; 3], opacity),
        [red, green, blue] => ([red, green, blue], u8::MAX),
        _ => ([pixel[0], pixel[1], pixel[2]], pixel[3]),
    };
    colour.map(|part| u8::MAX - (u32::from(u8::MAX - part) * u32::from(opacity) / 255) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_soft_edge_of_a_stroke_is_the_strokes_colour_or_the_papers() {
        let (green, red, maroon) = ([0x22, 0xb1, 0x4c], [0xed, 0x1c, 0x24], [0x88, 0, 0x15]);
        let keys = [(green, 2), (red, 3), (maroon, 4), ([0; 3], WALL), ([255; 3], OPEN)];
        for (colour, mark) in [(green, 2), (red, 3), ([0; 3], WALL)] {
            for opacity in (0..=u8::MAX).filter(|it| it.abs_diff(128) > 2) {
                let pixel = against_white(&[colour[0], colour[1], colour[2], opacity]);
                assert_eq!(mark_of(pixel, &keys), if opacity > 128 { mark } else { OPEN }, "{pixel:?}");
            }
        }
        assert_eq!(mark_of([0x90, 0x08, 0x18], &keys), 4);
    }
}
