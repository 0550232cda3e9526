//! Shades a shape's triangles, by one sun that casts shadows and by the sky.

use glam::{Mat3A, Vec2, Vec3A, vec3a};

use super::camera::Camera;
use super::edges::Edges;
use super::raster::Band;
use super::shape::{Posed, Shape};
use super::surroundings::{Patch, Surroundings};
use crate::color;

/// The linear light on a white surface that faces the sun, and again on one that faces the sky.
const LIGHT: f32 = 0.605;
/// The linear light from below, as a share of that from the sky.
const BOUNCE: Vec3A = vec3a(0.184, 0.171, 0.156);
/// How much darker two quarters of a round shape are, without which it would not be seen to turn.
const SPIN_SHADE: f32 = 0.28;
/// Terrain with no colour of its own has the level ground's, times this.
const TERRAIN_SHADE: f32 = 0.9;
/// How far above a surface a shape must be to shade it, in texels of the shadow map.
const CLEARANCE: f32 = 1.0;

/// The metallic-roughness model of glTF, with the GGX distribution and Kelemen's visibility term. Its colours are linear.
struct Material {
    matte: Vec3A,
    mirror: Vec3A,
    /// The square of GGX's α.
    spread: f32,
}

impl Material {
    fn new(color: Vec3A, metallic: f32, roughness: f32) -> Self {
        let alpha = roughness.max(0.15) * roughness.max(0.15);
        let mirror = Vec3A::splat(0.04).lerp(color, metallic);
        Self { matte: color * (1.0 - metallic), mirror, spread: alpha * alpha }
    }

    /// The light that goes towards the eye. The vectors are of length 1, and `sunlight` is 0 in shadow.
    #[inline]
    fn reflected(&self, normal: Vec3A, eye: Vec3A, sun: Vec3A, sunlight: f32) -> Vec3A {
        let sky = (self.matte + self.mirror) * BOUNCE.lerp(Vec3A::ONE, 0.5 + 0.5 * normal.y);
        // Only the squares of cosines with the halfway vector are needed, so it is never normalised.
        let halfway = eye + sun;
        let [facing, grazing] = [normal, sun].map(|it| it.dot(halfway).max(0.0));
        let [facing, grazing] = [facing, grazing].map(|it| it * it / (halfway.length_squared() + 1e-9));
        let lobe = facing * (self.spread - 1.0) + 1.0;
        let gloss = self.spread / (4.0 * lobe * lobe * grazing.max(0.1));
        sky + (self.matte + self.mirror * gloss) * (normal.dot(sun).max(0.0) * sunlight)
    }
}

/// A triangle that a band may show.
struct Facet {
    edges: Edges,
    /// The coefficients of its nearness.
    plane: Vec3A,
    /// The unit normals of the side that is seen: the triangle's own, and the smooth one at each corner.
    normal: Vec3A,
    normals: [Vec3A; 3],
    /// The sum of its corners, in its mesh's axes.
    middle: Vec3A,
    /// Its linear colour, if that is not its shape's.
    color: Option<Vec3A>,
}

/// Draws what a band shows of a shape.
pub(super) fn draw(posed: &Posed, surroundings: &Surroundings, band: &mut Band) {
    let (camera, [from, to]) = (surroundings.camera, band.corners());
    if !camera.sees(posed.bounds, from, to) {
        return;
    }
    let facets = facets(posed, camera, band);
    if surroundings.is_terrain(posed) {
        draw_terrain(posed.shape, facets, surroundings, band);
    } else {
        draw_object(posed.shape, facets, surroundings, band);
    }
}

