//! Bodies from any encoding that develops into a tree of boxes. A copy of the brain runs in each part.

use std::sync::Arc;

use base::{Encoding, Invalid, MarkedGene, Registry, Rejection, Settings, Stream};
use environment::{BodyKind, BuildContext, RobotEncoding};
use physics::{Collider, Drive, Joint, JointId, JointKind, Motor, Pose, Shape, Vec3A, overlap};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::budget::Budget;
use crate::hinged::Wiring;
use crate::morphology::{child_body, free_body};
use crate::{Effector, Morphology, Part, Senses};

/// The least side of a box, in metres, and the least mass, in kg.
const THINNEST: f32 = 0.02;
const LIGHTEST: f32 = 0.01;
const MOST_PARTS: usize = 100;
/// Parts that are not joined may overlap by this distance in metres, which is only touching.
const TOUCHING: f32 = 1e-3;
/// A servo gives all its torque when it is this share of its range, or of its top speed, from its aim.
const SERVO_BAND: f32 = 0.2;

/// A body of boxes on powered hinges. All positions are in metres, in the axes of the whole body at rest: X ahead, Y to
/// the left and Z up, from the centre of the first box.
#[derive(Clone, Debug)]
pub struct BoxTree {
    /// The centre of each box, its sides and its mass.
    boxes: Vec<(Vec3A, Vec3A, f32)>,
    /// For each box but the first: its parent and its hinge.
    hinges: Vec<(usize, Hinge)>,
}

/// A hinge with a servo, whose effector sets the angle.
#[derive(Clone, Copy, Debug)]
pub struct Hinge {
    /// A point on the hinge's axis.
    pub place: [f32; 3],
    /// The direction of the axis.
    pub axis: [f32; 3],
    /// How far the hinge turns each way, in radians.
    pub limit: f32,
    /// The servo's greatest torque, in N·m.
    pub torque: f32,
    /// The servo's greatest speed, in rad/s.
    pub speed: f32,
}

impl BoxTree {
    /// A body of one box, which is part 0.
    pub fn new(sides: [f32; 3], mass: f32) -> Self {
        Self { boxes: vec![(Vec3A::ZERO, sides.into(), mass)], hinges: Vec::new() }
    }

    /// Hinges a box to an earlier part, and returns the new part's number.
    pub fn attach(
        &mut self,
        parent: usize,
        hinge: Hinge,
        centre: [f32; 3],
        sides: [f32; 3],
        mass: f32,
    ) -> usize {
        assert!(parent < self.boxes.len(), "a box must be attached to an earlier part");
        self.boxes.push((centre.into(), sides.into(), mass));
        self.hinges.push((parent, hinge));
        self.hinges.len()
    }

    fn shape(&self, part: usize) -> Shape {
        Shape::Box { half_sides: self.boxes[part].1 / 2.0 }
    }

    fn check(&self) -> Result<(), Rejection> {
        let placed = |part: usize| (self.shape(part), Pose::from_translation(self.boxes[part].0));
        let overlaps = |(part, (parent, _)): (usize, &(usize, Hinge))| {
            (0..part).any(|other| other != *parent && overlap(placed(part), placed(other)) > TOUCHING)
        };
        let is_solid = |(centre, sides, mass): &(Vec3A, Vec3A, f32)| {
            centre.is_finite() && sides.is_finite() && sides.min_element() >= THINNEST && *mass >= LIGHTEST
        };
        let turns = |(_, it): &(usize, Hinge)| {
            Vec3A::from(it.axis).try_normalize().is_some()
                && [it.limit, it.torque, it.speed].iter().all(|&it| it > 0.0)
        };
        match () {
            () if self.hinges.is_empty() => Err(Rejection::Motorless),
            () if self.boxes.len() > MOST_PARTS => Err(Rejection::Oversized),
            () if !self.boxes.iter().all(is_solid) || !self.hinges.iter().all(turns) => {
                Err(Rejection::Degenerate)
            }
            () if (1..).zip(&self.hinges).any(overlaps) => Err(Rejection::Overlapping),
            () => Ok(()),
        }
    }

