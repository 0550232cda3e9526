//! Turns a recording into a log: Z up becomes Y up, and each form becomes one or more of Review's meshes.

use std::collections::BTreeMap;

use glam::Vec3A;
use glamx::Pose3A;

use super::extension::{Capsule, Contacts, Notes, ObjectNotes, Partner, Scene};
use super::format::{Head, Material};
use super::numbers::{Color, Fraction, Rotation, Vector};
use super::write::Names;
use super::{Log, Motion, extension, format, from_soft, from_tape};
use crate::mesh::Mesh;
use crate::swarm::SwarmRecording;
use crate::{Colour, Contestant, Form, Object, Origin, Recording, Role, Signal};

/// One of Review's meshes, standing for an object or a piece of one.
struct Piece {
    suffix: &'static str,
    mesh: &'static str,
    scale: [f32; 3],
    /// The piece's offset along the object's Z axis.
    offset: f32,
}

impl From<&Recording> for Log {
    fn from(recording: &Recording) -> Self {
        let (mut names, mut objects, mut motions) = (Names::default(), Vec::new(), Vec::new());
        let (mut meshes, mut soft_bodies) = (BTreeMap::new(), BTreeMap::new());
        for body in recording.soft_bodies.iter().filter(|it| !it.voxels.is_empty() && !it.points.is_empty()) {
            let (boxes, played) = from_soft::objects(body, &mut names);
            soft_bodies.insert(objects.len(), played);
            for (object, motion) in boxes {
                objects.push(object);
                motions.push(motion);
            }
        }
        for object in &recording.objects {
            for piece in pieces(&object.form) {
                let mut declared =
                    declaration(names.claim(&(object.name.clone() + piece.suffix)), object, &piece);
                if let Form::Mesh(triangles) = &object.form {
                    declared.mesh = format!("{}.stl", declared.name);
                    let triangles = triangles.iter().map(|corners| corners.map(|it| y_up(it).0.into()));
                    meshes.insert(declared.mesh.clone(), Mesh::of(triangles.collect()));
                }
                objects.push(declared);
                motions.push(motion(object, &piece));
            }
        }
        for (object, motion) in recording.swarm.iter().flat_map(from_tape::objects) {
            objects.push(object);
            motions.push(motion);
        }
        let Origin { engine, seed, swapped, replicate, generation } = recording.origin;
        let notes = Notes {
            engine,
            seed: seed.map(u64::from),
            swapped,
            replicate,
            generation,
            contestants: recording.contestants.iter().map(contestant).collect(),
            scene: Scene::of(recording),
            swarm: recording.swarm.as_ref().map(SwarmRecording::pack),
            ..Notes::default()
        };
        let (name, time_step) = (Some(recording.name.clone()), recording.interval);
        let head = Head { name, time_step, rabbitstew: Some(notes), objects, other: serde_json::Map::new() };
        Self { head, motions, frames: recording.frames(), meshes, soft_bodies }
    }
}

/// The meshes of a form. Review's cube has side 1, and its sphere and cylinder radius 1; the cylinder is 1 high, along Y.
fn pieces(form: &Form) -> Vec<Piece> {
    let piece = |suffix, mesh, scale, offset| Piece { suffix, mesh, scale, offset };
    match *form {
        Form::Mesh(_) => vec![piece("", "", [1.0; 3], 0.0)],
        Form::Box { sides } => vec![piece("", "cube", [sides.x, sides.z, sides.y], 0.0)],
        Form::Sphere { radius } => vec![piece("", "sphere", [radius; 3], 0.0)],
        Form::Cylinder { radius, length } => vec![piece("", "cylinder", [radius, length, radius], 0.0)],
        Form::Capsule { radius, length } => vec![
            piece("", "cylinder", [radius, length, radius], 0.0),
            piece("-top", "sphere", [radius; 3], length / 2.0),
            piece("-bottom", "sphere", [radius; 3], -length / 2.0),
        ],
    }
}

fn declaration(name: String, object: &Object, piece: &Piece) -> format::Object {
    let mut notes = ObjectNotes { piece: !piece.suffix.is_empty(), ..ObjectNotes::default() };
    match object.role {
        Role::Part(contestant) => notes.contestant = Some(contestant),
        Role::Target => notes.target = true,
        Role::Prop => {}
    }
    if !notes.piece {
        notes.contacts =
            [Partner::Ground, Partner::Body].into_iter().filter_map(|it| contacts(object, it)).collect();
        if let Form::Capsule { radius, length } = object.form {
            notes.capsule = Some(Capsule { radius: rounded(radius), length: rounded(length) });
        }
    }
    let (translation, rotation) = placement(object.poses[0], piece);
    format::Object {
        name,
        mesh: piece.mesh.into(),
        scale: Some(Vector(piece.scale.map(rounded))),
        translation: Some(translation),
        rotation: Some(rotation),
        material: Some(matt(object.colour)),
        rabbitstew: Some(notes),
        ..format::Object::default()
    }
}

pub(super) fn matt(colour: Colour) -> Material {
    Material {
        color: Some(Color(colour.0.into_iter().chain([1.0]).collect())),
        metallic: Some(Fraction(0.01)),
        roughness: Some(Fraction(0.7)),
        ..Material::default()
    }
}

fn motion(object: &Object, piece: &Piece) -> Motion {
    let mut motion = Motion::default();
    for (frame, &pose) in object.poses.iter().enumerate().filter(|_| object.poses.len() > 1) {
        let (Vector(t), Rotation(r)) = placement(pose, piece);
        motion.t.set(frame, t, t);
        motion.r.set(frame, r, r);
    }
    motion
}

fn contacts(object: &Object, with: Partner) -> Option<Contacts> {
    let touches = object.touches.iter().filter(|touch| touch.is_ground == (with == Partner::Ground));
    let (frames, points, forces): (Vec<_>, _, _) =
        touches.map(|touch| (touch.frame as u32, y_up(touch.point), y_up(touch.force))).collect();
    (!frames.is_empty()).then_some(Contacts { with, frames, points, forces })
}

fn contestant(contestant: &Contestant) -> extension::Contestant {
    let signal = |signal: &Signal| extension::Signal {
        name: signal.name.clone(),
        part: signal.part.clone(),
        unit: Some(signal.unit.into()),
        values: signal.values.iter().copied().map(rounded).collect(),
    };
    extension::Contestant {
        name: contestant.name.clone(),
        score: contestant.score,
        measures: contestant.measures.clone(),
        centre: contestant.centre.iter().copied().map(y_up).collect(),
        signals: contestant.signals.iter().map(signal).collect(),
    }
}

/// A piece's pose in the log. Both the world's axes and the mesh's own are turned so that Z becomes Y.
fn placement(pose: Pose3A, piece: &Piece) -> (Vector, Rotation) {
    let r = pose.rotation;
    (y_up(pose * (Vec3A::Z * piece.offset)), Rotation([r.x, r.z, -r.y, r.w].map(rounded)))
}

fn y_up(vector: Vec3A) -> Vector {
    Vector([vector.x, vector.z, -vector.y].map(rounded))
}

/// Rounds to a tenth of a millimetre, or about a hundredth of a degree, and never to minus zero.
fn rounded(value: f32) -> f32 {
    ((f64::from(value) * 1e4).round() / 1e4) as f32 + 0.0
}
