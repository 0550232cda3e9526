//! Writes a log or an animation as glTF 2.0. One animation holds every channel, since most programs play only the first.

mod skeleton;

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::Vec4;
use indexmap::IndexSet;
use serde_json::{Value, json};

use crate::animation::Animation;
use crate::mesh::{Mesh, Shaded};
use crate::review::{Log, Motion, Object, Track};

// OpenGL's numbers, which glTF keeps.
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// A scene and its motion.
pub struct Gltf {
    document: Value,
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
    /// A `.gltf` file, with its buffer inside.
    pub fn text(self) -> String {
        let Self { mut document, buffer } = self;
        if !buffer.is_empty() {
            let data = BASE64_STANDARD.encode(buffer);
            document["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{data}").into();
        }
        format!("{document}\n")
    }

    /// A `.glb` file.
    pub fn binary(self) -> Vec<u8> {
        let Self { document, buffer } = self;
        let mut json = document.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let chunk = |kind: &[u8], data: &[u8]| [&word(data.len()), kind, data].concat();
        let chunks =
            [chunk(b"JSON", &json), if buffer.is_empty() { Vec::new() } else { chunk(b"BIN\0", &buffer) }];
        let length = 12 + chunks[0].len() + chunks[1].len();
        [b"glTF", &word(2)[..], &word(length), &chunks[0], &chunks[1]].concat()
    }
}

#[derive(Default)]
struct Builder<'a> {
    buffer: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    nodes: Vec<Value>,
    /// Those of them that have no parent.
    roots: Vec<usize>,
    skins: Vec<Value>,
    materials: IndexSet<Value>,
    meshes: IndexSet<Value>,
    samplers: Vec<Value>,
    channels: Vec<Value>,
    /// A primitive without its material, by the name of its mesh.
    shapes: BTreeMap<&'a str, Value>,
    /// The accessor of the times of these frames.
    timelines: BTreeMap<Vec<u32>, usize>,
}

impl<'a> Builder<'a> {
    fn of(log: &'a Log) -> Self {
        let mut builder = Self::default();
        for (object, motion) in log.head.objects.iter().zip(&log.motions).filter(|(it, _)| !it.is_hidden()) {
            builder.object(log, object, motion);
        }
        builder
    }

    fn finish(self, log: &Log) -> Gltf {
        let Self {
            roots, skins, buffer, views, accessors, nodes, materials, meshes, samplers, channels, ..
        } = self;
        let name = log.head.name.as_deref().unwrap_or("Replay");
        let mut document = json!({
            "asset": { "version": "2.0", "generator": concat!("Rabbitstew ", env!("CARGO_PKG_VERSION")) },
            "scene": 0,
            "scenes": [{ "name": name }],
        });
        // glTF allows no empty list.
        if !nodes.is_empty() {
            document["scenes"][0]["nodes"] = roots.into();
            document["nodes"] = nodes.into();
            document["meshes"] = meshes.into_iter().collect();
            document["materials"] = materials.into_iter().collect();
            document["accessors"] = accessors.into();
            document["bufferViews"] = views.into();
            document["buffers"] = json!([{ "byteLength": buffer.len() }]);
        }
        if !skins.is_empty() {
            document["skins"] = skins.into();
        }
        if !channels.is_empty() {
            document["animations"] = json!([{ "name": name, "samplers": samplers, "channels": channels }]);
        }
        Gltf { document, buffer }
    }

    fn object(&mut self, log: &Log, object: &'a Object, motion: &Motion) {
        let turns = continuous(&motion.r);
        self.channel(log, "translation", &motion.t);
        self.channel(log, "rotation", &turns);
        self.channel(log, "scale", &motion.s);

        let mut primitive = self.shape(log, &object.mesh);
        primitive["material"] = self.materials.insert_full(tinted(object.color(), object.finish())).0.into();
        self.roots.push(self.nodes.len());
        self.nodes.push(json!({
            "name": object.label(),
            "mesh": self.meshes.insert_full(json!({ "primitives": [primitive] })).0,
            "translation": &motion.t.keys.first().map_or(object.translation(), |key| key.1)[..],
            "rotation": &turns.keys.first().map_or(unit(object.rotation()).into(), |key| key.1)[..],
            "scale": &motion.s.keys.first().map_or(object.scale(), |key| key.1)[..],
        }));
    }

