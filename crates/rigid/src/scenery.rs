//! What a study file can place in a world: named points, and passive objects.

use std::collections::BTreeMap;
use std::sync::Arc;

use base::Invalid;
use body::{Friction, Morphology};
use physics::{Collider, ContactMaterial, Fluid, Pose, Scene, Shape, Vec3A, turn};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ground::{Ground, Terrain};

/// The ground, and what stands on it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Scenery {
    /// The acceleration of gravity, in m/s².
    #[schemars(range(min = 0.0, max = 100.0))]
    pub gravity: f64,
    /// The coefficient of sliding (Coulomb) friction between any two surfaces.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub friction: f64,
    /// How strongly a round shape resists spinning on the spot: torque per unit of load, in metres. The default is about
    /// right for rubber on a contact patch 2 cm across. It has no effect if `friction` is 0.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub spinning_friction: f64,
    /// How strongly a round shape resists rolling: torque per unit of load, in metres. By default, a wheel of radius 0.1 m
    /// feels a drag of 1% of its load, as a tyre does on concrete.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub rolling_friction: f64,
    /// The shape of the ground.
    pub terrain: Terrain,
    /// The density of a fluid that fills all of space, in kg/m³. It drags on each face of each part, and gives no buoyancy.
    #[schemars(range(min = 0.0, max = 100000.0))]
    pub water_density: f64,
    /// Well below this speed, in m/s, drag is proportional to speed, as in Sims' creatures. Well above it, drag is
    /// proportional to the square of speed.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub water_linear_speed: f64,
    /// Named points that direction sensors can point at, as `name = [x, y, z]` in metres.
    pub points: BTreeMap<String, [Coordinate; 3]>,
    /// Passive objects, such as blocks and walls. Each is a `[[world.objects]]` table.
    #[schemars(length(max = 100))]
    pub objects: Vec<Object>,
}

