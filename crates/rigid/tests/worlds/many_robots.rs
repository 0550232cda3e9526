//! Bouts of three to six robots.

use std::f32::consts::TAU;

use approx::assert_abs_diff_eq;
use base::{Failure, Outcome};
use physics::Vec3A;
use serde_json::json;

use crate::fixtures::*;

#[test]
fn robots_start_evenly_around_the_centre_and_face_it() {
    for robots in 3..=6 {
        let world = world(json!({ "robots": robots, "heading_degrees": 0 }));
        let robot = pioneer(&world, [0.0; 2]);
        for (index, swapped) in (0..robots).flat_map(|index| [(index, false), (index, true)]) {
            let (bout, trial) = (vec![&robot; robots], Trial { swapped, ..TRIAL });
            let side = if swapped { robots - 1 - index } else { index };
            let (sine, cosine) = libm::sincosf(TAU * side as f32 / robots as f32);
            let centre = centre(&*world.episode(&bout, trial), index).with_z(0.0);
            assert!(centre.abs_diff_eq(Vec3A::new(cosine, sine, 0.0) * -2.0, 1e-4), "{centre}");
            assert!(readings(&world, &bout, index, trial)[1] > 0.99, "the target is ahead");
        }
    }
}

#[test]
fn shares_sum_to_the_number_of_robots_follow_their_order_and_swap_with_them() {
    for (kind, robots) in ["contest", "cube"].into_iter().flat_map(|kind| (3..=6).map(move |it| (kind, it))) {
        let world = world(json!({ "kind": kind, "robots": robots, "seconds": 2 }));
        let line_up: Vec<PreparedRobot> =
            (0..robots).map(|it| pioneer(&world, [0.06 * it as f32; 2])).collect();
        let mut bout: Vec<&PreparedRobot> = line_up.iter().collect();
        let (results, recording) = record_trial(&world, &bout, TRIAL);
        assert_abs_diff_eq!(results.iter().map(score).sum::<f64>(), robots as f64, epsilon = 1e-12);
        assert!(results.iter().map(score).is_sorted(), "{kind}: the faster comes nearer");
        assert_eq!(recording.contestants.len(), robots);

        bout.reverse();
        let mirrored = play(&world, &bout, Trial { swapped: true, ..TRIAL });
        assert!(mirrored.iter().rev().eq(&results), "{kind} of {robots}");
    }
}

#[test]
fn the_opponent_that_a_robot_senses_is_the_nearest() {
    let world = world(json!({ "robots": 4, "heading_degrees": 0, "seconds": 3 }));
    let (parked, driver) = (pioneer(&world, [0.0; 2]), pioneer(&world, [0.5; 2]));
    let bout = [&parked, &parked, &driver, &parked];
    assert!(readings(&world, &bout, 0, TRIAL)[5].abs() > 0.65, "at first it is a neighbour");
    let (mut episode, mut sensed) = (world.episode(&bout, TRIAL), [0.0; 9]);
    finish(&mut *episode, &bout, &mut ());
    episode.observe(0, &mut sensed);
    assert!(sensed[4] > 0.99, "then it is the one that came from across: {sensed:?}");
}

#[test]
fn a_forfeit_voids_a_bout_of_three_and_gives_a_sole_opponent_the_points() {
    let world = world(json!({ "robots": 3, "seconds": 1 }));
    let (sound, broken) = (pioneer(&world, [0.2; 2]), pioneer(&world, [f32::NAN; 2]));
    let failed = Outcome::Failed(Failure::Diverged);
    for swapped in [false, true] {
        let outcomes = |bout: &[&PreparedRobot]| -> Vec<Outcome> {
            play(&world, bout, Trial { swapped, ..TRIAL }).iter().map(|it| it.outcome).collect()
        };
        assert_eq!(outcomes(&[&broken, &sound, &sound]), [failed, Outcome::Void, Outcome::Void]);
        assert_eq!(outcomes(&[&sound, &broken]), [Outcome::Scored(2.0), failed]);
    }
}

#[test]
fn robots_that_start_inside_each_other_both_forfeit() {
    let world = world(json!({ "robots": 4, "heading_degrees": 0 }));
    let (long, small) = (limp(&world, design(json!({ "kind": "caterpillar" }))), limp(&world, ball()));
    let outcomes = play(&world, &[&long, &long, &small], TRIAL).into_iter().map(|it| it.outcome);
    let obstructed = Outcome::Failed(Failure::Obstructed);
    assert_eq!(outcomes.collect::<Vec<_>>(), [obstructed, obstructed, Outcome::Void]);
}

#[test]
fn robots_are_alone_until_the_warm_up_ends() {
    let world = world(json!({ "robots": 5, "warm_up": 2 }));
    assert_eq!([1, 2, 3].map(|generation| world.has_opponent(generation)), [false, false, true]);
}
