//! Friction, bounces and rest, against the textbook; and who collides with whom.

use std::f32::consts::FRAC_PI_2;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use base::Seed;

use crate::rig::*;

const SLAB: Shape = Shape::Box { half_sides: Vec3A::new(0.3, 0.3, 0.1) };

/// A body's acceleration down a slope with friction 0.5, as a share of what it would be without friction.
fn share_of_free_sliding(body: Body, steepness: f32, downhill: Vec3A) -> f32 {
    let gravity = (downhill * steepness - Vec3A::Z).normalize() * GRAVITY;
    let mut rig = Rig::new(Scene { gravity, ..ground(0.5) }, [body]);
    rig.run(2.0);
    let velocity = rig.simulation.velocity(0).0;
    assert!(velocity.reject_from(downhill).length() < 0.01, "it veers off: {velocity}");
    velocity.dot(downhill) / (2.0 * gravity.dot(downhill))
}

#[test]
fn a_box_sticks_below_the_angle_of_friction_and_slides_above_it_in_any_direction() {
    for downhill in [Vec3A::X, Vec3A::new(0.6, 0.8, 0.0), Vec3A::new(-0.96, 0.28, 0.0)] {
        assert_abs_diff_eq!(
            share_of_free_sliding(loose(SLAB, [0.0, 0.0, 0.1]), 0.48, downhill),
            0.0,
            epsilon = 1e-4
        );
        let share = share_of_free_sliding(loose(SLAB, [0.0, 0.0, 0.1]), 0.8, downhill);
        assert_relative_eq!(share, 1.0 - 0.5 / 0.8, max_relative = 0.01);
    }
}

#[test]
fn round_shapes_roll_at_the_rate_that_their_inertia_allows() {
    let (radius, half_length) = (0.1, 0.15);
    for shape in [
        Shape::Sphere { radius },
        Shape::Cylinder { radius, half_length },
        Shape::Capsule { radius, half_length },
    ] {
        let mut roller = loose(shape.clone(), [0.0, 0.0, radius]);
        roller.pose.rotation = turn(Vec3A::X, FRAC_PI_2);
        let expected = 1.0 / (1.0 + inertia(&shape, 1.0).z / (radius * radius));
        assert_relative_eq!(share_of_free_sliding(roller, 0.3, Vec3A::X), expected, max_relative = 0.01);
    }
}

/// A ball with `grip`, 5 mm of spinning friction and 2 mm of rolling friction.
fn gripping_ball(grip: FrictionModel, scene: Scene) -> Rig {
    let mut ball = loose(SHAPES[1].clone(), [0.0, 0.0, 0.1]);
    ball.colliders[0].surface = ContactMaterial {
        grip,
        spinning_friction: 0.005,
        rolling_friction: 0.002,
        ..ContactMaterial::default()
    };
    Rig::new(scene, [ball])
}

#[test]
fn rolling_and_spinning_friction_slow_a_ball_evenly_until_it_stops() {
    // Each torque is its coefficient times the weight. Rolling turns the ball about its lowest point.
    let (unrolling, unspinning) = (0.002 * GRAVITY / (1.4 * 0.01), 0.005 * GRAVITY / (0.4 * 0.01));
    for timestep in [1e-4, 0.001, 0.005, 0.02] {
        for (grip, slowing) in [
            (FrictionModel::Sliding, [0.0; 2]),
            (FrictionModel::Spinning, [0.0, unspinning]),
            (FrictionModel::Rolling, [unrolling, unspinning]),
        ] {
            let mut rig = gripping_ball(grip, Scene { timestep, ..ground(1.0) });
            let axis = Vec3A::new(0.6, 0.8, 0.0);
            rig.simulation.set_velocity(0, axis.cross(Vec3A::Z) * 0.3, axis * 3.0 + Vec3A::Z * 20.0);
            rig.run(1.0);
            let spin = rig.simulation.velocity(0).1;
            assert_abs_diff_eq!(spin.dot(axis), 3.0 - slowing[0], epsilon = 0.03);
            assert_abs_diff_eq!(spin.z, 20.0 - slowing[1], epsilon = 0.1);
            rig.run(2.0);
            assert_eq!(rig.simulation.velocity(0).1.length() < 1e-3, grip == FrictionModel::Rolling);
        }
    }
}

#[test]
fn rolling_friction_holds_a_ball_on_a_slope_up_to_its_share_of_the_radius() {
    for (steepness, stays) in [(0.018, true), (0.022, false)] {
        let gravity = Vec3A::new(steepness, 0.0, -1.0).normalize() * GRAVITY;
        let mut rig = gripping_ball(FrictionModel::Rolling, Scene { gravity, ..ground(1.0) });
        rig.run(5.0);
        assert_eq!(
            rig.simulation.centre(0).x.abs() < 1e-3,
            stays,
            "at {steepness}: {}",
            rig.simulation.centre(0)
        );
    }
}

