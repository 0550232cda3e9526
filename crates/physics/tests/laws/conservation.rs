//! Nothing comes from nothing: no momentum from flailing, and no energy from rounding.

use base::Seed;

use crate::rig::*;

/// The most energy that a rig has within ten minutes, over what it starts with. Heights count from `floor`.
fn greatest_energy(mut rig: Rig, floor: f32) -> f32 {
    let mass: f32 = rig.scene.bodies.iter().map(Body::mass).sum();
    let zero = -mass * rig.scene.gravity.z * floor;
    let (start, mut greatest) = (rig.energy() - zero, 0.0_f32);
    rig.watch(600.0, |rig| greatest = greatest.max(rig.energy() - zero));
    greatest / start
}

#[test]
fn an_undamped_chain_gains_no_energy_and_keeps_swinging() {
    for (links, kind) in [
        (1, JointKind::Hinge(Vec3A::Y)),
        (2, JointKind::Hinge(Vec3A::Y)),
        (3, JointKind::Ball),
        (5, JointKind::Hinge(Vec3A::Y)),
    ] {
        let joint = Joint { anchor: Vec3A::NEG_X * 0.3, ..Joint::new(kind) };
        let link = |index: usize| {
            let mut link = body(Shape::Sphere { radius: 0.05 }, [0.3, 0.02 * index as f32, 0.0], &[joint]);
            link.colliders[0].surface.mask = 0;
            Body { parent: index.checked_sub(1), ..link }
        };
        // Potential energy counts from where the chain would hang at rest.
        let floor = -0.3 * (links + 1) as f32 / 2.0;
        let ratio = greatest_energy(Rig::new(Scene::default(), (0..links).map(link)), floor);
        assert!((0.99..1.01).contains(&ratio), "{links} links reach {ratio} of their energy");
    }
}

#[test]
fn a_pendulum_is_not_worn_down_by_the_energy_guard() {
    let joint = Joint { anchor: Vec3A::NEG_X * 0.5, ..Joint::new(JointKind::Hinge(Vec3A::Y)) };
    let mut rig = Rig::new(Scene::default(), [body(SHAPES[1], [0.5, 0.0, 0.0], &[joint])]);
    rig.run(595.0);
    let mut highest = f32::MIN;
    rig.watch(5.0, |rig| highest = highest.max(rig.simulation.centre(0).z));
    assert!(highest > -0.015, "it swings to {highest} m of the level it fell from");
}

#[test]
fn no_unpowered_mechanism_gains_one_percent_in_ten_minutes() {
    for seed in 0..24 {
        let stream = &mut Seed::new(seed).stream();
        let damping = [0.0, 0.05][seed as usize % 2];
        let (rig, floor) = match seed / 2 % 4 {
            0 => (Rig::new(Scene::default(), mechanism(JointKind::Ball, [0.0; 3], 5, damping, stream)), -0.5),
            1 => {
                (Rig::new(ground(0.0), mechanism(JointKind::Free, [0.0, 0.0, 1.5], 5, damping, stream)), 0.0)
            }
            2 => {
                let mut bodies = mechanism(JointKind::Free, [0.0, 0.0, 1.5], 5, damping, stream);
                bodies.iter_mut().for_each(|body| body.colliders[0].surface.restitution = 1.0);
                (Rig::new(ground(0.8), bodies), 0.0)
            }
            _ => {
                let mut bodies = mechanism(JointKind::Free, [0.0; 3], 5, damping, stream);
                bodies[1..]
                    .iter_mut()
                    .flat_map(|body| &mut body.joints)
                    .for_each(|joint| joint.stiffness = 3.0);
                let mut rig = Rig::new(vacuum(), bodies);
                rig.simulation.launch(0, Vec3A::ZERO, random_direction(stream) * 8.0);
                (rig, 0.0)
            }
        };
        let ratio = greatest_energy(rig, floor);
        assert!(ratio < 1.01, "mechanism {seed} reaches {ratio} of its energy");
    }
}

#[test]
fn a_tumbling_brick_gains_no_energy() {
    for axis in [Vec3A::new(1.0, 0.05, 0.0), Vec3A::new(0.05, 1.0, 0.0), Vec3A::new(0.3, 0.3, 1.0)] {
        let mut rig =
            Rig::new(vacuum(), [loose(Shape::Box { half_sides: Vec3A::new(0.3, 0.1, 0.03) }, [0.0; 3])]);
        rig.simulation.launch(0, Vec3A::ZERO, axis * 15.0);
        let ratio = greatest_energy(rig, 0.0);
        assert!(ratio < 1.01, "about {axis} it reaches {ratio} of its energy");
    }
}

#[test]
fn flailing_in_a_vacuum_changes_neither_momentum() {
    for seed in 0..30 {
        let stream = &mut Seed::new(seed).stream();
        let bodies = mechanism(JointKind::Free, [0.0; 3], 7, 0.01, stream);
        let mut rig = motorised(vacuum(), bodies, DRIVES[seed as usize % 3]);
        if seed % 2 == 1 {
            rig.simulation.launch(0, random_direction(stream) * 0.05, random_direction(stream));
        }
        let (before, mut liveliest) = (rig.momentum(), 0.0_f32);
        rig.watch(10.0, |rig| {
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
        rig.simulation.launch(0, Vec3A::X * 3.0, random_direction(stream));
        let (before, energy) = (rig.momentum(), rig.energy());
        rig.run(0.5);
        assert!(rig.simulation.velocity(1).0.x > 0.2, "pair {seed} did not collide");
        assert!(rig.momentum().0.distance(before.0) < 1e-4 && rig.momentum().1.distance(before.1) < 1e-4);
        assert!(rig.energy() < energy);
    }
}

#[test]
fn slow_motion_is_not_lost_far_from_the_origin() {
    let mut rig = Rig::new(Scene { timestep: 1e-4, ..vacuum() }, [loose(SHAPES[1], [100.0, 0.0, 0.0])]);
    rig.simulation.launch(0, Vec3A::X * 0.01, Vec3A::ZERO);
    rig.run(3.0);
    assert!((rig.simulation.centre(0).x - 100.03).abs() < 2e-5);
}
