//! What every registered kind of world of rigid bodies promises, on every terrain.

use base::Seed;
use serde_json::{Value, json};

use crate::fixtures::*;

/// Tries each kind on each terrain that its schema offers, with these settings.
fn for_each_world(settings: Value, test: impl Fn(&Environment, &str)) {
    let all = kinds().schema().clone();
    for schema in all["oneOf"].as_array().unwrap().iter().filter(|it| it["properties"]["groups"].is_null()) {
        let terrains = schema["properties"]["terrain"]["oneOf"].as_array().unwrap();
        assert!(terrains.len() >= 6);
        let names = terrains.iter().map(|it| it["properties"]["kind"]["const"].as_str().unwrap());
        // An image needs a file.
        for terrain in names.filter(|&it| it != "image") {
            let mut settings = settings.clone();
            (settings["kind"], settings["terrain"]) = (schema["title"].clone(), json!({ "kind": terrain }));
            if terrain == "none" {
                (settings["settle"], settings["gravity"]) = (json!(false), json!(0));
            }
            if terrain == "pit" {
                // Clear of every start.
                settings["terrain"]["position"] = json!([0, 4]);
            }
            test(&world(settings), &format!("{} on {terrain}", schema["title"]));
        }
    }
}

fn noisy() -> Value {
    json!({ "seconds": 1.6, "sensor_noise": 0.1, "motor_noise": 0.1 })
}

/// A quadruped that paddles by what it senses, and a Pioneer if there is room for it.
fn line_up(world: &Environment) -> Vec<PreparedRobot> {
    let sensors = ["clock", "contact", "direction", "joint-angle", "range", "tilt"];
    let morphology =
        design(json!({ "kind": "quadruped", "sensors": sensors, "landmarks": world.info.landmarks }));
    let paddler = scripted(world, morphology, |time, sensors| {
        std::array::from_fn::<_, 8, _>(|it| libm::sinf(6.0 * time + it as f32 + sensors.iter().sum::<f32>()))
    });
    [paddler, pioneer(world, [1.0, 0.9])].into_iter().take(world.info.robots).collect()
}

#[test]
fn a_trial_gives_the_same_bits_again_recorded_or_not_and_another_seed_gives_others() {
    for_each_world(noisy(), |world, case| {
        let line_up = line_up(world);
        let robots: Vec<&PreparedRobot> = line_up.iter().collect();
        let results = play(world, &robots, TRIAL);
        let (recorded, recording) = record_trial(world, &robots, TRIAL);
        assert_eq!((&recorded, recording.frames()), (&results, 41), "{case}");
        assert_ne!(play(world, &robots, Trial { seed: 2, ..TRIAL }), results, "{case}");

        let text = replay::review::write(&recording);
        let (_, warnings) = replay::review::read(&text, &|_| Err("is not there".into())).expect(case);
        assert_eq!(warnings, [""; 0], "{case}");
    });
}

#[test]
fn a_duplicate_goes_on_exactly_as_its_original_does() {
    for_each_world(noisy(), |world, case| {
        let line_up = line_up(world);
        let robots: Vec<&PreparedRobot> = line_up.iter().collect();
        let mut episode = world.episode(&robots, TRIAL);
        let mut controllers = Controllers::new(&*episode, &robots);
        assert!((0..160).all(|_| controllers.step(&mut *episode, &mut ()).unwrap().is_none()), "{case}");
        let mut duplicate = episode.duplicate();
        let ending = finish(&mut *episode, &robots, &mut ());
        assert!(ending.iter().all(|result| !result.measures.is_empty()), "{case}");
        assert_eq!(finish(&mut *duplicate, &robots, &mut ()), ending, "{case}");
    });
}

#[test]
fn measures_are_as_many_as_named_finite_and_negative_only_if_signed() {
    for_each_world(noisy(), |world, case| {
        let (line_up, backwards) = (line_up(world), pioneer(world, [-1.0; 2]));
        let robots: Vec<&PreparedRobot> = line_up.iter().collect();
        let trials = world.trials(Seed::new(1));
        let mut results = play(world, &robots, trials[trials.len() - 1]);
        results.extend(play(world, &[&backwards], trials[0]));
        for result in results {
            assert!(world.info.fitness.worst.is_none_or(|worst| score(&result) >= worst), "{case}");
            assert_eq!(result.measures.len(), world.info.measures.len(), "{case}");
            for (value, measure) in result.measures.iter().zip(&world.info.measures) {
                assert!(value.is_finite() && (measure.is_signed || *value >= 0.0), "{case}: {measure:?}");
            }
        }
    });
}

#[test]
fn robots_that_do_nothing_stay_put_and_score_nothing_or_draw() {
    for_each_world(json!({ "seconds": 2, "heading_degrees": 0 }), |world, case| {
        let plank = limp(world, design(json!({ "kind": "caterpillar", "parts": 2, "length": 0.25 })));
        // On a slope, the two sides are not quite alike.
        for result in play(world, &vec![&plank; world.info.robots], TRIAL) {
            let par = world.info.fitness.draw.unwrap_or(0.0);
            let has_goal = world.info.measures[0].name == "miss";
            let par = if has_goal { -measure(world, &result, "nearest") } else { par };
            assert!((score(&result) - par).abs() < 0.02, "{case}: {result:?}");
            for name in ["forward", "energy", "effort", "penetration"] {
                assert!(measure(world, &result, name).abs() < 0.002, "{case}: {name} in {result:?}");
            }
        }
    });
}

#[test]
fn every_landmark_that_a_world_names_can_be_sensed() {
    let objects = json!([{ "name": "crate", "size": [0.1, 0.1, 0.1], "position": [0, 9] }]);
    for_each_world(json!({ "points": { "lamp": [1, 2, 3] }, "objects": objects }), |world, case| {
        let landmarks = &world.info.landmarks;
        let mut usual = world.robot_defaults("ball", "dense")[0]["landmarks"].as_array().unwrap().clone();
        // An arena has no landmarks of its own, so its robots sense the study's.
        if case.starts_with("\"arena") {
            assert_eq!(std::mem::take(&mut usual), ["crate", "lamp"]);
        }
        usual.extend([json!("lamp"), json!("crate")]);
        assert_eq!(*landmarks, usual, "{case}");
        let robot =
            limp(world, design(json!({ "kind": "ball", "sensors": ["direction"], "landmarks": landmarks })));
        for direction in readings(world, &[&robot], 0, TRIAL).chunks(3) {
            assert!(physics::Vec3A::from_slice(direction).is_normalized(), "{case}");
        }
    });
}
