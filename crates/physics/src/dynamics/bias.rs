//! The inputs of the factorisation: each link's inertia and bias impulse, and each joint's applied impulse.

use fearless_simd::{Simd, prelude::*};

use super::{AugmentedInertia, Dynamics};
use crate::kinematics::{Frames, PackFrames, sum_over_ancestors};
use crate::lanes::{Block, LANES, Lanes, Real, Wide};
use crate::model::{LinkPack, Model, Tree};
use crate::shuffle::transpose;
use crate::spatial::Spatial;
use crate::state::{JointState, TreeState};
use crate::wide::{WideInertia, WideMat3, WideSpatial, WideVec3};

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
    let shared = WideSpatial::splat(simd, shared_acceleration(model, state));
    for (at, (pack, frame)) in tree.packs.iter().zip(&frames.packs).enumerate() {
        dynamics.joint_impulses[at] = joint_impulses(simd, pack, &state.joints[at], &state.torques[at], dt);
        let velocity = extrapolated_velocity(simd, at, state, frames);
        let mut own = own_acceleration(simd, (at, pack), state, frame, velocity);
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
        let impulse = force(&inertia, velocity, acceleration, external.get(at)) * dt;
        store_augmented(&inertia, impulse, &mut inertias[at]);
    }
}

/// Gravity and the base correction, which acts as an acceleration that every link shares.
#[inline(always)]
pub(crate) fn shared_acceleration(model: &Model, state: &TreeState) -> Spatial {
    Spatial::from_linear(model.gravity) + state.base_correction * (1.0 / model.timestep)
}

/// The velocities of a pack's links at the time of their pose.
#[inline(always)]
pub(crate) fn extrapolated_velocity<S: Simd>(
    simd: S,
    at: usize,
    state: &TreeState,
    frames: &Frames,
) -> WideSpatial<Lanes<S>> {
    frames.velocities[at].load(simd) + state.half_deltas[at].velocity.load(simd)
}

/// `v × S q̇`
#[inline(always)]
pub(crate) fn own_acceleration<S: Simd>(
    simd: S,
    (at, pack): (usize, &LinkPack),
    state: &TreeState,
    frame: &PackFrames,
    velocity: WideSpatial<Lanes<S>>,
) -> WideSpatial<Lanes<S>> {
    let rate = (state.joints[at].rate.load(simd) + state.half_deltas[at].rate.load(simd)).store();
    velocity.cross_motion(frame.joint_velocity(simd, pack, &rate))
}

/// `I a + v ×* I v`, less any external force.
#[inline(always)]
pub(crate) fn force<S: Simd>(
    inertia: &WideInertia<Lanes<S>>,
    velocity: WideSpatial<Lanes<S>>,
    acceleration: WideSpatial<Lanes<S>>,
    external: Option<&WideSpatial>,
) -> WideSpatial<Lanes<S>> {
    let force = inertia.mul_vec(acceleration) + velocity.cross_force(inertia.mul_vec(velocity));
    match external {
        Some(external) => force - external.load(inertia.mass.simd),
        None => force,
    }
}

/// `dt τ`: the impulses of the torque motors, dampers and springs. A spring pulls with the mean of its forces
/// one step before and one step after, at `q + ½ dt Δq̇`, which keeps its energy however stiff it is
/// (Newmark's method, with β = ½).
#[inline(always)]
pub(crate) fn joint_impulses<S: Simd>(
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

/// The rows of each link's spatial inertia, with its bias impulse as a seventh row.
#[inline(always)]
pub(crate) fn augmented<S: Simd>(
    inertia: &WideInertia<Lanes<S>>,
    impulse: WideSpatial<Lanes<S>>,
) -> [[Lanes<S>; 6]; 7] {
    let (WideMat3 { x: a, y: b, z: c }, m) = (inertia.rotational.to_matrix(), inertia.mass);
    let (WideVec3 { x, y, z }, o) = (inertia.moment, Lanes::splat(m.simd, 0.0));
    [
        [a.x, b.x, c.x, o, -z, y],
        [a.y, b.y, c.y, z, o, -x],
        [a.z, b.z, c.z, -y, x, o],
        [o, z, -y, m, o, o],
        [-z, o, x, o, m, o],
        [y, -x, o, o, o, m],
        impulse.to_array(),
    ]
}

/// Transposes a pack's inertias and bias impulses into one [`AugmentedInertia`] per link.
#[inline(always)]
fn store_augmented<S: Simd>(
    inertia: &WideInertia<Lanes<S>>,
    impulse: WideSpatial<Lanes<S>>,
    inertias: &mut [AugmentedInertia; LANES],
) {
    let rows = augmented(inertia, impulse);
    store_column::<S, 0>(&rows, inertias);
    store_column::<S, 1>(&rows, inertias);
    store_column::<S, 2>(&rows, inertias);
    store_column::<S, 3>(&rows, inertias);
    store_column::<S, 4>(&rows, inertias);
    store_column::<S, 5>(&rows, inertias);
}

#[inline(always)]
fn store_column<S: Simd, const AT: usize>(rows: &[[Lanes<S>; 6]; 7], out: &mut [AugmentedInertia; LANES]) {
    let [a, b, c, d, e, f, p] = rows;
    let columns = transpose([a[AT], b[AT], c[AT], d[AT], e[AT], f[AT], p[AT], p[AT].constant(0.0)]);
    for lane in 0..LANES {
        out[lane][AT] = columns[lane].store();
    }
}
