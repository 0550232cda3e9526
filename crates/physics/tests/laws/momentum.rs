//! Momentum changes only along what resists it, whatever the root's joints and the step.

use base::{Seed, Stream};

use crate::rig::*;

#[test]
fn flailing_in_a_vacuum_changes_neither_momentum() {
    for seed in 0..30 {
        let stream = &mut Seed::new(seed).stream();
        let bodies = mechanism(&[JointKind::Free], [0.0; 3], 7, 0.01, stream);
        let mut rig =
            motorised(Scene { timestep: random_step(stream), ..vacuum() }, bodies, DRIVES[seed as usize % 3]);
        if seed % 2 == 1 {
            rig.simulation.set_velocity(0, random_direction(stream) * 0.05, random_direction(stream));
        }
        let (before, mut liveliest) = (rig.momentum(), 0.0_f32);
        rig.watch(4.0, |rig| {
            rig.flail(stream);
            let now = rig.momentum();
            assert!(
                now.0.distance(before.0) < 1e-4 && now.1.distance(before.1) < 1e-4,
                "{seed}: {before:?} to {now:?}"
            );
            liveliest = liveliest.max(rig.energy());
        });
        assert!(liveliest > 1.0, "creature {seed} hardly moved");
    }
}

#[test]
fn colliding_bodies_only_exchange_momentum() {
    for seed in 0..32 {
        let stream = &mut Seed::new(seed).stream();
        let mut bodies =
            [-0.4, 0.4].map(|x| loose(random_shape(stream), [x, stream.between(-0.02, 0.02), 0.0]));
        bodies.iter_mut().for_each(|body| {
            (body.pose.rotation, body.colliders[0].surface.friction) = (random_turn(stream), 0.5)
        });
        let mut rig = Rig::new(vacuum(), bodies);
        rig.simulation.set_velocity(0, Vec3A::X * 3.0, random_direction(stream));
        let (before, energy) = (rig.momentum(), rig.energy());
        rig.run(0.5);
        assert!(rig.simulation.velocity(1).0.x > 0.2, "pair {seed} did not collide");
        assert!(rig.momentum().0.distance(before.0) < 1e-4 && rig.momentum().1.distance(before.1) < 1e-4);
        assert!(rig.energy() < energy);
    }
}

#[test]
fn slow_motion_is_not_lost_far_from_the_origin() {
    let mut rig =
        Rig::new(Scene { timestep: 1e-4, ..vacuum() }, [loose(SHAPES[1].clone(), [100.0, 0.0, 0.0])]);
    rig.simulation.set_velocity(0, Vec3A::X * 0.01, Vec3A::ZERO);
    rig.run(3.0);
    assert!((rig.simulation.centre(0).x - 100.03).abs() < 2e-5);
}

/// Flails for four seconds, and holds the creature to its centre of mass and its momenta along all that its root leaves free.
fn assert_goes_nowhere(Root { joints, slides, turns }: &Root, bodies: Vec<Body>, stream: &mut Stream) {
    let (timestep, drive) = (random_step(stream), stream.pick(&DRIVES));
    let mut rig = motorised(Scene { timestep, ..vacuum() }, bodies, drive);
    let (start, pivot, mut liveliest) = (rig.centre(), Vec3A::X * 0.1, 0.0_f32);
    rig.watch(4.0, |rig| {
        rig.flail(stream);
        let (linear, angular) = rig.momentum();
        for rail in slides {
            let (moved, momentum) = (rail.dot(rig.centre() - start), rail.dot(linear));
            assert!(
                moved.abs() < 1e-4 && momentum.abs() < 1e-3,
                "{joints:?} at {timestep}: {moved} m, {momentum}"
            );
        }
        for axis in turns {
            let momentum = axis.dot(angular - pivot.cross(linear));
            assert!(momentum.abs() < 1e-3, "{joints:?} at {timestep}: {momentum} about {axis}");
        }
        liveliest = liveliest.max(rig.energy());
    });
    assert!(liveliest > 0.5, "{joints:?} hardly moved");
}

#[test]
fn flailing_on_any_root_neither_moves_a_creature_along_its_rails_nor_spins_it_about_its_pivot() {
    for seed in 0..4 {
        let stream = &mut Seed::new(seed).stream();
        for root in roots(stream) {
            assert_goes_nowhere(&root, mechanism(&root.joints, [0.0; 3], 6, 0.01, stream), stream);
        }
    }
}

/// The trunk is heavy, so that it turns by less than the quarter turn at which these roots lock.
#[test]
fn flailing_on_a_gimbal_or_with_a_hinge_between_two_sliders_makes_no_momentum() {
    for seed in 0..4 {
        let stream = &mut Seed::new(seed).stream();
        for root in roots_that_can_lock(stream) {
            let mut bodies = mechanism(&root.joints, [0.0; 3], 6, 0.01, stream);
            bodies[0].colliders[0].mass = 300.0;
            assert_goes_nowhere(&root, bodies, stream);
        }
    }
}

/// Both roots are mere coordinates of a free body, so its path may not depend on their order.
#[test]
fn a_creature_is_thrown_about_alike_whatever_the_order_of_its_roots_joints() {
    use JointKind::{Ball, Free, Hinge, Slider};
    let ([x, y, z], sliders, hinges) = (Vec3A::AXES, Vec3A::AXES.map(Slider), Vec3A::AXES.map(Hinge));
    let planar = vec![Slider(x), Slider(z), Hinge(y)];
    for (usual, other) in [
        (planar.clone(), vec![Hinge(y), Slider(x), Slider(z)]),
        (planar, vec![Slider(x), Hinge(y), Slider(z)]),
        (vec![Free], [&[Ball][..], &sliders].concat()),
        (vec![Free], [sliders, hinges].concat()),
        (vec![Ball], hinges.to_vec()),
    ] {
        let [expected, found] = [&usual, &other].map(|root| {
            let stream = &mut Seed::new(3).stream();
            let mut bodies = mechanism(root, [0.0, 0.0, 0.8], 4, 0.5, stream);
            bodies[0].colliders[0].mass = 30.0;
            let mut rig = motorised(Scene { timestep: 2e-4, ..ground(0.5) }, bodies, Drive::Torque);
            rig.watch(0.4, |rig| rig.flail(stream));
            rig.simulation.centre(3)
        });
        // It lands at 4 m/s, which is 0.8 mm a step.
        assert!(expected.distance(found) < 5e-3, "{other:?} ends at {found}, not {expected}");
    }
}

