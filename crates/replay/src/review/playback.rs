//! What a renderer needs of a log: its shapes, where they are at any moment, and their surroundings. Y is up, and a moment
//! is a frame number with a fraction.

use glam::{Affine3A, DVec4, Quat, Vec3};

use super::extension::Scene;
use super::{Log, Motion, Object, Track};
use crate::mesh::{Mesh, Shaded};
use crate::soft::Deformation;
use crate::swarm::SwarmPlayback;

/// One of a log's objects, with the format's defaults filled in.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    /// The name of its shape, for [`Log::mesh`].
    pub mesh: &'a str,
    /// Red, green and blue as displayed, and the opacity.
    pub color: [f32; 4],
    /// How metallic its surface is, from 0 to 1.
    pub metallic: f32,
    /// How rough its surface is, from 0 to 1.
    pub roughness: f32,
    /// The index of the robot that it belongs to.
    pub contestant: Option<usize>,
    /// Whether it marks the place that the robots make for.
    pub is_target: bool,
    /// Whether it is a piece of the part before it, as the ends of a capsule are.
    pub is_piece: bool,
    /// The soft body to draw in place of its mesh, which is then only a box near that body.
    pub soft: Option<&'a Deformation>,
    object: &'a Object,
    motion: &'a Motion,
}

impl Part<'_> {
    /// Whether its translation, rotation or scale ever changes.
    pub fn moves(&self) -> bool {
        self.turns() || self.motion.t.keys.len() > 1 || self.motion.s.keys.len() > 1
    }

    /// Whether its rotation ever changes.
    pub fn turns(&self) -> bool {
        self.motion.r.keys.len() > 1
    }

    /// The transform from its mesh to the world, at a moment.
    pub fn transform(&self, frame: f64) -> Affine3A {
        let vector = |(from, to, share): ([f32; 3], [f32; 3], f64)| {
            Vec3::from(from).as_dvec3().lerp(Vec3::from(to).as_dvec3(), share).as_vec3()
        };
        let (from, to, share) = keys_around(&self.motion.r, frame, self.object.rotation());
        Affine3A::from_scale_rotation_translation(
            vector(keys_around(&self.motion.s, frame, self.object.scale())),
            slerp(from, to, share),
            vector(keys_around(&self.motion.t, frame, self.object.translation())),
        )
    }
}

impl Log {
    /// The number of frames, which is at least 1.
    pub fn frames(&self) -> usize {
        self.frames
    }

    /// The seconds between frames.
    pub fn time_step(&self) -> f64 {
        self.head.time_step
    }

    /// The seconds from the first frame to the last.
    pub fn duration(&self) -> f64 {
        self.frames.saturating_sub(1) as f64 * self.head.time_step
    }

    /// The objects that are not hidden.
    pub fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        self.contents().filter(|(object, ..)| !object.is_hidden()).map(|(object, motion, soft)| {
            let (notes, [metallic, roughness]) = (object.rabbitstew.as_ref(), object.finish());
            Part {
                mesh: &object.mesh,
                color: object.color(),
                metallic,
                roughness,
                contestant: object.contestant(),
                is_target: notes.is_some_and(|it| it.target),
                is_piece: object.is_piece(),
                soft,
                object,
                motion,
            }
        })
    }

    /// The triangles of the shape that a part names.
    pub fn mesh(&self, name: &str) -> Shaded {
        self.meshes.get(name).map_or_else(|| Mesh::primitive(name).shaded(), Mesh::shaded)
    }

    /// Each robot's score, if it has one.
    pub fn scores(&self) -> Vec<Option<f64>> {
        self.head.rabbitstew.iter().flat_map(|notes| &notes.contestants).map(|it| it.score).collect()
    }

    /// A robot's centre of mass at a moment, if the log has it.
    pub fn centre(&self, contestant: usize, frame: f64) -> Option<Vec3> {
        let path = &self.head.rabbitstew.as_ref()?.contestants.get(contestant)?.centre;
        let last = path.len().checked_sub(1)?;
        let [from, to] = [0, 1].map(|step| Vec3::from(path[((frame as usize).min(last) + step).min(last)].0));
        Some(from.lerp(to, frame.fract() as f32))
    }

    /// What the log says of its surroundings.
    pub fn scene(&self) -> Scene {
        self.head.rabbitstew.as_ref().and_then(|notes| notes.scene.clone()).unwrap_or_default()
    }

    /// Unpacks the log's swarm, if it has one. The error is words to follow the name of the log's file.
    pub fn swarm(&self) -> Result<Option<SwarmPlayback>, String> {
        let swarm = self.head.rabbitstew.as_ref().and_then(|notes| notes.swarm.as_ref());
        let unpacked = swarm.map(|swarm| SwarmPlayback::unpack(swarm, self.frames)).transpose();
        unpacked.map_err(|why| format!("rabbitstew.swarm: {why}"))
    }
}

/// The values on either side of a moment, and how far it lies from the first to the second.
fn keys_around<const N: usize>(track: &Track<N>, frame: f64, own: [f32; N]) -> ([f32; N], [f32; N], f64) {
    let next = track.keys.partition_point(|key| f64::from(key.0) <= frame);
    match (track.keys.get(next.saturating_sub(1)), track.keys.get(next)) {
        (Some(&(start, from)), Some(&(end, to))) if end > start => {
            (from, to, (frame - f64::from(start)) / f64::from(end - start))
        }
        (Some(&(_, held)), _) => (held, held, 0.0),
        (None, _) => (own, own, 0.0),
    }
}

/// Turns at a steady rate, the short way round, between two quaternions of any length.
fn slerp(from: [f32; 4], to: [f32; 4], share: f64) -> Quat {
    let [from, to] = [from, to].map(|it| DVec4::from(it.map(f64::from)).normalize_or(DVec4::W));
    let cosine = from.dot(to);
    let weights = if cosine.abs() > 0.9995 {
        [1.0 - share, share]
    } else {
        let angle = libm::acos(cosine.abs());
        [1.0 - share, share].map(|it| libm::sin(it * angle))
    };
    Quat::from_vec4((from * weights[0] + to * weights[1].copysign(cosine)).normalize().as_vec4())
}
