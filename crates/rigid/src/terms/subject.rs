//! The things in a world that formulas can name.

use base::suggestion;
use body::Morphology;
use physics::JointKind;

use super::Property;
use crate::layout::Prop;
use crate::scenery::Scenery;
use crate::tasks::{OPPONENT, Setup, TARGET};

const ROBOT: &str = "robot";
const GROUND: &str = "ground";
/// The first part of any body, whatever its own name.
const ROOT: &str = "root";

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Subject {
    /// The robot that is being scored.
    Robot,
    /// That robot's part of this name. Bodies differ, so the part is found in each trial.
    Part(String),
    /// The nearest other robot or, for a robot that is alone, where one would have started.
    Opponent,
    /// The object with this index, or one part of it.
    Object(usize, Option<usize>),
    /// The named point with this index.
    Point(usize),
    /// The point that the task sets for each trial.
    Target,
    Ground,
}

/// Finds the subjects of one world by name.
pub(super) struct Subjects<'a> {
    pub setup: &'a dyn Setup,
    pub scenery: &'a Scenery,
    pub props: &'a [Prop],
}

impl Subjects<'_> {
    /// A subject that has a position.
    pub(super) fn located(&self, name: &str) -> Result<Subject, String> {
        match self.named(name)? {
            Subject::Ground => Err("the ground has no position; only touching takes it".into()),
            subject => Ok(subject),
        }
    }

    /// A subject that can be touched.
    pub(super) fn solid(&self, name: &str) -> Result<Subject, String> {
        match self.named(name)? {
            Subject::Point(..) | Subject::Target => {
                Err(format!("\"{name}\" is a point, so nothing touches it"))
            }
            subject => Ok(subject),
        }
    }

    /// Refuses a property that the subject of this name does not have.
    pub(super) fn check(&self, name: &str, subject: &Subject, property: Property) -> Result<(), String> {
        match (subject, property) {
            (_, Property::Coordinate(_)) => Ok(()),
            (Subject::Point(..) | Subject::Target, _) => {
                Err(format!("\"{name}\" is a point, and has only x, y and z"))
            }
            (&Subject::Object(index, part), Property::Joint) => {
                check_joint(name, &self.props[index].body, part.unwrap_or(0))
            }
            (Subject::Robot | Subject::Opponent, Property::Joint) => {
                Err("name the part whose joint is meant, as in robot.front_left_shin.joint".into())
            }
            _ => Ok(()),
        }
    }

    fn named(&self, name: &str) -> Result<Subject, String> {
        let (whole, part) = name.split_once('.').map_or((name, None), |(whole, part)| (whole, Some(part)));
        let (names, subjects): (Vec<_>, Vec<_>) = self.all().into_iter().unzip();
        match (&subjects[index_of(whole, &names, "the world has no object or point")?], part) {
            (subject, None) => Ok(subject.clone()),
            (Subject::Robot, Some(part)) => Ok(Subject::Part(part.into())),
            (&Subject::Object(index, _), Some(part)) => {
                Ok(Subject::Object(index, Some(part_named(part, &self.props[index].body)?)))
            }
            _ => Err(format!("formulas cannot name parts of \"{whole}\"")),
        }
    }

    fn all(&self) -> Vec<(String, Subject)> {
        let own = [
            Some((ROBOT, Subject::Robot)),
            Some((GROUND, Subject::Ground)),
            (self.setup.competition().robots > 1).then_some((OPPONENT, Subject::Opponent)),
            self.setup.has_target_point().then_some((TARGET, Subject::Target)),
        ];
        let points = self.scenery.points().enumerate().map(|(index, it)| (it.0, Subject::Point(index)));
        let props =
            self.props.iter().enumerate().map(|(index, it)| (it.name.as_str(), Subject::Object(index, None)));
        own.into_iter().flatten().chain(points).chain(props).map(|(name, it)| (name.to_owned(), it)).collect()
    }
}

/// The index of a body's part, by its name in a formula.
pub(super) fn part_named(name: &str, body: &Morphology) -> Result<usize, String> {
    let names = Vec::from_iter((0..body.parts.len()).map(|part| body.part_name(part)));
    index_of(name, &names, "there is no part")
        .or_else(|why| if name.eq_ignore_ascii_case(ROOT) { Ok(0) } else { Err(why) })
}

/// Refuses a part whose first joint has no single position.
pub(super) fn check_joint(name: &str, body: &Morphology, part: usize) -> Result<(), String> {
    match body.parts[part].body.joints.first().map(|joint| joint.kind) {
        Some(JointKind::Hinge(_) | JointKind::Slider(_)) => Ok(()),
        _ => Err(format!("\"{name}\" has no hinge or slider")),
    }
}

/// Finds a name as a formula must write it: in any letter case, with `_` for each sign or space.
fn index_of(typed: &str, names: &[String], refusal: &str) -> Result<usize, String> {
    let written =
        Vec::from_iter(names.iter().map(|name| name.replace(|it: char| !it.is_alphanumeric(), "_")));
    let wanted = typed.replace(|it: char| !it.is_alphanumeric(), "_").to_lowercase();
    match Vec::from_iter((0..names.len()).filter(|&index| written[index].to_lowercase() == wanted))[..] {
        [index] => Ok(index),
        [] => {
            let known = written.iter().map(String::as_str).filter(|name| !name.is_empty());
            Err(format!("{refusal} \"{typed}\"; {}", suggestion(typed, known)))
        }
        _ => Err(format!("\"{typed}\" could mean two things; give one of them another name")),
    }
}