fn facets<'a>(posed: &'a Posed, camera: &Camera, band: &Band) -> impl Iterator<Item = Facet> + use<'a> {
    let places: Vec<Vec3A> = posed.places().collect();
    let projected: Vec<Vec3A> = places.iter().map(|&place| camera.project(place)).collect();
    let outcodes: Vec<u32> = projected.iter().map(|&place| band.outcode(place)).collect();
    let (mesh, is_culled) = (&posed.shape.mesh, posed.culling());
    let normal_matrix = cofactors(posed.transform.matrix3);
    mesh.triangles.iter().filter_map(move |triangle| {
        let corners @ [a, b, c] = triangle.map(|index| index as usize);
        if outcodes[a] & outcodes[b] & outcodes[c] != 0 {
            return None;
        }
        let edges =
            Edges::of(corners.map(|it| projected[it])).filter(|it| !is_culled(it.is_anticlockwise))?;
        let outwards = (places[b] - places[a]).cross(places[c] - places[a]).normalize_or_zero();
        let side = if edges.is_anticlockwise { 1.0 } else { -1.0 };
        Some(Facet {
            plane: edges.plane(Vec3A::ONE),
            edges,
            normal: side * outwards,
            normals: corners.map(|it| side * (normal_matrix * mesh.normals[it]).normalize_or(outwards)),
            middle: mesh.positions[a] + mesh.positions[b] + mesh.positions[c],
            color: mesh.colors.get(a).copied(),
        })
    })
}

/// Draws a robot's part or a prop. A fixed one fades into the distance with the ground.
fn draw_object(
    shape: &Shape,
    facets: impl Iterator<Item = Facet>,
    surroundings: &Surroundings,
    band: &mut Band,
) {
    let (Surroundings { camera, shadows, sun, brightness, .. }, part) = (surroundings, &shape.part);
    let is_fixed = shape.is_fixed();
    let has_quarters = shape.is_round() && (part.turns() || part.contestant.is_some());
    let materials = [1.0, 1.0 - SPIN_SHADE]
        .map(|shade| Material::new(color::to_linear(shape.color) * shade, part.metallic, part.roughness));
    for Facet { edges, plane, normal, normals, middle, color } in facets {
        let own = color.map(|color| Material::new(color, part.metallic, part.roughness));
        let material =
            own.as_ref().unwrap_or(&materials[usize::from(has_quarters && middle.x * middle.z > 0.0)]);
        let receiver = shadows.receiver(normal, CLEARANCE);
        band.triangle(&edges, shape.opacity, |point| {
            let [first, second, third] = edges.functions.map(|it| it.dot(homogeneous(point)));
            let normal =
                (normals[0] * first + normals[1] * second + normals[2] * third) / (first + second + third);
            let ray = camera.ray(point);
            let place = camera.eye + ray / plane.dot(homogeneous(point));
            let sunlight = shadows.sunlight(place, &receiver);
            let light = material.reflected(normal.normalize(), -ray.normalize(), *sun, sunlight);
            let color = color::from_linear(light * (LIGHT * brightness));
            if is_fixed { surroundings.hazed(color, place, point) } else { color }
        });
    }
}

/// Draws hills, a slope or a stair as a part of the ground, with its squares.
fn draw_terrain(
    shape: &Shape,
    facets: impl Iterator<Item = Facet>,
    surroundings: &Surroundings,
    band: &mut Band,
) {
    let (sun, is_plain) = (surroundings.sun, shape.is_plain());
    let color = if is_plain { TERRAIN_SHADE * surroundings.theme.ground } else { shape.color };
    // The cube exaggerates the relief, which a high sun would hardly show.
    let exposure = |normal: Vec3A| {
        let share = (normal.dot(sun) / sun.y.max(0.3)).clamp(0.0, 1.15);
        share * share * share
    };
    for Facet { edges, plane, normal, normals, .. } in facets {
        let (pattern, receiver) = (0.6 * normal.y.max(0.0), surroundings.shadows.receiver(normal, CLEARANCE));
        let patch = Patch { plane, color: color * (0.9 + 0.1 * normal.y), pattern, receiver };
        let exposures = edges.plane(normals.map(exposure).into());
        band.triangle(&edges, shape.opacity, |point| {
            surroundings.ground(&patch, point, |depth| exposures.dot(homogeneous(point)) * depth)
        });
    }
}

#[inline]
fn homogeneous(point: Vec2) -> Vec3A {
    vec3a(point.x, point.y, 1.0)
}

/// The matrix that turns the normals of triangles as another turns their corners. Unlike the inverse of the transpose, it
/// exists for a shape that is squashed flat.
fn cofactors(Mat3A { x_axis, y_axis, z_axis }: Mat3A) -> Mat3A {
    Mat3A::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis))
}
