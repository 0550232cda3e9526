//! The ground that a terrain's settings describe.

mod holes;
mod image;
mod terrain;

use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

use base::{Invalid, Seed};
use body::{Morphology, Part};
use environment::Files;
use physics::{
    Body, Collider, ContactMaterial, Heightfield, Plane, Pose, Quat, Scene, Shape, Simulation, Vec2, Vec3A,
    turn,
};
use replay::{Colour, Form, Object, Role};

pub use self::image::HeightImage;
pub(crate) use self::terrain::Terrain;
use self::terrain::{Obstacles, Rough, Steps};
use crate::RigidRecorder;

/// The most cells on each side of a heightfield. Every replay carries all its triangles.
const MOST_CELLS: usize = 120;
/// The most random positions that are tried for each obstacle.
const MOST_TRIES: usize = 100;
/// Half the side of the slab that stands for a slope in replays, in metres.
const SLAB: f32 = 20.0;
/// The overlap that is put down to rounding, in metres.
const TOUCHING: f32 = 1e-3;

#[derive(Clone, Default)]
pub(crate) struct Ground {
    /// The rotation of the ground plane, if there is one.
    tilt: Option<Quat>,
    /// The height of a level ground plane. It is below zero if the blocks on it have holes between them.
    floor: f32,
    hills: Option<Arc<Heightfield>>,
    /// Upright boxes on the ground plane, sorted by X.
    blocks: Vec<Collider>,
    /// The greatest bounding radius of any block.
    reach: f32,
}

impl Ground {
    /// Builds the ground. It is level around `starts`, and around `prize` it is level or has its top step.
    pub(crate) fn new(
        terrain: &Terrain,
        friction: f32,
        starts: &[Vec3A],
        prize: Option<Vec3A>,
        files: &Files,
    ) -> Result<Self, Invalid> {
        let level = Self { tilt: Some(Quat::IDENTITY), ..Self::default() };
        let room = |at: Vec2| {
            starts.iter().chain(&prize).map(|it| it.truncate().distance(at)).fold(f32::MAX, f32::min)
        };
        Ok(match terrain {
            Terrain::None => Self::default(),
            Terrain::Flat => level,
            Terrain::Slope(slope) => {
                Self { tilt: Some(turn(Vec3A::NEG_Y, slope.degrees.to_radians() as f32)), ..level }
            }
            Terrain::Steps(steps) => level.with(stairs(steps, starts)?),
            Terrain::Rough(rough) => Self { hills: Some(Arc::new(hills(rough, friction, room)?)), ..level },
            Terrain::Obstacles(obstacles) => level.with(scatter_blocks(obstacles, room)?),
            Terrain::Gaps(gaps) => {
                Self { floor: -gaps.depth as f32, ..level }.with(holes::gaps(gaps, starts)?)
            }
            Terrain::Pit(pit) => Self { floor: -pit.depth as f32, ..level }.with(holes::pit(pit)),
            Terrain::Image(image) => {
                let level_points = Vec::from_iter(starts.iter().chain(&prize).map(|it| it.truncate()));
                Self { hills: Some(Arc::new(image::hills(image, friction, &level_points, files)?)), ..level }
            }
        })
    }

    fn with(self, mut blocks: Vec<Collider>) -> Self {
        blocks.sort_by(|a, b| a.pose.translation.x.total_cmp(&b.pose.translation.x));
        let reach = blocks.iter().map(|block| block.shape.bounding_radius()).fold(0.0, f32::max);
        Self { blocks, reach, ..self }
    }

    pub(crate) fn is_solid(&self) -> bool {
        self.tilt.is_some()
    }

    /// Whether hills or blocks stand on the ground plane.
    pub(crate) fn is_uneven(&self) -> bool {
        self.hills.is_some() || !self.blocks.is_empty()
    }

    /// The rotation from a level plane to the ground plane, if the ground slopes.
    pub(crate) fn tilt(&self) -> Option<Quat> {
        self.tilt.filter(|&tilt| tilt != Quat::IDENTITY)
    }

    /// The normal of the ground plane.
    pub(crate) fn normal(&self) -> Vec3A {
        self.tilt().map_or(Vec3A::Z, |tilt| tilt * Vec3A::Z)
    }

