//! A terrain, made.

mod terrain;

use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

use base::{Invalid, Seed};
use body::{Morphology, Part};
use physics::{
    Body, Collider, ContactMaterial, Heightfield, Plane, Pose, Quat, Scene, Shape, Simulation, Vec2, Vec3A,
    turn,
};
use replay::{Form, Role};

pub(crate) use self::terrain::Terrain;
use self::terrain::{Obstacles, Rough, Steps};
use crate::Camera;

/// On each side of a heightfield. Every replay carries all its triangles.
const MOST_CELLS: usize = 120;
/// For each obstacle, to find it a place.
const MOST_TRIES: usize = 100;
/// Half the side of the slab that stands for a slope in replays, in metres.
const SLAB: f32 = 20.0;
/// The overlap that is put down to rounding, in metres.
const TOUCHING: f32 = 1e-3;

#[derive(Clone, Default)]
pub(crate) struct Ground {
    /// How the plain lies, if there is one.
    tilt: Option<Quat>,
    hills: Option<Arc<Heightfield>>,
    /// Upright boxes on the plain, in the order of their X.
    blocks: Vec<Collider>,
    /// The farthest that any of those reaches from its centre.
    reach: f32,
}

impl Ground {
    /// Robots begin at `starts`, and it is level at `prize` too, or has a top step there.
    pub(crate) fn new(
        terrain: &Terrain,
        friction: f32,
        starts: &[Vec3A],
        prize: Option<Vec3A>,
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
            Terrain::Obstacles(obstacles) => level.with(strewn(obstacles, room)?),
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

    /// Whether anything stands on the plain.
    pub(crate) fn is_uneven(&self) -> bool {
        self.hills.is_some() || !self.blocks.is_empty()
    }

    /// Takes what would lie on a level plain to the same place on this one.
    pub(crate) fn tilt(&self) -> Option<Quat> {
        self.tilt.filter(|&tilt| tilt != Quat::IDENTITY)
    }

    /// That of the plain.
    pub(crate) fn normal(&self) -> Vec3A {
        self.tilt().map_or(Vec3A::Z, |tilt| tilt * Vec3A::Z)
    }

    /// Of the ground under a point. Where there is none, it is zero.
    pub(crate) fn height(&self, point: Vec3A) -> f32 {
        let top = |block: &Collider| {
            let half = block.shape.half_extents();
            let is_over = block.pose.inverse_transform_point(point).abs().with_z(0.0).cmple(half).all();
            is_over.then_some(block.pose.translation.z + half.z)
        };
        let plain = self.tilt().map_or(0.0, |_| -self.normal().x / self.normal().z * point.x);
        let first = self.blocks.partition_point(|block| block.pose.translation.x < point.x - self.reach);
        self.blocks[first..]
            .iter()
            .take_while(|block| block.pose.translation.x <= point.x + self.reach)
            .filter_map(top)
            .chain(self.hills.as_ref().map(|it| it.height(point)))
            .fold(plain, f32::max)
    }

    /// Whether a shape is sunk in it.
    pub(crate) fn buries(&self, shape: Shape, pose: Pose) -> bool {
        self.depth(shape, pose) > TOUCHING
    }

    /// The pose, raised until the shape is clear of it.
    pub(crate) fn lift(&self, shape: Shape, mut pose: Pose) -> Pose {
        while let Some(depth) = Some(self.depth(shape, pose)).filter(|&depth| depth > TOUCHING) {
            pose.translation.z += depth;
        }
        pose
    }

    fn depth(&self, shape: Shape, pose: Pose) -> f32 {
        let mut scene = Scene::default();
        if let Some(blocks) = self.lay(&mut scene, 0.0) {
            blocks.add_to(&mut scene, Pose::IDENTITY);
        }
        Morphology::passive(Collider::new(shape, 1.0), false).add_to(&mut scene, pose);
        Simulation::new(&scene).penetration()
    }

    /// Lays the plain and the hills in a scene, and gives the blocks as a fixed object.
    pub(crate) fn lay(&self, scene: &mut Scene, friction: f32) -> Option<Morphology> {
        let plain = Plane {
            normal: self.normal(),
            ..Plane::ground(ContactMaterial { friction, ..ContactMaterial::default() })
        };
        scene.planes.extend(self.is_solid().then_some(plain));
        scene.heightfield.clone_from(&self.hills);
        let body = Body { colliders: self.blocks.clone(), ..Body::default() };
        (!self.blocks.is_empty())
            .then(|| Morphology { parts: vec![Part { name: String::new(), body }], ..Morphology::default() })
    }

    /// Shows all but the blocks.
    pub(crate) fn show(&self, camera: &mut Camera) {
        if let Some(hills) = &self.hills {
            camera.mark_form(
                "hills",
                Form::ContactMaterial(hills.triangles().collect()),
                Pose::IDENTITY,
                Role::Prop,
            );
        }
        if let Some(tilt) = self.tilt() {
            let slab = Shape::Box { half_sides: Vec3A::new(SLAB, SLAB, 0.05) };
            camera.mark("slope", slab, Pose::from_parts(self.normal() * -0.05, tilt), Role::Prop);
            for metres in 1 - SLAB as i16..SLAB as i16 {
                let line = Shape::Box { half_sides: Vec3A::new(0.015, SLAB, 0.001) };
                camera.rule(line, Pose::from_parts(tilt * Vec3A::X * f32::from(metres), tilt));
            }
        }
        if self.tilt != Some(Quat::IDENTITY) {
            camera.hide_ground();
        }
    }
}

/// An upright box on the plain.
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
        Err(Invalid::at("clearing", "no step fits between the starts; make the clearing smaller"))
    } else {
        Ok(tiers)
    }
}

