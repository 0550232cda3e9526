//! Rovers go where their commands take them, never share a cell, and do the same on any number of threads.

use std::collections::BTreeSet;
use std::f64::consts::PI;

use base::Seed;
use rabbitstew_swarm::{DVec2, GROUND, Pose, Swarm};
use serde_json::json;

use crate::fixtures::*;

#[test]
fn steady_commands_trace_a_regular_polygon() {
    let mut swarm = swarm(json!({ "size": [40, 40] }), &[json!({ "speed": 4, "turn_degrees": 90 })], 0);
    put(&mut swarm, [20.0, 5.0], -1.125, &[0.5, 0.25]);
    // Each of 160 sides is 0.2 m long, and the first lies at 1.125°.
    run(&mut swarm, 80);
    let (rover, diameter) = (&swarm.rovers()[0], 0.2 / libm::sin(PI / 160.0));
    assert!(rover.pose().position.distance(DVec2::new(20.0, 5.0 + diameter)) < 1e-3, "{rover:?}");
    assert!((rover.travel - 16.0).abs() < 1e-4 && rover.bumps == 0);
}

#[test]
fn a_blocked_rover_only_turns_and_none_slips_between_two_corners() {
    let mut swarm =
        swarm(json!({ "map": "....\n.#..\n..#.\n...." }), &[json!({ "speed": 5, "turn_degrees": 1 })], 0);
    put(&mut swarm, [1.9, 1.9], 45.0, &[1.0, 1.0]);
    run(&mut swarm, 10);
    let rover = &swarm.rovers()[0];
    assert!(
        rover.pose().position == DVec2::splat(1.9)
            && rover.is_bumped
            && rover.bumps == 10
            && rover.travel == 0.0
    );
    assert!((rover.pose().heading().to_degrees() - 46.0).abs() < 1e-3);
}

#[test]
fn of_two_that_want_one_cell_each_gets_it_half_the_time() {
    let first_wins = |&seed: &u64| {
        let mut swarm = swarm(json!({}), &[json!({})], seed);
        put(&mut swarm, [4.9, 5.5], 0.0, &[1.0]);
        put(&mut swarm, [6.1, 5.5], 180.0, &[1.0]);
        swarm.step();
        let entered = [0, 1].map(|slot| swarm.rovers()[slot].cell() == [5, 5]);
        assert!(entered[0] != entered[1] && swarm.rovers()[0].is_bumped == entered[1]);
        entered[0]
    };
    assert!((160..240).contains(&(0..400).filter(first_wins).count()));
}

/// A crush, in which rovers come and go.
fn crush(edges: &str, threads: usize, watch: impl Fn(&Swarm<TestController>) + Sync) -> String {
    let sensors = json!({ "ring": { "kind": "locator" }, "ears": { "kind": "signals" }, "inbox": { "kind": "inbox" }, "nose": { "kind": "trail", "layer": "scent" } });
    let model = json!({ "speed": 8, "variation": 0.2, "sensors": sensors, "effectors": ["signal"], "marks": ["scent"], "words": 1, "radio_range": 3, "radio_loss": 0.2 });
    let layers = json!({ "scent": { "directed": true, "diffusion": 1, "evaporation": 0.1 } });
    let layout = json!({ "size": [101, 64], "edges": edges, "layers": layers, "patches": [{ "set": { "ground": 1 }, "count": 600 }] });
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
        let mut swarm = swarm(layout, &[model, json!({ "speed": 10 })], 1);
        scatter(&mut swarm, 1200, 1);
        for step in 0..70 {
            swarm.step();
            if step % 16 == 3 {
                assert!(swarm.remove(|rover| rover.id % 17 == step % 17).len() > 100);
                scatter(&mut swarm, 60, step.into());
            }
            watch(&swarm);
        }
        format!("{:?}", (swarm.rovers(), swarm.layers()))
    })
}

#[test]
fn in_a_crush_no_cell_ever_has_two_rovers_or_a_rover_and_a_wall() {
    for edges in ["walls", "torus"] {
        crush(edges, 2, |swarm| {
            let (grid, cells) =
                (swarm.grid(), BTreeSet::from_iter(swarm.rovers().iter().map(|it| it.cell())));
            assert_eq!(cells.len(), swarm.rovers().len());
            assert!(swarm.rovers().iter().all(|it| it.pose().position.cmpge(DVec2::ZERO).all()
                && it.pose().position.cmplt(grid.extent()).all()));
            for place in 0..grid.area() {
                let (has_rover, is_wall) =
                    (cells.contains(&grid.cell(place)), swarm.layers()[GROUND].value(place) != 0.0);
                assert!(!(has_rover && is_wall) && swarm.is_free(grid.cell(place)) != (has_rover || is_wall));
            }
        });
    }
}

#[test]
fn the_number_of_threads_changes_no_bit() {
    let [one, two, five] = [1, 2, 5].map(|threads| crush("torus", threads, |_| ()));
    assert!(one == two && one == five);
    // The names of types and fields are no part of the result.
    let values = String::from_iter(
        one.split_whitespace().filter(|word| !word.ends_with(':') && word.ends_with([',', ']', ')'])),
    );
    assert_eq!(
        Seed::new(0).name(&values).digest(),
        "562f3b8e",
        "a change to this must raise ENGINE_REVISION"
    );
}

#[test]
fn rovers_differ_by_their_models_variation() {
    let mut swarm = swarm(json!({ "size": [40, 300] }), &[json!({ "speed": 5, "variation": 0.2 })], 0);
    (0..300).for_each(|row| put(&mut swarm, [0.5, f64::from(row) + 0.5], 0.0, &[1.0]));
    run(&mut swarm, 10);
    let mut speeds = Vec::from_iter(swarm.rovers().iter().map(|rover| rover.travel));
    speeds.sort_by(f64::total_cmp);
    assert!(
        [0, 150, 299]
            .map(|it| speeds[it])
            .iter()
            .zip([4.0, 5.0, 6.0])
            .all(|(speed, near)| (speed - near).abs() < 0.15)
    );
}

#[test]
fn wild_commands_count_as_the_nearest_sound_ones() {
    let mut swarm = swarm(json!({}), &[json!({})], 0);
    put(&mut swarm, [5.0, 5.5], 0.0, &[f32::INFINITY, f32::NAN]);
    run(&mut swarm, 10);
    assert!(swarm.rovers()[0].pose().position.distance(DVec2::new(7.0, 5.5)) < 1e-9);
}

#[test]
fn a_map_can_be_filled_to_its_last_cell_and_no_further() {
    let mut swarm = swarm(json!({ "map": "#...\n....\n..##" }), &[json!({})], 0);
    assert_eq!(swarm.free_poses(&[(10, None)], &mut Seed::new(0).stream())[0].len(), 9);
    scatter(&mut swarm, 9, 0);
    assert_eq!(swarm.free_poses(&[(1, None)], &mut Seed::new(0).stream()), [[]]);
    let places = [[1.5, 1.5], [0.5, 2.5], [-1.0, 0.5], [f64::NAN, 0.5]];
    let poses = places.map(|it| Pose::new(it.into(), 0.0));
    assert_eq!(swarm.add(0, poses, |_, _| unreachable!()), 0);
}
