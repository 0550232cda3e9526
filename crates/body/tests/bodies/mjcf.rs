//! What MJCF means, and that nothing in it is dropped silently. `tests/test_mujoco.py` holds the motion against MuJoCo.

use approx::assert_relative_eq;
use physics::Simulation;
use rabbitstew_body::mjcf::read;

fn scene(body: &str, rest: &str) -> String {
    format!(
        "<mujoco>\n<option gravity='0 0 0'/>\n<worldbody>\n<body>\n{body}\n</body>\n</worldbody>\n{rest}\n</mujoco>"
    )
}

const CART: &str = "<joint name='j' type='slide' axis='2 0 0'/><geom size='0.1' mass='2'/>";

/// The cart's speed after a second under one actuator.
fn speed(actuator: &str, control: f32) -> f32 {
    let document = read(&scene(CART, &format!("<actuator>{actuator}</actuator>"))).unwrap();
    let mut simulation = Simulation::new(&document.scene);
    document.actuators[0].control(&mut simulation, control);
    (0..500).for_each(|_| simulation.step().unwrap());
    simulation.velocity(0).0.x
}

#[test]
fn the_defaults_are_mujocos() {
    let document = read(&scene("<joint range='-90 45'/><geom size='0.1'/>", "")).unwrap();
    let body = &document.scene.bodies[0];
    assert_eq!(document.timestep, 0.002);
    assert_relative_eq!(body.mass(), 4.188_79, max_relative = 1e-5);
    assert_eq!(body.joints[0].range, Some([-90_f32.to_radians(), 45_f32.to_radians()]));
}

#[test]
fn gears_and_ranges_shape_an_actuators_force() {
    assert_relative_eq!(speed("<motor joint='j' gear='-3'/>", 2.0), -3.0, max_relative = 1e-4);
    assert_relative_eq!(
        speed("<motor joint='j' gear='3' ctrlrange='-1 0.5'/>", 2.0),
        0.75,
        max_relative = 1e-4
    );
    assert_relative_eq!(speed("<motor joint='j' gear='3' forcerange='0 1'/>", 2.0), 1.5, max_relative = 1e-4);
    assert_relative_eq!(speed("<velocity joint='j' gear='2' kv='100'/>", 3.0), 1.5, max_relative = 1e-4);
    assert_relative_eq!(
        speed("<position joint='j' kp='1000' forcerange='-1 1'/>", 9.0),
        0.5,
        max_relative = 1e-4
    );
}

#[test]
fn a_fault_is_named_with_its_line() {
    let cases = [
        (scene("<geom size='0.1' fricton='1'/>", ""), 5, "did you mean \"friction\""),
        (scene("<geom type='mesh' mesh='m'/>", ""), 5, "type=\"mesh\" is not supported"),
        (scene("<geom type='box' size='0.1 0.1'/>", ""), 5, "three half sides"),
        (scene("<geom size='0,1'/>", ""), 5, "written like 0.25"),
        (scene("<geom size='nan'/>", ""), 5, "must be 1 to 3 numbers"),
        (scene("<geom size='1' quat='0 0 0 0'/>", ""), 5, "must not be zero"),
        (scene("<inertial mass='1'/>", ""), 5, "<inertial>"),
        (scene("<joint/>", ""), 4, "needs a geom with mass"),
        (scene("<joint range='1 -1'/><geom size='1'/>", ""), 5, "from a lower number"),
        (scene("<geom size='1'/><body><freejoint/><geom size='1'/></body>", ""), 5, "free joint"),
        (scene(CART, "<tendon/>"), 8, "<tendon>"),
        (scene(CART, "<actuator><motor joint='k'/></actuator>"), 8, "no joint is named \"k\""),
        (scene("<geom size='1'>", ""), 6, "well-formed"),
        (scene(&"<body>".repeat(100_000), ""), 5, "nest more than"),
        (scene(&"<geom size='1'/>".repeat(1001), ""), 4, "at most 1000"),
        ("<robot/>".into(), 1, "begins with <mujoco>"),
    ];
    for (text, line, words) in cases {
        let error = read(&text).unwrap_err();
        assert!(error.line == line && error.message.contains(words), "wanted {line}: {words}, got {error}");
    }
}