/// `room` is the distance from a place to the nearest that must be level.
fn hills(
    Rough { height, cell, field }: &Rough,
    friction: f32,
    room: impl Fn(Vec2) -> f32,
) -> Result<Heightfield, Invalid> {
    let cells = (field.extent / cell).round() as usize;
    if !(4..=MOST_CELLS).contains(&cells) {
        return Err(Invalid::at(
            "cell",
            format!("the extent must be 4 to {MOST_CELLS} cells, and is {cells}"),
        ));
    }
    let (mut stream, cell) = (Seed::new(field.landscape.into()).stream(), *cell as f32);
    let hills =
        Heightfield::new(cells, cell, ContactMaterial { friction, ..ContactMaterial::default() }, |at| {
            // A raised corner lifts the ground for up to a diagonal around it.
            let height = stream.between(0.0, *height as f32);
            if room(at) < field.clearing as f32 + cell * std::f32::consts::SQRT_2 { 0.0 } else { height }
        });
    if hills.triangles().next().is_none() {
        return Err(Invalid::at("clearing", "the clearing leaves no room for the hills"));
    }
    Ok(hills)
}

fn strewn(
    Obstacles { count, width, height, field }: &Obstacles,
    room: impl Fn(Vec2) -> f32,
) -> Result<Vec<Collider>, Invalid> {
    let (mut stream, half) = (Seed::new(field.landscape.into()).stream(), field.extent as f32 / 2.0);
    let place = |_| {
        let centre = Vec2::new(stream.between(-half, half), stream.between(-half, half));
        let sides = Vec2::new(stream.between(0.5, 1.0), stream.between(0.5, 1.0)) * *width as f32;
        let made = block(
            centre.extend(0.0).into(),
            Vec3A::from(sides.extend(*height as f32)) / 2.0,
            stream.between(0.0, TAU),
        );
        (room(centre) > field.clearing as f32 + sides.length() / 2.0).then_some(made)
    };
    let blocks: Vec<Collider> = (0..count * MOST_TRIES).filter_map(place).take(*count).collect();
    if blocks.len() < *count {
        Err(Invalid::at("clearing", "the clearing leaves no room for the obstacles"))
    } else {
        Ok(blocks)
    }
}
