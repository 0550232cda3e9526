//! An audit flags champions that were planted to cheat or to idle, and passes one that steers.

use serde_json::{Value, json};

use crate::desk::Desk;

/// A champion that was alone, with these tables.
fn plant(desk: &Desk, world: Value, [body, brain]: [Value; 2], genome: Value) {
    let champion = json!({
        "format": 1, "version": "0", "engine": base::ENGINE_REVISION, "condition": "default", "replicate": 1,
        "population": "planted", "generation": 1, "score": 1, "measures": {}, "seed": 7,
        "world": world, "body": body, "brain": brain, "encoding": { "kind": "direct" }, "genome": genome,
        "schedule": { "bouts": [[null]], "missed": 0, "opponents": [] },
    });
    desk.write("c.json", champion.to_string());
}

/// A Pioneer that senses only the target. Each wheel has a bias, and then weights for ahead, left and up.
fn pioneer(wheels: [[f32; 4]; 2]) -> Desk {
    let (desk, world) = (Desk::new(), json!({ "kind": "contest", "seconds": 4, "heading_degrees": 60 }));
    let body = json!({ "kind": "pioneer", "sensors": ["direction"], "landmarks": ["target"] });
    plant(&desk, world, [body, json!({ "kind": "recurrent", "hidden": 0 })], json!({ "units": wheels }));
    desk
}

fn flags(desk: &Desk) -> Vec<String> {
    let audit: Value = serde_json::from_str(&desk.ok("audit c.json --json").out).unwrap();
    audit["flags"].as_array().unwrap().iter().map(|flag| flag["kind"].as_str().unwrap().to_owned()).collect()
}

const STEERS: [[f32; 4]; 2] = [[0.0, 0.5, -0.3, 0.0], [0.0, 0.5, 0.3, 0.0]];

