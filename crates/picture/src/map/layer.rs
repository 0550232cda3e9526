//! The colours of a map's layers.

use glam::Vec4;
use replay::swarm::{Holds, LayerPictures};

use crate::color::hex;

/// The world's layers take these in turn.
const LAYER_COLORS: [u32; 7] = [0xc98a3d, 0xf0c514, 0x8a6fdf, 0xee5544, 0x3fb950, 0xb05fe0, 0x2bb5c4];
/// For the values in a layer of colours, from 1.
const CELL_COLORS: [u32; 8] =
    [0xe5484d, 0x30a46c, 0x3e8bff, 0xf0c514, 0xb05fe0, 0x2bb5c4, 0xf28c28, 0xe86fb0];
/// The opacity of the greatest amount, and of a colour.
const STRONGEST: f32 = 0.72;
/// Opacity is an amount's share of the peak to this power, so that a faint trail shows beside a busy one.
const CONTRAST: f32 = 0.35;

/// The paint for each byte in a picture of a layer, whose greatest value is `peak`. A byte of 0 is clear.
pub(super) fn paints(layer: &LayerPictures, peak: f32, is_on_light: bool) -> [Vec4; 256] {
    let greatest = layer.pictures.iter().map(|it| it.1).fold(f32::MIN_POSITIVE, f32::max);
    std::array::from_fn(|byte| {
        let share = byte as f32 / 255.0;
        let (color, opacity) = match layer.holds {
            _ if byte == 0 => return Vec4::ZERO,
            Holds::Walls => (if is_on_light { 0x4a535f } else { 0x98a2af }, share.sqrt()),
            Holds::Colours => (CELL_COLORS[(byte - 1) % CELL_COLORS.len()], STRONGEST),
            Holds::Amounts | Holds::Trails => (
                LAYER_COLORS[layer.index % LAYER_COLORS.len()],
                STRONGEST * libm::powf(share * share * peak.max(0.0) / greatest, CONTRAST),
            ),
        };
        hex(color).extend(1.0) * opacity
    })
}
