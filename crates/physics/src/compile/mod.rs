//! Turns a scene into a model.

mod links;
mod solids;

use crate::Scene;
use crate::exemptions::Exemptions;
use crate::guides::Guides;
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
    links::grow_trees(&mut model, scene);
    links::mount_motors(&mut model, scene);
    model.set_timestep(scene.timestep);
    for index in 0..model.trees.len() {
        model.trees[index].guides = Guides::of(&model, index);
    }
    solids::pack_solids(&mut model, scene);
    model.exemptions = Exemptions::of(&model, scene);
    model
}
