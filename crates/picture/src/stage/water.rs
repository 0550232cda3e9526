//! Water: light from above, and motes that stay where they are, so that whatever the camera follows is seen to move.

use base::Seed;
use glam::{Vec2, Vec3A, vec2, vec3a};

use super::camera::Camera;
use super::raster::Band;
use crate::color::smoothstep;

const MOTES: usize = 1800;
/// The side of the cube of motes that is repeated through all of space, in sides of the ground's squares.
const SPAN: f32 = 14.0;
/// The mean radius of a mote, in the same unit.
const RADIUS: f32 = 0.02;
const MOTE_COLOR: Vec3A = vec3a(0.92, 0.98, 1.0);
/// The shafts of light fan out from a point above the picture, which is given in heights of the picture from the middle
/// of its top.
const SOURCE: Vec2 = vec2(-0.45, -1.1);
/// The number of directions from that point for which the light is tabulated.
const SHAFTS: usize = 2048;

pub(super) struct Water {
    /// For each row of the picture: its colour, and how much a shaft adds to that.
    rows: Vec<(Vec3A, f32)>,
    source: Vec2,
    shafts: Vec<f32>,
    /// Each mote's projected place, its radius in pixels, and its opacity.
    motes: Vec<(Vec3A, f32, f32)>,
}

impl Water {
    /// The water that a camera sees. `side` is that of the ground's squares.
    pub(super) fn new(camera: &Camera, color: Vec3A, side: f32) -> Self {
        let (deep, shallow) = (color * vec3a(0.4, 0.62, 0.75), color + vec3a(0.08, 0.12, 0.11));
        let row = |y: usize| {
            let rise = camera.ray(vec2(camera.size.x / 2.0, y as f32)).normalize().y;
            let shaft = 0.06 * smoothstep(1.0, 0.0, y as f32 / camera.size.y) * shallow.y;
            (deep.lerp(shallow, smoothstep(-0.8, 0.15, rise)), shaft)
        };
        let shaft = |index: usize| {
            let waves = [0.047, 0.113, 0.181].map(|rate| libm::sinf(rate * index as f32));
            smoothstep(-0.5, 3.0, waves.iter().sum())
        };
        Self {
            rows: (0..=camera.size.y as usize).map(row).collect(),
            source: vec2(camera.size.x / 2.0, 0.0) + SOURCE * camera.size.y,
            shafts: (0..SHAFTS).map(shaft).collect(),
            motes: motes(camera, side),
        }
    }

    /// The colour of open water at a point.
    #[inline]
    pub(super) fn color(&self, point: Vec2) -> Vec3A {
        let (color, strength) = self.rows[(point.y as u32 as usize).min(self.rows.len() - 1)];
        let way = point - self.source;
        let direction = (0.5 + 0.5 * way.x / (way.x.abs() + way.y)) * SHAFTS as f32;
        color + strength * self.shafts[(direction as u32 as usize).min(SHAFTS - 1)]
    }

    pub(super) fn draw_motes(&self, band: &mut Band) {
        self.motes.iter().for_each(|&(place, radius, opacity)| band.disc(place, radius, MOTE_COLOR, opacity));
    }
}

/// Puts each mote in whichever copy of the cube is nearest to the camera's target. A mote fades out before it leaps to
/// the next copy, and before it comes so near to the eye that it would hide something.
fn motes(camera: &Camera, side: f32) -> Vec<(Vec3A, f32, f32)> {
    let (mut stream, span, target) = (Seed::new(1).stream(), SPAN * side, camera.shot.target);
    let mote = |_| {
        let [x, y, z, size] = std::array::from_fn(|_| stream.unit());
        let offset = (vec3a(x, y, z) - target / span).fract_gl() - 0.5;
        let place = camera.project(target + span * offset);
        let radius = RADIUS * side * (0.5 + size) * camera.focal / place.z;
        let fading = smoothstep(0.5, 0.3, offset.length()) * smoothstep(0.04, 0.2, place.z / span);
        (fading > 0.0).then(|| (place, radius.max(1.0), 0.7 * fading * radius.min(1.0)))
    };
    (0..MOTES).filter_map(mote).collect()
}
