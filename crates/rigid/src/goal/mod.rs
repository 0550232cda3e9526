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

/// The measure that the fitness formula must use for style to count.
pub(crate) const STYLE: &str = "style";

/// The kind of goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum GoalKind {
    /// Bring the tip of a bone to a point.
    Reach,
    /// Bring the whole figure to a place on the ground.
    Hop,
}

/// The settings of a goal.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct GoalSettings {
    /// The targets, in metres from the ground under the figure's start: `[x, y, z]` for a reach, and `[x, y]` for a hop.
    /// Every start is tried with every target.
    #[schemars(length(min = 1, max = 100), inner(length(min = 2, max = 3)))]
    pub targets: Vec<Vec<Coordinate>>,
    /// Each target is moved at random by up to this many metres, differently in each generation.
    #[serde(default)]
    #[schemars(range(min = 0.0, max = 100.0))]
    spread: f64,
    /// The bone that must get to the target. By default, a hop uses the first bone, and a reach uses the end of the last
    /// limb that has a motor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    part: Option<String>,
    /// The final pose that `style.pose` rewards, as `bone = [degrees about each axis]`. By default, every joint is at zero.
    #[serde(default)]
    end_pose: BTreeMap<String, Vec<Degrees>>,
    /// Penalties for poor style. Each weight is the cost of one fault, in the same units as `miss` (metres).
    #[serde(default)]
    pub style: Style,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
struct Degrees(#[schemars(range(min = -180.0, max = 180.0))] f64);

/// One of a world's goals.
#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub kind: GoalKind,
    pub settings: GoalSettings,
    /// The length of the goal's motion.
    pub steps: u32,
    /// The first generation in which the goal's motion evolves.
    pub generation: u32,
    /// The path of keys from the world's table to the goal's.
    pub keys: Vec<String>,
}

/// A point of a body, and where it should be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Aim {
    pub body: usize,
    /// The point, in the body's frame.
    point: Vec3A,
    pub target: Vec3A,
    pub kind: GoalKind,
}

impl Aim {
    /// The vector from the point to its target.
    pub(crate) fn gap(&self, simulation: &Simulation) -> Vec3A {
        let gap = self.target - simulation.frame(self.body).transform_point3a(self.point);
        if self.kind == GoalKind::Hop { gap.with_z(0.0) } else { gap }
    }
}

impl GoalSettings {
    pub(crate) fn of(target: &[f64]) -> Self {
        Self { targets: vec![target.iter().copied().map(Coordinate).collect()], ..Self::default() }
    }
}

impl Goal {
    /// The goal of a world that has only one.
    pub(crate) fn sole(kind: GoalKind, settings: &GoalSettings, clock: Clock) -> Self {
        Self { kind, settings: settings.clone(), steps: clock.steps, generation: 1, keys: Vec::new() }
    }

    /// Whether the goal is to reach one point that never moves.
    pub(crate) fn is_one_pose(&self) -> bool {
        self.kind == GoalKind::Reach && self.settings.targets.len() == 1 && self.settings.spread == 0.0
    }

    /// Prefixes a fault's path with the goal's keys.
    pub(crate) fn locate(&self, mut fault: Invalid) -> Invalid {
        fault.path.splice(..0, self.keys.clone());
        fault
    }

    /// Checks the settings. `counts_style` says whether the world's fitness formula uses style.
    pub(crate) fn check(&self, counts_style: bool) -> Result<(), Invalid> {
        let (wanted, rule) = match self.kind {
            GoalKind::Reach => (3, "a target to reach is [x, y, z]"),
            GoalKind::Hop => (2, "a target to hop to is [x, y]"),
        };
        if let Some(index) = self.settings.targets.iter().position(|target| target.len() != wanted) {
            return Err(Invalid::at(index, rule).within("targets"));
        }
        if self.settings.style.is_asked_for() && !counts_style {
            let message =
                format!("style points would count for nothing; end the fitness formula with \"- {STYLE}\"");
            return Err(Invalid::at(STYLE, message));
        }
        self.settings.style.check().map_err(|fault| fault.within(STYLE))
    }

