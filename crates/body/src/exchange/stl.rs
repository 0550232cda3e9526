//! Writes a body as STL, for a printer.

use physics::Pose;
use replay::mesh::{Triangle, to_stl, triangles_of};

use super::Export;
use super::names::Names;
use crate::{Morphology, form_of};

/// STL has no unit, and printers take it for millimetres.
const PER_METRE: f32 = 1000.0;

/// The whole body in its starting pose, and each part in its own frame as a file in `folder`.
pub fn write(morphology: &Morphology, folder: &str) -> Export {
    let (mut whole, mut meshes, mut names) = (Vec::new(), Vec::new(), Names::new());
    let moved = |triangles: &[Triangle], pose: Pose, scale: f32| {
        Vec::from_iter(triangles.iter().map(|corners| corners.map(|it| pose.transform_point(it) * scale)))
    };
    for (index, (part, pose)) in
        morphology.parts.iter().zip(morphology.poses(morphology.standing())).enumerate()
    {
        let shapes =
            part.body.colliders.iter().flat_map(|it| moved(&triangles_of(&form_of(&it.shape)), it.pose, 1.0));
        let own = Vec::from_iter(shapes);
        whole.extend(moved(&own, pose, PER_METRE));
        if !own.is_empty() {
            let path = format!("{folder}/{}.stl", names.claim_file(&morphology.part_name(index)));
            meshes.push((path, to_stl(moved(&own, Pose::IDENTITY, PER_METRE))));
        }
    }
    let losses = Vec::from_iter(
        (!morphology.visuals.is_empty()).then_some("visual meshes (it has the shapes that collide)"),
    );
    Export { bytes: to_stl(whole), meshes, losses }
}
