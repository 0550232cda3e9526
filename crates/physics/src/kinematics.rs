//! Where every link is and how it moves, given the state.

use glam::{Mat3A, Vec3A};

use crate::JointKind;
use crate::model::{Link, Model, Tree, WORLD};
use crate::spatial::{RigidInertia, Spatial};
use crate::state::{State, TreeState};

/// What follows from the state.
#[derive(Clone, Debug)]
pub(crate) struct Frames {
    pub trees: Vec<TreeFrame>,
    pub links: Vec<LinkFrame>,
    /// Per degree of freedom: `S`, the motion that one unit of its rate causes.
    pub axes: Vec<Spatial>,
}

/// Positions and velocities are relative to the centre of mass of the link's tree. That keeps numbers
/// small, and keeps a fast creature's bulk velocity out of the velocity products.
#[derive(Clone, Debug)]
pub(crate) struct LinkFrame {
    pub axes: Mat3A,
    pub origin: Vec3A,
    pub inertia: RigidInertia,
    pub velocity: Spatial,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TreeFrame {
    /// The velocity of the centre of mass of a free tree; otherwise zero.
    pub drift: Vec3A,
    /// The kinetic energy that a free tree's momentum accounts for, as if its joints were locked.
    pub bulk_energy: f32,
    /// The rest of the kinetic energy, which is proportional to the square of the joints' rates.
    pub internal_energy: f32,
    /// The root velocity that would give a free tree its angular momentum, were its joints locked.
    pub bulk_motion: Spatial,
    /// The root velocity that cancels the momentum of a free tree's joints.
    pub recoil: Spatial,
}

impl TreeFrame {
    /// The root mean square of the speed of the tree's mass.
    #[inline(always)]
    pub(crate) fn speed(&self, mass: f32) -> f32 {
        (2.0 * (self.bulk_energy + self.internal_energy) / mass).sqrt()
    }
}

impl Frames {
    pub(crate) fn new(model: &Model) -> Self {
        let at_rest = LinkFrame {
            axes: Mat3A::IDENTITY,
            origin: Vec3A::ZERO,
            inertia: RigidInertia::ZERO,
            velocity: Spatial::ZERO,
        };
        let mut axes = vec![Spatial::ZERO; model.dofs.len()];
        for tree in model.trees.iter().filter(|tree| tree.free) {
            for (k, axis) in Vec3A::AXES.into_iter().enumerate() {
                axes[tree.dofs.start + k] = Spatial::turn_about(Vec3A::ZERO, axis);
                axes[tree.dofs.start + k + 3] = Spatial::shift_along(axis);
            }
        }
        Self {
            trees: vec![TreeFrame::default(); model.trees.len()],
            links: vec![at_rest; model.links.len()],
            axes,
        }
    }
}

/// Places a tree's links about its centre of mass. Returns that centre, in the world or, for a free
/// tree, relative to its root.
#[inline(always)]
pub(crate) fn place(model: &Model, tree: &Tree, state: &State, frames: &mut Frames) -> Vec3A {
    let mut moment = Vec3A::ZERO;
    for index in tree.links.clone() {
        let link = &model.links[index];
        let (axes, origin) = pose(link, &frames.links[link.parent], state, index);
        let mut inertia = link.inertia.turned(axes);
        inertia.centre += origin;
        moment += inertia.centre * inertia.mass;
        frames.links[index] = LinkFrame { axes, origin, inertia, velocity: Spatial::ZERO };
    }
    let centre = moment / tree.mass;
    for (link, frame) in model.links[tree.links.clone()].iter().zip(&mut frames.links[tree.links.clone()]) {
        frame.origin -= centre;
        frame.inertia.centre -= centre;
        let axes = &mut frames.axes[link.dofs.clone()];
        match link.joint.kind {
            JointKind::Free => {}
            JointKind::Hinge(axis) => axes[0] = Spatial::turn_about(frame.origin, frame.axes * axis),
            JointKind::Slider(axis) => axes[0] = Spatial::shift_along(frame.axes * axis),
            JointKind::Ball => {
                let own = frame.axes;
                axes.copy_from_slice(
                    &[own.x_axis, own.y_axis, own.z_axis].map(|it| Spatial::turn_about(frame.origin, it)),
                );
            }
        }
    }
    centre
}

#[inline(always)]
fn pose(link: &Link, parent: &LinkFrame, state: &State, index: usize) -> (Mat3A, Vec3A) {
    let origin = parent.origin + parent.axes * link.rest_pose.translation;
    let ([fixed, by_sine, by_cosine], position) = (&link.rest_axes, state.positions[link.dofs.start]);
    match link.joint.kind {
        JointKind::Free => (Mat3A::from_quat(state.turns[index]), Vec3A::ZERO),
        JointKind::Hinge(_) => {
            let (sine, cosine) = libm::sincosf(position);
            (parent.axes * (*fixed + *by_sine * sine + *by_cosine * cosine), origin)
        }
        JointKind::Slider(axis) => {
            let axes = parent.axes * *fixed;
            (axes, origin + axes * (axis * position))
        }
        JointKind::Ball => (parent.axes * *fixed * Mat3A::from_quat(state.turns[index]), origin),
    }
}

/// Finds the links' velocities as if the root stood still, and splits the tree's motion into a bulk
/// and an internal part.
#[inline(always)]
pub(crate) fn split_motion(model: &Model, index: usize, state: &State, frames: &mut Frames) {
    let tree = &model.trees[index];
    let (mut momentum, mut locked, mut twice_energy) = (Spatial::ZERO, Mat3A::ZERO, 0.0);
    for index in tree.links.clone() {
        let link = &model.links[index];
        let mut velocity = frames.links[link.parent].velocity;
        if !link.is_free() {
            for dof in link.dofs.clone() {
                let rate = state.rates[dof];
                velocity += frames.axes[dof] * rate;
                twice_energy += link.joint.armature * rate * rate;
            }
        }
        let frame = &mut frames.links[index];
        frame.velocity = velocity;
        let own = frame.inertia.times(velocity);
        momentum += own;
        twice_energy += own.dot(velocity);
        locked += frame.inertia.about_origin();
    }
    frames.trees[index] = if tree.free {
        split_free(tree, &state.trees[index], momentum, locked, twice_energy)
    } else {
        TreeFrame { internal_energy: 0.5 * twice_energy, ..TreeFrame::default() }
    };
}

/// About the centre of mass, the inertia of the locked tree has no cross terms, so the root velocity
/// that makes up a momentum `(L, P)` is `(locked⁻¹ L, P / m)`.
#[inline(always)]
fn split_free(
    tree: &Tree,
    state: &TreeState,
    of_joints: Spatial,
    locked: Mat3A,
    twice_energy: f32,
) -> TreeFrame {
    // Per kilogram, or a small body's determinant would underflow.
    let inverse = (locked * (1.0 / tree.mass)).inverse() * (1.0 / tree.mass);
    let (spin, drift) = (inverse * state.momentum.angular, state.momentum.linear / tree.mass);
    let recoil = Spatial { angular: -(inverse * of_joints.angular), linear: -of_joints.linear / tree.mass };
    TreeFrame {
        drift,
        bulk_energy: 0.5 * state.momentum.dot(Spatial { angular: spin, linear: drift }),
        internal_energy: 0.5 * (twice_energy + recoil.dot(of_joints)).max(0.0),
        bulk_motion: Spatial { angular: spin, linear: Vec3A::ZERO },
        recoil,
    }
}

/// Moves the root of a free tree so that the tree has exactly the momentum that its state says.
#[inline(always)]
pub(crate) fn match_momentum(model: &Model, index: usize, state: &mut State, frames: &mut Frames) {
    let tree = &model.trees[index];
    if tree.free {
        let root = frames.trees[index].bulk_motion + frames.trees[index].recoil;
        state.rates[tree.dofs.start..][..6].copy_from_slice(&root.to_array());
        for frame in &mut frames.links[tree.links.clone()] {
            frame.velocity += root;
        }
    }
}

/// The point that a link's frame is relative to, and that point's velocity.
#[inline(always)]
pub(crate) fn reference(model: &Model, link: usize, state: &State, frames: &Frames) -> (Vec3A, Vec3A) {
    if link == WORLD {
        return (Vec3A::ZERO, Vec3A::ZERO);
    }
    let tree = model.links[link].tree;
    (state.trees[tree].centre, frames.trees[tree].drift)
}
