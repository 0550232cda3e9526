//! Writes a log or an animation as glTF 2.0. One animation holds every channel, since most programs play only the first.

mod skeleton;
mod soft;

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::Vec4;
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::animation::{Channel, Interpolation, Property, Sampler};
use gltf::json::buffer::{Target, View};
use gltf::json::material::{AlphaMode, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::scene::UnitQuaternion;
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Accessor, Index, Material, Node, Root};

use crate::animation::Animation;
use crate::mesh::{Mesh, Shaded};
use crate::review::{Log, Motion, Object, Track};

/// Fills in the fields that every record of `gltf_json` has.
macro_rules! record {
    ($($type:ident)::+ { $($fields:tt)* }) => { $($type)::+ { extensions: None, extras: Default::default(), $($fields)* } };
}
use record;

/// A scene and its motion.
pub struct Gltf {
    root: Root,
    buffer: Vec<u8>,
}

impl From<&Log> for Gltf {
    fn from(log: &Log) -> Self {
        Builder::of(log).finish(log)
    }
}

impl From<&Animation> for Gltf {
    fn from(animation: &Animation) -> Self {
        let scenery = skeleton::scenery(animation);
        let mut builder = Builder::of(&scenery);
        builder.figure(&scenery, animation);
        builder.finish(&scenery)
    }
}

impl Gltf {
    /// The text of a `.gltf` file, with its buffer inside.
    pub fn text(mut self) -> String {
        if let Some(buffer) = self.root.buffers.first_mut() {
            buffer.uri =
                Some(format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(self.buffer)));
        }
        self.root.to_string().expect("it is all valid") + "\n"
    }

    /// The bytes of a `.glb` file.
    pub fn binary(self) -> Vec<u8> {
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        let (json, bin) =
            (self.root.to_vec().expect("it is all valid"), Some(self.buffer).filter(|it| !it.is_empty()));
        gltf::Glb { header, json: json.into(), bin: bin.map(Into::into) }.to_vec().expect("memory takes it")
    }
}

#[derive(Default)]
struct Builder<'a> {
    root: Root,
    buffer: Vec<u8>,
    /// The nodes that have no parent.
    roots: Vec<Index<Node>>,
    samplers: Vec<Sampler>,
    channels: Vec<Channel>,
    /// A primitive without its material, by the name of its mesh.
    shapes: BTreeMap<&'a str, Primitive>,
    /// The materials, by the bits of their colour and finish.
    materials: BTreeMap<([u32; 4], [u32; 2]), Index<Material>>,
    meshes: BTreeMap<(&'a str, Index<Material>), Index<json::Mesh>>,
    /// For each list of frames, the accessor of their times.
    timelines: BTreeMap<Vec<u32>, Index<Accessor>>,
}

impl<'a> Builder<'a> {
    fn of(log: &'a Log) -> Self {
        let mut builder = Self::default();
        for (object, motion, soft) in log.contents().filter(|(object, ..)| !object.is_hidden()) {
            match soft {
                Some(body) => builder.soft_body(log, object, body),
                None => builder.object(log, object, motion),
            }
        }
        builder
    }

    fn finish(self, log: &Log) -> Gltf {
        let Self { mut root, buffer, roots, samplers, channels, .. } = self;
        let name = Some(log.head.name.as_deref().unwrap_or("Replay").to_owned());
        root.asset.generator = Some(concat!("Rabbitstew ", env!("CARGO_PKG_VERSION")).into());
        root.scene = Some(root.push(record!(json::Scene { name: name.clone(), nodes: roots })));
        if !buffer.is_empty() {
            root.push(record!(json::Buffer { byte_length: buffer.len().into(), name: None, uri: None }));
        }
        if !channels.is_empty() {
            root.push(record!(json::Animation { name, samplers, channels }));
        }
        Gltf { root, buffer }
    }

    fn object(&mut self, log: &Log, object: &'a Object, motion: &Motion) {
        let turns = continuous(&motion.r);
        self.channel(log, Property::Translation, &motion.t);
        self.channel(log, Property::Rotation, &turns);
        self.channel(log, Property::Scale, &motion.s);
        let rotation = turns.keys.first().map_or(unit(object.rotation()).into(), |key| key.1);
        let node = Node {
            name: Some(object.label().to_owned()),
            mesh: Some(self.mesh(log, object)),
            translation: Some(motion.t.keys.first().map_or(object.translation(), |key| key.1)),
            rotation: Some(UnitQuaternion(rotation)),
            scale: Some(motion.s.keys.first().map_or(object.scale(), |key| key.1)),
            ..Node::default()
        };
        self.roots.push(self.root.push(node));
    }

    fn mesh(&mut self, log: &Log, object: &'a Object) -> Index<json::Mesh> {
        let (name, material) = (&*object.mesh, self.material(object.color(), object.finish()));
        if !self.shapes.contains_key(name) {
            let shaded = log.meshes.get(name).map_or_else(|| Mesh::primitive(name).shaded(), Mesh::shaded);
            let primitive = self.primitive(&shaded);
            self.shapes.insert(name, primitive);
        }
        *self.meshes.entry((name, material)).or_insert_with(|| {
            let primitives = vec![Primitive { material: Some(material), ..self.shapes[name].clone() }];
            self.root.push(record!(json::Mesh { name: None, primitives, weights: None }))
        })
    }

