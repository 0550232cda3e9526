//! Review refuses mesh files. So the logs that we write give it a box for each, and carry the mesh in keys
//! that it ignores.

use glam::Vec3;

use super::format::Object;
use super::numbers::Vector;
use super::{Log, Motion};

/// The mesh that an object has in our viewer.
pub(super) fn true_mesh(object: &Object) -> &str {
    object.rabbitstew.as_ref().and_then(|notes| notes.mesh.as_deref()).unwrap_or(&object.mesh)
}

/// Puts a cube in the place of each mesh file, and the files into the log.
pub(super) fn replace_meshes(log: &mut Log) {
    for (number, (address, mesh)) in (1..).zip(std::mem::take(&mut log.meshes)) {
        let name = if address.starts_with("data:") { format!("mesh {number}") } else { address.clone() };
        let (objects, size) = (log.head.objects.iter_mut().zip(&mut log.motions), mesh.box_about_origin());
        for (object, motion) in objects.filter(|(object, _)| object.mesh == address) {
            object.mesh = "cube".into();
            object.rabbitstew.get_or_insert_default().mesh = Some(name.clone());
            rescale(object, motion, |scale| scale * size);
        }
        log.head.rabbitstew.get_or_insert_default().meshes.insert(name, mesh.to_address());
    }
}

/// Puts each mesh back in the place of its cube, in a log that has just been read.
pub(super) fn replace_cubes(log: &mut Log) {
    for (object, motion) in log.head.objects.iter_mut().zip(&mut log.motions) {
        if let Some(name) = object.rabbitstew.as_mut().and_then(|notes| notes.mesh.take()) {
            let size = log.meshes.get(&name).map_or(Vec3::ONE, |mesh| mesh.box_about_origin());
            object.mesh = name;
            rescale(object, motion, |scale| scale / size);
        }
    }
    if let Some(notes) = &mut log.head.rabbitstew {
        notes.meshes.clear();
    }
}

fn rescale(object: &mut Object, motion: &mut Motion, change: impl Fn(Vec3) -> Vec3) {
    // JSON has no infinity, so a log with one could not be read again.
    let change = |scale| change(scale).clamp(Vec3::MIN, Vec3::MAX);
    object.scale = Some(Vector(change(object.scale().into()).into()));
    for (_, scale) in &mut motion.s.keys {
        *scale = change((*scale).into()).into();
    }
}
