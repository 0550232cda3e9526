//! Copies state between the worlds and the lanes of a batch.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::tree::{self, BatchTree};
use super::{Worlds, each};
use crate::Simulation;
use crate::dynamics::bias::shared_acceleration;
use crate::kinematics::PackFrames;
use crate::lanes::{Block, Blocks, LANES};
use crate::state::{HalfDelta, JointState};
use crate::wide::WideSpatial;

/// Stands in for the links and the worlds that a transpose needs and a batch lacks.
#[derive(Default)]
pub(super) struct Spares {
    link: Spare,
    worlds: [Spare; LANES],
}

#[derive(Default)]
struct Spare {
    joints: JointState,
    half_delta: HalfDelta,
    velocity: WideSpatial,
    frames: PackFrames,
    limit_impulse: Block,
}

/// Copies each world's state to its lane.
pub(super) fn load<S: Simd>(simd: S, worlds: &mut Worlds, trees: &mut [BatchTree<S>]) {
    for (lane, world) in each(worlds) {
        for (index, tree) in trees.iter_mut().enumerate() {
            let (state, frames) = (&world.state.trees[index], &world.frames[index]);
            let impulses = &world.solver.joint_impulses;
            tree.orientation.set(lane, state.orientation);
            for link in 0..tree.links.len() {
                let (to, from) = (&mut tree.state.joints[link], &state.joints[link / LANES]);
                to.position.copy_lane(lane, &from.position, link);
                to.rate.copy_lane(lane, &from.rate, link);
                to.rotation.copy_lane(lane, &from.rotation, link);
                let (to, from) = (&mut tree.state.half_deltas[link], &state.half_deltas[link / LANES]);
                to.velocity.copy_lane(lane, &from.velocity, link);
                to.rate.copy_lane(lane, &from.rate, link);
                tree.frames.velocities[link].copy_lane(lane, &frames.velocities[link / LANES], link);
                tree.limit_impulses[link].copy_lane(lane, &impulses.limits[index][link / LANES], link);
            }
            tree.servos.iter_mut().for_each(|servo| servo.impulse[lane] = impulses.servos[servo.motor]);
        }
        load_forces(lane, world, true, trees);
    }
    for tree in trees {
        tree::forward(simd, tree);
    }
}

/// Copies to a world's lane all that acts on it in this step, apart from constraints.
#[inline(always)]
pub(super) fn load_forces<S: Simd>(
    lane: usize,
    world: &Simulation,
    with_commands: bool,
    trees: &mut [BatchTree<S>],
) {
    for (index, tree) in trees.iter_mut().enumerate() {
        let (state, lane) = (&world.state.trees[index], lane % LANES);
        tree.shared_acceleration.set(lane, shared_acceleration(&world.model, state));
        tree.thrust.set(lane, state.thrust * world.model.timestep);
        if with_commands {
            for (link, torque) in tree.state.torques.iter_mut().enumerate() {
                torque.copy_lane(lane, &state.torques[link / LANES], link);
            }
            tree.servos.iter_mut().for_each(|servo| servo.command[lane] = world.state.commands[servo.motor]);
        }
        let external = &world.dynamics.trees[index].external;
        for (link, force) in tree.dynamics.external.iter_mut().enumerate().take(external.len() * LANES) {
            force.copy_lane(lane, &external[link / LANES], link);
        }
    }
}

/// Copies each lane's state to its world, with as much of the frames as collision detection and readings need.
#[simd]
pub(super) fn store<S: Simd>(simd: S, trees: &[BatchTree<S>], worlds: &mut Worlds, spares: &mut Spares) {
    for (index, tree @ BatchTree { links, state, frames, .. }) in trees.iter().enumerate() {
        for (lane, world) in each(worlds) {
            let impulses = &mut world.solver.joint_impulses.servos;
            tree.servos.iter().for_each(|servo| impulses[servo.motor] = servo.impulse[lane] + 0.0);
        }
        for (pack, first) in (0..links.len()).step_by(LANES).enumerate() {
            /// Transposes some fields of eight of the `$links` to one of the `$packs` of each world.
            macro_rules! transpose {
                ($links:expr, |$world:ident| $packs:expr, $spare:ident: $([$($field:tt)*]),+) => {{
                    let from = or_blank(&$links[first..], &spares.link.$spare);
                    let mut to = spares.worlds.each_mut().map(|it| &mut it.$spare);
                    each(worlds).for_each(|(lane, $world)| to[lane] = &mut $packs[pack]);
                    $(Blocks::transpose(
                        simd,
                        from.map(|it| &(*it)$($field)*),
                        to.each_mut().map(|it| &mut (**it)$($field)*),
                    );)+
                }};
            }
            if links[first].is_beside_ball {
                transpose!(state.joints, |it| it.state.trees[index].joints, joints: [.position], [.rate], [.rotation]);
                transpose!(state.half_deltas, |it| it.state.trees[index].half_deltas, half_delta: [.rate]);
            } else {
                transpose!(state.joints, |it| it.state.trees[index].joints, joints: [.position.x], [.rate.x]);
            }
            transpose!(state.half_deltas, |it| it.state.trees[index].half_deltas, half_delta: [.velocity], [.rate.x]);
            transpose!(frames.velocities, |it| it.frames[index].velocities, velocity: []);
            transpose!(frames.packs, |it| it.frames[index].packs, frames: [.axes], [.origin]);
            transpose!(tree.limit_impulses, |it| it.solver.joint_impulses.limits[index], limit_impulse: []);
        }
    }
}

/// The first eight items of a list, with `blank` for any that it lacks.
#[inline(always)]
fn or_blank<'a, T>(items: &'a [T], blank: &'a T) -> [&'a T; LANES] {
    std::array::from_fn(|at| items.get(at).unwrap_or(blank))
}
