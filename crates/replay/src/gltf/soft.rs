//! A soft body as a skinned mesh. Each point is a joint that only translates, and each vertex follows its voxel's four.

use glam::{Mat4, Vec3};
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::animation::Property;
use gltf::json::buffer::Target;
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index, Node, Skin};

use super::{Builder, linear, named, record};
use crate::mesh::Shaded;
use crate::review::{Log, Object, Track};
use crate::soft::{Deformation, Slabs};

impl Builder<'_> {
    pub(super) fn soft_body(&mut self, log: &Log, object: &Object, body: &Deformation) {
        let (name, slabs) = (object.label(), Slabs::of(body));
        // Without normals, a reader shades each triangle flat, however it has turned.
        let mut primitive = self.primitive(&Shaded {
            positions: slabs.positions(0.0).into_iter().map(Into::into).collect(),
            normals: Vec::new(),
            indices: slabs.triangles.as_flattened().to_vec(),
        });
        let [red, green, blue, opacity] = object.color();
        let colors = slabs.colors(None, Vec3::new(red, green, blue), object.contestant().is_some());
        let colors = Vec::from_iter(colors.iter().map(|it| it.to_array().map(linear)));
        primitive
            .attributes
            .insert(Valid(Semantic::Colors(0)), self.floats(&colors, Some(Target::ArrayBuffer)));
        primitive.material = Some(self.material([1.0, 1.0, 1.0, opacity], object.finish()));

        let skin = body.moves().then(|| self.joints(log, name, body));
        if skin.is_some() {
            self.bind(&mut primitive, body, &slabs);
        }
        let mesh =
            self.root.push(record!(json::Mesh { name: None, primitives: vec![primitive], weights: None }));
        self.roots.push(self.root.push(Node { mesh: Some(mesh), skin, ..named(name.to_owned()) }));
    }

    /// Adds a node for each point, under one parent.
    fn joints(&mut self, log: &Log, name: &str, body: &Deformation) -> Index<Skin> {
        let (mut joints, mut unbound) = (Vec::new(), Vec::new());
        for point in 0..body.point_count {
            let places = body.rows.iter().map(|row| [row[2 * point], row[2 * point + 1], 0.0]);
            let mut track = Track::default();
            places.enumerate().for_each(|(frame, place)| track.set(frame, place, place));
            self.channel(log, Property::Translation, &track);
            let start = track.keys[0].1;
            joints.push(
                self.root.push(Node { translation: Some(start), ..named(format!("{name}-point-{point}")) }),
            );
            unbound.push(Mat4::from_translation(-Vec3::from(start)).to_cols_array());
        }
        let parent = Node { children: Some(joints.clone()), ..named(format!("{name}-points")) };
        self.roots.push(self.root.push(parent));
        let inverse_bind_matrices = Some(self.floats(&unbound, None));
        self.root.push(record!(Skin { name: None, joints, inverse_bind_matrices, skeleton: None }))
    }

    /// Gives each vertex its joints and their weights.
    fn bind(&mut self, primitive: &mut Primitive, body: &Deformation, slabs: &Slabs) {
        let (vertices, target) = (&slabs.vertices, Some(Target::ArrayBuffer));
        let words = vertices.iter().flat_map(|vertex| {
            // A joint that has no weight must be joint 0.
            let joint =
                |at: usize| body.voxels[vertex.voxel].corners[at] * u32::from(vertex.weights[at] > 0.0);
            [joint(0) | joint(1) << 16, joint(2) | joint(3) << 16]
        });
        let joints = self.accessor(words, vertices.len(), (ComponentType::U16, Type::Vec4), target);
        let weights = self.floats(&Vec::from_iter(vertices.iter().map(|it| it.weights.to_array())), target);
        primitive
            .attributes
            .extend([(Valid(Semantic::Joints(0)), joints), (Valid(Semantic::Weights(0)), weights)]);
    }
}
