//! Compiles a scene into a model.

mod colliders;
mod linkage;
mod links;

use crate::Scene;
use crate::base_joints::BaseJoints;
use crate::collision::CollisionFilter;
use crate::external::ForcedBody;
use crate::model::{BodyMount, Model, ResponseBlock};

pub(crate) fn compile(scene: &Scene) -> Model {
    let mut model = Model {
        gravity: scene.gravity,
        planes: scene.planes.clone(),
        heightfield: scene.heightfield.clone(),
        fluid: scene.fluid,
        medium: scene.medium,
        responses: vec![ResponseBlock::default()],
        bodies: vec![BodyMount::default(); scene.bodies.len()],
        ..Model::default()
    };
    links::build_trees(&mut model, scene);
    links::mount_motors(&mut model, scene);
    linkage::mount_linkage(&mut model, scene);
    let forced = scene
        .bodies
        .iter()
        .zip(&model.bodies)
        .filter(|it| scene.medium.is_some() || it.0.gravity_compensation != 0.0);
    model.forced_bodies = forced.filter_map(|(body, mount)| ForcedBody::new(body, mount)).collect();
    model.set_timestep(scene.timestep / scene.substeps() as f32);
    for index in 0..model.trees.len() {
        model.trees[index].base_joints = BaseJoints::new(&model, index);
    }
    colliders::pack_colliders(&mut model, scene);
    model.filter = CollisionFilter::new(&model, scene);
    model
}
