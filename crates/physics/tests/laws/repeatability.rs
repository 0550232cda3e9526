//! A step is a pure function, on every processor, and allocates nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Arc;

use base::Seed;

use crate::rig::*;

/// Two creatures that fall on each other, with every kind of shape, joint and motor between them.
fn brawl(second_at: f32) -> Rig {
    let stream = &mut Seed::new(5).stream();
    let mut bodies = mechanism(&[JointKind::Free], [0.0, 0.0, 0.9], 9, 0.01, stream);
    let second = mechanism(&[JointKind::Free], [second_at, 0.0, 2.5], 9, 0.01, stream);
    bodies
        .extend(second.into_iter().map(|body| Body { parent: body.parent.map(|parent| parent + 9), ..body }));
    let mut scene = motorised(ground(0.8), bodies, Drive::Torque).scene;
    scene.motors.iter_mut().zip(DRIVES.iter().cycle()).for_each(|(motor, &drive)| motor.drive = drive);
    Rig::new(scene, [])
}

/// Flails for some seconds, and hashes the first creature's poses by FNV-1a.
fn hash_after(rig: &mut Rig, seconds: f32) -> u64 {
    let stream = &mut Seed::new(6).stream();
    rig.watch(seconds, |rig| rig.flail(stream));
    let poses = (0..9).map(|body| rig.simulation.pose(body));
    let numbers =
        poses.flat_map(|pose| pose.translation.to_array().into_iter().chain(pose.rotation.to_array()));
    numbers.fold(0xcbf2_9ce4_8422_2325, |hash, number| {
        (hash ^ u64::from(number.to_bits())).wrapping_mul(0x100_0000_01b3)
    })
}

/// If this fails because the engine was changed on purpose, raise `ENGINE_REVISION` along with the hashes.
#[test]
#[cfg(target_arch = "x86_64")]
fn every_instruction_set_ends_on_the_pinned_hashes() {
    let on_land = brawl(0.0).scene;
    let on_a_sea_bed = Scene {
        heightfield: Some(Arc::new(crate::hills::rough(1))),
        fluid: Some(Fluid { density: 50.0, linear_speed: 0.1 }),
        ..on_land.clone()
    };
    for (scene, pinned) in [(on_land, 11_542_368_355_661_258_218), (on_a_sea_bed, 12_120_320_132_928_872_440)]
    {
        let hashes: Vec<u64> = (Simulation::new(&scene).for_each_instruction_set())
            .map(|simulation| hash_after(&mut Rig { scene: scene.clone(), simulation }, 10.0))
            .collect();
        assert!(hashes.iter().all(|&hash| hash == hashes[0]), "{hashes:?}");
        assert_eq!((base::ENGINE_REVISION, hashes[0]), (3, pinned));
    }
}

#[test]
fn a_clone_goes_on_exactly_as_the_original() {
    let mut original = brawl(0.0);
    hash_after(&mut original, 2.0);
    let mut clone = Rig { scene: original.scene.clone(), simulation: original.simulation.clone() };
    assert_eq!(hash_after(&mut clone, 3.0), hash_after(&mut original, 3.0));
}

#[test]
fn a_creature_feels_another_only_by_touch() {
    assert_eq!(hash_after(&mut brawl(30.0), 5.0), hash_after(&mut brawl(-50.0), 5.0));
    assert_ne!(hash_after(&mut brawl(30.0), 5.0), hash_after(&mut brawl(0.0), 5.0));
}

#[test]
fn a_runaway_is_reported_with_its_creature() {
    for command in [1e12, f32::NAN] {
        let motor = Motor::on_joint(JointId::of(1), 0, Drive::Torque, f32::INFINITY, f32::INFINITY);
        let rotor = body(SHAPES[2].clone(), [2.0, 0.0, 0.3], &[Joint::new(JointKind::Hinge(Vec3A::X))]);
        let mut rig = Rig::new(
            Scene { motors: vec![motor], ..ground(1.0) },
            [loose(SHAPES[0].clone(), [0.0, 0.0, 0.1]), rotor],
        );
        rig.simulation.command(0, command);
        assert_eq!(rig.simulation.step(), Err(Diverged { body: 1 }));
    }
}

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every request is passed unchanged to the system's allocator.
#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn stepping_allocates_only_until_its_buffers_have_grown() {
    let mut rig = brawl(0.0);
    let before = ALLOCATIONS.get();
    hash_after(&mut rig, 60.0);
    assert!(ALLOCATIONS.get() - before < 40, "{} allocations in 12,000 steps", ALLOCATIONS.get() - before);
}