impl Default for Scenery {
    fn default() -> Self {
        Self {
            gravity: 9.81,
            friction: 1.0,
            spinning_friction: 0.005,
            rolling_friction: 0.001,
            terrain: Terrain::Flat,
            water_density: 0.0,
            water_linear_speed: 0.05,
            points: BTreeMap::new(),
            objects: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Coordinate(#[schemars(range(min = -1000.0, max = 1000.0))] pub f64);

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
struct Length(#[schemars(range(min = 0.01, max = 100.0))] f64);

/// A passive object.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Object {
    /// The name by which replays and direction sensors know the object.
    #[schemars(length(min = 1, max = 60))]
    name: String,
    /// The shape of the object. Cylinders and capsules stand upright.
    #[serde(default)]
    shape: Form,
    /// The size in metres: a box's three sides, a sphere's diameter, or the diameter and full height of the other shapes.
    #[schemars(length(min = 1, max = 3))]
    size: Vec<Length>,
    /// The position of the object's centre, in metres. Give only x and y to rest it on the ground.
    #[schemars(length(min = 2, max = 3))]
    position: Vec<Coordinate>,
    /// The object's rotation about the vertical axis, in degrees.
    #[serde(default)]
    #[schemars(range(min = -360.0, max = 360.0))]
    heading_degrees: f64,
    /// Whether the object is fixed in place, as a wall is.
    #[serde(default)]
    fixed: bool,
    /// The mass of a loose object, in kg.
    #[serde(default = "one_kilogram")]
    #[schemars(range(min = 0.01, max = 100000.0))]
    mass: f64,
    /// How much the object bounces: the speed of rebound divided by the speed of approach.
    #[serde(default)]
    #[schemars(range(min = 0.0, max = 1.0))]
    restitution: f64,
}

fn one_kilogram() -> f64 {
    1.0
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Form {
    #[default]
    Box,
    Sphere,
    Cylinder,
    Capsule,
}

/// A passive object that is ready to be added to a scene.
pub(crate) struct Prop {
    pub name: String,
    pub body: Arc<Morphology>,
    pub shape: Shape,
    pub pose: Pose,
}

impl Scenery {
    /// Empty space, with the gravity and the water.
    pub(crate) fn scene(&self, timestep: f32) -> Scene {
        let fluid =
            Fluid { density: self.water_density as f32, linear_speed: self.water_linear_speed as f32 };
        let (gravity, fluid) = (Vec3A::NEG_Z * self.gravity as f32, (fluid.density > 0.0).then_some(fluid));
        Scene { timestep, gravity, fluid, ..Scene::default() }
    }

    pub(crate) fn friction(&self) -> Friction {
        let [sliding, spinning, rolling] =
            [self.friction, self.spinning_friction, self.rolling_friction].map(|it| it as f32);
        Friction { sliding, spinning, rolling }
    }

    pub(crate) fn points(&self) -> impl Iterator<Item = (&str, Vec3A)> {
        self.points.iter().map(|(name, place)| (name.as_str(), Vec3A::from(place.map(|it| it.0 as f32))))
    }

    /// Makes the objects. `reserved` are the names of the world's own landmarks.
    pub(crate) fn props(&self, reserved: &[&str], ground: &Ground) -> Result<Vec<Prop>, Invalid> {
        let taken = |name: &str| format!("the name \"{name}\" is already taken");
        if let Some(name) = self.points.keys().find(|name| reserved.contains(&name.as_str())) {
            return Err(Invalid::at(name, taken(name)).within("points"));
        }
        let mut props: Vec<Prop> = Vec::new();
        for (index, object) in self.objects.iter().enumerate() {
            let name = object.name.as_str();
            let is_taken = reserved.contains(&name)
                || self.points.contains_key(name)
                || props.iter().any(|it| it.name == name);
            let prop =
                if is_taken { Err(Invalid::at("name", taken(name))) } else { object.make(&props, ground) };
            props.push(prop.map_err(|fault| fault.within(index).within("objects"))?);
        }
        Ok(props)
    }
}

impl Object {
    fn make(&self, earlier: &[Prop], ground: &Ground) -> Result<Prop, Invalid> {
        let wrong_size = |needs| Invalid::at("size", format!("the size of this shape is {needs}"));
        let (name, shape) = (&self.name, self.shape().map_err(wrong_size)?);
        let [x, y] = [0, 1].map(|axis| self.position[axis].0 as f32);
        let resting = ground.height(Vec3A::new(x, y, 0.0)) + shape.half_extents().z;
        let rotation = turn(Vec3A::Z, self.heading_degrees.to_radians() as f32);
        let z = self.position.get(2).map_or(resting, |it| it.0 as f32);
        let mut pose = Pose::from_parts(Vec3A::new(x, y, z), rotation);
        // Under a wide object, the ground may be higher than it is under its centre.
        if !self.fixed && self.position.len() == 2 {
            pose = ground.lift(shape, pose);
        }
        if !self.fixed && ground.buries(shape, pose) {
            let message =
                format!("\"{name}\" is loose and sunk in the ground; give only x and y to rest it there");
            return Err(Invalid::at("position", message));
        }
        let collides = |other: &&Prop| {
            let either_moves = !self.fixed || !other.body.parts[0].body.joints.is_empty();
            either_moves && physics::overlap((shape, pose), (other.shape, other.pose)) > 1e-3
        };
        if let Some(other) = earlier.iter().find(collides) {
            return Err(Invalid::at("position", format!("\"{name}\" is inside \"{}\"", other.name)));
        }
        let surface = ContactMaterial { restitution: self.restitution as f32, ..ContactMaterial::default() };
        let body =
            Morphology::passive(Collider { surface, ..Collider::new(shape, self.mass as f32) }, self.fixed);
        Ok(Prop { name: name.clone(), body: body.into(), shape, pose })
    }

    fn shape(&self) -> Result<Shape, &'static str> {
        let halves: Vec<f32> = self.size.iter().map(|length| length.0 as f32 / 2.0).collect();
        match (self.shape, &halves[..]) {
            (Form::Box, &[x, y, z]) => Ok(Shape::Box { half_sides: Vec3A::new(x, y, z) }),
            (Form::Sphere, &[radius]) => Ok(Shape::Sphere { radius }),
            (Form::Cylinder, &[radius, half_length]) => Ok(Shape::Cylinder { radius, half_length }),
            (Form::Capsule, &[radius, half]) if half > radius => {
                Ok(Shape::Capsule { radius, half_length: half - radius })
            }
            (Form::Box, _) => Err("[length, width, height]"),
            (Form::Sphere, _) => Err("[diameter]"),
            (Form::Cylinder, _) => Err("[diameter, height]"),
            (Form::Capsule, _) => Err("[diameter, height], with the height the greater"),
        }
    }
}