#[test]
fn a_cube_of_a_millimetre_that_is_dropped_comes_to_rest() {
    for seed in 0..20 {
        let stream = &mut Seed::new(seed).stream();
        let mut cube = loose(Shape::Box { half_sides: Vec3A::splat(5e-4) }, [0.0, 0.0, 0.05]);
        (cube.pose.rotation, cube.colliders[0].mass) = (random_turn(stream), 1e-6);
        let timestep = if seed < 10 { 0.002 } else { random_step(stream) };
        let mut rig = Rig::new(Scene { timestep, ..ground(1.0) }, [cube]);
        rig.run(2.0);
        let (centre, speed) = (rig.simulation.centre(0), rig.simulation.velocity(0).0.length());
        assert!(
            speed < 1e-4 && (2.5e-4..6e-4).contains(&centre.z),
            "{seed} at {timestep}: {centre}, {speed} m/s"
        );
    }
}

#[test]
fn a_damped_mechanism_comes_to_rest_on_the_ground_at_any_step() {
    for seed in 0..24 {
        let stream = &mut Seed::new(seed).stream();
        let mut bodies = mechanism(&[JointKind::Free], [0.0, 0.0, 1.0], 4, 0.5, stream);
        for body in &mut bodies {
            body.colliders[0].surface = ContactMaterial {
                grip: FrictionModel::Rolling,
                spinning_friction: 0.005,
                rolling_friction: 0.005,
                ..ContactMaterial::default()
            };
        }
        let mut rig = Rig::new(Scene { timestep: random_step(stream), ..ground(1.0) }, bodies);
        rig.run(10.0);
        let lying = rig.centre();
        rig.run(2.0);
        let (moved, sunk) = (rig.centre().distance(lying), rig.simulation.penetration());
        assert!(
            moved < 1e-3 && sunk < 1e-3,
            "{seed} at {}: moves {moved} m, {sunk} m deep",
            rig.scene.timestep
        );
    }
}

#[test]
fn an_overlap_is_undone_in_the_same_time_at_any_step() {
    for timestep in [1e-4, 5e-4, 0.002, 0.005] {
        let mut rig = Rig::new(Scene { timestep, ..ground(1.0) }, [loose(SLAB, [0.0, 0.0, 0.095])]);
        rig.run(0.02);
        assert_abs_diff_eq!(rig.simulation.penetration(), 0.0016, epsilon = 3e-4);
    }
}

#[test]
fn a_ball_rebounds_to_the_square_of_its_restitution() {
    for restitution in [0.0, 0.5, 0.8, 1.0] {
        let mut ball = loose(SHAPES[1].clone(), [0.0, 0.0, 1.1]);
        ball.colliders[0].surface.restitution = restitution;
        let mut rig = Rig::new(ground(0.5), [ball]);
        rig.run(0.47);
        let mut peak = 0.0_f32;
        rig.watch(0.5, |rig| peak = peak.max(rig.simulation.centre(0).z - 0.1));
        assert_abs_diff_eq!(peak, restitution * restitution, epsilon = 0.025);
    }
}

#[test]
fn equal_elastic_balls_swap_their_velocities() {
    let mut balls = [-0.5, 0.0].map(|x| loose(SHAPES[1].clone(), [x, 0.0, 0.0]));
    balls[0].colliders[0].surface.restitution = 1.0;
    let mut rig = Rig::new(vacuum(), balls);
    rig.simulation.set_velocity(0, Vec3A::X * 2.0, Vec3A::ZERO);
    rig.run(0.5);
    assert_abs_diff_eq!(rig.simulation.velocity(0).0.x, 0.0, epsilon = 1e-3);
    assert_abs_diff_eq!(rig.simulation.velocity(1).0.x, 2.0, epsilon = 1e-3);
}

#[test]
fn every_shape_rests_on_every_other_between_creatures_and_within_one() {
    let rail = [Joint::new(JointKind::Slider(Vec3A::Z))];
    for (lower, upper) in SHAPES.into_iter().flat_map(|lower| SHAPES.map(|upper| (lower.clone(), upper))) {
        for parent in [None, Some(0)] {
            let carrier =
                body(SHAPES[1].clone(), [2.0, 0.0, 1.0], &[Joint::new(JointKind::Slider(Vec3A::Y))]);
            let shift = if parent.is_some() { [-2.0, -1.0] } else { [0.0, 0.0] };
            let stacked = |shape, height: f32| Body {
                parent,
                ..body(shape, [shift[0], 0.0, height + shift[1]], &rail)
            };
            let mut rig =
                Rig::new(ground(1.0), [carrier, stacked(lower.clone(), 0.15), stacked(upper.clone(), 0.6)]);
            rig.run(2.0);
            assert_abs_diff_eq!(rig.simulation.centre(1).z, 0.1, epsilon = 1e-3);
            assert_abs_diff_eq!(rig.simulation.centre(2).z, 0.3, epsilon = 1e-3);
        }
    }
}

