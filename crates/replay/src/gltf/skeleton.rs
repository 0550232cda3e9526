//! A figure as a hierarchy of joints with a skin, which animation programs make an armature of.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Mat4, Quat, Vec3, Vec3A};
use glamx::Pose3A;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::animation::Property;
use gltf::json::buffer::Target;
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Node, Skin};

use super::{Builder, continuous, named, node, record};
use crate::animation::Animation;
use crate::mesh::{Mesh, Shaded};
use crate::review::{Log, Track};
use crate::{Colour, Recording};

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
        let (first, file_vector) =
            (self.root.nodes.len(), |vector| Vec3::from(animation.file_vector(vector, false)));
        // The position of each joint at rest. A root whose file gave it none rests where it starts.
        let mut places: Vec<Vec3> = Vec::new();
        for (index, bone) in animation.bones.iter().enumerate() {
            let frames = || (0..).zip(&bone.poses);
            let turns = frames()
                .map(|(frame, pose)| (frame, animation.file_rotation(pose.rotation, false).to_array()));
            self.channel(log, Property::Rotation, &continuous(&Track { keys: turns.collect() }));
            let shifts = frames().map(|(frame, pose)| (frame, file_vector(pose.translation).to_array()));
            let keys = shifts.filter(|_| bone.translates()).collect();
            self.channel(log, Property::Translation, &Track { keys });

            let has_rest = bone.parent.is_some() || animation.layout.is_character;
            let offset = file_vector(if has_rest { bone.offset } else { bone.poses[0].translation });
            places.push(bone.parent.map_or(offset, |parent| places[parent] + offset));
            let children = Some(animation.children(index).map(|child| node(first + child)).collect());
            self.root.push(Node { translation: Some(offset.into()), children, ..named(bone.name.clone()) });
        }
        let primitives = vec![self.skin(animation, &places)];
        let leaves =
            animation.bones.iter().enumerate().filter(|it| animation.children(it.0).next().is_none());
        for (index, bone) in leaves {
            let tip = file_vector(bone.tip);
            let end = Node { translation: Some(tip.into()), ..named(format!("{}_end", bone.name)) };
            self.root.nodes[first + index].children = Some(vec![self.root.push(end)]);
            places.push(places[index] + tip);
        }

        let unbound: Vec<[f32; 16]> =
            places.iter().map(|&it| Mat4::from_translation(-it).to_cols_array()).collect();
        let (name, joints) = (&animation.scenery.name, (first..self.root.nodes.len()).map(node).collect());
        let (inverse_bind_matrices, skin_name) = (Some(self.floats(&unbound, None)), format!("{name}-skin"));
        let skin = record!(Skin { name: Some(name.clone()), joints, inverse_bind_matrices, skeleton: None });
        let skin = self.root.push(skin);
        let mesh =
            self.root.push(record!(json::Mesh { name: Some(skin_name.clone()), primitives, weights: None }));
        let armature = Node { children: Some(vec![node(first)]), ..named(name.clone()) };
        let skinned = Node { skin: Some(skin), mesh: Some(mesh), ..named(skin_name) };
        self.roots.extend([armature, skinned].map(|it| self.root.push(it)));
    }

    /// One mesh of all solids, each of which follows its own bone alone.
    fn skin(&mut self, animation: &Animation, places: &[Vec3]) -> Primitive {
        let (mut whole, mut owners) = (Shaded::default(), Vec::new());
        for (index, bone) in animation.bones.iter().enumerate() {
            for (form, pose) in &bone.solids {
                let placed =
                    |point: Vec3A| places[index] + Vec3::from(animation.file_vector(*pose * point, false));
                let Shaded { positions, normals, indices } = Mesh::solid(form, placed).shaded();
                whole.indices.extend(indices.iter().map(|it| it + owners.len() as u32));
                owners.resize(owners.len() + positions.len(), index as u32);
                whole.positions.extend(positions);
                whole.normals.extend(normals);
            }
        }
        let mut primitive = self.primitive(&whole);
        let (words, target) = (owners.iter().flat_map(|&owner| [owner, 0]), Some(Target::ArrayBuffer));
        let joints = self.accessor(words, owners.len(), (ComponentType::U16, Type::Vec4), target);
        let weights = self.floats(&vec![[1.0, 0.0, 0.0, 0.0]; owners.len()], target);
        let skinning = [(Valid(Semantic::Joints(0)), joints), (Valid(Semantic::Weights(0)), weights)];
        primitive.attributes.extend(skinning);
        let Colour([red, green, blue]) = Colour::of_contestant(0);
        Primitive { material: Some(self.material([red, green, blue, 1.0], [0.0, 0.7])), ..primitive }
    }
}
