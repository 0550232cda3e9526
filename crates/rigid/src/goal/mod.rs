//! What an animator asks of a figure: to get somewhere, in style. `docs/motion.md` explains it.

mod style;
mod tracker;

use std::collections::BTreeMap;

use base::{Invalid, Seed, suggestion};
use body::Morphology;
use environment::{Clock, Trial};
use physics::{JointId, JointKind, Simulation, Vec3A};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::style::Style;
pub(crate) use self::tracker::{GoalTracker, MEASURES};
use crate::scenery::Coordinate;

/// The measure that a formula must have, for style to count.
pub(crate) const STYLE: &str = "style";

/// What is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    /// The tip of a bone to a point.
    Reach,
    /// The figure to a place on the ground.
    Hop,
}

/// The settings of a goal.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct GoalSettings {
    /// Where to get, in metres from under the figure's start: `[x, y, z]` to reach, and `[x, y]` to hop. Each start is
    /// tried with each target.
    #[schemars(length(min = 1, max = 100), inner(length(min = 2, max = 3)))]
    pub targets: Vec<Vec<Coordinate>>,
    /// Each target is moved at random by up to so many metres, and elsewhere in each generation.
    #[serde(default)]
    #[schemars(range(min = 0.0, max = 100.0))]
    spread: f64,
    /// The bone that is to get there. By default, a hop takes the first, and a reach the end of the last limb that is driven.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    part: Option<String>,
    /// The pose that `style.pose` asks for, as `bone = [degrees about each of its axes]`. By default, every joint at zero.
    #[serde(default)]
    end_pose: BTreeMap<String, Vec<Degrees>>,
    /// Style points: what each fault costs, in metres of `miss`.
    #[serde(default)]
    style: Style,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
struct Degrees(#[schemars(range(min = -180.0, max = 180.0))] f64);

/// A goal, in its place among a world's.
#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub kind: Kind,
    pub settings: GoalSettings,
    /// Of its motion.
    pub steps: u32,
    /// The first in which its motion evolves.
    pub generation: u32,
    /// The keys that lead from the world's table to its own.
    pub keys: Vec<String>,
}

/// A point of a body, and where it should be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Aim {
    pub body: usize,
    /// In the body's frame.
    point: Vec3A,
    pub target: Vec3A,
    pub kind: Kind,
}

impl Aim {
    /// The way that is left to go.
    pub(crate) fn gap(&self, simulation: &Simulation) -> Vec3A {
        let gap = self.target - simulation.frame(self.body).transform_point3a(self.point);
        if self.kind == Kind::Hop { gap.with_z(0.0) } else { gap }
    }
}

impl GoalSettings {
    pub(crate) fn of(target: &[f64]) -> Self {
        Self { targets: vec![target.iter().copied().map(Coordinate).collect()], ..Self::default() }
    }
}

impl Goal {
    /// The only one of its world.
    pub(crate) fn sole(kind: Kind, settings: &GoalSettings, clock: Clock) -> Self {
        Self { kind, settings: settings.clone(), steps: clock.steps, generation: 1, keys: Vec::new() }
    }

    /// Whether it is to reach one point that never moves.
    pub(crate) fn is_one_pose(&self) -> bool {
        self.kind == Kind::Reach && self.settings.targets.len() == 1 && self.settings.spread == 0.0
    }

    fn placed(&self, mut fault: Invalid) -> Invalid {
        fault.path.splice(..0, self.keys.clone());
        fault
    }

    /// `counts_style` says whether the world's formula does.
    pub(crate) fn check(&self, counts_style: bool) -> Result<(), Invalid> {
        let (wanted, rule) = match self.kind {
            Kind::Reach => (3, "a target to reach is [x, y, z]"),
            Kind::Hop => (2, "a target to hop to is [x, y]"),
        };
        if let Some(index) = self.settings.targets.iter().position(|target| target.len() != wanted) {
            return Err(self.placed(Invalid::at(index, rule).within("targets")));
        }
        if self.settings.style.is_asked_for() && !counts_style {
            let message =
                format!("style points would count for nothing; end the fitness formula with \"- {STYLE}\"");
            return Err(self.placed(Invalid::at(STYLE, message)));
        }
        self.settings.style.check().map_err(|fault| self.placed(fault.within(STYLE)))
    }

