//! The genes of one brain, local or central.

use std::ops::RangeInclusive;

use genome::weight;
use serde::{Deserialize, Serialize};

use super::Function;

/// The most degrees of freedom of a joint, and so the most effectors in a circuit.
pub(super) const AXES: usize = 3;

const MOST_SUMMANDS: usize = 8;

/// Bounds what a file can ask for. It is more than any settings allow.
const MOST_UNITS: usize = 5000;

/// A unit's name. Inputs refer to tags, not indices, so they keep their meaning when units come and go and when relatives
/// exchange nodes.
pub type Tag = u16;

/// The units of one brain.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Circuit(pub Vec<Unit>);

/// A sensor, neuron or effector.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    /// The unit's name, which is unique within its circuit.
    pub tag: Tag,
    /// Whether the unit is a sensor, a neuron or an effector.
    #[serde(flatten)]
    pub role: Role,
    /// The unit's inputs. A sensor has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Input>,
}

/// What a unit is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// A sensor, which reads the sense of this name in its own part.
    Sensor(String),
    /// A neuron, which computes this function of its inputs.
    Neuron(Function),
    /// An effector, which sends the sum of its inputs to this axis of the joint with the parent, if the joint has that
    /// axis.
    Effector(usize),
}

/// A weighted signal into a unit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// Where the signal comes from.
    pub from: Source,
    /// What the signal is multiplied by.
    pub weight: f32,
    /// Whether a mirrored part takes the opposite weight, so that left and right can alternate or steer.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub antisymmetric: bool,
}

impl Input {
    /// An input that is the same on both sides of a body.
    pub fn new(from: Source, weight: f32) -> Self {
        Self { from, weight, antisymmetric: false }
    }
}

/// A sensor or neuron, seen from the unit that reads it. Several matches give their mean, and none zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    /// The constant 1.
    Constant,
    /// The number of joints between the part and the root. As a phase, it sends a wave along a chain of segments.
    Depth,
    /// The unit with this tag in the reader's own circuit.
    Own(Tag),
    /// The unit with this tag in the parent part.
    Parent(Tag),
    /// The units with this tag in the child parts.
    Child(Tag),
    /// The unit with this tag in the central brain.
    Central(Tag),
    /// The units with this tag in all parts. This is how the central brain reads the body.
    Body(Tag),
}

impl Source {
    /// The tag that the source names, unless the source is a fixed number.
    pub(super) fn tag(self) -> Option<Tag> {
        match self {
            Self::Constant | Self::Depth => None,
            Self::Own(tag) | Self::Parent(tag) | Self::Child(tag) | Self::Central(tag) | Self::Body(tag) => {
                Some(tag)
            }
        }
    }
}

impl Role {
    /// How many inputs the unit can take. A sum or an oscillator has room for more than [`Role::arity`] draws.
    pub(super) fn most_inputs(&self) -> usize {
        match self {
            Self::Effector(_) | Self::Neuron(Function::Weighted) => MOST_SUMMANDS,
            Self::Neuron(function) if function.oscillates() => 4,
            _ => *self.arity().end(),
        }
    }

    /// How many inputs a new unit may be given.
    pub(super) fn arity(&self) -> RangeInclusive<usize> {
        match self {
            Self::Sensor(_) => 0..=0,
            Self::Neuron(function) => function.arity(),
            Self::Effector(_) => 1..=4,
        }
    }

    pub(super) fn is_neuron(&self) -> bool {
        matches!(self, Self::Neuron(_))
    }

    pub(super) fn is_effector(&self) -> bool {
        matches!(self, Self::Effector(_))
    }
}

impl Circuit {
    /// The index of the sensor or neuron with this tag.
    pub(super) fn find(&self, tag: Tag) -> Option<usize> {
        self.0.iter().position(|unit| unit.tag == tag && !unit.role.is_effector())
    }

    /// Says what is wrong with a segment's circuit from a file.
    pub fn check_local(&self, senses: &[String]) -> Result<(), String> {
        self.check(senses, AXES)
    }

    pub(super) fn check(&self, senses: &[String], axes: usize) -> Result<(), String> {
        if self.0.len() > MOST_UNITS {
            return Err(format!("a brain has at most {MOST_UNITS} units"));
        }
        for (index, Unit { tag, role, inputs }) in self.0.iter().enumerate() {
            let earlier = &self.0[..index];
            let fault = match role {
                _ if earlier.iter().any(|it| it.tag == *tag) => "shares its tag with another".to_owned(),
                _ if !(*role.arity().start()..=role.most_inputs()).contains(&inputs.len()) => {
                    format!("cannot have {} inputs", inputs.len())
                }
                Role::Sensor(sense) if !senses.contains(sense) => {
                    format!("reads \"{sense}\", which the body lacks")
                }
                Role::Effector(axis) if *axis >= axes || earlier.iter().any(|it| it.role == *role) => {
                    format!("cannot drive axis {axis}")
                }
                _ => match inputs.iter().try_for_each(|input| weight::check(input.weight)) {
                    Ok(()) => continue,
                    Err(fault) => format!("is wrong: {fault}"),
                },
            };
            return Err(format!("unit {tag} {fault}"));
        }
        Ok(())
    }

    /// Says what is wrong with a central circuit from a file.
    pub fn check_central(&self) -> Result<(), String> {
        match self.0.iter().find(|unit| !unit.role.is_neuron()) {
            Some(unit) => Err(format!("unit {} is in the central brain, which holds only neurons", unit.tag)),
            None => self.check_local(&[]),
        }
    }
}
