//! Sims' contest for a cube.

use approx::assert_abs_diff_eq;
use serde_json::json;

use crate::fixtures::*;

/// A ball touches the start plane when its centre is this far out: the plane's 1 m, its height, and √2 radii.
fn start(radius: f64) -> f64 {
    1.0 + radius * (1.0 + std::f64::consts::SQRT_2)
}

/// From the surface of a ball, so far out, to the centre of the cube.
fn distance(radius: f64, out: f64) -> f64 {
    libm::hypot(out, radius - 0.1) - radius
}

#[test]
fn a_taller_robot_starts_further_back_and_is_measured_from_its_surface() {
    let (world, radii) = (world(json!({ "kind": "cube", "seconds": 0.2 })), [0.1, 0.8]);
    let balls = radii.map(|radius| limp(&world, design(json!({ "kind": "ball", "radius": radius }))));
    let [near, far] = radii.map(|radius| distance(radius, start(radius)));
    for (swapped, side) in [(false, -1.0), (true, 1.0)] {
        let (robots, trial) = ([&balls[0], &balls[1]], Trial { swapped, ..TRIAL });
        let episode = world.episode(&robots, trial);
        assert_abs_diff_eq!(f64::from(centre(&*episode, 0).x), side * start(0.1), epsilon = 1e-3);
        assert_abs_diff_eq!(f64::from(centre(&*episode, 1).x), -side * start(0.8), epsilon = 1e-3);

        let results = play(&world, &robots, trial);
        for (result, [own, other]) in results.iter().zip([[near, far], [far, near]]) {
            assert_abs_diff_eq!(measure(&world, result, "distance"), own, epsilon = 1e-3);
            assert_abs_diff_eq!(score(result), 1.0 + (other - own) / (own + other), epsilon = 1e-3);
        }
    }
}

#[test]
fn a_robot_that_takes_the_cube_away_wins_and_its_opponent_sees_it_go() {
    let world = world(json!({ "kind": "cube", "heading_degrees": 0, "seconds": 4, "robots": 3 }));
    let morphology = design(json!({ "kind": "pioneer", "sensors": ["direction"], "landmarks": ["target"] }));
    let (thief, watcher) = (pioneer(&world, [0.6; 2]), limp(&world, morphology));
    let robots = [&thief, &watcher, &watcher];
    let (mut episode, mut seen) = (world.episode(&robots, TRIAL), [0.0; 3]);
    let results = finish(&mut *episode, &robots, &mut ());
    episode.observe(1, &mut seen);
    assert!(readings(&world, &robots, 1, TRIAL)[0] > 0.999 && seen[1] < -0.7, "{seen:?}");
    assert!(measure(&world, &results[0], "distance") < 0.15, "{results:?}");
    assert!(score(&results[0]) > 1.7, "{results:?}");
}

#[test]
fn an_idle_robot_that_is_alone_draws_whatever_its_size() {
    let world = world(json!({ "kind": "cube", "seconds": 0.2 }));
    for radius in [0.05, 0.3, 1.0] {
        let robot = limp(&world, design(json!({ "kind": "ball", "radius": radius })));
        assert_abs_diff_eq!(solo(&world, &robot)("score"), 1.0, epsilon = 1e-3);
    }
}

#[test]
fn nothing_else_may_be_where_the_cube_is() {
    let objects = json!([{ "name": "post", "size": [0.1, 0.1, 1], "position": [0, 0], "fixed": true }]);
    assert!(refusal(json!({ "kind": "cube", "objects": objects })).contains("is where the cube is"));
    let terrain = json!({ "kind": "obstacles", "count": 300 });
    let crowded = json!({ "kind": "cube", "cube_size": 4, "start_distance": 5, "terrain": terrain });
    assert!(refusal(crowded).starts_with("cube_size: the cube does not fit"));
}