    /// The height of the ground under a point, or zero if there is no ground.
    pub(crate) fn height(&self, point: Vec3A) -> f32 {
        let top = |block: &Collider| {
            let half = block.shape.half_extents();
            let is_over = block.pose.inverse_transform_point(point).abs().with_z(0.0).cmple(half).all();
            is_over.then_some(block.pose.translation.z + half.z)
        };
        let plane = self.tilt().map_or(self.floor, |_| -self.normal().x / self.normal().z * point.x);
        let first = self.blocks.partition_point(|block| block.pose.translation.x < point.x - self.reach);
        self.blocks[first..]
            .iter()
            .take_while(|block| block.pose.translation.x <= point.x + self.reach)
            .filter_map(top)
            .chain(self.hills.as_ref().map(|it| it.height(point)))
            .fold(plane, f32::max)
    }

    /// The pose in which a mark at a point can be seen. A disc lies along any slope, and over any hills under its rim.
    pub(crate) fn marking(&self, shape: &Shape, point: Vec3A) -> Pose {
        let mut pose = Pose::from_translation(point);
        let &Shape::Cylinder { radius, .. } = shape else { return pose };
        pose.rotation = self.tilt().unwrap_or(Quat::IDENTITY);
        if let Some(hills) = &self.hills {
            let ways =
                [-1.0, 0.0, 1.0].into_iter().flat_map(|x| [-1.0, 0.0, 1.0].map(|y| Vec3A::new(x, y, 0.0)));
            let heights = ways.map(|way| hills.height(point + radius * way.normalize_or_zero()));
            pose.translation.z = heights.fold(point.z, f32::max);
        }
        pose
    }

    /// Whether a shape is sunk in the ground.
    pub(crate) fn buries(&self, shape: &Shape, pose: Pose) -> bool {
        self.depth(shape, pose) > TOUCHING
    }

    /// The pose, raised until the shape is clear of the ground.
    pub(crate) fn lift(&self, shape: &Shape, mut pose: Pose) -> Pose {
        while let Some(depth) = Some(self.depth(shape, pose)).filter(|&depth| depth > TOUCHING) {
            pose.translation.z += depth;
        }
        pose
    }

    fn depth(&self, shape: &Shape, pose: Pose) -> f32 {
        let mut scene = Scene::default();
        if let Some(blocks) = self.lay(&mut scene, 0.0) {
            blocks.add_to(&mut scene, Pose::IDENTITY);
        }
        Morphology::passive(Collider::new(shape.clone(), 1.0), false).add_to(&mut scene, pose);
        Simulation::new(&scene).penetration()
    }

    /// Adds the ground plane and the hills to a scene, and returns the blocks as a fixed object.
    pub(crate) fn lay(&self, scene: &mut Scene, friction: f32) -> Option<Morphology> {
        let material = ContactMaterial { friction, ..ContactMaterial::default() };
        let plane = Plane { normal: self.normal(), offset: self.floor, surface: material };
        scene.planes.extend(self.is_solid().then_some(plane));
        scene.heightfield.clone_from(&self.hills);
        let body = Body { colliders: self.blocks.clone(), ..Body::default() };
        (!self.blocks.is_empty())
            .then(|| Morphology { parts: vec![Part { name: String::new(), body }], ..Morphology::default() })
    }

    /// Adds the ground to a replay, except for the blocks, which are an entity.
    pub(crate) fn show(&self, camera: &mut RigidRecorder) {
        if let Some(hills) = &self.hills {
            let mesh = Form::Mesh(hills.triangles().collect());
            camera.add_fixed(Object::new("hills", mesh, Role::Prop), Pose::IDENTITY);
        }
        if let Some(tilt) = self.tilt() {
            let slab = Shape::Box { half_sides: Vec3A::new(SLAB, SLAB, 0.05) };
            camera.mark("slope", slab, Pose::from_parts(self.normal() * -0.05, tilt), Role::Prop);
            // Light lines, for the eye to measure motion by.
            let line = body::form_of(&Shape::Box { half_sides: Vec3A::new(0.015, SLAB, 0.001) });
            let line = Object { colour: Colour([0.85; 3]), ..Object::new("line", line, Role::Prop) };
            for metres in 1 - SLAB as i16..SLAB as i16 {
                camera.add_fixed(line.clone(), Pose::from_parts(tilt * Vec3A::X * f32::from(metres), tilt));
            }
        }
        if self.floor < 0.0 {
            let span = self.blocks.iter().map(|it| it.pose.translation.abs() + it.shape.half_extents());
            let half_sides = span.fold(Vec3A::ZERO, Vec3A::max).with_z(0.05);
            let floor = Object {
                colour: Colour([0.25; 3]),
                ..Object::new("floor", body::form_of(&Shape::Box { half_sides }), Role::Prop)
            };
            camera.add_fixed(floor, Pose::translation(0.0, 0.0, self.floor - half_sides.z));
        }
        camera.is_groundless = self.tilt != Some(Quat::IDENTITY) || self.floor < 0.0;
    }
}

