//! Energy is neither made nor silently lost.

use base::{Seed, Stream};

use crate::rig::*;

/// The energy of a rig over its next nine steps. The median is blind to a single step in which a limb cracks like a whip,
/// where two poses say little of its speed.
fn energy_now(rig: &mut Rig) -> f32 {
    let mut energies = [0; 9].map(|_| rig.energy_of_next_step());
    energies.sort_by(f32::total_cmp);
    energies[4]
}

/// The least and the greatest energy that a rig has, as shares of what it starts with. Heights count from `floor`.
fn energies(mut rig: Rig, seconds: f32, floor: f32) -> [f32; 2] {
    let zero = -rig.mass() * rig.scene.gravity.z * floor;
    let start = rig.energy_of_next_step() - zero;
    let shares =
        (0..(seconds / rig.scene.timestep) as usize / 9).map(|_| (energy_now(&mut rig) - zero) / start);
    shares.fold([1.0, 1.0], |[least, most], share| [share.min(least), share.max(most)])
}

#[track_caller]
fn assert_kept([least, most]: [f32; 2], what: impl std::fmt::Debug) {
    assert!(least > 0.9 && most < 1.01, "{what:?} has from {least} to {most} of its energy");
}

/// A chain that starts level. Its mass would hang at a mean depth of `0.15 × (links + 1)`.
fn chain(links: usize, kind: JointKind, first_parent: Option<usize>) -> impl Iterator<Item = Body> {
    let joint = Joint { anchor: Vec3A::NEG_X * 0.3, ..Joint::new(kind) };
    (0..links).map(move |index| {
        let mut link = body(Shape::Sphere { radius: 0.05 }, [0.3, 0.02 * index as f32, 0.0], &[joint]);
        (link.colliders[0].surface.layers, link.colliders[0].surface.mask) = (0, 0);
        Body { parent: first_parent.map(|it| it + index).or(index.checked_sub(1)), ..link }
    })
}

/// A mechanism that cannot lose energy: it has no limits, dampers or contacts. Its springs start stretched.
fn undamped(root: &[JointKind], stream: &mut Stream) -> Vec<Body> {
    let mut bodies = mechanism(root, [0.0; 3], 5, 0.0, stream);
    for body in &mut bodies {
        (body.colliders[0].surface.layers, body.colliders[0].surface.mask) = (0, 0);
    }
    for joint in bodies[1..].iter_mut().flat_map(|body| &mut body.joints) {
        (joint.range, joint.stiffness, joint.rest) = match joint.kind {
            JointKind::Slider(_) => (None, 100.0, 0.1),
            JointKind::Hinge(_) => (None, stream.between(0.5, 3.0), 1.0),
            _ => (None, 0.0, 0.0),
        };
    }
    bodies
}

#[test]
fn an_undamped_chain_keeps_its_energy_for_ten_minutes() {
    let hinge = JointKind::Hinge(Vec3A::Y);
    for (links, kind) in [(1, hinge), (2, hinge), (3, hinge), (5, hinge)] {
        let rig = Rig::new(Scene::default(), chain(links, kind, None));
        assert_kept(energies(rig, 600.0, -0.15 * (links + 1) as f32), (links, kind));
    }
}

/// The chain's slender links come to spin about their length at over 100 rad/s, which takes substeps to
/// follow.
#[test]
fn an_undamped_chain_of_balls_keeps_its_energy_for_a_minute() {
    for links in [2, 3, 5, 8] {
        let rig = Rig::new(Scene::default(), chain(links, JointKind::Ball, None));
        assert_kept(energies(rig, 60.0, -0.15 * (links + 1) as f32), links);
    }
}

#[test]
fn a_split_step_lasts_as_long_as_a_whole_one() {
    let falling = loose(SHAPES[1].clone(), [0.0, 9.0, 0.0]);
    let mut rig = Rig::new(Scene::default(), chain(5, JointKind::Ball, None).chain([falling]));
    rig.run(10.0);
    let speed = -rig.simulation.velocity(5).0.z;
    assert_eq!(rig.simulation.timestep(), 0.005);
    assert!((speed / (10.0 * GRAVITY) - 1.0).abs() < 1e-3, "it falls at {speed} m/s");
}

