//! Finds which of a root's joints are guides.

use glam::{Affine3A, Mat3A, Vec3A};

use super::{Guides, Pivot, columns, diagonal, entries, outer};
use crate::JointKind;
use crate::model::{LinkId, Model};
use crate::spatial::symmetric_inverse;

/// Directions count as parallel, and carriages as massless, within this share. Anchors count as one within this many metres.
const NEGLIGIBLE: f32 = 1e-4;

/// A joint that carries all the rest of its tree, as it is at rest.
#[derive(Clone, Copy)]
struct RootJoint {
    link: usize,
    kind: JointKind,
    /// A hinge's or a slider's, in the world.
    axis: Vec3A,
    anchor: Vec3A,
    armature: f32,
    /// The mass that it moves.
    carried: f32,
    /// Whether neither a spring nor a servo holds it in place.
    is_loose: bool,
    /// Whether the links before it have no mass.
    is_on_bare_carriages: bool,
}

impl RootJoint {
    fn is_slider(&self) -> bool {
        matches!(self.kind, JointKind::Slider(_))
    }

    fn is_hinge(&self) -> bool {
        matches!(self.kind, JointKind::Hinge(_))
    }

    /// Whether it is a mere coordinate of what it carries. Such joints may come in any order.
    fn is_bare(&self) -> bool {
        self.is_loose && self.is_on_bare_carriages && self.armature == 0.0
    }
}

impl Guides {
    /// Those of a tree, if it has any.
    pub(crate) fn of(model: &Model, tree: usize) -> Option<Self> {
        if model.trees[tree].is_free {
            return None;
        }
        let (root, mass) = (root_joints(model, tree), model.trees[tree].mass);
        let bare = &root[..root.iter().take_while(|joint| joint.is_bare()).count()];
        let leading = Vec::from_iter(root.iter().copied().take_while(RootJoint::is_slider).take(3));
        let sliders = sliders_with_fixed_span(bare).filter(|all| all.len() > leading.len());
        let sliders_turn = sliders.is_some();
        let sliders = sliders.unwrap_or_else(|| leading.clone());

        let directions = columns(&sliders, |slider| slider.axis);
        let carried = entries(&sliders, |slider| slider.carried);
        let armatures = entries(&sliders, |slider| slider.armature);
        let loose = entries(&sliders, |slider| slider.is_loose.into());
        let cosines = directions.transpose() * directions;
        let masses = columns(&[0, 1, 2], |it| cosines.col(it) * carried.min(Vec3A::splat(carried[it])))
            + diagonal(armatures);
        let of_loose = |matrix: Mat3A| diagonal(loose) * matrix * diagonal(loose);
        let per_kilogram = of_loose(masses) * (1.0 / mass) + diagonal(1.0 - loose);
        let mut guides = Self {
            sliders: sliders.iter().map(|slider| slider.link).collect(),
            sliders_turn,
            directions,
            added_mass: masses - cosines * diagonal(carried),
            mobility: of_loose(symmetric_inverse(per_kilogram, 1.0 / mass)),
            weights: directions.transpose() * model.gravity * carried,
            mass,
            rotor: armatures.x,
            pivot: None,
        };
        let is_all_loose = sliders.iter().all(|slider| slider.is_loose);
        guides.pivot = gimbal(bare, sliders.len())
            .into_iter()
            .chain(root.get(leading.len()).and_then(single_pivot))
            .find(|pivot| guides.leave_free(pivot, is_all_loose));
        (loose != Vec3A::ZERO || guides.pivot.is_some()).then_some(guides)
    }

    /// The rails exert no torque about an axis if they all lie along it, or if they yield alike in every direction across it.
    fn leave_free(&self, pivot: &Pivot, is_all_loose: bool) -> bool {
        let across = Mat3A::IDENTITY - pivot.axis.map_or(Mat3A::ZERO, |axis| outer(axis, axis));
        let lie_along = (across * self.directions).abs_diff_eq(Mat3A::ZERO, NEGLIGIBLE);
        lie_along || is_all_loose && (self.span() * across).abs_diff_eq(across, NEGLIGIBLE)
    }
}

