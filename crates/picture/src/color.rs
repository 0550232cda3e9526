//! Colours. They are red, green and blue as displayed (sRGB), from 0 to 1, unless they are said to be linear.

use std::sync::LazyLock;

use glam::Vec3A;
use replay::review::{Color, Scene};

/// The colours of a log's surroundings.
#[derive(Clone, Copy)]
pub(crate) struct Theme {
    pub background: Vec3A,
    pub ground: Vec3A,
}

impl Theme {
    pub(crate) fn of(scene: &Scene, is_dark: bool) -> Self {
        let [background, ground] = match (scene.water == Some(true), is_dark) {
            (false, false) => [0xf4f6f8, 0xe3e7ec],
            (false, true) => [0x15181d, 0x2c323b],
            (true, false) => [0x8ccbe3, 0x9fcdd6],
            (true, true) => [0x0d3652, 0x1b4a60],
        };
        let or =
            |given: &Option<Color>, usual| given.as_ref().map_or(hex(usual), |it| Vec3A::from_slice(&it.0));
        Self { background: or(&scene.background, background), ground: or(&scene.ground_color, ground) }
    }
}

/// The colour that is written `#rrggbb`.
pub(crate) fn hex(digits: u32) -> Vec3A {
    let [_, channels @ ..] = digits.to_be_bytes();
    from_bytes(channels)
}

pub(crate) fn is_light(color: Vec3A) -> bool {
    color.element_sum() > 1.5
}

/// The colour of letters and outlines on a background.
pub(crate) fn ink_on(background: Vec3A) -> Vec3A {
    hex(if is_light(background) { 0x1c2128 } else { 0xe8ecf1 })
}

pub(crate) fn from_bytes(bytes: [u8; 3]) -> Vec3A {
    Vec3A::from(bytes.map(f32::from)) / 255.0
}

#[inline]
pub(crate) fn to_bytes(color: Vec3A) -> [u8; 3] {
    // Adding 2²³ leaves the rounded number in the lowest bits, for all channels at once. Casts would take one at a time.
    let rounded = color.max(Vec3A::ZERO).min(Vec3A::ONE) * 255.0 + 8_388_608.0;
    rounded.to_array().map(|channel| channel.to_bits() as u8)
}

/// Undoes the transfer function of sRGB (IEC 61966-2-1), since only linear light can be added and multiplied.
pub(crate) fn to_linear(color: Vec3A) -> Vec3A {
    color.map(|it| if it <= 0.04045 { it / 12.92 } else { libm::powf((it + 0.055) / 1.055, 2.4) })
}

/// Applies the transfer function of sRGB, by a table whose steps are less than a byte's.
#[inline]
pub(crate) fn from_linear(light: Vec3A) -> Vec3A {
    const STEPS: usize = 4095;
    static TABLE: LazyLock<[f32; STEPS + 1]> = LazyLock::new(|| {
        std::array::from_fn(|step| match step as f32 / STEPS as f32 {
            dim @ ..=0.0031308 => 12.92 * dim,
            bright => 1.055 * libm::powf(bright, 1.0 / 2.4) - 0.055,
        })
    });
    let table = &*TABLE;
    (light * STEPS as f32 + 0.5).map(|step| table[(step as u32 as usize).min(STEPS)])
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
#[inline]
pub(crate) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
