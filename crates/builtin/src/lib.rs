//! The built-in kinds of all simulators, together. Internal to Rabbitstew: no stable interface.

mod body_files;
mod python_files;
mod soft_files;
mod swarm_files;
mod world_files;

pub use body_files::{describe, noted};
use config::Kinds;
use environment::PythonBrain;

/// Every kind that Rabbitstew has of its own.
pub fn kinds() -> Kinds {
    Kinds {
        worlds: soft::with_evogym(swarm::with_worlds(rigid::kinds())),
        bodies: soft::with_voxels(swarm::with_rover(body::kinds())),
        brains: swarm::with_scripted(brain::kinds()).with("python", |it: PythonBrain| Ok(Box::new(it))),
        genomes: genome::kinds(),
        searches: search::kinds(),
        learners: search::learner_kinds(),
        file_types: &[
            body_files::BODY,
            swarm_files::IMAGE,
            swarm_files::GROUP,
            world_files::SCENE,
            world_files::TERRAIN,
            soft_files::WORLD,
            python_files::OF_WORLD,
            python_files::OF_BRAIN,
        ],
        interpreter: None,
    }
}
