//! Every sensor reads what a search of all the cells finds, on random maps.

use base::Seed;
use rabbitstew_swarm::{DVec2, Origin, Swarm};
use serde_json::{Value, json};

use crate::fixtures::*;

const LAYERS: [&str; 4] = ["ground", "colour", "infrared", "light"];

/// A walled or toroidal map of any small size, with two colours of rover that have these sensors and have moved about.
fn random(seed: u64, sensors: Value) -> Swarm<TestController> {
    let stream = &mut Seed::new(seed).stream();
    // Rays are followed in another way near the edges, or where two walls meet at a corner, than elsewhere.
    let size = [(); 2].map(|()| if seed.is_multiple_of(8) { 70 } else { 9 } + stream.below(40));
    let specks = |set: Value| {
        let count = if seed % 16 == 8 && set["ground"] == 1 { 8 } else { size[0] * size[1] / 40 };
        json!({ "set": set, "count": count })
    };
    let patches = [
        json!({ "ground": 1 }),
        json!({ "ground": 1, "colour": 7 }),
        json!({ "colour": 9 }),
        json!({ "light": 2.5 }),
    ];
    let layout =
        json!({ "size": size, "edges": stream.pick(&["walls", "torus"]), "patches": patches.map(specks) });
    let model =
        |colour: u8| json!({ "colour": colour, "sensors": sensors, "effectors": ["signal"], "speed": 9 });
    let mut swarm = swarm(layout, &[model(0), model(3)], seed);
    scatter(&mut swarm, size[0] * size[1] / 40, seed);
    run(&mut swarm, 3);
    swarm
}

/// What a cell shows in a layer to any rover but `blind`, and whether it is a wall. Its coordinates may be off the map.
fn shown(swarm: &Swarm<TestController>, layer: usize, cell: [i64; 2], blind: Option<usize>) -> (f32, bool) {
    let size = swarm.grid().size().map(i64::from);
    if !swarm.grid().is_torus() && (0..2).any(|axis| !(0..size[axis]).contains(&cell[axis])) {
        return (if layer == 0 { 1.0 } else { 0.0 }, true);
    }
    let cell = [0, 1].map(|axis| cell[axis].rem_euclid(size[axis]) as u32);
    let value = |layer: usize| swarm.layers()[layer].value(swarm.grid().index(cell));
    let slot = swarm.rovers().iter().position(|rover| rover.cell() == cell).filter(|&it| Some(it) != blind);
    let own = slot
        .map(|slot| [2.0, 3.0 * f32::from(swarm.rovers()[slot].group), swarm.commands(slot)[2], 0.0][layer]);
    (own.filter(|&it| it != 0.0).unwrap_or(value(layer)), value(0) != 0.0)
}

/// The value and the distance of the first thing on a ray, or zeros. Of all the cells, those are on it whose centres are
/// within half a cell of the line from the centre of the rover's own, measured across the axis that it keeps closer to.
fn brute(swarm: &Swarm<TestController>, slot: usize, layer: usize, degrees: f64, range: f64) -> [f64; 2] {
    let pose = swarm.rovers()[slot].pose();
    let direction = unit((f64::from(pose.heading()).to_degrees().round() + degrees).to_radians());
    let major = usize::from(direction.y.abs() > direction.x.abs());
    let (reach, mut nearest) = (range as i64 + 2, (f64::MAX, [0.0; 2]));
    for way in (-reach..=reach).flat_map(|i| (-reach..=reach).map(move |j| DVec2::new(i as f64, j as f64))) {
        let (along, cell) = (way[major] / direction[major], pose.position.floor() + way);
        if along > 0.0 && along < nearest.0 && (direction * along - way)[1 - major].abs() < 0.5 {
            let shown = |cell: DVec2| shown(swarm, layer, cell.to_array().map(|it| it as i64), None);
            let back = direction.signum();
            let is_behind_corner = direction.abs().min_element() > 1e-9
                && !shown(cell).1
                && shown(cell - back * DVec2::X).1
                && shown(cell - back * DVec2::Y).1;
            let (value, is_wall) = if is_behind_corner { (f32::from(layer == 0), true) } else { shown(cell) };
            if value != 0.0 || is_wall {
                nearest = (along, [value.into(), pose.position.distance(cell + 0.5)]);
            }
        }
    }
    Some(nearest.1).filter(|hit| hit[0] != 0.0 && hit[1] <= range).unwrap_or_default()
}

