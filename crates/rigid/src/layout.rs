//! Where everything stands at the start of a world's trials: the ground, the objects and the robots.

use std::sync::Arc;

use base::{Invalid, suggestion};
use body::Morphology;
use body::exchange::Objects;
use environment::Files;
use physics::{Body, Pose, Quat, Scene, Shape, Simulation, Vec3A};

use crate::ground::Ground;
use crate::scenery::Scenery;
use crate::settings::RigidSettings;
use crate::tasks::{OPPONENT, Setup, TARGET};

/// The radius around each start that objects must leave clear, in metres.
const START_CLEARANCE: f32 = 0.3;
/// The overlap that is put down to rounding, in metres.
const TOUCHING: f32 = 1e-3;
/// The slope under a start is measured between points that are this many metres from it.
const SLOPE_SPAN: f32 = 0.05;

/// A passive object that is ready to be added to a scene.
pub(crate) struct Prop {
    pub name: String,
    pub body: Arc<Morphology>,
    pub pose: Pose,
}

pub(crate) struct Layout {
    pub ground: Ground,
    /// The passive objects. Any prize comes first.
    pub props: Vec<Prop>,
    /// The index of the object that robots start on, if any.
    pub platform: Option<usize>,
    /// For each start on level ground: the point on top of that object, and the surface's tilt there.
    footings: Vec<(Vec3A, Pose)>,
}

impl Layout {
    /// Makes the ground and the objects, and refuses any object that is inside another, or where a robot starts.
    pub(crate) fn new(setup: &dyn Setup, settings: &RigidSettings, files: &Files) -> Result<Self, Invalid> {
        let (robots, scenery) = (setup.competition().robots, &settings.scenery);
        // Champions meet in twos, however many share a bout in evolution.
        let line_ups = [robots, robots.min(2)].into_iter().take(robots.min(2));
        let starts =
            Vec::from_iter(line_ups.flat_map(|sides| (0..sides).map(move |it| setup.start(it, sides))));
        let centre = setup.has_prize().then_some(Vec3A::ZERO);
        let ground = Ground::new(&scenery.terrain, scenery.friction as f32, &starts, centre, files)
            .map_err(|fault| fault.within("terrain"))?;
        if settings.settle && (!ground.is_solid() || scenery.gravity == 0.0) {
            let message = "a body cannot settle without ground and gravity; set settle = false";
            return Err(Invalid::at("settle", message));
        }
        if let Some(name) = scenery.points.keys().find(|name| [TARGET, OPPONENT].contains(&name.as_str())) {
            return Err(Invalid::at(name, taken(name)).within("points"));
        }
        let props = Vec::from_iter(setup.prize(&ground)?);
        let mut layout = Self { ground, platform: None, footings: Vec::new(), props };
        layout.furnish(scenery, &starts, files)?;
        Ok(layout)
    }

    /// Adds the objects of the study file, and then those of its `scene`.
    fn furnish(&mut self, scenery: &Scenery, starts: &[Vec3A], files: &Files) -> Result<(), Invalid> {
        let locate = |number: usize, fault: Invalid| {
            if number < scenery.objects.len() {
                fault.within(number).within("objects")
            } else {
                Invalid::at("scene", fault.message)
            }
        };
        let described = scenery.objects.iter().map(|object| object.prop(&self.ground));
        let (prizes, props) =
            (self.props.len(), Vec::from_iter(described.chain(imported(scenery, files)?.map(Ok))));
        for (number, prop) in props.into_iter().enumerate() {
            prop.and_then(|prop| self.add(prop, scenery)).map_err(|fault| locate(number, fault))?;
        }
        if let Some(name) = &scenery.start_on {
            self.stand_on(name, starts).map_err(|why| Invalid::at("start_on", why))?;
        }
        let is_platform = |prop: &Prop| scenery.start_on.as_ref() == Some(&prop.name);
        for (number, prop) in self.props[prizes..].iter().enumerate().filter(|it| !is_platform(it.1)) {
            let room = starts.iter().try_for_each(|&start| self.check_room(prop, start));
            room.map_err(|why| locate(number, Invalid::at("position", why)))?;
        }
        Ok(())
    }

    /// The point on top of the object under a start, and the surface's tilt there, if robots start on an object.
    pub(crate) fn footing(&self, start: Vec3A) -> Option<Pose> {
        self.footings.iter().find(|it| it.0 == start).map(|it| it.1)
    }

