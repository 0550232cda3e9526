//! Draws shapes in space: a rasteriser with multisampling, one sun, and a shadow map.

mod camera;
mod edges;
mod framing;
mod raster;
mod shadow;
mod shape;
mod surface;
mod surroundings;
mod trail;
mod water;

use glam::Vec3A;
use rayon::prelude::*;
use replay::review::{Log, Scene};

pub(crate) use self::camera::Tracker;
use self::camera::{Camera, Shot};
use self::framing::Framing;
use self::raster::Band;
pub(crate) use self::shape::Meshes;
use self::shape::{Posed, Shape};
use self::surroundings::Surroundings;
use self::trail::Trail;
use crate::{Image, View};

/// The rows that one thread draws at a time. Fewer fit a cache better, but every band visits every triangle near it.
const BAND_ROWS: usize = 48;
/// The camera's usual azimuth and elevation in degrees. Soft bodies move in one plane, so they are seen from the side.
const USUAL_ANGLES: [f32; 2] = [22.0, 22.0];
const SIDE_ANGLES: [f32; 2] = [6.0, 10.0];

/// A log's shapes, ready to draw.
pub(crate) struct Stage<'a> {
    shapes: Vec<Shape<'a>>,
    framing: Framing<'a>,
    trails: Vec<Trail>,
    scene: Scene,
    /// The azimuth and the elevation of a view that gives none, in radians.
    angles: [f32; 2],
}

impl<'a> Stage<'a> {
    pub(crate) fn new(log: &'a Log, meshes: &mut Meshes) -> Self {
        let shapes = Shape::all_of(log, meshes);
        let framing = Framing::new(log, &shapes);
        let trail = |robot: &framing::Subject| Trail::new(log.frames(), |it| robot.centre(it), robot.color());
        let angles = if log.has_soft_bodies() { SIDE_ANGLES } else { USUAL_ANGLES }.map(f32::to_radians);
        Self {
            trails: framing.robots.iter().map(trail).collect(),
            shapes,
            framing,
            scene: log.scene(),
            angles,
        }
    }

    /// Where the camera should be at a moment.
    pub(crate) fn shot(&self, frame: f64, view: &View) -> Shot {
        let axes =
            camera::axes(view.azimuth.unwrap_or(self.angles[0]), view.elevation.unwrap_or(self.angles[1]));
        Shot::fitting(&self.framing.balls(frame), self.framing.scale, axes, view)
    }

    pub(crate) fn draw(&self, frame: f64, view: &View, shot: Shot) -> Image {
        let camera = Camera::new(shot, view);
        let shapes: Vec<Shape> = self.shapes.iter().map(|shape| shape.deformed(frame)).collect();
        let mut posed: Vec<Posed> = shapes.iter().map(|shape| shape.posed(frame)).collect();
        // Near shapes go first, so that what they hide is never shaded. Glass goes last, from the back.
        let depth = |it: &Posed| camera.project(it.bounds.centre).z + it.bounds.radius;
        posed.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        let (opaque, glass): (Vec<&Posed>, Vec<_>) = posed.iter().partition(|it| it.shape.opacity >= 1.0);

        let surroundings = Surroundings::new(&self.scene, view, &camera, &posed);
        let floor = surroundings.floor.filter(|_| !self.framing.is_sunken);
        let trails = self.trails.iter().filter(|_| view.has_trails);
        let ribbons: Vec<_> = trails.map(|trail| trail.ribbon(frame, &camera)).collect();

        let mut image = Image::filled(view.size, Vec3A::ZERO);
        let bands = image.pixels.par_chunks_mut(BAND_ROWS * image.width).enumerate();
        bands.for_each(|(index, pixels)| {
            let (width, top) = (view.size[0], index * BAND_ROWS);
            let mut band = Band::new(width, top..top + pixels.len() / width, floor);
            opaque.iter().for_each(|shape| surface::draw(shape, &surroundings, &mut band));
            ribbons.iter().for_each(|ribbon| ribbon.draw(&mut band));
            glass.iter().rev().for_each(|shape| surface::draw(shape, &surroundings, &mut band));
            surroundings.water.iter().for_each(|water| water.draw_motes(&mut band));
            band.resolve(pixels, |point| surroundings.backdrop(point));
        });
        image
    }
}