#[track_caller]
fn assert_near(found: &[f32], expected: &[f64]) {
    let is_near = |(found, expected): (&f32, &f64)| (f64::from(*found) - expected).abs() < 1e-4;
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_near),
        "{found:?}, not {expected:?}"
    );
}

#[test]
fn locators_and_superlocators_agree_with_brute_force_in_every_layer() {
    let (mut hits, mut rays) = ([0; 4], 0);
    for seed in 0..60 {
        let (layer, range) = (seed as usize % 4, 3.0 + seed as f64 / 2.5);
        let fan = |kind: &str, reads: &str| json!({ "kind": kind, "layer": LAYERS[layer], "range": range, "rays": 7, "fan_degrees": 300, "direction_degrees": 20, "reads": reads });
        let swarm = random(
            seed,
            json!({ "near": fan("locator", "nearness"), "far": fan("locator", "distance"), "what": fan("locator", "value"), "both": fan("superlocator", "") }),
        );
        for slot in 0..swarm.rovers().len() {
            let [near, far, what, both] =
                ["near", "far", "what", "both"].map(|it| readings(&swarm, slot, it));
            for ray in 0..7 {
                rays += 1;
                let [value, distance] = brute(&swarm, slot, layer, 50.0 * ray as f64 - 130.0, range);
                let nearness = if value == 0.0 { 0.0 } else { 1.0 - distance / range };
                let found = [near[ray], far[ray], what[ray], both[2 * ray], both[2 * ray + 1]];
                assert_near(&found, &[nearness, distance, value, value, distance]);
                hits[layer] += usize::from(value != 0.0);
            }
        }
    }
    println!("{rays} rays; hits by layer {hits:?}");
    assert!(hits.iter().all(|&count| count > 500));
}

#[test]
fn no_ray_passes_through_a_diagonal_wall() {
    let diamond =
        |y: i32| String::from_iter((-9..=9_i32).map(|x| if x.abs() + y.abs() == 5 { '#' } else { '.' }));
    let map = Vec::from_iter((-9..=9).map(diamond)).join("\n");
    for place in [[9.5, 9.5], [11.2, 8.5], [7.5, 11.9]] {
        let mut swarm = swarm(json!({ "map": map }), &[json!({})], 0);
        put(&mut swarm, place, 0.0, &[]);
        for (degrees, distance) in swarm.scan(0, 30.0).into_iter().enumerate() {
            let hit = DVec2::from(place) + unit((degrees as f64).to_radians()) * f64::from(distance);
            assert!((hit - 9.5).abs().element_sum() < 7.5, "{degrees}° from {place:?}: {distance}");
        }
    }
}

#[test]
fn a_cone_finds_the_nearest_of_its_rays() {
    let mut compared = 0;
    for seed in 0..20 {
        let cone = json!({ "kind": "range", "layer": LAYERS[seed as usize % 2], "range": 9, "aperture_degrees": 30, "direction_degrees": -90, "reads": "distance" });
        let swarm = random(seed, json!({ "cone": cone }));
        for slot in 0..swarm.rovers().len() {
            let rays = (-105..=-75).map(|it| brute(&swarm, slot, seed as usize % 2, it.into(), 9.0));
            let nearest = rays.filter(|it| it[0] != 0.0).map(|it| it[1]).reduce(f64::min);
            assert_near(&readings(&swarm, slot, "cone"), &[nearest.unwrap_or(0.0)]);
            compared += 1;
        }
    }
    assert!(compared > 500);
}

/// Bresenham's (1965) own algorithm, in whole numbers, for the first octant.
fn bresenham(run: i32, rise: i32) -> Vec<[i32; 2]> {
    let (mut y, mut error) = (0, 2 * rise - run);
    let step = |x| {
        (y, error) = if error > 0 { (y + 1, error + 2 * (rise - run)) } else { (y, error + 2 * rise) };
        [x, y]
    };
    (1..=run).map(step).collect()
}