    fn material(&mut self, colour: [f32; 4], finish: [f32; 2]) -> Index<Material> {
        let [red, green, blue, opacity] = colour;
        let pbr_metallic_roughness = PbrMetallicRoughness {
            base_color_factor: PbrBaseColorFactor([linear(red), linear(green), linear(blue), opacity]),
            metallic_factor: StrengthFactor(finish[0]),
            roughness_factor: StrengthFactor(finish[1]),
            ..Default::default()
        };
        let alpha_mode = Valid(if opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque });
        let material = Material { pbr_metallic_roughness, alpha_mode, ..Default::default() };
        let key = (colour.map(f32::to_bits), finish.map(f32::to_bits));
        *self.materials.entry(key).or_insert_with(|| self.root.push(material))
    }

    /// The triangles of a mesh, without a material.
    fn primitive(&mut self, shaded: &Shaded) -> Primitive {
        let attributes = [(Semantic::Positions, &shaded.positions), (Semantic::Normals, &shaded.normals)]
            .into_iter()
            .filter(|(_, rows)| !rows.is_empty())
            .map(|(semantic, rows)| (Valid(semantic), self.floats(rows, Some(Target::ArrayBuffer))))
            .collect();
        let (words, count) = (shaded.indices.iter().copied(), shaded.indices.len());
        let format = (ComponentType::U32, Type::Scalar);
        let indices = Some(self.accessor(words, count, format, Some(Target::ElementArrayBuffer)));
        record!(Primitive {
            attributes,
            indices,
            material: None,
            mode: Valid(Mode::Triangles),
            targets: None
        })
    }

    /// Animates the node that is about to be added, up to the last frame of the log.
    fn channel<const N: usize>(&mut self, log: &Log, path: Property, track: &Track<N>) {
        let Some(&(since, held)) = track.keys.last() else { return };
        let last = log.frames as u32 - 1;
        let keys = track.keys.iter().copied().chain((since < last).then_some((last, held)));
        let (frames, values): (Vec<u32>, Vec<[f32; N]>) = keys.unzip();
        let input = self.timelines.get(&frames).copied().unwrap_or_else(|| {
            let times =
                Vec::from_iter(frames.iter().map(|&it| [(f64::from(it) * log.head.time_step) as f32]));
            self.floats(&times, None)
        });
        self.timelines.insert(frames, input);
        let (output, interpolation) = (self.floats(&values, None), Valid(Interpolation::Linear));
        let sampler = Index::push(&mut self.samplers, record!(Sampler { input, output, interpolation }));
        let target =
            record!(json::animation::Target { node: node(self.root.nodes.len()), path: Valid(path) });
        self.channels.push(record!(Channel { sampler, target }));
    }

    /// Stores rows of numbers with their bounds, and returns their accessor.
    fn floats<const N: usize>(&mut self, rows: &[[f32; N]], target: Option<Target>) -> Index<Accessor> {
        let bound = |pick: fn(f32, f32) -> f32| {
            (0..N).map(|column| rows.iter().map(|row| row[column]).reduce(pick)).collect()
        };
        let shape =
            [Type::Scalar, Type::Vec3, Type::Vec4, Type::Mat4].into_iter().find(|it| it.multiplicity() == N);
        let words = rows.iter().flatten().map(|it| it.to_bits());
        let index =
            self.accessor(words, rows.len(), (ComponentType::F32, shape.expect("glTF has it")), target);
        let accessor = &mut self.root.accessors[index.value()];
        (accessor.min, accessor.max) = (Some(bound(f32::min)), Some(bound(f32::max)));
        index
    }

    /// Stores `count` elements of one type, given as words of 32 bits.
    fn accessor(
        &mut self,
        words: impl Iterator<Item = u32>,
        count: usize,
        (component, shape): (ComponentType, Type),
        target: Option<Target>,
    ) -> Index<Accessor> {
        let start = self.buffer.len();
        self.buffer.extend(words.flat_map(u32::to_le_bytes));
        let view = self.root.push(record!(View {
            buffer: Index::new(0),
            byte_offset: Some(start.into()),
            byte_length: (self.buffer.len() - start).into(),
            byte_stride: None,
            name: None,
            target: target.map(Valid)
        }));
        self.root.push(record!(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: count.into(),
            component_type: Valid(GenericComponentType(component)),
            type_: Valid(shape),
            min: None,
            max: None,
            name: None,
            normalized: false,
            sparse: None
        }))
    }
}

fn node(place: usize) -> Index<Node> {
    Index::new(place as u32)
}

fn named(name: String) -> Node {
    Node { name: Some(name), ..Node::default() }
}

fn unit(rotation: [f32; 4]) -> Vec4 {
    let rotation = Vec4::from(rotation);
    (rotation / rotation.abs().max_element()).normalize()
}

/// Unit quaternions, each on the same side as the one before. Blender blends their components, and would
/// spin an object round wherever a log flips the sign.
fn continuous(track: &Track<4>) -> Track<4> {
    let align = |before: &mut Vec4, &(frame, rotation): &(u32, [f32; 4])| {
        let rotation = unit(rotation);
        *before = if rotation.dot(*before) < 0.0 { -rotation } else { rotation };
        Some((frame, before.to_array()))
    };
    Track { keys: track.keys.iter().scan(Vec4::ZERO, align).collect() }
}

/// Converts a colour channel from sRGB, which logs have, to the linear value that glTF wants.
fn linear(shown: f32) -> f32 {
    if shown <= 0.04045 { shown / 12.92 } else { libm::powf((shown + 0.055) / 1.055, 2.4).min(1.0) }
}
