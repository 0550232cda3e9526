//! Finds which of a root's joints are base joints.

use glam::{Affine3A, Mat3A, Vec3A};

use super::{BaseJoints, Pivot, diagonal, matrix_from, outer, vector_from};
use crate::JointKind;
use crate::model::{LinkId, Model};
use crate::spatial::symmetric_inverse;

/// Directions count as parallel, and carriages as massless, within this fraction. Anchors coincide within
/// this distance in metres.
const NEGLIGIBLE: f32 = 1e-4;

/// A joint that carries all the rest of its tree, and so may be a base joint. Its pose is the pose at rest.
#[derive(Clone, Copy)]
struct RootJoint {
    link: usize,
    kind: JointKind,
    /// The axis of a hinge or slider, in the world.
    axis: Vec3A,
    anchor: Vec3A,
    armature: f32,
    /// The mass that the joint moves.
    subtree_mass: f32,
    /// Whether neither a spring nor a servo holds the joint in place.
    is_unsprung: bool,
    /// Whether the links before the joint have no mass.
    has_massless_ancestors: bool,
}

impl RootJoint {
    fn is_slider(&self) -> bool {
        matches!(self.kind, JointKind::Slider(_))
    }

    fn is_hinge(&self) -> bool {
        matches!(self.kind, JointKind::Hinge(_))
    }

    /// Whether the joint is only a coordinate of the body that it carries. Such joints may come in any order.
    fn is_virtual(&self) -> bool {
        self.is_unsprung && self.has_massless_ancestors && self.armature == 0.0
    }
}

impl BaseJoints {
    /// The base joints of `tree`, if it has any.
    pub(crate) fn new(model: &Model, tree: usize) -> Option<Self> {
        if model.trees[tree].is_free {
            return None;
        }
        let (root, mass) = (root_joints(model, tree), model.trees[tree].mass);
        let virtuals = &root[..root.iter().take_while(|joint| joint.is_virtual()).count()];
        let leading = Vec::from_iter(root.iter().copied().take_while(RootJoint::is_slider).take(3));
        let sliders = sliders_with_fixed_span(virtuals).filter(|all| all.len() > leading.len());
        let sliders_rotate = sliders.is_some();
        let sliders = sliders.unwrap_or_else(|| leading.clone());

        let directions = matrix_from(&sliders, |slider| slider.axis);
        let subtree_mass = vector_from(&sliders, |slider| slider.subtree_mass);
        let armatures = vector_from(&sliders, |slider| slider.armature);
        let unsprung = vector_from(&sliders, |slider| slider.is_unsprung.into());
        let cosines = directions.transpose() * directions;
        let masses =
            matrix_from(&[0, 1, 2], |it| cosines.col(it) * subtree_mass.min(Vec3A::splat(subtree_mass[it])))
                + diagonal(armatures);
        let of_unsprung = |matrix: Mat3A| diagonal(unsprung) * matrix * diagonal(unsprung);
        let per_kilogram = of_unsprung(masses) * (1.0 / mass) + diagonal(1.0 - unsprung);
        let mut base_joints = Self {
            sliders: sliders.iter().map(|slider| slider.link).collect(),
            sliders_rotate,
            directions,
            added_mass: masses - cosines * diagonal(subtree_mass),
            inverse_mass: of_unsprung(symmetric_inverse(per_kilogram, 1.0 / mass)),
            weights: directions.transpose() * model.gravity * subtree_mass,
            mass,
            slider_armature: armatures.x,
            pivot: None,
        };
        let all_unsprung = sliders.iter().all(|slider| slider.is_unsprung);
        base_joints.pivot = gimbal(virtuals, sliders.len())
            .into_iter()
            .chain(root.get(leading.len()).and_then(single_pivot))
            .find(|pivot| base_joints.exerts_no_torque(pivot, all_unsprung));
        (unsprung != Vec3A::ZERO || base_joints.pivot.is_some()).then_some(base_joints)
    }

    /// Whether the rails exert no torque about the pivot's axis: they all lie along the axis, or they yield
    /// alike in every direction across it.
    fn exerts_no_torque(&self, pivot: &Pivot, all_unsprung: bool) -> bool {
        let across = Mat3A::IDENTITY - pivot.axis.map_or(Mat3A::ZERO, |axis| outer(axis, axis));
        let lie_along = (across * self.directions).abs_diff_eq(Mat3A::ZERO, NEGLIGIBLE);
        lie_along || all_unsprung && (self.span_projection() * across).abs_diff_eq(across, NEGLIGIBLE)
    }
}

