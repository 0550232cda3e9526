//! Compiles a scene into a model.

mod colliders;
mod links;

use crate::Scene;
use crate::base_joints::BaseJoints;
use crate::collision::CollisionFilter;
use crate::model::{BodyMount, Model, ResponseBlock};

pub(crate) fn compile(scene: &Scene) -> Model {
    let mut model = Model {
        gravity: scene.gravity,
        planes: scene.planes.clone(),
        heightfield: scene.heightfield.clone(),
        fluid: scene.fluid,
        responses: vec![ResponseBlock::default()],
        bodies: vec![BodyMount::default(); scene.bodies.len()],
        ..Model::default()
    };
    links::build_trees(&mut model, scene);
    links::mount_motors(&mut model, scene);
    model.set_timestep(scene.timestep);
    for index in 0..model.trees.len() {
        model.trees[index].base_joints = BaseJoints::new(&model, index);
    }
    colliders::pack_colliders(&mut model, scene);
    model.filter = CollisionFilter::new(&model, scene);
    model
}
