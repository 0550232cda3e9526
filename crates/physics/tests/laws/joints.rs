//! Joints, springs, dampers and motors, against closed forms.

use std::f32::consts::TAU;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use base::Seed;

use crate::rig::*;

const BALL: Shape = Shape::Sphere { radius: 0.1 };
const RAIL: JointKind = JointKind::Slider(Vec3A::X);

fn driven(joint: Joint, scene: Scene, motor: impl Fn(Motor) -> Motor) -> Rig {
    let ideal = Motor::on_joint(JointId::of(0), 0, Drive::Torque, f32::INFINITY, f32::INFINITY);
    Rig::new(Scene { motors: vec![motor(ideal)], ..scene }, [body(BALL, [0.0; 3], &[joint])])
}

/// The mean time between the moments at which a joint turns back from rising.
fn period(mut rig: Rig) -> f32 {
    let (mut peaks, mut steps, mut was_rising) = (Vec::new(), 0, false);
    rig.watch(10.0, |rig| {
        let is_rising = rig.simulation.joint_rate(JointId::of(0), 0) > 0.0;
        steps += 1;
        if std::mem::replace(&mut was_rising, is_rising) && !is_rising {
            peaks.push(steps as f32 * rig.scene.timestep);
        }
    });
    (peaks[peaks.len() - 1] - peaks[0]) / (peaks.len() - 1) as f32
}

#[test]
fn a_pendulum_keeps_the_period_of_its_inertia_and_armature() {
    for (kind, armature) in
        [(JointKind::Hinge(Vec3A::X), 0.0), (JointKind::Ball, 0.0), (JointKind::Hinge(Vec3A::X), 0.1)]
    {
        let joint = Joint { anchor: Vec3A::new(0.0, 0.03, 0.5), armature, ..Joint::new(kind) };
        let (length, about_centre) = (joint.anchor.length(), 0.4 * 0.1 * 0.1);
        let expected = TAU * ((length * length + about_centre + armature) / (GRAVITY * length)).sqrt();
        assert_relative_eq!(
            period(Rig::new(Scene::default(), [body(BALL, [0.0; 3], &[joint])])),
            expected,
            max_relative = 2e-3
        );
    }
}

#[test]
fn a_spring_rings_at_its_natural_period_and_a_damper_brings_it_to_rest() {
    let spring = Joint { stiffness: 25.0, rest: 0.2, ..Joint::new(RAIL) };
    assert_relative_eq!(
        period(Rig::new(vacuum(), [body(BALL, [0.0; 3], &[spring])])),
        TAU / 5.0,
        max_relative = 2e-3
    );

    let sagging = Joint { kind: JointKind::Slider(Vec3A::Z), damping: 10.0, ..spring };
    let mut rig = Rig::new(Scene::default(), [body(BALL, [0.0; 3], &[sagging])]);
    rig.run(5.0);
    assert_relative_eq!(rig.position(0), 0.2 - GRAVITY / 25.0, max_relative = 1e-3);
}

#[test]
fn a_very_stiff_spring_or_damper_stays_stable() {
    let joint = Joint { stiffness: 1e8, damping: 1e5, rest: 0.1, ..Joint::new(RAIL) };
    let mut rig = Rig::new(vacuum(), [body(BALL, [0.0; 3], &[joint])]);
    rig.run(1.0);
    assert_relative_eq!(rig.position(0), 0.1, max_relative = 1e-3);
}

#[test]
fn an_ideal_motor_accelerates_evenly_and_a_creatures_motor_levels_off() {
    let mut ideal = driven(Joint::new(RAIL), vacuum(), |motor| motor);
    ideal.simulation.command(0, 4.0);
    ideal.run(3.0);
    assert_relative_eq!(ideal.simulation.velocity(0).0.x, 12.0, max_relative = 1e-3);

    // v = top (1 − exp(−t F / (m top))), and a command beyond the motor's strength adds nothing.
    let mut real =
        driven(Joint::new(RAIL), vacuum(), |motor| Motor { strength: 4.0, top_speed: 2.0, ..motor });
    real.simulation.command(0, 100.0);
    real.run(0.5);
    assert_relative_eq!(real.simulation.velocity(0).0.x, 2.0 * (1.0 - libm::expf(-1.0)), max_relative = 5e-3);
    real.run(10.0);
    assert_relative_eq!(real.simulation.velocity(0).0.x, 2.0, max_relative = 1e-3);
}

