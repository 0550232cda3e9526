//! A four-bar linkage stays closed, and moves as its geometry and its energy say.

use approx::assert_abs_diff_eq;
use base::Seed;

use crate::rig::*;

/// The lengths of a crank-rocker's bars. They start as a right trapezium, with the crank and the rocker upright.
const CRANK: f32 = 0.1;
const ROCKER: f32 = 0.25;
const FRAME: f32 = 0.4;

/// The coupler's far end and the rocker's tip, which are held together.
fn ends() -> [Site; 2] {
    [
        Site { body: Some(2), pose: Pose::translation(FRAME / 2.0, 0.0, (ROCKER - CRANK) / 2.0) },
        Site { body: Some(3), pose: Pose::translation(0.0, 0.0, ROCKER / 2.0) },
    ]
}

/// The frame, the crank, the coupler and the rocker. The `root` joints hold the frame to the world.
fn four_bar(mut scene: Scene, root: &[Joint]) -> Rig {
    let bar = |parent, centre: [f32; 3], to_centre: [f32; 3]| {
        let hinge = Joint { anchor: -Vec3A::from(to_centre), ..Joint::new(JointKind::Hinge(Vec3A::Y)) };
        Body { parent: Some(parent), ..body(Shape::Sphere { radius: 0.04 }, centre, &[hinge]) }
    };
    let rise = ROCKER - CRANK;
    let mut bodies = [
        body(Shape::Box { half_sides: Vec3A::splat(0.2) }, [0.0; 3], root),
        bar(0, [0.0, 0.0, CRANK / 2.0], [0.0, 0.0, CRANK / 2.0]),
        bar(1, [FRAME / 2.0, 0.0, ROCKER / 2.0], [FRAME / 2.0, 0.0, rise / 2.0]),
        bar(0, [FRAME, 0.0, ROCKER / 2.0], [0.0, 0.0, ROCKER / 2.0]),
    ];
    bodies.iter_mut().for_each(|body| body.colliders[0].surface.mask = 0);
    scene.linkage.equalities.push(Equality::Connect(ends()));
    Rig::new(scene, bodies)
}

fn driven(scene: Scene, drive: Drive) -> Scene {
    Scene { motors: vec![Motor::on_joint(JointId::of(1), 0, drive, 3.0, 10.0)], ..scene }
}

/// How far apart the ends of the loop are.
fn gap(rig: &Rig) -> f32 {
    let [a, b] = ends().map(|site| (rig.simulation.pose(site.body.unwrap()) * site.pose).translation);
    a.distance(b)
}

#[test]
fn a_driven_four_bar_stays_closed_for_a_minute_and_its_rocker_follows_the_law_of_cosines() {
    let mut rig = four_bar(driven(Scene::default(), Drive::Velocity { gain: 20.0 }), &[]);
    rig.simulation.command(0, 6.0);
    let (mut widest, mut turned) = (0.0_f32, 0.0);
    rig.watch(60.0, |rig| {
        widest = widest.max(gap(rig));
        turned += rig.simulation.joint_rate(JointId::of(1), 0) * rig.scene.timestep;
        let (sin, cos) = libm::sincosf(rig.position(1));
        let (across, up) = (CRANK * sin - FRAME, CRANK * cos);
        let (diagonal, coupler) = (libm::hypotf(across, up), libm::hypotf(FRAME, ROCKER - CRANK));
        let cosine = (ROCKER * ROCKER + diagonal * diagonal - coupler * coupler) / (2.0 * ROCKER * diagonal);
        assert_abs_diff_eq!(rig.position(3), libm::atan2f(across, up) + libm::acosf(cosine), epsilon = 5e-3);
    });
    println!("the widest gap is {widest} m");
    assert!(widest < 1e-3, "the loop opened by {widest} m");
    assert!(turned > 300.0, "the crank turned only {turned} rad");
}

#[test]
fn a_swinging_four_bar_gains_no_energy_and_loses_little() {
    let mut rig = four_bar(Scene::default(), &[]);
    let (start, mut most_kinetic) = (rig.energy_of_next_step(), 0.0_f32);
    for _ in 0..(3.0 / rig.scene.timestep) as usize {
        most_kinetic = most_kinetic.max(rig.simulation.kinetic_energy());
        assert!(rig.energy_of_next_step() < start + 0.05 && gap(&rig) < 1e-3);
    }
    let lost = start - rig.energy_of_next_step();
    assert!(most_kinetic > 0.5 && lost < 0.25 * most_kinetic, "it lost {lost} J of {most_kinetic}");
}

#[test]
fn a_loose_four_bar_that_flails_in_a_vacuum_goes_nowhere() {
    let mut rig = four_bar(driven(vacuum(), Drive::Torque), &[Joint::new(JointKind::Free)]);
    let (start, stream) = (rig.centre(), &mut Seed::new(1).stream());
    rig.watch(10.0, |rig| {
        rig.flail(stream);
        assert!(gap(rig) < 1e-3, "the loop opened by {} m", gap(rig));
    });
    assert!(rig.centre().distance(start) < 1e-3 && rig.momentum().1.length() < 1e-2, "{:?}", rig.momentum());
}
