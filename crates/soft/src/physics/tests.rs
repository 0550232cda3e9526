use base::{Seed, Stream};

use super::*;
use crate::{Grid, Object};

fn object(rows: &str, origin: [usize; 2]) -> Object {
    let codes = |row: &str| Vec::from_iter(row.bytes().map(|digit| f64::from(digit - b'0')));
    Object::new("", origin, Grid::from_codes(&Vec::from_iter(rows.split(' ').map(codes))).unwrap())
}

fn floor() -> Object {
    object(&"5".repeat(40), [0, 0])
}

fn simulation(objects: &[Object], rule: ContactRule) -> Simulation {
    Simulation::new(Arc::new(Model::new(objects, rule)))
}

fn flail(simulation: &mut Simulation, stream: &mut Stream) -> Result<(), Collapsed> {
    simulation.actuate(&[(); 25].map(|()| stream.pick(&ACTIONS)));
    simulation.step()
}

fn centre(simulation: &Simulation) -> DVec2 {
    simulation.positions(0).sum::<DVec2>() / simulation.positions(0).len() as f64
}

/// It has legs that can meet, and two voxels that touch only at a corner.
const LEGGED: &str = "33333 31013 43334 40404 44044";

/// A robot among a loose block, a soft bridge and a wall.
fn playground() -> [Object; 4] {
    [object(LEGGED, [3, 3]), object("11 21", [9, 3]), object("522222222225 500000000005", [1, 1]), floor()]
}

#[test]
fn points_go_where_evolution_gym_puts_them() {
    let mut simulation = simulation(&[object("324", [1, 1]), floor()], ContactRule::Evogym);
    simulation.actuate(&[1.6, 0.6]);
    (0..10).for_each(|_| simulation.step().unwrap());
    let x = [0.0674578, 0.1924083, 0.0635483, 0.1885005, 0.3048248, 0.3015660, 0.4110790, 0.4078144];
    let y = [0.2398356, 0.2345134, 0.1491211, 0.1438384, 0.2217451, 0.1468408, 0.2171050, 0.1422061];
    for (found, expected) in simulation.positions(0).zip(x.into_iter().zip(y)) {
        assert!(found.abs_diff_eq(expected.into(), 1e-7), "{found} is not {expected:?}");
    }
}

#[test]
fn flailing_does_not_change_a_fall_against_drag() {
    let (mut simulation, mut stream) =
        (simulation(&[object("33333 31213 43034", [5, 100])], ContactRule::Evogym), Seed::new(1).stream());
    let (start, first) = (centre(&simulation), simulation.positions(0).next().unwrap());
    for _ in 0..40 {
        // Gentle actions keep the legs apart, since contact is damped against the world and so changes momentum.
        simulation.actuate(&[(); 25].map(|()| f64::from(stream.between(1.1, 1.3))));
        simulation.step().unwrap();
    }
    let (time, gravity, drag) = (0.12, 110.0, 0.1);
    let fall = gravity / drag * (time - (1.0 - libm::exp(-drag * time)) / drag);
    assert!(centre(&simulation).abs_diff_eq(start - DVec2::Y * fall, 1e-9));
    let deformation = (simulation.positions(0).next().unwrap() - centre(&simulation)) - (first - start);
    assert!(deformation.length() > 1e-3, "it has flailed");
}

#[test]
fn the_plane_bears_a_body_at_the_depth_that_its_stiffness_gives() {
    let mut simulation = simulation(&[object("3", [1, 0])], ContactRule::Evogym);
    (0..400).for_each(|_| simulation.step().unwrap());
    let lowest = simulation.positions(0).map(|it| it.y).fold(f64::MAX, f64::min);
    // Four unit masses rest on two corners.
    assert!((lowest + 2.0 * 110.0 / 1.4e7).abs() < 1e-7, "{lowest}");
}

#[test]
fn the_broad_phase_misses_no_point_that_is_in_the_box_of_a_voxel() {
    let (mut simulation, mut stream) = (simulation(&playground(), ContactRule::Solid), Seed::new(2).stream());
    let (model, mut found) = (simulation.model.clone(), 0);
    for _ in 0..150 {
        flail(&mut simulation, &mut stream).unwrap();
        let Simulation { broad_phase, state: State { positions, .. }, .. } = &mut simulation;
        dispatch!(Level::new(), simd => broad_phase.update(simd, &model, positions));
        let is_moving = |point: u32| (point as usize) < model.blocks() * BLOCK;
        for (index, collider) in (0..).zip(&model.colliders) {
            let points = (0..positions.len() as u32).filter(|&it| !model.corner_of[it as usize].is_empty());
            for point in points.filter(|it| !collider.corners.contains(it)) {
                let can_matter = is_moving(point) || collider.corners.into_iter().any(is_moving);
                if can_matter && contact::overlap([positions.get(point); 2], collider.bounds(positions)) {
                    assert_eq!(
                        broad_phase.candidates().iter().filter(|&&it| it == (point, index)).count(),
                        1
                    );
                    found += 1;
                }
            }
        }
    }
    assert!(found > 300, "{found}");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn every_instruction_set_and_every_copy_gives_the_same_bits() {
    let play = |instructions: Level| {
        let (mut simulation, mut stream) =
            (simulation(&playground(), ContactRule::Solid), Seed::new(3).stream());
        for _ in 0..60 {
            simulation = Simulation { instructions, ..simulation.clone() };
            flail(&mut simulation, &mut stream).unwrap();
        }
        simulation.state.positions.to_vec()
    };
    let best = Level::new();
    for level in [best.as_sse2().map(Level::Sse2), best.as_avx2().map(Level::Avx2)].into_iter().flatten() {
        assert_eq!(play(level), play(best));
    }
}

#[test]
fn a_foot_that_is_wider_than_the_voxel_it_went_into_is_pushed_out_only_if_contact_is_solid() {
    let under = |rule| {
        let mut simulation = simulation(&[object("3", [20, 1]), floor()], rule);
        let Simulation { model, state, broad_phase, touches, .. } = &mut simulation;
        // Its sides cross the floor between x = 2 and 2.1, and its lower corners are 20 mm deep on either side of that.
        for (&point, position) in
            model.points_of[ROBOT].iter().zip([[2.02, 0.18], [2.08, 0.18], [1.999, 0.08], [2.101, 0.08]])
        {
            (state.positions[point as usize], state.previous[point as usize]) = (position, position);
        }
        dispatch!(Level::new(), simd => broad_phase.update(simd, model, &state.positions));
        contact::add_forces(model, broad_phase.candidates(), state, touches);
        (state.contact_forces.get(model.points_of[ROBOT][2]), touches.sinking)
    };
    let [(open, sinking), (solid, none)] = [ContactRule::Evogym, ContactRule::Solid].map(under);
    assert!(open == DVec2::ZERO && (sinking - 0.02).abs() < 1e-12, "{open} {sinking}");
    assert!(solid.abs_diff_eq(DVec2::Y * 2.1e6 * 0.025, 1e-6) && none == 0.0, "{solid}");
}