#[test]
fn a_loose_tower_on_fixed_scenery_stands_still() {
    let table = body(SLAB, [0.0, 0.0, 0.1], &[]);
    let tower = [
        (SHAPES[2].clone(), 0.3),
        (SHAPES[0].clone(), 0.5),
        (SHAPES[0].clone(), 0.7),
        (SHAPES[2].clone(), 0.9),
    ];
    let mut bodies: Vec<Body> =
        tower.iter().map(|(shape, z)| loose(shape.clone(), [z / 30.0, 0.0, *z])).collect();
    bodies.iter_mut().for_each(|body| body.colliders[0].surface.friction = 0.6);
    let mut rig = Rig::new(ground(0.6), bodies.into_iter().chain([table]));
    rig.run(20.0);
    for (index, (_, z)) in tower.into_iter().enumerate() {
        let strayed = rig.simulation.centre(index).distance(Vec3A::new(z / 30.0, 0.0, z));
        assert!(strayed < 2e-3, "block {index} strayed {strayed} m");
    }
}

#[test]
fn a_tall_stack_stands_still_and_so_does_a_heavy_block_on_a_light_one() {
    for (shape, masses) in [
        (SHAPES[0].clone(), &[1.0; 12][..]),
        (SHAPES[2].clone(), &[1.0; 8]),
        (SHAPES[0].clone(), &[1.0, 100.0]),
    ] {
        let place = |index: usize| [0.0, 0.0, 0.1 + 0.2 * index as f32];
        let mut bodies: Vec<Body> =
            (0..masses.len()).map(|index| loose(shape.clone(), place(index))).collect();
        for (body, &mass) in bodies.iter_mut().zip(masses) {
            (body.colliders[0].mass, body.colliders[0].surface.friction) = (mass, 1.0);
        }
        let (mut rig, top) = (Rig::new(ground(1.0), bodies), masses.len() - 1);
        rig.run(20.0);
        let strayed = rig.simulation.centre(top).distance(place(top).into());
        assert!(strayed < 3e-3, "the top of {masses:?} strayed {strayed} m");
    }
}

#[test]
fn any_shape_dropped_any_way_up_comes_to_lie_on_top_of_the_scenery() {
    for seed in 0..40 {
        let stream = &mut Seed::new(seed).stream();
        let (shape, floor) = (random_shape(stream), Shape::Box { half_sides: Vec3A::new(20.0, 20.0, 0.5) });
        let mut dropped = loose(shape.clone(), [0.0, 0.0, 1.0]);
        (dropped.pose.rotation, dropped.colliders[0].surface.friction) = (random_turn(stream), 0.8);
        let mut rig = Rig::new(Scene::default(), [dropped, body(floor, [0.0, 0.0, -0.5], &[])]);
        let lowest = |rig: &Rig| {
            let pose = rig.simulation.pose(0);
            pose.translation.z - shape.reach(pose.inverse_transform_vector(Vec3A::Z))
        };
        rig.watch(4.0, |rig| assert!(lowest(rig) > -0.005, "{shape:?} sank {} m", lowest(rig)));
        assert!(lowest(&rig).abs() < 1e-3, "{shape:?} ends at {} m", lowest(&rig));
    }
}

#[test]
fn a_fast_ball_does_not_pass_through_a_thin_wall() {
    let wall = body(Shape::Box { half_sides: Vec3A::new(0.005, 1.0, 1.0) }, [3.0, 0.0, 0.0], &[]);
    let mut rig = Rig::new(vacuum(), [loose(Shape::Sphere { radius: 0.02 }, [0.0; 3]), wall]);
    rig.simulation.set_velocity(0, Vec3A::X * 60.0, Vec3A::ZERO);
    rig.run(0.5);
    assert_abs_diff_eq!(rig.simulation.centre(0).x, 2.975, epsilon = 1e-3);
}

