//! Writes the log format of Review (Clark and Moore 2018), which has Y up and three meshes.

use std::collections::BTreeSet;

use glam::Vec3A;
use glamx::Pose3A;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::{Form, Object, Recording};

/// The version of what we add to the format, all of it under keys named `rabbitstew`.
const FORMAT: u32 = 1;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Log<'a> {
    name: &'a str,
    time_step: f64,
    rabbitstew: Map<String, Value>,
    objects: Vec<Value>,
    frames: Vec<Map<String, Value>>,
}

/// One of Review's meshes, standing for an object or a piece of one.
struct Mesh<'a> {
    name: String,
    kind: &'static str,
    scale: [f32; 3],
    /// Along the object's Z axis.
    offset: f32,
    object: &'a Object,
}

/// The recording as a log.
pub fn write(recording: &Recording) -> String {
    let mut meshes: Vec<Mesh> = recording.objects.iter().flat_map(meshes).collect();
    let mut taken = BTreeSet::new();
    for mesh in &mut meshes {
        mesh.name = safe_name(&mesh.name, &mut taken);
    }
    let mut notes = Map::from_iter([("format".to_owned(), FORMAT.into())]);
    notes.extend(recording.notes.clone());
    let log = Log {
        name: &recording.name,
        time_step: recording.interval,
        rabbitstew: notes,
        objects: meshes.iter().map(declaration).collect(),
        frames: (0..recording.frames()).map(|index| frame(&meshes, index)).collect(),
    };
    serde_json::to_string(&log).expect("a log is plain data") + "\n"
}

/// Review's cube has side 1, and its sphere and cylinder radius 1; the cylinder is 1 high, along Y.
fn meshes(object: &Object) -> Vec<Mesh<'_>> {
    let mesh = |suffix, kind, scale, offset| Mesh {
        name: format!("{}{suffix}", object.name),
        kind,
        scale,
        offset,
        object,
    };
    match object.form {
        Form::Box { sides } => vec![mesh("", "cube", [sides.x, sides.z, sides.y], 0.0)],
        Form::Sphere { radius } => vec![mesh("", "sphere", [radius; 3], 0.0)],
        Form::Cylinder { radius, length } => vec![mesh("", "cylinder", [radius, length, radius], 0.0)],
        Form::Capsule { radius, length } => vec![
            mesh("", "cylinder", [radius, length, radius], 0.0),
            mesh("-top", "sphere", [radius; 3], length / 2.0),
            mesh("-bottom", "sphere", [radius; 3], -length / 2.0),
        ],
    }
}

/// three.js drops some characters from names, and then blends the motion of objects whose names match.
fn safe_name(name: &str, taken: &mut BTreeSet<String>) -> String {
    let plain: String =
        name.chars().map(|it| if it.is_ascii_alphanumeric() || it == '-' { it } else { '_' }).collect();
    let candidates = std::iter::once(plain.clone()).chain((2..).map(|number| format!("{plain}-{number}")));
    let name =
        candidates.into_iter().find(|it| !it.is_empty() && !taken.contains(it)).expect("numbers never end");
    taken.insert(name.clone());
    name
}

fn declaration(mesh: &Mesh) -> Value {
    let (translation, rotation) = mesh.placement(0);
    let [red, green, blue] = mesh.object.colour.0;
    let mut declared = json!({
        "name": mesh.name,
        "mesh": mesh.kind,
        "scale": mesh.scale.map(rounded),
        "translation": translation,
        "rotation": rotation,
        "material": { "color": ([red, green, blue, 1.0].map(rounded)), "metallic": 0.01, "roughness": 0.7 },
    });
    if mesh.is_static() {
        declared["static"] = true.into();
    }
    if let (Form::Capsule { radius, length }, "cylinder") = (mesh.object.form, mesh.kind) {
        declared["rabbitstew"] =
            json!({ "capsule": { "radius": rounded(radius), "length": rounded(length) } });
    }
    declared
}

/// Frame 0 lists every moving mesh, as Review demands. Later frames leave out those that lie still.
fn frame(meshes: &[Mesh], index: usize) -> Map<String, Value> {
    let moving = meshes.iter().filter(|mesh| !mesh.is_static());
    let changed = moving.filter(|mesh| index == 0 || mesh.placement(index) != mesh.placement(index - 1));
    let entry = |mesh: &Mesh| {
        let (t, r) = mesh.placement(index);
        (mesh.name.clone(), json!({ "t": t, "r": r }))
    };
    changed.map(entry).collect()
}

impl Mesh<'_> {
    fn is_static(&self) -> bool {
        self.object.poses.len() == 1
    }

    /// Both the world's axes and the mesh's own are turned so that Z becomes Y: `(x, y, z) → (x, z, −y)`.
    fn placement(&self, frame: usize) -> ([f64; 3], [f64; 4]) {
        let pose: Pose3A = self.object.poses[frame.min(self.object.poses.len() - 1)];
        let (t, r) = (pose * (Vec3A::Z * self.offset), pose.rotation);
        ([t.x, t.z, -t.y].map(rounded), [r.x, r.z, -r.y, r.w].map(rounded))
    }
}

/// To a tenth of a millimetre, or about a hundredth of a degree, and never to minus zero.
fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1e4).round() / 1e4 + 0.0
}
