//! Takes the bodies and shapes out of a file's scene, so that they can stand in a study's world.

use physics::{Body, Collider, Pose};

use super::model::Model;
use super::names::Names;
use super::subset::Subset;
use super::xml::Node;
use super::{Note, Result};
use crate::{Morphology, Part};

/// How far a plane may be from the level ground, and still be taken for it: in metres, and in its normal's Z.
const LEVEL: f32 = 1e-4;

/// The passive objects of a scene, each with its name. Their roots are posed in the world.
#[derive(Clone, Debug)]
pub struct Objects(pub Vec<(String, Morphology)>);

/// Each child of the world is an object, and so is each of the world's own geoms.
pub(super) fn objects(mut model: Model) -> Result<(Objects, Vec<Note>)> {
    let is_plane = |node: &&Node| node.attribute("type").is_some_and(|kind| kind.trim() == "plane");
    let geoms = Vec::from_iter(model.static_geoms.iter().map(|it| it.0));
    if model.scene.planes.iter().any(|it| it.normal.z < 1.0 - LEVEL || it.offset.abs() > LEVEL) {
        let message =
            "the study's terrain is the ground, so a plane must be level and at height 0; make this a box";
        return Err(geoms.iter().copied().find(is_plane).unwrap_or(geoms[0]).note(message));
    }
    let (mut names, mut objects) = (Names::new(), Vec::new());
    let mut add = |node: &Node, mut morphology: Morphology| {
        morphology.parts[0].name.clear();
        for collider in morphology.parts.iter_mut().flat_map(|part| &mut part.body.colliders) {
            // A file's masks mean nothing beside a robot's.
            let is_solid = u32::from(collider.surface.layers | collider.surface.mask != 0);
            (collider.surface.layers, collider.surface.mask) = (is_solid, is_solid);
        }
        objects.push((
            names.claim(node.attribute("name").filter(|it| !it.is_empty()).unwrap_or(&node.tag)),
            morphology,
        ));
    };
    for root in
        Vec::from_iter((0..model.bodies.len()).filter(|&body| model.scene.bodies[body].parent.is_none()))
    {
        add(model.bodies[root], Subset::new(&model, &[root], false).morphology(&mut model));
    }
    for (&node, collider) in model.scenery_geoms.iter().zip(&model.scenery.colliders) {
        let colliders = vec![Collider { pose: Pose::IDENTITY, ..collider.clone() }];
        let body = Body { pose: collider.pose, colliders, ..Body::default() };
        add(node, Morphology { parts: vec![Part { name: String::new(), body }], ..Morphology::default() });
    }
    if let Some(&(node, _)) = model.actuators.first() {
        model.warn(node.note("a scene's objects are passive, so its actuators do nothing"));
    }
    let is_masked = |it: &Collider| it.surface.layers != it.surface.mask || it.surface.layers > 1;
    if let Some(body) = model.scene.bodies.iter().position(|body| body.colliders.iter().any(is_masked)) {
        let warning = "in a study, a geom that collides with anything collides with everything";
        model.warn(model.bodies[body].note(warning));
    }
    Ok((Objects(objects), model.warnings))
}
