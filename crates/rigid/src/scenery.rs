//! What a study file can place in a world: named points, and passive objects.

use std::collections::BTreeMap;

use body::Friction;
use physics::{Fluid, Scene, Vec3A};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ground::Terrain;
use crate::object::Object;

/// The ground, and what stands on it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Scenery {
    /// The acceleration of gravity, in m/s².
    #[schemars(range(min = 0.0, max = 100.0))]
    pub gravity: f64,
    /// The coefficient of sliding (Coulomb) friction between any two surfaces, except for objects that have their own.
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
    /// Named points that formulas can use and direction sensors can point at, as `name = [x, y, z]` in metres.
    pub points: BTreeMap<String, [Coordinate; 3]>,
    /// Passive objects, such as blocks and walls. Each is a `[[world.objects]]` table.
    #[schemars(length(max = 100))]
    pub objects: Vec<Object>,
    /// An MJCF file whose bodies and geoms [become more objects](tasks.md#a-scene-from-mjcf), by its path relative to the
    /// study file. The results folder keeps a copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub scene: Option<String>,
    /// The name of an object that robots start on top of. It must lie under each robot's start.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub start_on: Option<String>,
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
            scene: None,
            start_on: None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Coordinate(#[schemars(range(min = -1000.0, max = 1000.0))] pub f64);

pub(crate) fn to_point(place: [Coordinate; 3]) -> Vec3A {
    place.map(|it| it.0 as f32).into()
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
        self.points.iter().map(|(name, &place)| (name.as_str(), to_point(place)))
    }

    /// Whether a body comes to rest here just as it does in other scenery.
    pub(crate) fn settles_like(&self, other: &Self) -> bool {
        let numbers = |it: &Self| {
            [
                it.gravity,
                it.friction,
                it.spinning_friction,
                it.rolling_friction,
                it.water_density,
                it.water_linear_speed,
            ]
        };
        numbers(self) == numbers(other)
    }
}