    /// Checks that a body has the parts and joints that the goal names, and can move to the target.
    pub(crate) fn check_body(&self, morphology: &Morphology) -> Result<(), Invalid> {
        let find = |name: &str| {
            morphology.part_named(name).ok_or_else(|| {
                let names = Vec::from_iter((0..morphology.parts.len()).map(|it| morphology.part_name(it)));
                let hint = suggestion(name, names.iter().map(String::as_str));
                Invalid::new(format!("the body has no part \"{name}\"; {hint}"))
            })
        };
        self.settings.part.as_deref().map(find).transpose().map_err(|fault| fault.within("part"))?;
        let part = self.aim(morphology, Vec3A::ZERO).body;
        let mut line = std::iter::successors(Some(part), |&it| morphology.parts[it].body.parent);
        let is_fixed = morphology.is_anchored() && line.all(|it| axes(morphology, it).next().is_none());
        if morphology.rig.is_some() && is_fixed {
            let name = morphology.part_name(part);
            let cure = match part {
                0 => "set anchored = false in the body",
                _ => "drive a bone that it hangs from",
            };
            return Err(Invalid::at("part", format!("nothing can move \"{name}\" to its target; {cure}")));
        }
        for (name, angles) in &self.settings.end_pose {
            let at_bone = |fault: Invalid| fault.within(name).within("end_pose");
            let (count, given) = (axes(morphology, find(name).map_err(at_bone)?).count(), angles.len());
            if count != given {
                let why = format!("\"{name}\" needs an angle for each axis that moves: {count}, not {given}");
                return Err(at_bone(Invalid::new(why)));
            }
        }
        Ok(())
    }

    /// The target of a trial, as if the ground were level. Each goal of a chain has its own random stream.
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

    /// The aim of a robot whose bodies are the first in its scene. An evolved body may have lost the named part.
    pub(crate) fn aim(&self, morphology: &Morphology, target: Vec3A) -> Aim {
        let named = self.settings.part.as_deref().and_then(|name| morphology.part_named(name));
        let (body, point) = match self.kind {
            GoalKind::Hop => (named.unwrap_or(0), morphology.parts[named.unwrap_or(0)].body.centre()),
            GoalKind::Reach => {
                let last_child =
                    |&part: &usize| morphology.parts.iter().rposition(|it| it.body.parent == Some(part));
                let driven =
                    morphology.effectors.iter().filter_map(|it| Some(it.motor.joint_axis()?.0.body)).max();
                let body = named.or(std::iter::successors(driven, last_child).last()).unwrap_or(0);
                (body, morphology.tip(body))
            }
        };
        Aim { body, point, target, kind: self.kind }
    }

    /// Each axis that `style.pose` looks at, and the position that it should end in.
    fn end_pose(&self, morphology: &Morphology) -> Vec<((JointId, usize), f32)> {
        if self.settings.end_pose.is_empty() {
            let all = (0..morphology.parts.len()).flat_map(|part| axes(morphology, part));
            return all.map(|axis| (axis, 0.0)).collect();
        }
        let mut pose = Vec::new();
        for (name, angles) in &self.settings.end_pose {
            let axes = morphology.part_named(name).into_iter().flat_map(|part| axes(morphology, part));
            pose.extend(axes.zip(angles.iter().map(|it| it.0.to_radians() as f32)));
        }
        pose
    }

    /// The generation of the run from which the goal's style counts in full, if style is phased in.
    pub(crate) fn phased_until(&self) -> Option<u32> {
        self.settings.style.phasing().map(|[_, full]| self.generation + full - 1)
    }

    /// The share of the style points that counts in a trial, from 0 to 1. All count once the goal's motion has evolved.
    pub(crate) fn phase(&self, trial: Trial, is_evolving: bool) -> f64 {
        let generation = trial.generation.filter(|_| is_evolving && self.settings.style.is_asked_for());
        generation.map_or(1.0, |generation| self.settings.style.phase(generation + 1 - self.generation))
    }
}

/// The axes of a part that motors drive.
fn axes(morphology: &Morphology, part: usize) -> impl Iterator<Item = (JointId, usize)> {
    let motors = morphology.effectors.iter().filter_map(|effector| effector.motor.joint_axis());
    motors.filter(move |(joint, _)| {
        joint.body == part && morphology.parts[part].body.joints[joint.index].kind != JointKind::Free
    })
}
