//! A body from a file, which whoever reads the study has loaded.

use base::Invalid;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{BodyKind, Breed, Loaded, Makeup, Sense, Senses};

/// A body that never changes, from a file: a robot in MJCF or URDF, a graph written by hand in TOML, or a saved champion,
/// whose parts and motors are kept. [bodies.md](bodies.md#from-a-file) has the formats.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct File {
    /// From the study file. The results folder keeps a copy.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    path: String,
    #[serde(flatten)]
    senses: Senses,
}

impl Default for File {
    fn default() -> Self {
        Self {
            path: String::new(),
            senses: Senses::of(&[Sense::Contact, Sense::Direction, Sense::JointAngle, Sense::Clock]),
        }
    }
}

impl BodyKind for File {
    fn senses(&self) -> Option<&Senses> {
        Some(&self.senses)
    }

    fn path(&self) -> Option<&str> {
        Some(&self.path)
    }

    fn breed(&self, makeup: Makeup) -> Result<Breed, Invalid> {
        match makeup.loaded {
            Some(Loaded::Robot(plan)) => Breed::fixed(self.senses.fit(plan.clone()), makeup),
            Some(_) => {
                Err(Invalid::at("kind", "this file holds bones; use kind = \"figure\"").within("body"))
            }
            None => Err(Invalid::at("body", "a \"file\" body needs the key \"path\"")),
        }
    }
}