    fn shape(&mut self, log: &Log, name: &'a str) -> Value {
        if !self.shapes.contains_key(name) {
            let shaded = log.meshes.get(name).map_or_else(|| Mesh::primitive(name).shaded(), Mesh::shaded);
            let primitive = self.primitive(&shaded);
            self.shapes.insert(name, primitive);
        }
        self.shapes[name].clone()
    }

    /// Without a material.
    fn primitive(&mut self, shaded: &Shaded) -> Value {
        let positions = self.floats(&shaded.positions, Some(ARRAY_BUFFER));
        let normals = self.floats(&shaded.normals, Some(ARRAY_BUFFER));
        let view = self.view(shaded.indices.iter().copied(), Some(ELEMENT_ARRAY_BUFFER));
        let count = shaded.indices.len();
        let indices =
            json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": count, "type": "SCALAR" });
        let attributes = json!({ "POSITION": positions, "NORMAL": normals });
        json!({ "attributes": attributes, "indices": push(&mut self.accessors, indices) })
    }

    /// Animates the node that is about to be added, up to the last frame of the log.
    fn channel<const N: usize>(&mut self, log: &Log, path: &str, track: &Track<N>) {
        let Some(&(since, held)) = track.keys.last() else { return };
        let last = log.frames as u32 - 1;
        let keys = track.keys.iter().copied().chain((since < last).then_some((last, held)));
        let (frames, values): (Vec<u32>, Vec<[f32; N]>) = keys.unzip();
        let input = self.timelines.get(&frames).copied().unwrap_or_else(|| {
            let times: Vec<_> =
                frames.iter().map(|&it| [(f64::from(it) * log.head.time_step) as f32]).collect();
            self.floats(&times, None)
        });
        self.timelines.insert(frames, input);
        let output = self.floats(&values, None);
        let sampler =
            push(&mut self.samplers, json!({ "input": input, "output": output, "interpolation": "LINEAR" }));
        self.channels
            .push(json!({ "sampler": sampler, "target": { "node": self.nodes.len(), "path": path } }));
    }

    /// Stores rows of numbers, and returns their accessor.
    fn floats<const N: usize>(&mut self, rows: &[[f32; N]], target: Option<u32>) -> usize {
        let bound = |pick: fn(f32, f32) -> f32| -> Vec<_> {
            (0..N).map(|column| rows.iter().map(|row| row[column]).reduce(pick)).collect()
        };
        let kind = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let accessor = json!({
            "bufferView": self.view(rows.iter().flatten().map(|it| it.to_bits()), target),
            "componentType": FLOAT,
            "count": rows.len(),
            "type": kind,
            "min": bound(f32::min),
            "max": bound(f32::max),
        });
        push(&mut self.accessors, accessor)
    }

    fn view(&mut self, words: impl Iterator<Item = u32>, target: Option<u32>) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(words.flat_map(u32::to_le_bytes));
        let mut view = json!({ "buffer": 0, "byteOffset": start, "byteLength": self.buffer.len() - start });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        push(&mut self.views, view)
    }
}

fn push(list: &mut Vec<Value>, item: Value) -> usize {
    list.push(item);
    list.len() - 1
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

/// A material.
fn tinted([red, green, blue, opacity]: [f32; 4], [metallic, roughness]: [f32; 2]) -> Value {
    json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": [linear(red), linear(green), linear(blue), opacity],
            "metallicFactor": metallic,
            "roughnessFactor": roughness,
        },
        "alphaMode": if opacity < 1.0 { "BLEND" } else { "OPAQUE" },
    })
}

/// Logs give colours as displayed, in sRGB, and glTF wants them linear.
fn linear(shown: f32) -> f32 {
    if shown <= 0.04045 { shown / 12.92 } else { libm::powf((shown + 0.055) / 1.055, 2.4).min(1.0) }
}