#[test]
fn an_undamped_mechanism_on_any_root_keeps_its_energy_at_any_step() {
    for seed in 0..8 {
        let stream = &mut Seed::new(seed).stream();
        for Root { joints: root, .. } in roots(stream) {
            let bodies = undamped(&root, stream);
            if bodies.iter().flat_map(|body| &body.joints).all(|joint| joint.stiffness == 0.0) {
                continue;
            }
            let timestep = if seed < 4 { 0.005 } else { random_step(stream) };
            let rig = Rig::new(Scene { timestep, ..vacuum() }, bodies);
            let [least, most] = energies(rig, (12_000.0 * timestep).min(60.0), 0.0);
            // Two poses that are a long step apart say less of the speed between them.
            let allowed = if timestep > 0.005 { [0.8, 1.05] } else { [0.9, 1.01] };
            assert!(
                least > allowed[0] && most < allowed[1],
                "{seed} on {root:?} at {timestep}: from {least} to {most}"
            );
        }
    }
}

#[test]
fn a_tumbling_brick_keeps_its_energy() {
    let brick = Shape::Box { half_sides: Vec3A::new(0.3, 0.1, 0.03) };
    for axis in
        [Vec3A::new(1.0, 0.05, 0.0), Vec3A::new(0.05, 1.0, 0.0), Vec3A::new(0.3, 0.3, 1.0), Vec3A::ONE]
    {
        for spin in [3.0, 15.0, 30.0] {
            let mut rig = Rig::new(vacuum(), [loose(brick.clone(), [0.0; 3])]);
            rig.simulation.set_velocity(0, Vec3A::ZERO, axis * spin);
            assert_kept(energies(rig, 60.0, 0.0), axis * spin);
        }
    }
}

#[test]
fn a_racket_on_a_ball_joint_keeps_the_energy_of_a_kick() {
    for steps in [1, 4] {
        let racket = body(
            Shape::Box { half_sides: Vec3A::new(0.1, 0.2, 0.02) },
            [0.0; 3],
            &[Joint::new(JointKind::Ball)],
        );
        let ideal = |axis| Motor::on_joint(JointId::of(0), axis, Drive::Torque, f32::INFINITY, f32::INFINITY);
        let mut rig = Rig::new(Scene { motors: vec![ideal(0), ideal(1)], ..vacuum() }, [racket]);
        rig.simulation.command(0, 40.0 / steps as f32);
        rig.simulation.command(1, 0.4 / steps as f32);
        rig.run(0.005 * steps as f32);
        (0..2).for_each(|motor| rig.simulation.command(motor, 0.0));
        assert_kept(energies(rig, 60.0, 0.0), steps);
    }
}

#[test]
fn an_undamped_spring_or_servo_keeps_its_whole_swing() {
    for (stiffness, is_servo) in [(100.0, false), (1000.0, false), (100.0, true), (1000.0, true)] {
        let rail = Joint { rest: 0.1, ..Joint::new(JointKind::Slider(Vec3A::X)) };
        let drive = Drive::Position { stiffness, damping: 0.0 };
        let servo = Motor::on_joint(JointId::of(0), 0, drive, f32::INFINITY, f32::INFINITY);
        let mut rig = if is_servo {
            Rig::new(Scene { motors: vec![servo], ..vacuum() }, [body(SHAPES[1].clone(), [0.0; 3], &[rail])])
        } else {
            Rig::new(vacuum(), [body(SHAPES[1].clone(), [0.0; 3], &[Joint { stiffness, ..rail }])])
        };
        (0..rig.scene.motors.len()).for_each(|motor| rig.simulation.command(motor, 0.1));
        rig.run(59.0);
        let mut swing = 0.0_f32;
        rig.watch(1.0, |rig| swing = swing.max((rig.position(0) - 0.1).abs()));
        assert!((0.099..0.1005).contains(&swing), "{stiffness} N/m swings {swing} m");
    }
}

/// The base is heavy, so what it loses in landing is much more than the pendulum has.
#[test]
fn a_pendulum_on_a_base_that_is_dropped_neither_gets_the_energy_of_the_fall_nor_loses_its_own() {
    for root in [JointKind::Slider(Vec3A::Z), JointKind::Free] {
        for drop in [0.0, 0.01] {
            let slab = Shape::Box { half_sides: Vec3A::new(0.3, 0.3, 0.1) };
            let mut base = body(slab, [0.0, 0.0, 0.1 + drop], &[Joint::new(root)]);
            base.colliders[0].mass = 200.0;
            let mut rig = Rig::new(
                ground(1.0),
                [base].into_iter().chain(chain(3, JointKind::Hinge(Vec3A::Y), Some(0))),
            );
            rig.run(0.1);
            let floor = 0.1 - 3.0 * 0.6 / rig.mass();
            assert_kept(energies(rig, 60.0, floor), (root, drop * 100.0));
        }
    }
}