    fn add(&mut self, prop: Prop, scenery: &Scenery) -> Result<(), Invalid> {
        let name = prop.name.as_str();
        let is_known = scenery.points.contains_key(name) || self.props.iter().any(|it| it.name == name);
        if is_known || [TARGET, OPPONENT].contains(&name) {
            return Err(Invalid::at("name", taken(name)));
        }
        let is_loose = !prop.body.parts[0].body.joints.is_empty();
        if is_loose && prop.solids().any(|(shape, pose)| self.ground.buries(&shape, pose)) {
            let message = format!(
                "\"{name}\" is loose and sunk in the ground; raise it, or give only x and y to rest it there"
            );
            return Err(Invalid::at("position", message));
        }
        let collides = |other: &&Prop| {
            (prop.body.can_move() || other.body.can_move())
                && other.solids().any(|it| prop.overlap(it) > TOUCHING)
        };
        match self.props.iter().find(collides).map(|other| other.name.as_str()) {
            Some(TARGET) => Err(Invalid::at("position", format!("\"{name}\" is where the cube is"))),
            Some(other) => Err(Invalid::at("position", format!("\"{name}\" is inside \"{other}\""))),
            None => {
                self.props.push(prop);
                Ok(())
            }
        }
    }

    fn stand_on(&mut self, name: &str, starts: &[Vec3A]) -> Result<(), String> {
        let names = || self.props.iter().map(|prop| prop.name.as_str());
        let unknown = || format!("there is no object \"{name}\"; {}", suggestion(name, names()));
        let index = names().position(|it| it == name).ok_or_else(unknown)?;
        for &start in starts {
            let missing = || format!("\"{name}\" is not under the robot that starts {}", place(start));
            self.footings.push((start, self.props[index].top(start).ok_or_else(missing)?));
        }
        self.platform = Some(index);
        Ok(())
    }

    fn check_room(&self, prop: &Prop, start: Vec3A) -> Result<(), String> {
        let height = self.footing(start).map_or_else(|| self.ground.height(start), |it| it.translation.z);
        let centre = Pose::from_translation(start.with_z(height + START_CLEARANCE));
        if prop.overlap((Shape::Sphere { radius: START_CLEARANCE }, centre)) > 0.0 {
            let (name, place) = (&prop.name, place(start));
            return Err(format!("\"{name}\" is where a robot starts, {place}; to start on it, set start_on"));
        }
        Ok(())
    }
}

impl Prop {
    /// Each shape that collides, and its pose at the start.
    fn solids(&self) -> impl Iterator<Item = (Shape, Pose)> {
        let colliders = self.body.colliders(self.pose).into_iter();
        colliders
            .filter(|(collider, _)| collider.surface.layers != 0)
            .map(|(it, pose)| (it.shape.clone(), pose))
    }

    /// How deep a shape is inside the object, in metres.
    fn overlap(&self, other: (Shape, Pose)) -> f32 {
        self.solids().map(|own| physics::overlap(other.clone(), own)).fold(0.0, f32::max)
    }

    /// The object's highest point over a point, and the tilt of its surface there.
    fn top(&self, point: Vec3A) -> Option<Pose> {
        let mut scene = Scene::default();
        let observer = scene.add(Body::default());
        self.body.add_to(&mut scene, self.pose);
        let spans = self.solids().map(|(shape, pose)| pose.translation.z.abs() + shape.bounding_radius());
        let (simulation, above) = (Simulation::new(&scene), spans.reduce(f32::max)? + 1.0);
        let height = |offset: Vec3A| {
            let depth =
                simulation.cast_ray(observer, (point + offset).with_z(above), Vec3A::NEG_Z, 2.0 * above);
            (depth < 2.0 * above).then_some(above - depth)
        };
        let slope = |axis: Vec3A| {
            Some((height(axis * SLOPE_SPAN)? - height(-axis * SLOPE_SPAN)?) / (2.0 * SLOPE_SPAN))
        };
        let [along, across] = [Vec3A::X, Vec3A::Y].map(|axis| slope(axis).unwrap_or(0.0));
        // Halfway between straight up and the normal, which gives the least rotation from one to the other.
        let halfway = (Vec3A::new(-along, -across, 1.0).normalize() + Vec3A::Z).normalize();
        let tilt = Quat::from_xyzw(-halfway.y, halfway.x, 0.0, halfway.z);
        Some(Pose::from_parts(point.with_z(height(Vec3A::ZERO)?), tilt))
    }
}

/// The objects of the world's `scene`.
fn imported<'a>(
    scenery: &Scenery,
    files: &'a Files,
) -> Result<impl Iterator<Item = Prop> + use<'a>, Invalid> {
    let read =
        |path| files.get::<Objects>(path).ok_or_else(|| Invalid::at("scene", "this file has not been read"));
    let objects = scenery.scene.as_deref().map(read).transpose()?.into_iter().flat_map(|it| &it.0);
    Ok(objects.map(|(name, body)| Prop {
        name: name.clone(),
        body: body.clone().into(),
        pose: Pose::IDENTITY,
    }))
}

fn taken(name: &str) -> String {
    format!("the name \"{name}\" is already taken")
}

fn place(start: Vec3A) -> String {
    format!("at x = {}, y = {}", start.x + 0.0, start.y + 0.0)
}