#[test]
fn only_parts_that_are_joined_or_welded_may_overlap() {
    let hinge = [Joint::new(JointKind::Hinge(Vec3A::Z))];
    let overlaps = |joints: [&[Joint]; 2], parents: [usize; 2]| {
        let part = |index: usize, x| Body {
            parent: Some(parents[index]),
            ..body(SHAPES[1].clone(), [x, 0.0, 0.0], joints[index])
        };
        // The first child is far from the root. The second is back inside the root, or inside the first.
        let second = if parents[1] == 0 { 1.05 } else { -0.95 };
        Rig::new(vacuum(), [loose(SHAPES[1].clone(), [0.0; 3]), part(0, 1.0), part(1, second)])
            .simulation
            .penetration()
            > 0.0
    };
    assert!(overlaps([&hinge, &hinge], [0, 1]), "a grandchild collides");
    assert!(overlaps([&hinge, &hinge], [0, 0]), "siblings collide");
    assert!(!overlaps([&[], &hinge], [0, 1]), "the child of a welded part is joined to the root");
    assert!(!overlaps([&hinge, &[]], [0, 1]), "so is a part welded to the child");
    assert!(!overlaps([&[], &[]], [0, 0]), "welded parts are one");
}

#[test]
fn two_bodies_that_are_excluded_pass_through_each_other_and_nothing_else() {
    let balls = [0.0, 0.15, -0.15].map(|x| loose(SHAPES[1].clone(), [x, 0.0, 0.0]));
    let rig = Rig::new(Scene { exclusions: vec![[1, 0]], ..vacuum() }, balls);
    assert_eq!(rig.simulation.overlapping(0.01), [[Some(0), Some(2)]]);
}

/// Limbs that are wedged against each other and the ground are where Coulomb's law may have no solution.
#[test]
fn strong_creatures_that_jam_on_very_rough_surfaces_do_not_blow_up() {
    for seed in 0..200 {
        let stream = &mut Seed::new(seed).stream();
        let mut bodies = mechanism(&[JointKind::Free], [0.0, 0.0, 1.2], 14, 0.5, stream);
        bodies.iter_mut().for_each(|body| body.colliders[0].surface.friction = 2.0);
        let mut scene = motorised(ground(2.0), bodies, Drive::Torque).scene;
        scene.motors.iter_mut().for_each(|motor| motor.strength *= 5.0);
        let mut rig = Rig::new(scene, []);
        let dropped = rig.energy();
        rig.watch(10.0, |rig| {
            rig.flail(stream);
            assert!(rig.simulation.kinetic_energy() < dropped + 200.0, "{seed}");
        });
    }
}

#[test]
fn surfaces_collide_if_the_layers_of_either_meet_the_mask_of_the_other() {
    for (layers, mask, lands) in [(1, 0, true), (0, 1, true), (2, 2, false), (0, 0, false)] {
        let mut ball = loose(SHAPES[1].clone(), [0.0, 0.0, 0.2]);
        ball.colliders[0].surface = ContactMaterial { layers, mask, ..ContactMaterial::default() };
        let mut rig = Rig::new(ground(1.0), [ball]);
        rig.run(1.0);
        assert_eq!(rig.simulation.centre(0).z > 0.0, lands);
        assert_eq!(
            rig.simulation.contact_forces().map(|it| it.bodies).collect::<Vec<_>>(),
            if lands { vec![[None, Some(0)]] } else { vec![] }
        );
    }
}

#[test]
fn a_shape_that_topples_from_its_corner_moves_on_a_block_as_on_a_plane_at_any_step() {
    let stream = &mut Seed::new(3).stream();
    let block = Shape::Box { half_sides: Vec3A::new(1.0, 1.0, 0.1) };
    for timestep in [5e-3, 1e-3, 2e-4] {
        for shape in [SHAPES[0].clone(), Shape::Cylinder { radius: 0.1, half_length: 0.15 }] {
            let mut toppler = loose(shape, [0.0, 0.0, 0.225]);
            toppler.pose.rotation =
                turn(Vec3A::Z, stream.between(0.0, 3.0)) * turn(Vec3A::new(0.8, 0.6, 0.0), 0.9);
            toppler.colliders[0].surface.friction = 1.0;
            let on_plane = Rig::new(Scene { timestep, ..ground(1.0) }, [toppler.clone()]);
            let on_block = Rig::new(
                Scene { timestep, ..Scene::default() },
                [toppler, body(block.clone(), [0.0, 0.0, -0.1], &[])],
            );
            let [plane, block] = [on_plane, on_block].map(|mut rig| {
                rig.run(0.25);
                (rig.simulation.centre(0), rig.simulation.penetration())
            });
            assert!(
                block.1 < 3e-4 && plane.0.distance(block.0) < 5e-4,
                "at {timestep}: {plane:?} and {block:?}"
            );
        }
    }
}