/// Each moment is compared with the least energy so far, so that past losses cannot hide a gain.
#[test]
fn an_unpowered_mechanism_never_regains_what_contacts_and_limits_took() {
    for seed in 0..48 {
        let stream = &mut Seed::new(seed).stream();
        let (damping, timestep) =
            ([0.0, 0.05][seed as usize % 2], if seed < 24 { 0.005 } else { random_step(stream) });
        let root = if seed / 2 % 3 == 0 { JointKind::Ball } else { JointKind::Free };
        let mut bodies = mechanism(&[root], [0.0, 0.0, 1.5], 5, damping, stream);
        let is_bouncy = seed / 2 % 3 == 2;
        bodies.iter_mut().for_each(|body| body.colliders[0].surface.restitution = is_bouncy.into());
        let mut rig = Rig::new(Scene { timestep, ..ground(if is_bouncy { 0.8 } else { 0.0 }) }, bodies);
        let start = rig.energy_of_next_step();
        let mut least = 1.0_f32;
        for _ in 0..1300 {
            let share = energy_now(&mut rig) / start;
            least = least.min(share);
            assert!(
                share < 1.01 && share < least + 0.02,
                "{seed} at {timestep} rises from {least} to {share}"
            );
        }
    }
}

#[test]
fn a_stiff_undamped_spring_neither_grows_nor_dies_away() {
    for (linear, timestep) in [(1e4, 0.005), (1e7, 0.005), (3e5, 0.02), (1e6, 0.02)] {
        let hinge = JointKind::Hinge(Vec3A::Y);
        for (kind, parent) in [(JointKind::Slider(Vec3A::X), None), (hinge, None), (hinge, Some(0))] {
            let stiffness = if kind == hinge { linear / 100.0 } else { linear };
            let spring = Joint { stiffness, rest: 0.05, anchor: Vec3A::NEG_X * 0.15, ..Joint::new(kind) };
            let bodies = [
                loose(SHAPES[0].clone(), [0.0, 5.0, 0.0]),
                Body { parent, ..body(SHAPES[1].clone(), [0.3, 0.0, 0.0], &[spring]) },
            ];
            let mut rig = Rig::new(Scene { timestep, ..vacuum() }, bodies);
            let [first, last] = [2.0, 58.0].map(|seconds| {
                rig.run(seconds - 2.0);
                let mut swing = 0.0_f32;
                rig.watch(2.0, |rig| swing = swing.max((rig.position(1) - 0.05).abs()));
                swing
            });
            // A step follows only the softest of these. The others ring from one step to the next, with a wider swing.
            let allowed = if linear == 1e4 { 0.047..0.056 } else { 0.04..0.15 };
            let is_kept = allowed.contains(&first) && allowed.contains(&last);
            assert!(is_kept, "{kind:?} of {stiffness} at {timestep}: {first} to {last}");
        }
    }
}

/// Along its rail, a rotor is as good as a heavier carriage.
#[test]
fn a_pendulum_on_a_rail_swings_alike_with_a_rotor_and_with_a_carriage_of_that_mass() {
    for timestep in [1e-4, 0.001, 0.005] {
        let [with_rotor, with_carriage] = [(1.0, 1.0), (0.0, 2.0)].map(|(armature, mass)| {
            let mut cart = body(
                SHAPES[1].clone(),
                [0.0; 3],
                &[Joint { armature, ..Joint::new(JointKind::Slider(Vec3A::X)) }],
            );
            cart.colliders[0].mass = mass;
            let bodies = [cart].into_iter().chain(chain(1, JointKind::Hinge(Vec3A::Y), Some(0)));
            let mut rig = Rig::new(Scene { timestep, ..Scene::default() }, bodies);
            rig.run(5.0);
            rig.simulation.centre(1)
        });
        assert!(with_rotor.distance(with_carriage) < 1e-3, "at {timestep}: {with_rotor} and {with_carriage}");
    }
}
