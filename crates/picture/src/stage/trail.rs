//! The way that a robot's centre has come.

use glam::{Vec3A, Vec3Swizzles};

use super::camera::Camera;
use super::edges::Edges;
use super::raster::Band;

const MOST_POINTS: usize = 4000;
/// Half the line's width, as a share of the picture's height, and its least value in pixels.
const HALF_WIDTH: f32 = 1.0 / 450.0;
const THINNEST: f32 = 0.7;

pub(super) struct Trail {
    /// Moments, each with the place of the centre.
    points: Vec<(f64, Vec3A)>,
    color: Vec3A,
}

/// A trail as one picture shows it: a strip of even width that faces the camera.
pub(super) struct Ribbon {
    /// The projected corners of each segment.
    segments: Vec<[Vec3A; 4]>,
    color: Vec3A,
}

impl Trail {
    pub(super) fn new(frames: usize, centre: impl Fn(f64) -> Vec3A, color: Vec3A) -> Self {
        let moments = (0..frames).step_by(frames.div_ceil(MOST_POINTS)).map(|frame| frame as f64);
        Self { points: moments.map(|frame| (frame, centre(frame))).collect(), color }
    }

    /// The trail from the start up to a moment.
    pub(super) fn ribbon(&self, frame: f64, camera: &Camera) -> Ribbon {
        let half_width = (HALF_WIDTH * camera.size.y).max(THINNEST);
        let segment = |pair: &[(f64, Vec3A)]| {
            let share = ((frame - pair[0].0) / (pair[1].0 - pair[0].0)).min(1.0);
            let [from, to] =
                [pair[0].1, pair[0].1.lerp(pair[1].1, share as f32)].map(|it| camera.project(it));
            let along = (to.xy() / to.z - from.xy() / from.z).try_normalize()? * half_width;
            // Each segment overlaps the next, which fills the notch at a bend.
            let corner = |end: Vec3A, ahead: f32, aside: f32| {
                end + Vec3A::from((along * ahead + along.perp() * aside).extend(0.0)) * end.z
            };
            let corners = [(from, -0.5, -1.0), (from, -0.5, 1.0), (to, 0.5, 1.0), (to, 0.5, -1.0)];
            (from.z > 0.0 && to.z > 0.0).then(|| corners.map(|(end, ahead, aside)| corner(end, ahead, aside)))
        };
        let passed = self.points.windows(2).take_while(|pair| pair[0].0 < frame);
        Ribbon { segments: passed.filter_map(segment).collect(), color: self.color }
    }
}

impl Ribbon {
    pub(super) fn draw(&self, band: &mut Band) {
        for &[a, b, c, d] in &self.segments {
            if band.outcode(a) & band.outcode(b) & band.outcode(c) & band.outcode(d) == 0 {
                for edges in [[a, b, c], [a, c, d]].into_iter().filter_map(Edges::of) {
                    band.triangle(&edges, 1.0, |_| self.color);
                }
            }
        }
    }
}