    /// Whether a body has all that it names.
    pub(crate) fn check_body(&self, morphology: &Morphology) -> Result<(), Invalid> {
        let find = |name: &str| {
            morphology.part_named(name).ok_or_else(|| {
                let names: Vec<String> =
                    (0..morphology.parts.len()).map(|part| morphology.part_name(part)).collect();
                let hint = suggestion(name, names.iter().map(String::as_str));
                Invalid::new(format!("the body has no part \"{name}\"; {hint}"))
            })
        };
        self.settings
            .part
            .as_deref()
            .map(find)
            .transpose()
            .map_err(|fault| self.placed(fault.within("part")))?;
        let part = self.aim(morphology, Vec3A::ZERO).body;
        let mut line = std::iter::successors(Some(part), |&it| morphology.parts[it].body.parent);
        if morphology.rig.is_some()
            && morphology.is_anchored()
            && line.all(|it| axes(morphology, it).next().is_none())
        {
            let name = morphology.part_name(part);
            let cure = if part == 0 {
                "set anchored = false in the body"
            } else {
                "drive a bone that it hangs from"
            };
            return Err(self
                .placed(Invalid::at("part", format!("nothing can move \"{name}\" to its target; {cure}"))));
        }
        for (name, angles) in &self.settings.end_pose {
            let fits = find(name).and_then(|part| match axes(morphology, part).count() {
                count if count == angles.len() => Ok(()),
                count => Err(Invalid::new(format!(
                    "\"{name}\" needs an angle for each axis that moves: {count}, not {}",
                    angles.len()
                ))),
            });
            fits.map_err(|fault| self.placed(fault.within(name).within("end_pose")))?;
        }
        Ok(())
    }

    /// Over level ground. Each goal of a chain draws its own.
    pub(crate) fn target(&self, trial: Trial) -> Vec3A {
        let given = &self.settings.targets[trial.start as usize % self.settings.targets.len()];
        let mut stream = Seed::new(trial.seed.into()).name("goal").number(self.generation.into()).stream();
        let mut draw =
            || Vec3A::from([0, 1, 2].map(|at| given.get(at).map_or(0.0, |_| stream.between(-1.0, 1.0))));
        let shift =
            std::iter::repeat_with(&mut draw).find(|it| it.length_squared() <= 1.0).unwrap_or_default();
        Vec3A::from([0, 1, 2].map(|at| given.get(at).map_or(0.0, |it| it.0 as f32)))
            + shift * self.settings.spread as f32
    }

    /// For a robot whose bodies are the first of its scene. One that has evolved may have lost the part that is named.
    pub(crate) fn aim(&self, morphology: &Morphology, target: Vec3A) -> Aim {
        let named = self.settings.part.as_deref().and_then(|name| morphology.part_named(name));
        let (body, point) = match self.kind {
            Kind::Hop => (named.unwrap_or(0), morphology.parts[named.unwrap_or(0)].body.centre()),
            Kind::Reach => {
                let last_child =
                    |&part: &usize| morphology.parts.iter().rposition(|it| it.body.parent == Some(part));
                let driven = morphology.effectors.iter().map(|effector| effector.motor.joint.body).max();
                let body = named.or(std::iter::successors(driven, last_child).last()).unwrap_or(0);
                (body, morphology.tip(body))
            }
        };
        Aim { body, point, target, kind: self.kind }
    }

    /// Each axis that `style.pose` looks at, and the position that it should end in.
    fn end_pose(&self, morphology: &Morphology) -> Vec<((JointId, usize), f32)> {
        if self.settings.end_pose.is_empty() {
            return (0..morphology.parts.len())
                .flat_map(|part| axes(morphology, part))
                .map(|axis| (axis, 0.0))
                .collect();
        }
        let parts = self
            .settings
            .end_pose
            .iter()
            .filter_map(|(name, angles)| Some((morphology.part_named(name)?, angles)));
        parts
            .flat_map(|(part, angles)| {
                axes(morphology, part).zip(angles.iter().map(|it| it.0.to_radians() as f32))
            })
            .collect()
    }

    /// What each fault of style costs.
    pub(crate) fn style_weights(&self) -> [f64; 6] {
        self.settings.style.weights()
    }

    /// The generation of the run from which its style counts in full, if that is phased in.
    pub(crate) fn phased_until(&self) -> Option<u32> {
        self.phasing().map(|[_, full]| self.generation + full - 1)
    }

    /// If its style is phased in: the goal's own first generation in which style counts, and the first in which it
    /// counts in full.
    pub(crate) fn phasing(&self) -> Option<[u32; 2]> {
        self.settings.style.phasing()
    }

    /// The share of its style points that count in a trial, from 0 to 1. They all do once its motion has evolved.
    pub(crate) fn phase(&self, trial: Trial, is_evolving: bool) -> f64 {
        let generation = trial.generation.filter(|_| is_evolving && self.settings.style.is_asked_for());
        generation.map_or(1.0, |generation| self.settings.style.phase(generation + 1 - self.generation))
    }
}

/// The axes of a part that motors drive.
fn axes(morphology: &Morphology, part: usize) -> impl Iterator<Item = (JointId, usize)> {
    let motors = morphology.effectors.iter().map(|effector| (effector.motor.joint, effector.motor.axis));
    motors.filter(move |(joint, _)| {
        joint.body == part && morphology.parts[part].body.joints[joint.index].kind != JointKind::Free
    })
}