/// The joints with which a tree begins, for as long as each carries all the rest, and at most six.
fn root_joints(model: &Model, index: usize) -> Vec<RootJoint> {
    let tree = &model.trees[index];
    let carries_the_rest = |link: usize| tree.links[link + 1..].iter().all(|it| it.parent >= link);
    let (mut frame, mut carried, mut joints) = (Affine3A::IDENTITY, tree.mass, Vec::new());
    for (link, it) in tree.links.iter().enumerate().take(6).take_while(|&(link, _)| carries_the_rest(link)) {
        frame *= Affine3A::from_rotation_translation(it.rest_turn, tree.packs[0].offset.lane(link).into());
        let is_driven = |&servo: &usize| model.motors[servo].link == LinkId { tree: index, index: link };
        joints.push(RootJoint {
            link,
            kind: it.joint.kind,
            axis: frame.x_axis.normalize(),
            anchor: frame.translation,
            armature: it.joint.armature,
            carried,
            is_loose: it.joint.stiffness == 0.0 && !tree.servos.iter().any(is_driven),
            is_on_bare_carriages: tree.mass - carried <= NEGLIGIBLE * tree.mass,
        });
        carried -= it.mass;
    }
    joints
}

/// The sliders among bare joints, if they reach the same line, plane or space however the joints before them turn.
fn sliders_with_fixed_span(bare: &[RootJoint]) -> Option<Vec<RootJoint>> {
    let sliders = Vec::from_iter(bare.iter().copied().filter(RootJoint::is_slider));
    let keeps_span = |joint: &RootJoint| match sliders[..] {
        [only] => joint.is_hinge() && are_parallel(joint.axis, only.axis),
        [first, second] => {
            let normal = first.axis.cross(second.axis).normalize_or_zero();
            let turns_neither = joint.link > first.link && are_parallel(joint.axis, second.axis);
            joint.is_hinge() && normal != Vec3A::ZERO && (are_parallel(joint.axis, normal) || turns_neither)
        }
        [_, _, _] => columns(&sliders, |slider| slider.axis).determinant().abs() > NEGLIGIBLE,
        _ => false,
    };
    let is_fixed = bare[..sliders.last()?.link].iter().filter(|joint| !joint.is_slider()).all(keeps_span);
    (is_fixed && sliders.len() <= 3).then_some(sliders)
}

/// Three bare hinges that turn the tree as a ball would: they have one anchor, or three sliders take up the difference.
fn gimbal(bare: &[RootJoint], sliders: usize) -> Option<Pivot> {
    let hinges = if sliders == 3 { bare } else { bare.get(..3)? };
    let hinges = Vec::from_iter(hinges.iter().copied().filter(RootJoint::is_hinge));
    let share_an_anchor = hinges.iter().all(|hinge| hinge.anchor.abs_diff_eq(hinges[0].anchor, NEGLIGIBLE));
    let turn_every_way = columns(&hinges, |hinge| hinge.axis).determinant().abs() > NEGLIGIBLE;
    (turn_every_way && (share_an_anchor || sliders == 3)).then(|| Pivot {
        dofs: hinges.iter().map(|hinge| (hinge.link, 0)).collect(),
        axis: None,
        armature: 0.0,
    })
}

/// The first joint that turns, unless a spring holds it or the rails have carriages that do not turn with it.
fn single_pivot(joint: &RootJoint) -> Option<Pivot> {
    let axis = match joint.kind {
        JointKind::Hinge(_) => Some(joint.axis),
        JointKind::Ball => None,
        JointKind::Free | JointKind::Slider(_) => return None,
    };
    let dofs = (0..joint.kind.dofs()).map(|axis| (joint.link, axis)).collect();
    (joint.is_loose && joint.is_on_bare_carriages).then_some(Pivot { dofs, axis, armature: joint.armature })
}

fn are_parallel(first: Vec3A, second: Vec3A) -> bool {
    first.cross(second).length() <= NEGLIGIBLE
}
