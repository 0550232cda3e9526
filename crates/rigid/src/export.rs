//! A robot in its scene, as MJCF.

use body::exchange;
use body::exchange::{Export, Start, Surroundings};

use crate::RigidScene;
use crate::ground::Terrain;

impl RigidScene {
    /// One robot in its present pose as MJCF, with as much of its world as that format can hold.
    pub fn to_mjcf(&self, robot: usize, name: &str) -> Export {
        let settings = &self.simulator.settings;
        let (scenery, slot) = (&settings.scenery, self.slot(robot));
        let (morphology, simulation) = (self.arena.morphology(slot), &self.arena.simulation);
        let surroundings = Surroundings {
            timestep: simulation.timestep(),
            gravity: scenery.gravity as f32,
            friction: scenery.friction(),
            has_ground: !matches!(scenery.terrain, Terrain::None),
        };
        let start = Start::of(morphology, simulation, self.arena.root(slot));
        let mut export = exchange::write_mjcf(morphology, name, &surroundings, &start);
        let left_out = [
            (!matches!(scenery.terrain, Terrain::None | Terrain::Flat), "the terrain (the floor is level)"),
            (settings.sensor_delay > 0.0 || settings.motor_delay > 0.0, "the delays"),
            (scenery.water_density > 0.0, "the water"),
            (!scenery.objects.is_empty() || scenery.scene.is_some(), "the world's objects"),
        ];
        export.losses.extend(left_out.into_iter().filter_map(|(is_lost, what)| is_lost.then_some(what)));
        export
    }
}