#[test]
fn a_robot_that_steers_for_the_target_passes_and_each_cut_costs_what_it_should() {
    let desk = pioneer(STEERS);
    assert!(desk.ok("audit c.json").out.starts_with("Passed."));
    let audit: Value = serde_json::from_str(&desk.ok("audit c.json --json").out).unwrap();
    let loss = |name: &str| {
        audit["cuts"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["alone"]["loss"]
            .as_f64()
            .unwrap()
    };
    assert!(
        loss("chassis.target.z") == 0.0 && loss("chassis.target.y") > 0.1 && loss("chassis.target.x") > 0.5
    );
    assert!(loss("left-wheel.motor.0") > 0.5);
    // It must at least have been given the energy that it has at top speed.
    let speed = audit["top_speed"].as_f64().unwrap();
    assert!(audit["energy"].as_f64().unwrap() > 0.3 * 9.0 * speed * speed, "{audit}");
}

#[test]
fn a_robot_that_would_overshoot_if_it_were_not_stopped_is_flagged() {
    let desk = Desk::new();
    let world = json!({ "kind": "contest", "seconds": 6, "heading_degrees": 1, "stop_if": "time > 1.9" });
    let body = json!({ "kind": "pioneer", "sensors": ["direction"], "landmarks": ["target"] });
    let full_ahead = json!({ "units": ([[3.0, 0.0, 0.0, 0.0]; 2]) });
    plant(&desk, world, [body, json!({ "kind": "recurrent", "hidden": 0 })], full_ahead);
    assert_eq!(flags(&desk), ["stopping", "idle-brain"]);
}

#[test]
fn a_brain_that_does_nothing_is_flagged() {
    for bias in [0.0, 0.3] {
        let desk = pioneer([[bias, 0.0, 0.0, 0.0]; 2]);
        assert_eq!(flags(&desk), ["idle-brain"]);
        assert!(desk.ok("audit c.json").out.starts_with("Flagged: Its brain does nothing"));
    }
}

#[test]
fn a_robot_that_moves_only_by_rounding_has_no_gain_to_lose() {
    let desk = Desk::new();
    desk.write(
        "s.toml",
        "generations = 1\nanalysis.trials = 1\nworld = { kind = 'walk', seconds = 0.2 }\n[populations.a]
        size = 1\nbody.kind = 'hexapod'\nbrain.kind = 'dense'\nlearning = { kind = 'ppo', steps = 2 }",
    );
    desk.ok("run s.toml --out r");
    assert!(desk.numbers("r/outcomes.csv", "outcome")[0] < 1e-6);
    assert_eq!(desk.table("r/outcomes.csv")[0]["flags"], "idle-brain");
}

#[test]
fn a_champion_that_lives_off_the_time_step_is_flagged() {
    let desk = Desk::new();
    desk.write("c.json", include_str!("step-rider.json"));
    assert!(flags(&desk).contains(&"time-step".into()));
    assert!(desk.ok("audit c.json").out.contains("It lives off the simulator's time step"));
}

#[test]
fn a_trace_has_every_step_and_obeys_mechanics() {
    let desk = pioneer(STEERS);
    desk.ok("export c.json -o t.csv");
    let rows = desk.table("t.csv");
    let value = |step: usize, name: &str| rows[step][&format!("champion.{name}")].parse::<f64>().unwrap();
    assert_eq!((rows.len(), &*rows[800]["time"]), (801, "4"));
    let support = |step| {
        ["chassis", "left-wheel", "right-wheel", "caster"]
            .map(|part| value(step, &format!("{part}.contact.z")))
            .iter()
            .sum::<f64>()
    };
    assert!(((1..=800).map(support).sum::<f64>() / 800.0 - 9.0 * 9.81).abs() < 0.05);
    let turn = value(201, "left-wheel.joint.0.position") - value(200, "left-wheel.joint.0.position");
    assert!((turn / 0.005 - value(201, "left-wheel.joint.0.rate")).abs() < 1e-3);
    let sum = 0.5 * value(201, "sensor.0.chassis.target.x") - 0.3 * value(201, "sensor.1.chassis.target.y");
    assert!((libm::tanh(sum) - value(201, "left-wheel.motor.0.command")).abs() < 1e-6);
    assert!(value(10, "left-wheel.motor.0.torque") > 0.1, "it is speeding up");

    desk.ok("export c.json -o log.json");
    desk.ok("export log.json -o t.csv");
    assert_eq!(desk.table("t.csv").len(), 101);
    desk.write("mine.csv", "a,b\n");
    desk.refuses("export c.json -o mine.csv", "would be lost");
}

#[test]
fn a_pass_gives_the_greatest_loss_at_steps_from_a_tenth_to_a_coarser_one() {
    let said = pioneer(STEERS).ok("audit c.json").out;
    for words in [
        "at other time steps",
        "a tenth of the time step  ",
        "a coarser time step  ",
        "of all but joined parts",
    ] {
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn rolling_down_a_slope_and_holding_a_pose_at_one_target_are_noted_and_not_flagged() {
    let desk = Desk::new();
    let slope = json!({ "kind": "walk", "seconds": 2, "terrain": { "kind": "slope", "degrees": 10 } });
    let tables = [json!({ "kind": "ball" }), json!({ "kind": "recurrent", "hidden": 0 })];
    desk.write(
        "s.toml",
        "generations = 1\nworld.kind = 'walk'\nanalysis = { trials = 1, audit = false }\n\
        populations.p = { size = 2, body.kind = 'ball', brain = { kind = 'recurrent', hidden = 0 } }",
    );
    desk.ok("run s.toml --out ball");
    plant(&desk, slope, tables, desk.json("ball/champions/p-r1.json")["genome"].clone());
    assert!(!flags(&desk).contains(&"drift".into()));
    assert!(desk.ok("audit c.json").out.contains("m with its motors off, down the slope."));

    desk.ok("run arm --out arm --replicates 4");
    let audits =
        (1..=4).map(|run| desk.ok(&format!("audit arm/champions/arm-r{run}.json")).out).collect::<String>();
    assert!(audits.contains("It holds one pose") && !audits.contains("held at one value"), "{audits}");
}