    /// The parts and motors, without sensors. Each part's origin is the centre of its box.
    fn morphology(&self) -> Morphology {
        let body = |part: usize| {
            let (centre, _, mass) = self.boxes[part];
            let collider = Collider::new(self.shape(part), mass);
            if part == 0 {
                return free_body(vec![collider]);
            }
            let (parent, hinge) = self.hinges[part - 1];
            let joint = Joint {
                anchor: Vec3A::from(hinge.place) - centre,
                range: Some([-hinge.limit, hinge.limit]),
                ..Joint::new(JointKind::Hinge(Vec3A::from(hinge.axis).normalize()))
            };
            child_body(parent, Pose::from_translation(centre - self.boxes[parent].0), vec![joint], collider)
        };
        let servo = |(part, &(_, Hinge { limit, torque, speed, .. })): (usize, &(usize, Hinge))| {
            let drive = Drive::Position { stiffness: torque / (SERVO_BAND * limit), damping: torque / speed };
            let motor = Motor::on_joint(JointId::of(part), 0, drive, torque, speed);
            Effector::new(motor, limit)
        };
        Morphology {
            parts: (0..self.boxes.len()).map(|it| Part { name: it.to_string(), body: body(it) }).collect(),
            effectors: (1..).zip(&self.hinges).map(servo).collect(),
            ..Morphology::default()
        }
    }
}

/// Adds a kind of body whose genes are those of `E`.
pub fn with_encoding<E>(kinds: Registry<dyn BodyKind>, name: &'static str) -> Registry<dyn BodyKind>
where
    E: Encoding<Phenotype = BoxTree> + Settings,
{
    kinds.with(name, |settings: Encoded<E>| Ok(Box::new(Bodies(Arc::new(settings)))))
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
struct Encoded<E> {
    #[serde(flatten)]
    encoding: E,
    #[serde(flatten)]
    budget: Budget,
    #[serde(flatten)]
    senses: Senses,
}

/// An encoding of box trees, as an encoding of bodies that have no sensors yet.
struct Bodies<E>(Arc<Encoded<E>>);

impl<E: Encoding<Phenotype = BoxTree>> BodyKind for Bodies<E> {
    fn encoding(&self, context: BuildContext) -> Result<RobotEncoding, Invalid> {
        self.0.senses.check(context)?;
        self.0.budget.check(true).map_err(|fault| fault.within("body"))?;
        let wiring = Wiring::new(&self.0.senses);
        let copies = wiring.copies();
        RobotEncoding::evolving(
            Arc::new(Self(self.0.clone())),
            move |body| wiring.wire(body),
            copies,
            context,
        )
    }
}

impl<E: Encoding<Phenotype = BoxTree>> Encoding for Bodies<E> {
    type Genes = E::Genes;
    type Phenotype = Morphology;

    fn random(&self, stream: &mut Stream) -> E::Genes {
        self.0.encoding.random(stream)
    }

    fn mutate(&self, genes: &E::Genes, rate: f32, stream: &mut Stream) -> E::Genes {
        self.0.encoding.mutate(genes, rate, stream)
    }

    fn cross(&self, first: &E::Genes, second: &E::Genes, stream: &mut Stream) -> E::Genes {
        self.0.encoding.cross(first, second, stream)
    }

    fn graft(&self, first: &E::Genes, second: &E::Genes, stream: &mut Stream) -> E::Genes {
        self.0.encoding.graft(first, second, stream)
    }

    fn check(&self, genes: &E::Genes) -> Result<(), String> {
        self.0.encoding.check(genes)
    }

    fn markings(&self, genes: &E::Genes) -> Option<Vec<MarkedGene>> {
        self.0.encoding.markings(genes)
    }

    fn cross_aligned(&self, fitter: &E::Genes, other: &E::Genes, stream: &mut Stream) -> E::Genes {
        self.0.encoding.cross_aligned(fitter, other, stream)
    }

    fn develop(&self, genes: &E::Genes) -> Result<Morphology, Rejection> {
        let tree = self.0.encoding.develop(genes)?;
        tree.check().map(|()| self.0.budget.apply(tree.morphology()))
    }

    fn shape(&self, body: &Morphology) -> u32 {
        body.shape()
    }
}
