//! What acts on each link and joint, and each link's inertia, laid out for the factorisation.

use fearless_simd::{Simd, prelude::*};

use super::Dynamics;
use crate::kinematics::{Frames, inherit};
use crate::lanes::{Block, LANES, Lanes, Wide};
use crate::model::{LinkPack, Model, Tree};
use crate::shuffle::transposed;
use crate::spatial::Spatial;
use crate::state::{Joints, TreeState};
use crate::wide::{Inertia, Screw, Vector};

/// With no joint accelerating, a link has the acceleration `a = a_parent + v × S q̇`. Less gravity, that takes the force
/// `I a + v ×* I v`. The velocities are extrapolated to the time of the pose, which makes the step of second order.
#[inline(always)]
pub(super) fn links<S: Simd>(
    simd: S,
    model: &Model,
    (index, tree): (usize, &Tree),
    state: &TreeState,
    frames: &Frames,
    dynamics: &mut Dynamics,
) {
    let (dt, drag) = (Lanes::splat(simd, model.timestep), &dynamics.trees[index].drag);
    let loads = dynamics.loads.as_chunks_mut::<LANES>().0;
    // The lead is an acceleration that every link shares, as gravity is.
    let shared =
        Screw::splat(simd, Spatial::shift_along(model.gravity) + state.lead * (1.0 / model.timestep));
    for (at, (pack, frame)) in tree.packs.iter().zip(&frames.packs).enumerate() {
        let (joints, trend) = (&state.joints[at], &state.trends[at]);
        dynamics.joint_impulses[at] = joint_impulses(simd, pack, joints, &state.torques[at], dt);

        let velocity = frames.velocities[at].load(simd) + trend.velocity.load(simd);
        let rate = (joints.rate.load(simd) + trend.rate.load(simd)).store();
        let mut own = velocity.cross_motion(frame.across_joints(simd, pack, &rate));
        if at == 0 && tree.guides.is_some() {
            own = own.minus(frame.across_joints(simd, pack, &state.lead_rates), 1.0 / dt);
            for (axis, impulse) in dynamics.joint_impulses[at].iter_mut().enumerate() {
                let (inertia, lead) =
                    (pack.added_inertia[axis].load(simd), state.lead_rates.along(axis).load(simd));
                *impulse = impulse.load(simd).plus(inertia, lead).store();
            }
        }
        let acceleration = inherit(simd, (at, pack), own, &mut dynamics.inherited) - shared;
        let inertia = frame.inertia.load(simd);
        let mut force = inertia.times(acceleration) + velocity.cross_force(inertia.times(velocity));
        if let Some(drag) = drag.get(at) {
            force = force - drag.load(simd);
        }
        lay_out(&inertia, force * dt, &mut loads[at]);
    }
}

/// `dt τ`, of the torque motors, dampers and springs. A spring pulls with the mean of its forces one step before
/// and one step after, at `q + ½ dt Δq̇`. That keeps its energy however stiff it is (Newmark's method, with β = ½).
#[inline(always)]
fn joint_impulses<S: Simd>(
    simd: S,
    pack: &LinkPack,
    joints: &Joints,
    torque: &Vector,
    dt: Lanes<S>,
) -> [Block; 3] {
    let rate = joints.rate.load(simd);
    let mut torque = torque.load(simd) - rate.scaled_by(pack.damping.load(simd));
    if pack.has_springs {
        let mut stretch = joints.position.load(simd);
        stretch.x -= pack.rest.load(simd);
        torque = torque.minus(stretch, pack.stiffness.load(simd));
    }
    let Vector { x, y, z } = (torque * dt).store();
    [x, y, z]
}

/// Gives each link the six columns of its inertia. Each has one component of `impulse` as its seventh entry.
#[inline(always)]
fn lay_out<S: Simd>(inertia: &Inertia<Lanes<S>>, impulse: Screw<Lanes<S>>, loads: &mut [[Block; 6]; LANES]) {
    let (turning, Vector { x, y, z }, m) = (inertia.rotational.in_full(), inertia.moment, inertia.mass);
    let (o, p) = (Lanes::splat(m.simd, 0.0), impulse.to_array());
    put(0, [turning.x.x, turning.x.y, turning.x.z, o, -z, y, p[0], o], loads);
    put(1, [turning.y.x, turning.y.y, turning.y.z, z, o, -x, p[1], o], loads);
    put(2, [turning.z.x, turning.z.y, turning.z.z, -y, x, o, p[2], o], loads);
    put(3, [o, z, -y, m, o, o, p[3], o], loads);
    put(4, [-z, o, x, o, m, o, p[4], o], loads);
    put(5, [y, -x, o, o, o, m, p[5], o], loads);
}

#[inline(always)]
fn put<S: Simd>(column: usize, entries: [Lanes<S>; LANES], loads: &mut [[Block; 6]; LANES]) {
    let columns = transposed(entries);
    for lane in 0..LANES {
        loads[lane][column] = columns[lane].store();
    }
}