/// The joints with which a tree begins, for as long as each carries all the rest, and at most six.
fn root_joints(model: &Model, index: usize) -> Vec<RootJoint> {
    let tree = &model.trees[index];
    let carries_the_rest = |link: usize| tree.links[link + 1..].iter().all(|it| it.parent >= link);
    let (mut frame, mut subtree_mass, mut joints) = (Affine3A::IDENTITY, tree.mass, Vec::new());
    for (link, it) in tree.links.iter().enumerate().take(6).take_while(|&(link, _)| carries_the_rest(link)) {
        frame *=
            Affine3A::from_rotation_translation(it.rest_rotation, tree.packs[0].offset.lane(link).into());
        let is_driven = |&servo: &usize| model.motors[servo].link == LinkId { tree: index, index: link };
        joints.push(RootJoint {
            link,
            kind: it.joint.kind,
            axis: frame.x_axis.normalize(),
            anchor: frame.translation,
            armature: it.joint.armature,
            subtree_mass,
            is_unsprung: it.joint.stiffness == 0.0 && !tree.servos.iter().any(is_driven),
            has_massless_ancestors: tree.mass - subtree_mass <= NEGLIGIBLE * tree.mass,
        });
        subtree_mass -= it.mass;
    }
    joints
}

/// The sliders among `virtuals`, if they span the same line, plane or space however the joints before them
/// rotate.
fn sliders_with_fixed_span(virtuals: &[RootJoint]) -> Option<Vec<RootJoint>> {
    let sliders = Vec::from_iter(virtuals.iter().copied().filter(RootJoint::is_slider));
    let keeps_span = |joint: &RootJoint| match sliders[..] {
        [only] => joint.is_hinge() && are_parallel(joint.axis, only.axis),
        [first, second] => {
            let normal = first.axis.cross(second.axis).normalize_or_zero();
            let rotates_neither = joint.link > first.link && are_parallel(joint.axis, second.axis);
            joint.is_hinge() && normal != Vec3A::ZERO && (are_parallel(joint.axis, normal) || rotates_neither)
        }
        [_, _, _] => matrix_from(&sliders, |slider| slider.axis).determinant().abs() > NEGLIGIBLE,
        _ => false,
    };
    let is_fixed = virtuals[..sliders.last()?.link].iter().filter(|joint| !joint.is_slider()).all(keeps_span);
    (is_fixed && sliders.len() <= 3).then_some(sliders)
}

/// Three virtual hinges that rotate the tree as a ball would: they share an anchor, or three sliders take up
/// the difference.
fn gimbal(virtuals: &[RootJoint], sliders: usize) -> Option<Pivot> {
    let hinges = if sliders == 3 { virtuals } else { virtuals.get(..3)? };
    let hinges = Vec::from_iter(hinges.iter().copied().filter(RootJoint::is_hinge));
    let share_an_anchor = hinges.iter().all(|hinge| hinge.anchor.abs_diff_eq(hinges[0].anchor, NEGLIGIBLE));
    let are_independent = matrix_from(&hinges, |hinge| hinge.axis).determinant().abs() > NEGLIGIBLE;
    (are_independent && (share_an_anchor || sliders == 3)).then(|| Pivot {
        dofs: hinges.iter().map(|hinge| (hinge.link, 0)).collect(),
        axis: None,
        armature: 0.0,
    })
}

/// The pivot of one hinge or ball, unless a spring or servo holds it, or the rails have carriages that do not
/// rotate with it.
fn single_pivot(joint: &RootJoint) -> Option<Pivot> {
    let axis = match joint.kind {
        JointKind::Hinge(_) => Some(joint.axis),
        JointKind::Ball => None,
        JointKind::Free | JointKind::Slider(_) => return None,
    };
    let dofs = (0..joint.kind.dofs()).map(|axis| (joint.link, axis)).collect();
    let pivot = Pivot { dofs, axis, armature: joint.armature };
    (joint.is_unsprung && joint.has_massless_ancestors).then_some(pivot)
}

fn are_parallel(first: Vec3A, second: Vec3A) -> bool {
    first.cross(second).length() <= NEGLIGIBLE
}
