//! Some of a file's bodies as one mechanism, with all that belongs to them.

use physics::{Body, ColliderId, ExplicitPair, JointId, Motor, Site, Tie, Transmission};

use super::model::Model;
use super::names::Names;
use super::xml::Node;
use crate::{DryFriction, Morphology, Part, Visual};

/// The bodies of a mechanism, and what has become of their tendons.
pub(super) struct Subset {
    /// The body of each part, in order. A first part of `None` is a base that stands for the world.
    members: Vec<Option<usize>>,
    /// For each of the file's tendons: its index in the mechanism, if it is within it.
    tendons: Vec<Option<usize>>,
}

impl Subset {
    /// The subtrees of `roots`. If `has_base`, they stand on one part that is fixed to the world.
    pub(super) fn new(model: &Model, roots: &[usize], has_base: bool) -> Self {
        let bodies =
            (0..model.bodies.len()).filter(|&body| model.ancestry(body).any(|it| roots.contains(&it)));
        Self {
            members: has_base.then_some(None).into_iter().chain(bodies.map(Some)).collect(),
            tendons: Vec::new(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.members.len()
    }

    /// The part that a body, or the world, has become.
    pub(super) fn part(&self, body: impl Into<Option<usize>>) -> Option<usize> {
        self.members.binary_search(&body.into()).ok()
    }

    pub(super) fn joint(&self, joint: JointId) -> Option<JointId> {
        Some(JointId { body: self.part(joint.body)?, ..joint })
    }

    pub(super) fn collider(&self, collider: ColliderId) -> Option<ColliderId> {
        let ColliderId::OfBody { body, index } = collider else { return None };
        Some(ColliderId::OfBody { body: self.part(body)?, index })
    }

    pub(super) fn motor(&self, motor: Motor) -> Option<Motor> {
        let transmission = match motor.transmission {
            Transmission::Joint { joint, axis } => Transmission::Joint { joint: self.joint(joint)?, axis },
            Transmission::Tendon(tendon) => Transmission::Tendon(self.tendons[tendon]?),
            Transmission::Site { body, force, torque } => {
                Transmission::Site { body: self.part(body)?, force, torque }
            }
        };
        Some(Motor { transmission, ..motor })
    }

    /// The mechanism, with no motors. Warns of whatever ties it to other bodies.
    pub(super) fn morphology(&mut self, model: &mut Model) -> Morphology {
        let mut morphology = Morphology { parts: self.parts(model), ..Morphology::default() };
        let physics::Linkage { equalities, tendons } = model.scene.linkage.clone();
        for (equality, node) in equalities.into_iter().zip(model.equalities.clone()) {
            morphology.linkage.equalities.extend(self.tie(model, node, equality));
        }
        for (tendon, node) in tendons.into_iter().zip(model.tendons.clone()) {
            let own = self.tie(model, node, tendon);
            self.tendons.push(own.as_ref().map(|_| morphology.linkage.tendons.len()));
            morphology.linkage.tendons.extend(own);
        }
        let friction = |&it: &DryFriction| Some(DryFriction { joint: self.joint(it.joint)?, ..it });
        let pair = |&it: &ExplicitPair| {
            Some(ExplicitPair {
                colliders: [self.collider(it.colliders[0])?, self.collider(it.colliders[1])?],
                ..it
            })
        };
        Morphology {
            frictions: model.frictions.iter().filter_map(friction).collect(),
            exclusions: model
                .scene
                .exclusions
                .iter()
                .filter_map(|&[a, b]| Some([self.part(a)?, self.part(b)?]))
                .collect(),
            pairs: model.scene.pairs.iter().filter_map(pair).collect(),
            visuals: model
                .visuals
                .iter()
                .filter_map(|it| Some(Visual { body: self.part(it.body)?, ..it.clone() }))
                .collect(),
            ..morphology
        }
    }

    fn parts(&self, model: &Model) -> Vec<Part> {
        let mut names = Names::new();
        let part = |(index, &member): (usize, &Option<usize>)| {
            let Some(member) = member else {
                return Part { name: names.claim("base"), body: Body::default() };
            };
            let (body, name) = (&model.scene.bodies[member], model.bodies[member].name());
            let name = names.claim(&if name.is_empty() { index.to_string() } else { name.to_owned() });
            Part { name, body: Body { parent: self.part(body.parent), ..body.clone() } }
        };
        self.members.iter().enumerate().map(part).collect()
    }

    /// An equality or a tendon in the mechanism's terms, if it lies wholly within the mechanism.
    fn tie<T: Tie + Clone>(&self, model: &mut Model, node: &Node, mut tie: T) -> Option<T> {
        let bodies = tie.bodies();
        if !bodies.iter().flatten().any(|&body| self.part(body).is_some()) {
            return None;
        }
        if !bodies.iter().all(|&body| self.part(body).is_some()) {
            model.warn(
                node.note("this holds on to something that is no part of the mechanism, and is left out"),
            );
            return None;
        }
        let on_site = &mut |site: &mut Site| site.body = self.part(site.body);
        tie.visit(on_site, &mut |joint| *joint = self.joint(*joint).unwrap_or(*joint));
        Some(tie)
    }
}
