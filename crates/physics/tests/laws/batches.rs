//! A world in a batch ends with the very bits that it has alone, whatever its lane and its neighbours.

use std::sync::Arc;

use base::{Seed, Stream};

use crate::rig::*;

/// A random mechanism in random surroundings, perhaps beside a loose object.
fn random_scene(stream: &mut Stream) -> Scene {
    let mut bodies = mechanism(&[JointKind::Free], [0.0, 0.0, 0.8], 1 + stream.below(7), 0.01, stream);
    if stream.chance(0.4) {
        bodies.push(loose(random_shape(stream), [0.05, 0.0, 2.2]));
    }
    let mut scene = motorised(ground(0.8), bodies, Drive::Torque).scene;
    scene.motors.iter_mut().for_each(|motor| motor.drive = stream.pick(&DRIVES));
    scene.heightfield = stream.chance(0.3).then(|| Arc::new(crate::hills::rough(1)));
    scene.fluid = stream.chance(0.3).then_some(Fluid { density: 50.0, linear_speed: 0.1 });
    scene
}

/// A scene with the same links and servos, but other shapes, masses, joints, ground and time step.
fn relative_of(scene: &Scene, stream: &mut Stream) -> Scene {
    let mut scene = Scene { timestep: stream.between(0.002, 0.02), ..scene.clone() };
    scene.planes[0].surface.friction = stream.between(0.0, 1.5);
    scene.planes[0].surface.restitution = stream.pick(&[0.0, 0.0, 0.6]);
    scene.fluid.take_if(|_| stream.chance(0.3));
    for body in &mut scene.bodies {
        let surface =
            ContactMaterial { rolling_friction: stream.pick(&[0.0, 0.01]), ..body.colliders[0].surface };
        body.colliders[0] =
            Collider { surface, ..Collider::new(random_shape(stream), stream.between(0.1, 3.0)) };
        for joint in body.joints.iter_mut().filter(|_| body.parent.is_some()) {
            (joint.stiffness, joint.damping) = (stream.pick(&[0.0, 3.0]), stream.pick(&[0.0, 0.05]));
            joint.range.take_if(|_| stream.chance(0.3));
        }
    }
    scene
}

/// All that can be read of a simulation. Debug text has every bit of a number.
fn readings(rig: &Rig) -> String {
    let it = &rig.simulation;
    let bodies = Vec::from_iter((0..rig.scene.bodies.len()).map(|body| (it.pose(body), it.velocity(body))));
    let motors = Vec::from_iter((0..rig.scene.motors.len()).map(|motor| it.motor_force(motor)));
    let whole = (it.motor_work(0), it.creature_velocity(0), it.kinetic_energy(), it.last_penetration());
    let text = format!("{bodies:?} {motors:?} {whole:?} {:?}", Vec::from_iter(it.contact_forces()));
    // The sign of a zero changes no later number.
    text.replace("-0.0,", "0.0,").replace("-0.0)", "0.0)").replace("-0.0]", "0.0]")
}

/// Eight related worlds, and a twin of each that is only ever stepped alone.
struct Twins {
    together: [Rig; 8],
    alone: [Rig; 8],
    batch: Batch,
}

impl Twins {
    /// None on a processor that has no batches.
    fn new(stream: &mut Stream) -> Option<Self> {
        let scene = random_scene(stream);
        let scenes = [(); 8].map(|()| relative_of(&scene, stream));
        let [together, alone] = [(); 2].map(|()| scenes.clone().map(|scene| Rig::new(scene, [])));
        let key = together[0].simulation.batch_key()?;
        assert!(together.iter().all(|it| it.simulation.batch_key() == Some(key)));
        Some(Self { together, alone, batch: Batch::default() })
    }

    /// Steps both twins of each lane that is `present`, under the same random commands.
    fn step(&mut self, present: [bool; 8], stream: &mut Stream) -> [Result<(), Diverged>; 8] {
        let mut expected = [Ok(()); 8];
        for lane in (0..8).filter(|&lane| present[lane]) {
            self.together[lane].flail(&mut stream.clone());
            self.alone[lane].flail(stream);
            expected[lane] = self.alone[lane].simulation.step();
        }
        let mut present = present.into_iter();
        let worlds = self.together.each_mut().map(|it| present.next()?.then_some(&mut it.simulation));
        assert_eq!(self.batch.step(worlds), expected);
        expected
    }

    #[track_caller]
    fn assert_equal(&self, case: u64) {
        for (lane, (together, alone)) in self.together.iter().zip(&self.alone).enumerate() {
            assert_eq!(readings(together), readings(alone), "case {case}, lane {lane}");
        }
    }
}

#[test]
fn random_mechanisms_flail_alike_in_a_batch_and_alone() {
    let mut contacts = 0;
    for case in 0..60 {
        let stream = &mut Seed::new(case).stream();
        let Some(mut twins) = Twins::new(stream) else { return };
        for _ in 0..4 {
            (0..100).for_each(|_| assert_eq!(twins.step([true; 8], stream), [Ok(()); 8]));
            twins.assert_equal(case);
            contacts += twins.together.iter().map(|it| it.simulation.contact_forces().count()).sum::<usize>();
        }
    }
    assert!(contacts > 1000, "only {contacts} contacts were compared");
}

#[test]
fn worlds_can_come_go_and_be_changed_between_steps() {
    for case in 100..120 {
        let stream = &mut Seed::new(case).stream();
        let Some(mut twins) = Twins::new(stream) else { return };
        for _ in 0..120 {
            let (lane, other, change) = (stream.below(8), stream.below(8), stream.below(6));
            for rigs in [&mut twins.together, &mut twins.alone] {
                match change {
                    0 => rigs.swap(lane, other),
                    1 => {
                        rigs[lane] = Rig {
                            scene: rigs[other].scene.clone(),
                            simulation: rigs[other].simulation.clone(),
                        }
                    }
                    2 => rigs[lane].simulation.halt(),
                    3 => rigs[lane].simulation.set_velocity(0, Vec3A::X, Vec3A::Y),
                    4 => rigs[lane].simulation.step().unwrap(),
                    _ => {}
                }
            }
            let present = [(); 8].map(|()| stream.chance(0.8));
            (0..3).for_each(|_| assert_eq!(twins.step(present, stream), [Ok(()); 8]));
        }
        twins.assert_equal(case);
    }
}

#[test]
fn a_world_that_diverges_does_not_disturb_its_neighbours() {
    for case in 200..210 {
        let stream = &mut Seed::new(case).stream();
        let Some(mut twins) = Twins::new(stream) else { return };
        (0..100).for_each(|_| assert_eq!(twins.step([true; 8], stream), [Ok(()); 8]));
        let (lane, speed) = (stream.below(8), stream.pick(&[1e12, f32::NAN]));
        for rigs in [&mut twins.together, &mut twins.alone] {
            rigs[lane].simulation.set_velocity(0, Vec3A::X * speed, Vec3A::ZERO);
        }
        assert!(twins.step([true; 8], stream)[lane].is_err());
        let others = std::array::from_fn(|it| it != lane);
        (0..50).for_each(|_| assert_eq!(twins.step(others, stream), [Ok(()); 8]));
        twins.together[lane].simulation = twins.alone[lane].simulation.clone();
        twins.assert_equal(case);
    }
}