#[test]
fn a_motor_on_a_slider_that_turns_with_its_root_pushes_along_its_present_direction() {
    use JointKind::{Hinge, Slider};
    let joints = [Hinge(Vec3A::Z), Slider(Vec3A::X), Slider(Vec3A::Y)].map(Joint::new);
    let motor =
        |index| Motor::on_joint(JointId { body: 0, index }, 0, Drive::Torque, f32::INFINITY, f32::INFINITY);
    let scene = Scene { timestep: 1e-3, motors: vec![motor(0), motor(1)], ..vacuum() };
    let mut rig = Rig::new(scene, [body(SHAPES[1].clone(), [0.0; 3], &joints)]);
    rig.simulation.command(0, 0.4);
    rig.run(0.01);
    rig.simulation.command(0, 0.0);
    rig.simulation.command(1, 0.001);
    rig.run(2.0);
    // It spins at 1 rad/s, so a force along its own X gives it the momentum F (sin t, 1 − cos t).
    let expected = Vec3A::new(libm::sinf(2.0), 1.0 - libm::cosf(2.0), 0.0) * 0.001;
    assert!(rig.momentum().0.distance(expected) < 2e-5, "{} is not {expected}", rig.momentum().0);
}

#[test]
fn flailing_on_ice_moves_neither_a_free_creature_nor_a_planar_one() {
    let planar = [JointKind::Slider(Vec3A::X), JointKind::Slider(Vec3A::Z), JointKind::Hinge(Vec3A::Y)];
    for seed in 0..16 {
        let stream = &mut Seed::new(seed).stream();
        let root = if seed % 2 == 0 { &planar[..] } else { &[JointKind::Free] };
        let scene = Scene { timestep: random_step(stream), ..ground(0.0) };
        let mut rig =
            motorised(scene, mechanism(root, [0.0, 0.0, 1.5], 6, 0.01, stream), stream.pick(&DRIVES));
        let start = rig.centre();
        rig.watch(4.0, |rig| rig.flail(stream));
        let moved = rig.centre() - start;
        assert!(moved.x.abs() < 1e-4 && moved.z < -0.5, "{root:?} of seed {seed} moved {moved}");
    }
}

/// Newton's second law along a rail, where a heavy carriage and a rotor take their share of the push.
#[test]
fn a_push_along_a_rail_accelerates_all_that_it_carries_however_that_flails() {
    let stream = &mut Seed::new(1).stream();
    let rail = Joint { armature: 2.0, ..Joint::new(JointKind::Slider(Vec3A::X)) };
    let mut carriage = body(SHAPES[1].clone(), [0.0, 5.0, 0.0], &[rail]);
    carriage.colliders[0].mass = 7.0;
    let carried =
        mechanism(&[JointKind::Slider(Vec3A::new(0.6, 0.0, 0.8))], [0.0, -5.0, 0.0], 5, 0.01, stream);
    let carried = carried.into_iter().map(|it| Body { parent: Some(it.parent.map_or(0, |it| it + 1)), ..it });
    let mut scene = motorised(vacuum(), [carriage].into_iter().chain(carried).collect(), Drive::Torque).scene;
    let (push, flailing) = (scene.motors.len(), scene.clone());
    scene.motors.push(Motor::on_joint(JointId::of(0), 0, Drive::Torque, 3.0, f32::INFINITY));
    let mut rig = Rig { simulation: Simulation::new(&scene), scene: flailing };
    rig.simulation.command(push, 3.0);
    rig.watch(2.0, |rig| rig.flail(stream));
    let momentum = rig.momentum().0.x + 2.0 * rig.simulation.joint_rate(JointId::of(0), 0);
    assert!((momentum - 3.0 * 2.0).abs() < 1e-3, "{momentum}");
}

/// Gymnasium's swimmer has such a root. Together the sliders' rotors are a point of mass at the pivot.
#[test]
fn flailing_on_a_planar_root_with_rotors_makes_no_angular_momentum() {
    let planar = [JointKind::Slider(Vec3A::X), JointKind::Slider(Vec3A::Y), JointKind::Hinge(Vec3A::Z)];
    for (seed, armature) in [(1, 1e-6), (2, 0.1), (3, 5.0)] {
        let stream = &mut Seed::new(seed).stream();
        let mut bodies = mechanism(&planar, [0.0; 3], 6, 0.01, stream);
        bodies[0].joints.iter_mut().for_each(|joint| joint.armature = armature);
        let mut rig = motorised(vacuum(), bodies, Drive::Torque);
        rig.watch(10.0, |rig| {
            rig.flail(stream);
            let [x, y, spin] =
                [0, 1, 2].map(|index| rig.simulation.joint_rate(JointId { body: 0, index }, 0));
            let pivot = rig.simulation.frame(0).transform_point3a(Vec3A::X * 0.1);
            let momentum = rig.momentum().1.z + armature * (spin + pivot.x * y - pivot.y * x);
            assert!(momentum.abs() < 1e-3, "{momentum} with {armature} kg");
        });
    }
}
