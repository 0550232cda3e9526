//! The inputs of the factorisation: each link's inertia and bias impulse, and each joint's applied impulse.

use fearless_simd::{Simd, prelude::*};

use super::{AugmentedInertia, Dynamics};
use crate::kinematics::{Frames, sum_over_ancestors};
use crate::lanes::{Block, LANES, Lanes, Wide};
use crate::model::{LinkPack, Model, Tree};
use crate::shuffle::transpose;
use crate::spatial::Spatial;
use crate::state::{JointState, TreeState};
use crate::wide::{WideInertia, WideSpatial, WideVec3};

/// Computes a tree's bias forces, as in the outward pass of the recursive Newton-Euler algorithm.
///
/// With no joint accelerating, a link has the acceleration `a = a_parent + v × S q̇`. Less gravity, `a` takes
/// the force `I a + v ×* I v`. The velocities are extrapolated to the time of the pose, which makes the step
/// accurate to second order.
#[inline(always)]
pub(super) fn compute<S: Simd>(
    simd: S,
    model: &Model,
    (index, tree): (usize, &Tree),
    state: &TreeState,
    frames: &Frames,
    dynamics: &mut Dynamics,
) {
    let (dt, external) = (Lanes::splat(simd, model.timestep), &dynamics.trees[index].external);
    let inertias = dynamics.inertias.as_chunks_mut::<LANES>().0;
    // The base correction acts as an acceleration that every link shares, as gravity does.
    let shared = Spatial::from_linear(model.gravity) + state.base_correction * (1.0 / model.timestep);
    let shared = WideSpatial::splat(simd, shared);
    for (at, (pack, frame)) in tree.packs.iter().zip(&frames.packs).enumerate() {
        let (joints, half_delta) = (&state.joints[at], &state.half_deltas[at]);
        dynamics.joint_impulses[at] = joint_impulses(simd, pack, joints, &state.torques[at], dt);

        let velocity = frames.velocities[at].load(simd) + half_delta.velocity.load(simd);
        let rate = (joints.rate.load(simd) + half_delta.rate.load(simd)).store();
        let mut own = velocity.cross_motion(frame.joint_velocity(simd, pack, &rate));
        if at == 0 && tree.base_joints.is_some() {
            own = own.sub_mul(frame.joint_velocity(simd, pack, &state.rate_correction), 1.0 / dt);
            for (axis, impulse) in dynamics.joint_impulses[at].iter_mut().enumerate() {
                let (inertia, base_correction) =
                    (pack.added_inertia[axis].load(simd), state.rate_correction.component(axis).load(simd));
                *impulse = impulse.load(simd).add_mul(inertia, base_correction).store();
            }
        }
        let acceleration = sum_over_ancestors(simd, (at, pack), own, &mut dynamics.accelerations) - shared;
        let inertia = frame.inertia.load(simd);
        let mut force = inertia.mul_vec(acceleration) + velocity.cross_force(inertia.mul_vec(velocity));
        if let Some(external) = external.get(at) {
            force = force - external.load(simd);
        }
        store_augmented(&inertia, force * dt, &mut inertias[at]);
    }
}

/// `dt τ`: the impulses of the torque motors, dampers and springs. A spring pulls with the mean of its forces
/// one step before and one step after, at `q + ½ dt Δq̇`, which keeps its energy however stiff it is
/// (Newmark's method, with β = ½).
#[inline(always)]
fn joint_impulses<S: Simd>(
    simd: S,
    pack: &LinkPack,
    joints: &JointState,
    torque: &WideVec3,
    dt: Lanes<S>,
) -> [Block; 3] {
    let rate = joints.rate.load(simd);
    let mut torque = torque.load(simd) - rate.component_mul(pack.damping.load(simd));
    if pack.has_springs {
        let mut stretch = joints.position.load(simd);
        stretch.x -= pack.rest.load(simd);
        torque = torque.sub_mul(stretch, pack.stiffness.load(simd));
    }
    let WideVec3 { x, y, z } = (torque * dt).store();
    [x, y, z]
}

/// Transposes a pack's inertias and bias impulses into one [`AugmentedInertia`] per link.
#[inline(always)]
fn store_augmented<S: Simd>(
    inertia: &WideInertia<Lanes<S>>,
    impulse: WideSpatial<Lanes<S>>,
    inertias: &mut [AugmentedInertia; LANES],
) {
    let (rotational, m) = (inertia.rotational.to_matrix(), inertia.mass);
    let WideVec3 { x, y, z } = inertia.moment;
    let (o, p) = (Lanes::splat(m.simd, 0.0), impulse.to_array());
    store_column(0, [rotational.x.x, rotational.x.y, rotational.x.z, o, -z, y, p[0], o], inertias);
    store_column(1, [rotational.y.x, rotational.y.y, rotational.y.z, z, o, -x, p[1], o], inertias);
    store_column(2, [rotational.z.x, rotational.z.y, rotational.z.z, -y, x, o, p[2], o], inertias);
    store_column(3, [o, z, -y, m, o, o, p[3], o], inertias);
    store_column(4, [-z, o, x, o, m, o, p[4], o], inertias);
    store_column(5, [y, -x, o, o, o, m, p[5], o], inertias);
}

#[inline(always)]
fn store_column<S: Simd>(column: usize, entries: [Lanes<S>; LANES], out: &mut [AugmentedInertia; LANES]) {
    let columns = transpose(entries);
    for lane in 0..LANES {
        out[lane][column] = columns[lane].store();
    }
}
