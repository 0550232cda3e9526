//! Figures for animators: named bones, each with its own degrees of freedom and limits. `docs/motion.md` explains them.

mod bvh;
mod drawing;
mod rigging;
mod skeleton;

use base::{Invalid, Settings};
use environment::RobotEncoding;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::bvh::Bvh;
use self::bvh::Up;
pub use self::drawing::Drawing;
use self::rigging::Rigging;
use self::skeleton::Skeleton;
pub use self::skeleton::{Convention, Rig};
use crate::budget::Budget;
use crate::graph::MotorType;
use crate::{BodyFile, BodyKind, BuildContext, Sense, Senses};

/// Where a kind of figure gets its bones.
pub(crate) trait Source: Settings + Send + Sync {
    /// What the figure senses, unless the study says otherwise.
    const SENSES: &[Sense] = &[Sense::JointAngle, Sense::Offset];

    /// How the figure is driven, unless the study says otherwise.
    fn rigging() -> Rigging {
        Rigging::default()
    }

    fn skeleton(&self, context: BuildContext) -> Result<Skeleton, Invalid>;
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Figure<S> {
    #[serde(flatten)]
    source: S,
    #[serde(flatten)]
    rigging: Rigging,
    #[serde(flatten)]
    budget: Budget,
    #[serde(flatten)]
    senses: Senses,
}

impl<S: Source> Default for Figure<S> {
    fn default() -> Self {
        Self {
            source: S::default(),
            rigging: S::rigging(),
            budget: Budget::default(),
            senses: Senses::of(S::SENSES),
        }
    }
}

impl<S: Source> BodyKind for Figure<S> {
    fn encoding(&self, context: BuildContext) -> Result<RobotEncoding, Invalid> {
        self.senses.check(context)?;
        let morphology = self.source.skeleton(context).and_then(|skeleton| self.rigging.morphology(skeleton));
        let morphology = self.budget.fit(morphology.map_err(|fault| fault.within("body"))?)?;
        RobotEncoding::fixed(self.senses.fit(morphology), context)
    }
}

fn built_in(text: &str) -> Result<Skeleton, Invalid> {
    toml::from_str::<Drawing>(text).expect("the built-in figures are tested").skeleton()
}

/// The arm of Douglas, Klaiber and Smith: `upper-arm`, `forearm` and `hand`, with a person's seven degrees of freedom
/// and their limits. It hangs from a shoulder 1.4 m up.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Arm {}

impl Source for Arm {
    fn rigging() -> Rigging {
        Rigging { motor: MotorType::Torque, ..Rigging::default() }
    }

    fn skeleton(&self, _: BuildContext) -> Result<Skeleton, Invalid> {
        built_in(include_str!("../../figures/arm.toml"))
    }
}

/// A lamp like that of Gritz and Hahn, 0.58 m tall: a loose `base`, and hinges for `lower-arm`, `upper-arm` and `head`.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Lamp {}

impl Source for Lamp {
    const SENSES: &[Sense] = &[Sense::JointAngle, Sense::Offset, Sense::Velocity];

    fn rigging() -> Rigging {
        Rigging { top_speed: 25.0, response: 0.04, ..Rigging::default() }
    }

    fn skeleton(&self, _: BuildContext) -> Result<Skeleton, Invalid> {
        built_in(include_str!("../../figures/lamp.toml"))
    }
}

/// A person who stands freely, with 17 bones and 36 degrees of freedom in its joints: `pelvis`, `abdomen`, `chest`,
/// `neck`, `head`, and a `left-` and a `right-` `upper-arm`, `forearm`, `hand`, `thigh`, `shin` and `foot`.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Humanoid {}

impl Source for Humanoid {
    fn rigging() -> Rigging {
        let driven = ["chest", "right-upper-arm", "right-forearm"].map(String::from).into();
        Rigging { driven, ..Rigging::default() }
    }

    fn skeleton(&self, _: BuildContext) -> Result<Skeleton, Invalid> {
        built_in(include_str!("../../figures/humanoid.toml"))
    }
}

/// A [figure of your own](motion.md#your-own-figure): bones written in TOML, or the skeleton in a BVH file.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct FromFile {
    /// The path of the figure's file, relative to the study file. The results folder keeps a copy.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    path: String,
    /// The height in metres to which a standing BVH skeleton is scaled, since BVH has no unit.
    #[schemars(range(min = 0.1, max = 20.0))]
    skeleton_size: f64,
    /// The axis of a BVH file that points up.
    up: Up,
}

impl Default for FromFile {
    fn default() -> Self {
        Self { path: String::new(), skeleton_size: 1.75, up: Up::Y }
    }
}

impl Source for FromFile {
    fn skeleton(&self, context: BuildContext) -> Result<Skeleton, Invalid> {
        let default = Self::default();
        let has_bvh_keys = (self.skeleton_size, self.up) != (default.skeleton_size, default.up);
        match BodyFile::at(&self.path, context) {
            Some(BodyFile::Drawing(_)) if has_bvh_keys => {
                let key = if self.up == default.up { "skeleton_size" } else { "up" };
                Err(Invalid::at(key, format!("{key} is for BVH; a figure in TOML is in metres, with Z up")))
            }
            Some(BodyFile::Drawing(drawing)) => drawing.skeleton(),
            Some(BodyFile::Bvh(bvh)) => Ok(bvh.skeleton(self.skeleton_size as f32, self.up)),
            Some(BodyFile::Robot(_) | BodyFile::Described(_)) => {
                Err(Invalid::at("kind", "this file holds a robot, and no bones; use kind = \"file\""))
            }
            Some(BodyFile::Modular(_)) => Err(Invalid::at("kind", BodyFile::IS_MODULAR)),
            None if !self.path.is_empty() => Err(Invalid::at("kind", BodyFile::IS_SOFT)),
            None => Err(Invalid::new("a \"figure\" needs the key \"path\"")),
        }
    }
}