#[test]
fn a_position_servo_holds_a_weight_until_its_cap_is_too_low() {
    let (lift, drive) =
        (Joint::new(JointKind::Slider(Vec3A::Z)), Drive::Position { stiffness: 500.0, damping: 40.0 });
    let mut strong = driven(lift, Scene::default(), |motor| Motor { drive, strength: 50.0, ..motor });
    strong.simulation.command(0, 0.3);
    strong.run(3.0);
    assert_abs_diff_eq!(strong.position(0), 0.3 - GRAVITY / 500.0, epsilon = 1e-4);

    let mut weak = driven(lift, Scene::default(), |motor| Motor { drive, strength: 5.0, ..motor });
    weak.simulation.command(0, 0.3);
    weak.run(1.0);
    assert_relative_eq!(weak.simulation.velocity(0).0.z, 5.0 - GRAVITY, max_relative = 1e-3);
}

#[test]
fn a_velocity_servo_gets_to_speed_as_fast_as_its_cap_allows() {
    let mut rig = driven(Joint::new(RAIL), vacuum(), |motor| Motor {
        drive: Drive::Velocity { gain: 1e4 },
        strength: 2.0,
        ..motor
    });
    rig.simulation.command(0, 3.0);
    rig.run(1.0);
    assert_relative_eq!(rig.simulation.velocity(0).0.x, 2.0, max_relative = 1e-3);
    rig.run(1.0);
    assert_relative_eq!(rig.simulation.velocity(0).0.x, 3.0, max_relative = 1e-3);
}

/// How far the joint of a body is beyond its limit, in radians or metres.
fn excess(rig: &Rig, body: usize) -> f32 {
    let Some(Joint { kind, range: Some([least, most]), .. }) = rig.scene.bodies[body].joints.first() else {
        return 0.0;
    };
    let (parent, own) = (
        rig.scene.bodies[body].parent.map_or(Pose::IDENTITY, |it| rig.simulation.pose(it)),
        rig.simulation.pose(body),
    );
    let moved = (parent * rig.scene.bodies[body].pose).inv_mul(&own);
    let (sine, cosine) =
        (Vec3A::from(moved.rotation.xyz()) * moved.rotation.w.signum(), moved.rotation.w.abs());
    let position = match *kind {
        JointKind::Slider(axis) => moved.translation.dot(axis),
        JointKind::Hinge(axis) => 2.0 * libm::atan2f(sine.dot(axis), cosine),
        _ => 2.0 * libm::atan2f(sine.length(), cosine),
    };
    (position - most).max(least - position)
}

#[test]
fn every_joint_holds_its_limits_under_every_motor() {
    for kind in [JointKind::Hinge(Vec3A::Y), JointKind::Ball, RAIL] {
        for drive in DRIVES {
            // A hundred times the torque that it takes to lift the limb, with no loss at speed.
            let joint = Joint { anchor: Vec3A::X * 0.2, range: Some([-0.4, 0.7]), ..Joint::new(kind) };
            let motor = |axis| Motor::on_joint(JointId::of(0), axis, drive, 200.0, f32::INFINITY);
            let scene = Scene { motors: (0..kind.dofs()).map(motor).collect(), ..Scene::default() };
            let (mut rig, mut worst) = (
                Rig::new(scene, [body(SHAPES[0].clone(), [0.0; 3], &[Joint { damping: 2.0, ..joint }])]),
                f32::MIN,
            );
            let stream = &mut Seed::new(1).stream();
            rig.watch(20.0, |rig| {
                rig.flail(stream);
                worst = worst.max(excess(rig, 0));
            });
            assert!((-1e-3..0.01).contains(&worst), "{kind:?} under {drive:?} gets {worst} past its limit");
        }
    }
}

