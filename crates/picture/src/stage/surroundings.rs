//! The ground, the haze and the light of one picture. They travel with the camera, so they never run out.

use glam::{Vec2, Vec3A, Vec3Swizzles, Vec4, vec3a, vec4};
use replay::review::{Ground, Scene};

use super::camera::{self, Camera};
use super::framing::SCENERY;
use super::shadow::{Receiver, ShadowMap};
use super::shape::Posed;
use super::water::Water;
use crate::View;
use crate::color::{Theme, smoothstep};

/// The sun's azimuth and elevation in degrees, unless the log gives them.
const SUN: [f32; 2] = [-35.0, 55.0];
/// How far the ground reaches before it is lost in the background, in distances of the camera.
const REACH: f32 = 7.0;
/// How much lighter and darker than their mean the squares are.
const CONTRAST: f32 = 0.026;
/// What is left of the ground's colour in shadow, where only the sky lights it.
const SHADE: Vec3A = vec3a(0.62, 0.65, 0.7);

/// A flat piece of the ground.
pub(super) struct Patch {
    /// The coefficients of its nearness.
    pub plane: Vec3A,
    pub color: Vec3A,
    /// The strength of the squares on it, from 0 to 1.
    pub pattern: f32,
    pub receiver: Receiver,
}

pub(super) struct Surroundings<'a> {
    pub camera: &'a Camera,
    /// The unit vector towards the sun.
    pub sun: Vec3A,
    pub brightness: f32,
    pub shadows: ShadowMap,
    /// The coefficients of the ground's nearness, if there is a ground to be seen.
    pub floor: Option<Vec3A>,
    pub water: Option<Water>,
    pub theme: Theme,
    contrast: f32,
    /// The side of a square, in metres.
    side: f32,
    /// The distance from the camera's target, in metres, at which the haze hides all scenery.
    reach: f32,
    level: Receiver,
    /// Whether any plain shape is large enough to be terrain.
    has_terrain: bool,
}

impl<'a> Surroundings<'a> {
    pub(super) fn new(scene: &Scene, view: &View, camera: &'a Camera, shapes: &[Posed]) -> Self {
        let azimuth = scene.light_bearing.unwrap_or(SUN[0]).to_radians();
        let elevation = scene.light_height.unwrap_or(SUN[1]).to_radians();
        let casters = if scene.shadows == Some(false) { &[] } else { shapes };
        let shadows = ShadowMap::new(camera::axes(azimuth, elevation), camera, casters);
        let (theme, side) = (Theme::of(scene, view.is_dark), round_length(camera.shot.scale));
        Self {
            camera,
            sun: camera::towards(azimuth, elevation),
            brightness: scene.brightness.unwrap_or(1.0),
            level: shadows.receiver(Vec3A::Y, 0.1),
            shadows,
            has_terrain: shapes.iter().any(|it| it.shape.is_plain() && is_scenery(it, camera)),
            floor: camera.floor().filter(|_| !matches!(scene.ground, Some(Ground::None))),
            water: (scene.water == Some(true)).then(|| Water::new(camera, theme.background, side)),
            theme,
            contrast: if matches!(scene.ground, Some(Ground::Plain)) { 0.0 } else { CONTRAST },
            side,
            reach: REACH * (camera.shot.distance + camera.shot.target.y.abs()),
        }
    }

    /// Whether a shape is drawn as a part of the ground. The small blocks of a terrain, such as the innermost of its
    /// stairs, must look like the large ones.
    pub(super) fn is_terrain(&self, posed: &Posed) -> bool {
        let is_block = posed.shape.is_plain() && posed.bounds.radius > 0.5 * self.camera.shot.scale;
        let is_hills = posed.shape.is_plain() && !posed.shape.is_round() && posed.shape.part.mesh != "cube";
        is_scenery(posed, self.camera)
            || (posed.shape.is_fixed() && (is_hills || self.has_terrain && is_block))
    }

    /// The colour at a point where no shape is in the way.
    #[inline]
    pub(super) fn backdrop(&self, point: Vec2) -> Vec3A {
        match self.floor {
            Some(plane) if plane.x * point.x + plane.y * point.y + plane.z > 0.0 => {
                let patch = Patch { plane, color: self.theme.ground, pattern: 1.0, receiver: self.level };
                self.ground(&patch, point, |_| 1.0)
            }
            _ => self.background(point),
        }
    }

    /// The colour of the level ground or of terrain at a point. Both are matte, and are shaded as they are displayed, which
    /// is quick enough to fill a picture. `exposure` is given the depth, and says how much of the sun the surface would
    /// catch if nothing were in the way, where level ground catches 1.
    #[inline(always)]
    pub(super) fn ground(&self, patch: &Patch, point: Vec2, exposure: impl Fn(f32) -> f32) -> Vec3A {
        let Patch { plane, color, pattern, receiver } = *patch;
        let (ray, depth) =
            (self.camera.ray(point), (plane.x * point.x + plane.y * point.y + plane.z).recip());
        let place = self.camera.eye + ray * depth;
        let color = color + pattern * self.squares(place, self.camera.footprint(plane, ray, depth));
        let light = SHADE.lerp(Vec3A::ONE, exposure(depth) * self.shadows.sunlight(place, &receiver));
        self.hazed(color * light, place, point)
    }

    #[inline]
    fn background(&self, point: Vec2) -> Vec3A {
        self.water.as_ref().map_or(self.theme.background, |water| water.color(point))
    }

    /// Fades the colour of far scenery into the background.
    #[inline]
    pub(super) fn hazed(&self, color: Vec3A, place: Vec3A, point: Vec2) -> Vec3A {
        let distance = (place - self.camera.shot.target).xz().length();
        color.lerp(self.background(point), smoothstep(0.08, 1.0, distance / self.reach))
    }

    /// How much the ground's pattern lightens a place, as a mean over a pixel's `footprint` there.
    ///
    /// The pattern is a product of two square waves. Each is averaged through its integral, a triangle wave, so that
    /// distant squares fade to grey and do not shimmer.
    #[inline]
    fn squares(&self, place: Vec3A, footprint: Vec3A) -> f32 {
        let (place, width) = (place / self.side, footprint / self.side + 1e-3);
        let ends =
            vec4(place.x, place.x, place.z, place.z) + vec4(-width.x, width.x, -width.z, width.z) / 2.0;
        let integrals = (ends - 2.0 * (ends / 2.0).floor() - Vec4::ONE).abs();
        self.contrast * (integrals.x - integrals.y) * (integrals.z - integrals.w) / (width.x * width.z)
    }
}

fn is_scenery(posed: &Posed, camera: &Camera) -> bool {
    posed.shape.is_fixed() && posed.bounds.radius > SCENERY * camera.shot.scale
}

/// A round number near a length: 1, 2 or 5 times a power of ten.
fn round_length(length: f32) -> f32 {
    let power = libm::exp10f(libm::log10f(length).floor());
    power * [5.0, 2.0].into_iter().find(|it| it * power <= 1.3 * length).unwrap_or(1.0)
}
