//! A figure as a hierarchy of joints with a skin, which animation programs make an armature of.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Mat4, Quat, Vec3, Vec3A};
use glamx::Pose3A;
use serde_json::{Value, json};

use super::{ARRAY_BUFFER, Builder, continuous, push, tinted};
use crate::animation::Animation;
use crate::mesh::{Mesh, Shaded};
use crate::review::{Log, Track};
use crate::{Colour, Recording};

const UNSIGNED_SHORT: u32 = 5123;

/// The scenery of an animation, turned as its figure is.
pub(super) fn scenery(animation: &Animation) -> Log {
    let mut scenery: Recording = animation.scenery.clone();
    if animation.layout.is_character {
        let facing = Pose3A::from_rotation(Quat::from_xyzw(0.0, 0.0, -FRAC_1_SQRT_2, FRAC_1_SQRT_2));
        scenery.objects.iter_mut().flat_map(|it| &mut it.poses).for_each(|pose| *pose = facing * *pose);
    }
    Log { frames: animation.bones[0].poses.len(), ..Log::from(&scenery) }
}

impl Builder<'_> {
    /// Adds a node for each bone and one for the tip of each limb, which shows how long its last bone is.
    pub(super) fn figure(&mut self, log: &Log, animation: &Animation) {
        let (first, outward) = (self.nodes.len(), |vector| Vec3::from(animation.outward(vector, false)));
        // Of each joint at rest. A root whose file gave it no place rests where it starts.
        let mut places: Vec<Vec3> = Vec::new();
        for (index, bone) in animation.bones.iter().enumerate() {
            let frames = || (0..).zip(&bone.poses);
            let turns =
                frames().map(|(frame, pose)| (frame, animation.turned(pose.rotation, false).to_array()));
            self.channel(log, "rotation", &continuous(&Track { keys: turns.collect() }));
            let shifts = frames().map(|(frame, pose)| (frame, outward(pose.translation).to_array()));
            self.channel(log, "translation", &Track { keys: shifts.filter(|_| bone.travels()).collect() });

            let has_rest = bone.parent.is_some() || animation.layout.is_character;
            let offset = outward(if has_rest { bone.offset } else { bone.poses[0].translation });
            places.push(bone.parent.map_or(offset, |parent| places[parent] + offset));
            let children = Vec::from_iter(animation.children(index).map(|child| first + child));
            self.nodes
                .push(json!({ "name": bone.name, "translation": offset.to_array(), "children": children }));
        }
        let mut mesh = self.skin(animation, &places);
        for (index, bone) in
            animation.bones.iter().enumerate().filter(|it| animation.children(it.0).next().is_none())
        {
            let end =
                json!({ "name": format!("{}_end", bone.name), "translation": outward(bone.tip).to_array() });
            self.nodes[first + index]["children"] = json!([push(&mut self.nodes, end)]);
            places.push(places[index] + outward(bone.tip));
        }

        let unbound: Vec<[f32; 16]> =
            places.iter().map(|&it| Mat4::from_translation(-it).to_cols_array()).collect();
        let (name, joints) = (&animation.scenery.name, Vec::from_iter(first..self.nodes.len()));
        let skin =
            json!({ "name": name, "joints": joints, "inverseBindMatrices": self.floats(&unbound, None) });
        mesh["name"] = format!("{name}-skin").into();
        let skinned = json!({ "name": mesh["name"], "skin": push(&mut self.skins, skin), "mesh": self.meshes.insert_full(mesh).0 });
        for node in [json!({ "name": name, "children": [first] }), skinned] {
            self.roots.push(push(&mut self.nodes, node));
        }
    }

    /// One mesh of all solids, each of which follows its own bone alone.
    fn skin(&mut self, animation: &Animation, places: &[Vec3]) -> Value {
        let (mut whole, mut owners) = (Shaded::default(), Vec::new());
        for (index, bone) in animation.bones.iter().enumerate() {
            for (form, pose) in &bone.solids {
                let placed =
                    |point: Vec3A| places[index] + Vec3::from(animation.outward(*pose * point, false));
                let Shaded { positions, normals, indices } = Mesh::solid(form, placed).shaded();
                whole.indices.extend(indices.iter().map(|it| it + owners.len() as u32));
                owners.resize(owners.len() + positions.len(), index as u32);
                whole.positions.extend(positions);
                whole.normals.extend(normals);
            }
        }
        let mut primitive = self.primitive(&whole);
        let view = self.view(owners.iter().flat_map(|&owner| [owner, 0]), Some(ARRAY_BUFFER));
        let joints = json!({ "bufferView": view, "componentType": UNSIGNED_SHORT, "count": owners.len(), "type": "VEC4" });
        primitive["attributes"]["JOINTS_0"] = push(&mut self.accessors, joints).into();
        let weights = vec![[1.0, 0.0, 0.0, 0.0]; owners.len()];
        primitive["attributes"]["WEIGHTS_0"] = self.floats(&weights, Some(ARRAY_BUFFER)).into();
        let Colour([red, green, blue]) = Colour::of_contestant(0);
        primitive["material"] =
            self.materials.insert_full(tinted([red, green, blue, 1.0], [0.0, 0.7])).0.into();
        json!({ "primitives": [primitive] })
    }
}
