//! Captions, in DejaVu Sans. The font is compiled in, since a server may have none.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use glam::{Vec2, Vec3A};

use crate::Image;

/// The most characters that are considered. No caption has room for more.
const LONGEST: usize = 400;

/// Draws one line of text with its middle at a point. Its `height` and the `room` for it are in pixels, and text that is
/// too long loses its own middle, since names mostly differ at their ends.
pub(crate) fn draw(image: &mut Image, text: &str, middle: Vec2, height: f32, room: f32, ink: Vec3A) {
    let font = FontRef::try_from_slice(dejavu::sans::regular()).expect("the font is sound");
    let font = font.as_scaled(height);
    let width = |letters: &[char]| letters.iter().map(|&it| font.h_advance(font.glyph_id(it))).sum::<f32>();
    let whole: Vec<char> = text.chars().map(|it| if it.is_control() { ' ' } else { it }).collect();
    let shortened = |kept: usize| match whole.len() - kept {
        0 => whole.clone(),
        lost => [&whole[..kept / 3], &['…'], &whole[kept / 3 + lost..]].concat(),
    };
    let Some(letters) = (1..=whole.len().min(LONGEST)).rev().map(shortened).find(|it| width(it) <= room)
    else {
        return;
    };
    let baseline = (middle.y + (font.ascent() + font.descent()) / 2.0).round();
    let mut left = middle.x - width(&letters) / 2.0;
    for id in letters.into_iter().map(|it| font.glyph_id(it)) {
        if let Some(glyph) = font.outline_glyph(id.with_scale_and_position(height, point(left, baseline))) {
            let corner = glyph.px_bounds().min;
            glyph.draw(|x, y, cover| {
                image.blend(corner.x as i32 + x as i32, corner.y as i32 + y as i32, ink, cover.min(1.0));
            });
        }
        left += font.h_advance(id);
    }
}
