//! A log as it is stored. The comments here and in `extension` are the text of the published schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::extension::{Notes, ObjectNotes};
use super::numbers::{Color, Fraction, Rotation, Vector};

pub(super) const MOST_OBJECTS: usize = 20_000;
pub(super) const MOST_FRAMES: usize = 1_000_000;
pub(super) const SHORTEST_STEP: f64 = 1e-9;
pub(super) const LONGEST_STEP: f64 = 1e9;

/// The log format of Review (Clark and Moore 2018), with Rabbitstew's extensions under keys named
/// `rabbitstew`. Space is right-handed, and Y is up. Unknown keys are ignored.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "Replay log")]
pub(super) struct File<'a> {
    #[serde(flatten)]
    pub head: &'a Head,
    /// Frame i is at i × timeStep. Each maps the names of objects to what has changed, and may be empty.
    #[schemars(length(min = 1, max = MOST_FRAMES))]
    pub frames: Vec<BTreeMap<&'a str, Change>>,
}

/// All of a log but its frames.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Head {
    /// A title. Review needs one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Seconds between frames.
    #[schemars(range(min = SHORTEST_STEP, max = LONGEST_STEP))]
    pub time_step: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rabbitstew: Option<Notes>,
    /// A flat list, with no hierarchy.
    #[schemars(length(min = 1, max = MOST_OBJECTS))]
    pub objects: Vec<Object>,
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

/// A rigid shape.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Object {
    /// What frames call it. No two objects have the same name.
    pub name: String,
    /// `cube` (side 1), `sphere` (radius 1), `cylinder` (radius 1, height 1, along Y), or the address of an
    /// STL, COLLADA or glTF file. Review knows only the first three.
    #[schemars(regex(pattern = MESH_PATTERN))]
    pub mesh: String,
    /// Along its own axes, before it is turned. The default is 1, 1, 1, and zero hides it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<Vector>,
    /// Where its origin is until a frame moves it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub translation: Option<Vector>,
    /// How it is turned until a frame turns it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotation: Option<Rotation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub material: Option<Material>,
    /// If true, frames do not move it.
    #[serde(rename = "static", skip_serializing_if = "Option::is_none")]
    pub is_static: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rabbitstew: Option<ObjectNotes>,
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

const MESH_PATTERN: &str =
    r"^(cube|sphere|cylinder)$|^data:|\.([sS][tT][lL]|[dD][aA][eE]|[gG][lL]([tT][fF]|[bB]))([?#]|$)";

/// How a surface looks, in the terms of glTF.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Material {
    /// The default is 0.9, 0.9, 0.9. Review ignores the opacity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    /// The default is 0.5, which Review also takes for 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metallic: Option<Fraction>,
    /// The default is 0.5, which Review also takes for 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roughness: Option<Fraction>,
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

/// Values that replace an object's own. What is left out holds, and slides to its next value during the last
/// step before that.
#[derive(Clone, Copy, Debug, Default, Serialize, JsonSchema)]
pub(super) struct Change {
    /// Its translation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub t: Option<Vector>,
    /// Its rotation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r: Option<Rotation>,
    /// Its scale.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub s: Option<Vector>,
}

/// The format's defaults, filled in.
impl Object {
    pub(crate) fn label(&self) -> &str {
        self.rabbitstew.as_ref().and_then(|notes| notes.label.as_deref()).unwrap_or(&self.name)
    }

    pub(crate) fn is_hidden(&self) -> bool {
        self.rabbitstew.as_ref().is_some_and(|notes| notes.hidden)
    }

    pub(crate) fn is_piece(&self) -> bool {
        self.rabbitstew.as_ref().is_some_and(|notes| notes.piece)
    }

    pub(crate) fn contestant(&self) -> Option<usize> {
        self.rabbitstew.as_ref()?.contestant
    }

    pub(crate) fn translation(&self) -> [f32; 3] {
        self.translation.map_or([0.0; 3], |it| it.0)
    }

    pub(crate) fn rotation(&self) -> [f32; 4] {
        self.rotation.map_or([0.0, 0.0, 0.0, 1.0], |it| it.0)
    }

    pub(crate) fn scale(&self) -> [f32; 3] {
        self.scale.map_or([1.0; 3], |it| it.0)
    }

    /// Red, green, blue and opacity.
    pub(crate) fn color(&self) -> [f32; 4] {
        let given = self.material.as_ref().and_then(|material| material.color.as_ref());
        let mut color = [0.9, 0.9, 0.9, 1.0];
        color.iter_mut().zip(given.iter().flat_map(|it| &it.0)).for_each(|(slot, part)| *slot = *part);
        color
    }

    /// How metallic and how rough the object is.
    pub(crate) fn finish(&self) -> [f32; 2] {
        let given = self.material.as_ref().map_or([None; 2], |it| [it.metallic, it.roughness]);
        given.map(|value| value.map_or(0.5, |it| it.0))
    }
}

/// The JSON Schema of a log.
pub fn schema() -> Value {
    let without_formats = schemars::transform::RecursiveTransform(|schema: &mut schemars::Schema| {
        // `float` and `uint32` are Rust's, and strict validators refuse them.
        schema.remove("format");
    });
    let settings = SchemaSettings::draft07().with_transform(without_formats);
    settings.into_generator().into_root_schema_for::<File>().to_value()
}