#[test]
fn a_ray_has_the_cells_of_bresenhams_line() {
    // These are within a tenth of a degree of a whole one. With an odd run, a line never passes just between two cells.
    for (run, rise) in [(7, 0), (7, 2), (9, 4), (19, 1), (15, 14)] {
        let is_seen = |&[x, y]: &[i32; 2]| {
            let wall = json!({ "set": { "ground": 1 }, "at": [f64::from(x) + 2.5, f64::from(y) + 2.5] });
            let model = json!({ "sensors": { "ray": { "kind": "range", "range": 22 } } });
            let mut swarm = swarm(json!({ "size": [40, 40], "patches": [wall] }), &[model], 0);
            put(&mut swarm, [2.5, 2.5], libm::atan2f(rise as f32, run as f32).to_degrees(), &[]);
            readings(&swarm, 0, "ray")[0] > 0.0
        };
        let cells = (1..=run).flat_map(|x| (0..=run).map(move |y| [x, y]));
        assert_eq!(Vec::from_iter(cells.filter(is_seen)), bresenham(run, rise));
    }
}

#[test]
fn a_detector_reads_the_cell_that_it_points_at() {
    let mut found = 0;
    for seed in 0..40 {
        let (layer, distance) = (seed as usize % 4, seed as f64 / 8.0);
        let detector = json!({ "kind": "detector", "layer": LAYERS[layer], "distance": distance, "direction_degrees": 135 });
        let swarm = random(seed, json!({ "spot": detector }));
        for (slot, rover) in swarm.rovers().iter().enumerate() {
            let point = rover.pose().position
                + unit(f64::from(rover.pose().heading()) + 135_f64.to_radians()) * distance;
            let (value, _) = shown(&swarm, layer, point.floor().to_array().map(|it| it as i64), Some(slot));
            assert_eq!(readings(&swarm, slot, "spot"), [value]);
            found += usize::from(value != 0.0);
        }
    }
    assert!(found > 50);
}

#[test]
fn odometry_and_gauges_read_what_is_so() {
    let state = |of: &str| json!({ "kind": "state", "of": of });
    let sensors = json!({
        "pose": { "kind": "position", "scale": 10 }, "home": { "kind": "home", "scale": 4 },
        "energy": state("energy"), "load": state("load"), "news": state("news"), "bump": state("bump"),
    });
    let mut swarm = swarm(json!({ "size": [20, 10], "edges": "torus" }), &[json!({ "sensors": sensors })], 0);
    put(&mut swarm, [4.0, 9.0], 90.0, &[1.0]);
    run(&mut swarm, 15);
    let gauges = &mut swarm.parts().1[0].gauges;
    (gauges.energy, gauges.load, gauges.news) = (0.25, 0.5, [1.0, 2.0, 3.0, 4.0]);
    assert_near(&readings(&swarm, 0, "pose"), &[-0.6, -0.3, 0.5, 0.0, 1.0]);
    assert_near(&readings(&swarm, 0, "home"), &[-1.0, 0.0, 0.75]);
    let gauges = ["energy", "load", "bump", "news"].map(|it| readings(&swarm, 0, it)).concat();
    assert_eq!(gauges, [0.25, 0.5, 0.0, 1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn a_scan_and_a_pose_give_the_same_bits_as_the_sensors_that_they_stand_for() {
    let sensors = json!({
        "ring": { "kind": "locator", "range": 7.3, "rays": 11 }, "pose": { "kind": "position" }, "home": { "kind": "home" },
        "cone": { "kind": "range", "aperture_degrees": 40, "reads": "distance" }, "eyes": { "kind": "superlocator", "layer": "colour" },
    });
    for seed in 0..20 {
        let swarm = random(seed, sensors.clone());
        for (slot, rover) in swarm.rovers().iter().enumerate() {
            let (spec, mut derived) =
                (swarm.spec(rover), vec![f32::NAN; swarm.spec(rover).io_spec.readings()]);
            spec.interpret(swarm.grid(), &swarm.scan(slot, 25.0), rover.pose(), rover.home, &mut derived);
            for (instrument, origin) in spec.origins() {
                let is_same = derived[instrument.places()] == readings(&swarm, slot, &instrument.name);
                assert_eq!(
                    (is_same, origin == Origin::Other),
                    (instrument.name != "eyes", instrument.name == "eyes")
                );
            }
        }
    }
}
