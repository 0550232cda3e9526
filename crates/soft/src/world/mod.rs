//! The world `evogym`: the physics and a task, behind the traits that all simulators share.

mod recorder;
mod scene;
mod settings;
mod simulator;

use std::sync::Arc;

use environment::{Environment, EnvironmentInfo, WorldKinds};

use self::scene::Rewards;
pub use self::scene::SoftScene;
use self::settings::WorldSettings;
pub use self::simulator::SoftSimulator;

/// The seconds that a step stands for. Evolution Gym's own unit of time has a gravity of 110 and steps of 0.003. With steps
/// of 10 ms, that gravity is 9.9 m/s², so replays move as real robots of that size would.
const STEP: f64 = 0.01;

/// Adds the world `evogym` to a registry.
pub fn with_evogym(kinds: WorldKinds) -> WorldKinds {
    kinds.with_defaults("evogym", WorldSettings::default(), |settings, context| {
        let simulator = SoftSimulator::new(&settings, &context.files)?;
        let mut info = EnvironmentInfo::new(&Rewards, &settings.scoring, simulator.clock, &[], context)?;
        simulator.describe(&mut info);
        Ok(Box::new(Environment::new(simulator, Arc::new(Rewards), info)))
    })
}
