//! What we add to a log, all of it under keys named `rabbitstew`, which Review ignores.

use std::collections::BTreeMap;
use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::numbers::{Color, Vector};
use crate::Recording;
use crate::soft::Packed;
use crate::swarm::Swarm;

/// The version of these keys.
pub(super) const FORMAT: u32 = 1;

/// Rabbitstew's notes on a log.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Notes {
    /// The version of all `rabbitstew` keys, which is 1. A reader ignores those of a later version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<u32>,
    /// The engine revision that simulated it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engine: Option<u32>,
    /// The seed of the starting poses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Whether the contestants had changed sides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub swapped: Option<bool>,
    /// The run that it comes from, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replicate: Option<u32>,
    /// The generation of the contestants, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generation: Option<u32>,
    /// The robots.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub contestants: Vec<Contestant>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scene: Option<Scene>,
    /// Mesh files as `data:` addresses, by the names that objects give them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub meshes: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub swarm: Option<Swarm>,
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

/// A robot. Its objects name it by its place in the list.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Contestant {
    /// Its label.
    pub name: String,
    /// Left out if it has none, as in a void bout.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// The figures behind the score.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub measures: Map<String, Value>,
    /// Its centre of mass in each frame.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub centre: Vec<Vector>,
    /// What to plot.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub signals: Vec<Signal>,
}

/// A quantity over time. Those with the same name and unit share a plot.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Signal {
    /// Such as `speed`.
    pub name: String,
    /// Which part or joint it is of, if not of the whole contestant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    /// Such as `m/s`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// One for each frame; if they run out, the last holds.
    pub values: Vec<f32>,
}

/// The surroundings. What is left out follows the viewer's theme.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "the type of `ground` explains it")]
pub struct Scene {
    /// The colour of the sky.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub background: Option<Color>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ground: Option<Ground>,
    /// The colour of the ground.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ground_color: Option<Color>,
    /// Whether water fills all of space. It tints the background and the ground, and has motes in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub water: Option<bool>,
    /// Where the light comes from, in degrees about Y, from Z towards X.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub light_bearing: Option<f32>,
    /// How high the light stands, in degrees above the horizon.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub light_height: Option<f32>,
    /// How strong the light is; 1 is usual.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brightness: Option<f32>,
    /// Whether objects cast shadows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shadows: Option<bool>,
}

impl Scene {
    /// The surroundings of a recording, unless they are the usual ones.
    pub(super) fn of(recording: &Recording) -> Option<Self> {
        let ground = recording.is_groundless.then_some(Ground::None);
        let water = recording.is_under_water.then_some(true);
        let scene = Self { ground, water, ..Self::default() };
        if recording.soft_bodies.is_empty() {
            return (ground.is_some() || water.is_some()).then_some(scene);
        }
        // Soft bodies are seen from the side, which the usual high sun leaves dull.
        Some(Self { light_bearing: Some(-25.0), light_height: Some(38.0), brightness: Some(1.15), ..scene })
    }
}

/// What is drawn at y = 0.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Ground {
    Squares,
    Plain,
    None,
}

/// Rabbitstew's notes on an object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct ObjectNotes {
    /// Its name for people, where Review could not take that as its `name`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The contestant that it is a part of, counted from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contestant: Option<usize>,
    /// Whether it marks the place that the contestants make for.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub target: bool,
    /// Whether it is a piece of the object before it, as the ends of a capsule are.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub piece: bool,
    /// Whether it is left out of pictures and glTF files.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub hidden: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capsule: Option<Capsule>,
    /// The mesh that this cube stands in for. The cube is the least box about the mesh's origin that holds the
    /// mesh, and every scale in the log is the cube's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mesh: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub soft: Option<Packed>,
    /// What pressed on it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub contacts: Vec<Contacts>,
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

/// The true shape of a cylinder and the two spheres after it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Capsule {
    pub radius: f32,
    /// Between the centres of its ends.
    pub length: f32,
}

/// Three lists of one length. Each item sums up the time between a frame and the one before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Contacts {
    pub with: Partner,
    /// The frames, in rising order.
    pub frames: Vec<u32>,
    /// The mean place of contact.
    pub points: Vec<Vector>,
    /// The mean force on the object, in newtons.
    pub forces: Vec<Vector>,
}

/// `ground` is whatever cannot move. `body` is another robot or a loose object.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Partner {
    Ground,
    Body,
}
