//! Cast shadows, from a map of how far towards the sun the shapes reach (Williams 1978).

use glam::{Vec2, Vec3A, Vec3Swizzles, Vec4, vec4};

use super::camera::Camera;
use super::edges::Edges;
use super::shape::Posed;
use crate::color::smoothstep;

/// How far from the middle of the map shapes cast shadows, in distances of the camera.
const REACH: f32 = 1.6;
/// The side of a texel, in pixels at the camera's target. A shadow's edge is three texels wide.
const TEXEL: f32 = 1.6;
/// The longest focal length, in pixels, that gets finer texels. It bounds the map at about 21 MB.
const FINEST: f32 = 1150.0;
/// The steepest surface, as seen from the sun, whose slope is allowed for.
const STEEPEST: f32 = 4.0;
/// The texels that a look-up reads along each axis.
const KERNEL: usize = 4;

/// The scene as the sun sees it. Its coordinates are in texels: two across the light, and then the *height* towards the sun.
pub(super) struct ShadowMap {
    axes: [Vec3A; 3],
    /// Texels to a metre.
    density: f32,
    /// The coordinates that the world's origin has.
    origin: Vec3A,
    /// The middle and the half side of the square in which there are shadows.
    middle: Vec2,
    reach: f32,
    /// The part of that square that has shapes in it.
    size: [usize; 2],
    heights: Vec<f32>,
}

impl ShadowMap {
    /// The shadows of some shapes, around what a camera sees. `sun` is the axes of a camera that looks along the light.
    pub(super) fn new(sun: [Vec3A; 3], camera: &Camera, shapes: &[Posed]) -> Self {
        let (axes, distance) = ([sun[0], sun[1], -sun[2]], camera.shot.distance);
        let density = camera.focal.min(FINEST) / (TEXEL * distance);
        let turned = |place: Vec3A| Vec3A::from(axes.map(|axis| axis.dot(place))) * density;
        // More of the ground is seen beyond the target than before it.
        let middle = turned(camera.shot.target + 0.4 * distance * camera.forward.with_y(0.0));
        let reach = REACH * distance * density;

        let square = |shape: &Posed| {
            let (centre, radius) = (turned(shape.bounds.centre).xy(), shape.bounds.radius * density);
            [(centre - radius).max(middle.xy() - reach), (centre + radius).min(middle.xy() + reach)]
        };
        let is_caster = |it: &&Posed| it.shape.opacity >= 0.5 && square(it)[0].cmplt(square(it)[1]).all();
        let casters = shapes.iter().filter(is_caster);
        let bounds = casters.clone().map(square).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let [low, high] = bounds.unwrap_or([middle.xy(); 2]);
        // Texels keep their places in the world, so that the edges of shadows do not crawl as the camera moves.
        let corner = low.floor() - KERNEL as f32;
        let size = (high - corner).min(Vec2::splat(2.1 * reach)).to_array().map(|it| it as usize + KERNEL);

        let (origin, heights) = (-Vec3A::from(corner.extend(middle.z)), vec![f32::MIN; size[0] * size[1]]);
        let mut map = Self { axes, density, origin, middle: middle.xy() - corner, reach, size, heights };
        casters.for_each(|shape| map.add(shape));
        map
    }

    #[inline]
    fn turned(&self, vector: Vec3A) -> Vec3A {
        Vec3A::from(self.axes.map(|axis| axis.dot(vector)))
    }

    fn add(&mut self, shape: &Posed) {
        let places: Vec<Vec3A> =
            shape.places().map(|it| self.turned(it) * self.density + self.origin).collect();
        let ([width, rows], is_culled) = (self.size, shape.culling());
        for triangle in &shape.shape.mesh.triangles {
            let [a, b, c] = triangle.map(|index| places[index as usize]);
            let (low, high) = (a.min(b).min(c), a.max(b).max(c));
            if high.x < 0.0 || high.y < 0.0 || low.x > width as f32 || low.y > rows as f32 {
                continue;
            }
            let edges = Edges::of([a, b, c].map(|it| it.with_z(1.0)));
            let Some(edges) = edges.filter(|it| !is_culled(it.is_anticlockwise)) else { continue };
            let plane = edges.plane(Vec3A::new(a.z, b.z, c.z));
            for (y, columns) in edges.spans(width, 0..rows, 0.0).filter(|(_, it)| !it.is_empty()) {
                let first = plane.dot(Vec3A::new(columns.start as f32 + 0.5, y as f32 + 0.5, 1.0));
                for (step, kept) in self.heights[y * width..][columns].iter_mut().enumerate() {
                    let height = first + plane.x * step as i32 as f32;
                    *kept = if height > *kept { height } else { *kept };
                }
            }
        }
    }

    /// Prepares the look-ups for a flat surface with this unit normal. `clearance`, in texels, is how far above the
    /// surface a shape must be to shade it, which keeps the facets of a curve from shading each other.
    #[inline]
    pub(super) fn receiver(&self, normal: Vec3A, clearance: f32) -> Receiver {
        let normal = self.turned(normal);
        let slopes = (-normal.xy() / normal.z.max(1e-3)).clamp_length_max(STEEPEST);
        Receiver { slopes, offset: self.origin + clearance * normal }
    }

    /// How much of the sun's light reaches a place on a surface, from 0 to 1.
    ///
    /// This is percentage-closer filtering (Reeves, Salesin and Cook 1987). Each texel is compared with the height that
    /// the surface's own plane has there, so that a slope does not shade itself.
    #[inline]
    pub(super) fn sunlight(&self, place: Vec3A, receiver: &Receiver) -> f32 {
        let at = self.turned(place) * self.density + receiver.offset;
        let corner = at.xy() - 1.5;
        let limit = Vec2::from(self.size.map(|side| (side + 1 - KERNEL) as i32 as f32));
        if !(corner.cmpge(Vec2::ZERO) & corner.cmplt(limit)).all() {
            return 1.0;
        }
        let [left, top] = corner.to_array().map(|it| it as u32);
        let fraction = corner - Vec2::new(left as f32, top as f32);
        let [across, down] = fraction.to_array().map(|it| vec4(1.0 - it, 1.0, 1.0, it) / 3.0);
        let steps = vec4(-1.0, 0.0, 1.0, 2.0);
        let surface = (steps - fraction.x) * receiver.slopes.x + at.z;
        let mut shade = Vec4::ZERO;
        for row in 0..KERNEL {
            let heights =
                Vec4::from_slice(&self.heights[(top as usize + row) * self.size[0] + left as usize..]);
            let is_above = heights.cmpgt(surface + (steps[row] - fraction.y) * receiver.slopes.y);
            shade += Vec4::select(is_above, across * down[row], Vec4::ZERO);
        }
        let strength = smoothstep(self.reach, 0.8 * self.reach, (at.xy() - self.middle).abs().max_element());
        1.0 - strength * shade.element_sum()
    }
}

/// A flat surface, as the shadow map needs it.
#[derive(Clone, Copy)]
pub(super) struct Receiver {
    /// How much its height rises with each of the other two coordinates.
    slopes: Vec2,
    offset: Vec3A,
}