#[test]
fn a_limb_that_falls_against_its_limit_stops_there_at_any_step() {
    for timestep in [1e-4, 2e-4, 0.001, 0.005, 0.02] {
        for kind in [JointKind::Hinge(Vec3A::Y), JointKind::Ball, JointKind::Slider(Vec3A::Z)] {
            let joint = Joint { anchor: Vec3A::NEG_X * 0.15, range: Some([-0.52, 0.52]), ..Joint::new(kind) };
            let (mut rig, mut worst) = (
                Rig::new(Scene { timestep, ..Scene::default() }, [body(BALL, [0.0; 3], &[joint])]),
                f32::MIN,
            );
            rig.watch(1.0, |rig| worst = worst.max(excess(rig, 0)));
            assert!(worst.abs() < 0.005, "{kind:?} at {timestep} gets {worst} past its limit");
        }
    }
}

#[test]
fn a_light_joint_reaches_the_top_speed_of_its_servo_and_no_more_at_any_step() {
    for timestep in [1e-4, 0.001, 0.005, 0.02] {
        let drive = Drive::Position { stiffness: 1e4, damping: 0.0 };
        let mut rig = driven(Joint::new(RAIL), Scene { timestep, ..vacuum() }, |motor| Motor {
            drive,
            strength: 500.0,
            top_speed: 1.0,
            ..motor
        });
        rig.simulation.command(0, 5.0);
        rig.watch(1.0, |rig| assert!(rig.simulation.velocity(0).0.x <= 1.0001));
        // It lags by its time constant, which is mass × top speed / strength, to within half a step.
        assert_abs_diff_eq!(rig.position(0), 1.0 - 0.002, epsilon = timestep / 2.0 + 2e-4);
    }
}

#[test]
fn limits_hold_while_a_creature_thrashes_on_the_ground() {
    for seed in 0..60 {
        let stream = &mut Seed::new(seed).stream();
        let root = roots(stream).swap_remove(if seed < 30 { 0 } else { seed as usize % 14 }).joints;
        let timestep = if seed < 15 { 0.005 } else { random_step(stream) };
        let bodies = mechanism(&root, [0.0, 0.0, 1.5], 7, 0.01, stream);
        let mut rig = motorised(Scene { timestep, ..ground(1.0) }, bodies, DRIVES[seed as usize % 3]);
        rig.watch(4.0, |rig| {
            rig.flail(stream);
            for (index, body) in rig.scene.bodies.iter().enumerate() {
                let allowed = if matches!(body.joints[..], [Joint { kind: JointKind::Slider(_), .. }]) {
                    0.003
                } else {
                    0.02
                };
                assert!(
                    excess(rig, index) < allowed,
                    "{seed} at {timestep}: {:?} is {} past",
                    body.joints,
                    excess(rig, index)
                );
            }
        });
    }
}

#[test]
fn a_joint_that_starts_beyond_its_limit_is_lifted_into_range_and_then_moves_freely() {
    let hinge = Joint { anchor: Vec3A::NEG_X * 0.3, ..Joint::new(JointKind::Hinge(Vec3A::NEG_Y)) };
    let upper = body(BALL, [0.3, 0.0, 0.0], &[Joint { range: Some([0.5, 1.5]), ..hinge }]);
    let mut rig = Rig::new(
        Scene::default(),
        [upper, Body { parent: Some(0), ..body(BALL, [0.3, 0.0, 0.0], &[hinge]) }],
    );
    rig.run(1.0);
    let (mut fastest, energy) = (0.0_f32, rig.energy());
    rig.watch(3.0, |rig| fastest = fastest.max(rig.simulation.joint_rate(JointId::of(1), 0).abs()));
    assert!(rig.position(0) > 0.49 && fastest > 1.0, "{} rad, {fastest} rad/s", rig.position(0));
    assert!(rig.energy() <= energy + 0.1);

    let mut lifted = driven(Joint { range: Some([0.5, 1.5]), ..hinge }, Scene::default(), |motor| motor);
    lifted.simulation.command(0, 3.3);
    lifted.run(1.0);
    assert_abs_diff_eq!(lifted.position(0), 1.5, epsilon = 1e-3);
}
