//! A body from a file, which whoever reads the study has loaded.

use base::Invalid;
use environment::RobotEncoding;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::budget::Budget;
use crate::exchange::{Note, RobotOptions};
use crate::{BodyFile, BodyKind, BuildContext, Sense, Senses};

/// A body that never changes, from a file: a robot in MJCF or URDF, a graph written by hand in TOML, or a saved champion,
/// whose parts and motors are kept. [bodies.md](bodies.md#from-a-file) has the formats.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct File {
    /// The path of the body's file, relative to the study file. The results folder keeps a copy.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    path: String,
    #[serde(flatten)]
    options: RobotOptions,
    #[serde(flatten)]
    budget: Budget,
    #[serde(flatten)]
    senses: Senses,
}

impl Default for File {
    fn default() -> Self {
        let senses = Senses::of(&[Sense::Contact, Sense::Direction, Sense::JointAngle, Sense::Clock]);
        Self { path: String::new(), options: RobotOptions::default(), budget: Budget::default(), senses }
    }
}

impl BodyKind for File {
    fn encoding(&self, context: BuildContext) -> Result<RobotEncoding, Invalid> {
        self.senses.check(context)?;
        let fault = match BodyFile::at(&self.path, context) {
            Some(BodyFile::Described(description)) => {
                let refused = |note: Note| Invalid::at("path", note.to_string()).within("body");
                let (body, warnings) = description.robot(&self.options).map_err(refused)?;
                let mut encoding = RobotEncoding::fixed(self.senses.fit(self.budget.fit(body)?), context)?;
                encoding.warnings = warnings.iter().map(Note::to_string).collect();
                return Ok(encoding);
            }
            Some(BodyFile::Robot(body)) => match self.options.key_that_needs_a_description() {
                Some(key) => Invalid::at(key, format!("{key} is for a robot in MJCF or URDF")),
                None => {
                    return RobotEncoding::fixed(self.senses.fit(self.budget.fit(*body.clone())?), context);
                }
            },
            Some(BodyFile::Modular(_)) => Invalid::at("kind", BodyFile::IS_MODULAR),
            Some(_) => Invalid::at("kind", "this file holds bones; use kind = \"figure\""),
            None if !self.path.is_empty() => Invalid::at("kind", BodyFile::IS_SOFT),
            None => Invalid::new("a \"file\" body needs the key \"path\""),
        };
        Err(fault.within("body"))
    }
}
