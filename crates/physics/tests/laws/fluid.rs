//! Drag and thrust give the motion that their equations do.

use std::f32::consts::PI;

use approx::assert_relative_eq;
use base::Seed;

use crate::rig::*;

fn fluid(density: f32, linear_speed: f32) -> Scene {
    Scene { fluid: Some(Fluid { density, linear_speed }), ..vacuum() }
}

#[test]
fn each_shape_sinks_at_the_speed_at_which_drag_is_its_weight() {
    let (up, across) = (Quat::IDENTITY, turn(Vec3A::X, PI / 2.0));
    let cases = [
        (SHAPES[0].clone(), up, 0.3 * 0.24),
        (SHAPES[0].clone(), across, 0.3 * 0.2),
        (SHAPES[1].clone(), up, PI * 0.1 * 0.1),
        (SHAPES[2].clone(), up, PI * 0.13 * 0.13),
        (SHAPES[2].clone(), across, 0.26 * 0.2),
        (SHAPES[3].clone(), up, PI * 0.06 * 0.06),
        (SHAPES[3].clone(), across, 0.12 * 0.08 + PI * 0.06 * 0.06),
    ];
    for (shape, rotation, area) in cases {
        let scene = Scene { gravity: Vec3A::NEG_Z * GRAVITY, ..fluid(1000.0, 0.0) };
        let mut rig =
            Rig::new(scene, [Body { pose: Pose::from_rotation(rotation), ..loose(shape, [0.0; 3]) }]);
        rig.run(2.0);
        assert_relative_eq!(
            -rig.simulation.creature_velocity(0).z,
            (2.0 * GRAVITY / (1000.0 * area)).sqrt(),
            max_relative = 1e-3
        );
    }
}

#[test]
fn a_spinning_box_slows_as_the_pressure_on_its_faces_says() {
    // With a pressure of k v, a face of half width h and area A gives a torque of k ω A h² / 3.
    let (k, [x, y, z]) = (5.0, [0.15, 0.12, 0.1]);
    let mut rig = Rig::new(fluid(0.001, 2.0 * k / 0.001), [loose(SHAPES[0].clone(), [0.0; 3])]);
    rig.simulation.set_velocity(0, Vec3A::ZERO, Vec3A::Z);
    rig.run(2.0);
    let rate = k * 4.0 * z * (x * x * x + y * y * y) / 3.0 / inertia(&SHAPES[0], 1.0).z;
    assert_relative_eq!(rig.simulation.velocity(0).1.z, libm::expf(-2.0 * rate), max_relative = 2e-3);
}

#[test]
fn the_thickest_fluid_stops_a_body_and_never_turns_it_back() {
    let stream = &mut Seed::new(1).stream();
    for _ in 0..200 {
        let mut rig = Rig::new(fluid(1e7, 1.0), [loose(random_shape(stream), [0.0; 3])]);
        let velocity = random_direction(stream) * 10.0;
        rig.simulation.set_velocity(0, velocity, Vec3A::ZERO);
        rig.watch(0.05, |rig| assert!(rig.simulation.creature_velocity(0).dot(velocity) > -1e-3));
        assert!(rig.simulation.creature_velocity(0).length() < 1e-3);
    }
}

#[test]
fn a_fluid_only_ever_takes_energy_from_a_limp_chain() {
    let stream = &mut Seed::new(2).stream();
    for _ in 0..50 {
        let hinge =
            Joint { anchor: Vec3A::NEG_X * 0.3, ..Joint::new(JointKind::Hinge(random_direction(stream))) };
        let link =
            |parent| Body { parent: Some(parent), ..body(SHAPES[parent].clone(), [0.6, 0.0, 0.0], &[hinge]) };
        let mut rig =
            Rig::new(fluid(1000.0, 0.05), [loose(SHAPES[3].clone(), [0.0; 3]), link(0), link(1), link(2)]);
        rig.simulation.set_velocity(0, random_direction(stream) * 2.0, random_direction(stream) * 3.0);
        let (start, mut before) = (rig.energy(), rig.energy());
        rig.watch(2.0, |rig| assert!(rig.energy() <= std::mem::replace(&mut before, rig.energy()) * 1.001));
        assert!(rig.energy() < 0.02 * start);
    }
}

#[test]
fn a_thruster_rolls_a_ball_at_five_sevenths_of_free_sliding_and_its_work_is_the_balls_energy() {
    let thruster = Motor::on_joint(JointId::of(0), 4, Drive::Torque, 2.0, f32::INFINITY);
    let mut rig = Rig::new(
        Scene { motors: vec![thruster], ..ground(1.0) },
        [loose(SHAPES[1].clone(), [0.0, 0.0, 0.1])],
    );
    let resting = rig.energy();
    rig.simulation.command(0, 5.0);
    rig.run(3.0);
    assert_relative_eq!(rig.simulation.creature_velocity(0).y, 5.0 / 7.0 * 2.0 * 3.0, max_relative = 2e-3);
    assert_relative_eq!(rig.simulation.motor_work(0) as f32, rig.energy() - resting, max_relative = 5e-3);
}