/// An upright box on the ground plane.
fn block(centre: Vec3A, half_sides: Vec3A, heading: f32) -> Collider {
    let pose = Pose::from_parts(centre.with_z(half_sides.z), turn(Vec3A::Z, heading));
    Collider { pose, ..Collider::new(Shape::Box { half_sides }, 1.0) }
}

fn stairs(steps: &Steps, starts: &[Vec3A]) -> Result<Vec<Collider>, Invalid> {
    let [rise, tread, clearing] = [steps.rise, steps.tread, steps.clearing].map(|it| it as f32);
    let numbers = (0..steps.count).map(|step| step as f32);
    if let [_] = starts {
        // Each flight runs out to the same rim, and each step lies on the one before.
        let rim = clearing + tread * (steps.count as f32 + 1.0);
        let flight = |step: f32, side: u8| {
            let (heading, depth) = (FRAC_PI_2 * f32::from(side), rim - clearing - tread * step);
            let centre = turn(Vec3A::Z, heading) * Vec3A::X * (rim - depth / 2.0);
            block(centre, Vec3A::new(depth / 2.0, rim, rise * (step + 1.0) / 2.0), heading)
        };
        return Ok(numbers.flat_map(|step| [0, 1, 2, 3].map(|side| flight(step, side))).collect());
    }
    let base = starts.iter().map(|start| start.abs().max_element()).fold(f32::MAX, f32::min) - clearing;
    let tiers =
        numbers.map(|step| (base - tread * step, rise * (step + 1.0))).filter(|tier| tier.0 >= tread / 2.0);
    let tiers: Vec<Collider> =
        tiers.map(|(half, top)| block(Vec3A::ZERO, Vec3A::new(half, half, top / 2.0), 0.0)).collect();
    if tiers.is_empty() {
        return Err(Invalid::at("clearing", "no step fits between the starts; make the clearing smaller"));
    }
    Ok(tiers)
}

/// Random hills. `room` gives the distance from a point to the nearest point that must be level.
fn hills(rough: &Rough, friction: f32, room: impl Fn(Vec2) -> f32) -> Result<Heightfield, Invalid> {
    let Rough { height, cell, area } = rough;
    let cells = (area.extent / cell).round() as usize;
    if !(4..=MOST_CELLS).contains(&cells) {
        let message = format!("the extent must be 4 to {MOST_CELLS} cells, and is {cells}");
        return Err(Invalid::at("cell", message));
    }
    let (mut stream, cell) = (Seed::new(area.landscape.into()).stream(), *cell as f32);
    let material = ContactMaterial { friction, ..ContactMaterial::default() };
    let hills = Heightfield::new(cells, cell, material, |at| {
        // A raised corner lifts the ground for up to a diagonal around it.
        let height = stream.between(0.0, *height as f32);
        if room(at) < area.clearing as f32 + cell * std::f32::consts::SQRT_2 { 0.0 } else { height }
    });
    if hills.triangles().next().is_none() {
        return Err(Invalid::at("clearing", "the clearing leaves no room for the hills"));
    }
    Ok(hills)
}

fn scatter_blocks(obstacles: &Obstacles, room: impl Fn(Vec2) -> f32) -> Result<Vec<Collider>, Invalid> {
    let Obstacles { count, width, height, area } = obstacles;
    let (mut stream, half) = (Seed::new(area.landscape.into()).stream(), area.extent as f32 / 2.0);
    let place = |_| {
        let centre = Vec2::new(stream.between(-half, half), stream.between(-half, half));
        let sides = Vec2::new(stream.between(0.5, 1.0), stream.between(0.5, 1.0)) * *width as f32;
        let half_sides = Vec3A::from(sides.extend(*height as f32)) / 2.0;
        let made = block(centre.extend(0.0).into(), half_sides, stream.between(0.0, TAU));
        (room(centre) > area.clearing as f32 + sides.length() / 2.0).then_some(made)
    };
    let blocks: Vec<Collider> = (0..count * MOST_TRIES).filter_map(place).take(*count).collect();
    if blocks.len() < *count {
        return Err(Invalid::at("clearing", "the clearing leaves no room for the obstacles"));
    }
    Ok(blocks)
}
