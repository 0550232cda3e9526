//! A rover as an arrowhead, whose shape tells its group. A dot in its middle is a load.

use glam::{Vec2, Vec3A, vec2};
use replay::swarm::RoverState;

use crate::Image;

/// For each group in turn, the left half of its rovers' outline from nose to tail, in radii forward and leftward.
const OUTLINES: [[[f32; 2]; 4]; 4] = [
    [[1.1, 0.0], [0.1, 0.4], [-0.9, 0.8], [-0.5, 0.0]],
    [[1.0, 0.0], [0.3, 0.62], [-0.85, 0.62], [-0.85, 0.0]],
    [[1.15, 0.0], [-0.3, 0.72], [-0.65, 0.36], [-1.0, 0.0]],
    [[0.8, 0.0], [0.05, 0.55], [-0.7, 1.1], [-0.15, 0.0]],
];
/// No outline reaches further than this many radii.
const EXTENT: f32 = 1.35;
/// With a smaller radius, in pixels, a rover is one pixel.
const SPECK: f32 = 1.1;

/// Draws a rover at a point, with a radius in pixels. The colours are its own, and that of its outline and its load.
pub(super) fn draw(
    image: &mut Image,
    rover: &RoverState,
    point: Vec2,
    radius: f32,
    [color, ink]: [Vec3A; 2],
) {
    let pixel_at = |point: Vec2| point.to_array().map(|it| it.floor() as i32);
    if radius < SPECK {
        let [x, y] = pixel_at(point);
        return image.blend(x, y, if rover.is_laden { color.midpoint(ink) } else { color }, 1.0);
    }
    let outline = OUTLINES[usize::from(rover.group) % OUTLINES.len()].map(|it| Vec2::from(it) * radius);
    let edges = [0, 1, 2].map(|it| (outline[it], (outline[it + 1] - outline[it]).perp().normalize()));
    let (sine, cosine) = libm::sincosf(rover.heading);
    let ahead = vec2(cosine, -sine);
    let rim = if radius < 4.0 { 0.0 } else { radius / 10.0 };
    let load = if rover.is_laden { 0.3 * radius + 0.7 } else { 0.0 };

    let from = pixel_at((point - EXTENT * radius).max(Vec2::ZERO));
    let to = pixel_at((point + EXTENT * radius).min(vec2(image.width as f32, image.height as f32)));
    for y in from[1]..=to[1] {
        for x in from[0]..=to[0] {
            let offset = vec2(x as f32, y as f32) + 0.5 - point;
            let folded = vec2(offset.dot(ahead), offset.perp_dot(ahead).abs());
            // A pixel is covered by as much as its middle lies within all three edges.
            let depth =
                edges.iter().map(|&(start, inwards)| inwards.dot(folded - start)).fold(f32::MAX, f32::min);
            if depth > -0.5 {
                let inked = (0.6 * (rim + 0.5 - depth).min(rim).min(1.0)).max(load - offset.length());
                image.blend(x, y, color.lerp(ink, inked.clamp(0.0, 1.0)), (depth + 0.5).min(1.0));
            }
        }
    }
}
