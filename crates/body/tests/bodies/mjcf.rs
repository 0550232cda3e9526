//! What MJCF means, and that nothing in it is dropped silently. `tests/test_import.py` holds the motion against MuJoCo.

use std::path::Path;

use approx::assert_relative_eq;
use physics::Simulation;
use rabbitstew_body::exchange::{Description, Document, Note};

/// The first of some files, which may include the others.
fn among(files: &[(&str, &str)]) -> Result<Description, Note> {
    let open = |path: &Path| match files.iter().find(|file| Path::new(file.0) == path) {
        Some(file) => Ok((path.to_owned(), file.1.to_owned())),
        None => Err(format!("{}: cannot be read", path.display())),
    };
    Description::parse(files[0].1, Path::new(files[0].0), &open)
}

pub(crate) fn parse(text: &str) -> Result<Description, Note> {
    among(&[("main.xml", text)])
}

pub(crate) fn read(text: &str) -> Result<Document, Note> {
    parse(text)?.scene(None, false)
}

#[track_caller]
pub(crate) fn assert_says(note: &Note, line: usize, words: &str) {
    assert!(note.line == line && note.message.contains(words), "wanted {line}: {words}, got {note}");
}

pub(crate) fn scene(body: &str, rest: &str) -> String {
    format!(
        "<mujoco>\n<option gravity='0 0 0'/>\n<worldbody>\n<body>\n{body}\n</body>\n</worldbody>\n{rest}\n</mujoco>"
    )
}

const CART: &str = "<joint name='j' type='slide' axis='2 0 0'/><geom size='0.1' mass='2'/>";

/// The cart's speed after a second under one actuator.
fn speed(actuator: &str, control: f32) -> f32 {
    speed_in(&scene(CART, &format!("<actuator>{actuator}</actuator>")), control)
}

pub(crate) fn speed_in(text: &str, control: f32) -> f32 {
    let document = read(text).unwrap();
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
fn dry_friction_holds_a_joint_and_then_takes_its_share() {
    let text =
        scene(&CART.replace("axis", "frictionloss='3' axis"), "<actuator><motor joint='j'/></actuator>");
    assert!(speed_in(&text, 2.9).abs() < 2e-4);
    assert_relative_eq!(speed_in(&text, -7.0), -2.0, max_relative = 1e-3);
}

/// Where a cube of side 0.2 m is after a second, on a floor that is as good as tilted.
fn cube_after_a_second(floor: &str, cube: &str, rest: &str) -> physics::Vec3A {
    let text = format!(
        "<mujoco><option gravity='2 0 -10'/><worldbody><body name='floor'><geom {floor}/></body>
         <body name='cube' pos='0 0 0.1'><freejoint/><geom type='box' size='0.1 0.1 0.1' {cube}/></body>
         </worldbody>{rest}</mujoco>"
    );
    let mut simulation = Simulation::new(&read(&text).unwrap().scene);
    (0..500).for_each(|_| simulation.step().unwrap());
    simulation.centre(1)
}

#[test]
fn only_two_geoms_of_one_contact_dimension_meet_without_friction() {
    for floor in ["type='plane'", "type='box' size='5 5 1' pos='0 0 -1'"] {
        for (own, other, slide) in [(1, 1, 1.0), (1, 3, 0.0), (3, 1, 0.0), (3, 3, 0.0)] {
            let end =
                cube_after_a_second(&format!("{floor} condim='{other}'"), &format!("condim='{own}'"), "");
            assert!(end.distance([slide, 0.0, 0.1].into()) < 5e-3, "{floor}: {own} on {other} ends at {end}");
        }
    }
}

#[test]
fn masks_exclusions_and_the_flag_let_a_body_fall_through() {
    let slab = "type='box' size='5 5 1' pos='0 0 -1'";
    for (cube, rest, height) in [
        ("contype='2' conaffinity='1'", "", 0.1),
        ("contype='2' conaffinity='2'", "", -4.9),
        ("", "<contact><exclude body1='cube' body2='floor'/></contact>", -4.9),
        ("", "<contact><exclude body1='floor' body2='cube'/></contact>", -4.9),
        ("", "<option><flag contact='disable'/></option>", -4.9),
    ] {
        assert_relative_eq!(cube_after_a_second(slab, cube, rest).z, height, epsilon = 0.02);
    }
}

#[test]
fn what_cannot_change_the_motion_passes_without_a_word() {
    let looks =
        "<!-- a -- b --><site/><geom type='mesh' mesh='m' contype='0' conaffinity='0' mass='0' condim='6'/>";
    let rest = "<tendon><fixed><joint joint='j' coef='1'/></fixed></tendon><keyframe><key qpos='1'/></keyframe>
        <equality><weld body1='b' active='false'/></equality><sensor><jointpos joint='j'/></sensor><deformable/>
        <default><default class='unused'><geom condim='6'/></default><site size='1'/></default>";
    let text = format!(
        "<!-- First. -->\n<?xml version='1.0'?><!DOCTYPE mujoco>{}",
        scene(&format!("{CART}{looks}"), rest)
    );
    let document = read(&text).unwrap();
    assert!(document.warnings.is_empty());
    let bodies = |document: &Document| format!("{:?}", document.scene.bodies);
    assert_eq!(bodies(&document), bodies(&read(&scene(CART, "")).unwrap()));
    let linkage = &document.scene.linkage;
    assert!(linkage.equalities.is_empty() && linkage.tendons.iter().all(|it| it.joints.is_empty()));
}

#[test]
fn softness_is_named_once_where_it_was_written() {
    let body = "<joint range='0 1' solreflimit='0.1 1'/><geom size='1'/><geom size='2'/>";
    let warnings =
        read(&scene(body, "<default>\n<geom margin='0.01' solimp='0.8 0.8'/></default>")).unwrap().warnings;
    let expected = [(5, "solreflimit"), (9, "margin"), (9, "solimp")];
    assert_eq!(warnings.len(), expected.len());
    warnings.iter().zip(expected).for_each(|(warning, (line, words))| assert_says(warning, line, words));
}

#[test]
fn what_would_change_who_collides_is_named() {
    let floor =
        "<body name='floor'><geom type='plane'/></body><body name='b'><joint/><geom size='1'/></body>";
    let fault = read(&scene(floor, "<contact><exclude body1='floor' body2='b'/></contact>")).unwrap_err();
    assert!(fault.message.contains("cannot be excluded from the ground"), "{}", fault.message);
    let puppet = "<body mocap='true'><body><joint/><geom size='1' contype='-1'/></body></body>";
    assert_says(&read(&scene(puppet, "")).unwrap().warnings[0], 5, "mocap");
}

#[test]
fn a_fault_is_named_with_its_line() {
    let of_body = [
        ("<geom size='0.1' fricton='1'/>", 5, "did you mean \"friction\""),
        ("<geom type='mesh' mesh='m'/>", 5, "no mesh is named \"m\""),
        ("<geom type='ellipsoid' size='1 2'/>", 5, "three radii"),
        ("<geom type='box' size='0.1 0.1'/>", 5, "three half sides"),
        ("<geom size='0,1'/>", 5, "written like 0.25"),
        ("<geom size='nan'/>", 5, "must be 1 to 3 numbers"),
        ("<geom size='1' quat='0 0 0 0'/>", 5, "must not be zero"),
        ("<geom size='1' euler='0 0 1' zaxis='1 0 0'/>", 5, "euler and zaxis both"),
        ("<geom size='1' xyaxes='1 0 0 2 0 0'/>", 5, "xyaxes gives no direction"),
        ("<geom size='1' type='capsule' fromto='1 1 1 1 1 1'/>", 5, "fromto gives no direction"),
        ("<geom size='1' condim='5'/>", 5, "condim=\"5\" is not supported"),
        ("<geom size='1' class='leg'/>", 5, "no class is named \"leg\""),
        ("<geom size='1'><plugin/></geom>", 5, "<plugin>"),
        ("<inertial mass='1' diaginertia='1 1 3'/>", 5, "more than the other two"),
        ("<inertial mass='1' fullinertia='1 1 1 2 0 0'/>", 5, "is negative"),
        ("<joint/><inertial mass='1'/>", 4, "with mass and inertia"),
        ("<joint/>", 4, "needs a geom with mass"),
        ("<joint/><geom type='plane'/>", 5, "a body that moves"),
        ("<joint range='1 -1'/><geom size='1'/>", 5, "from a lower number"),
        ("<geom size='1'/><body><freejoint/><geom size='1'/></body>", 5, "free joint"),
        ("<body name='a'/><body name='a'/>", 5, "already named"),
        ("<replicate count='2'/>", 5, "<replicate>"),
        ("<geom size='1'>", 6, "well-formed"),
        (&"<body a='/>'>".repeat(100_000), 5, "nest more than"),
        (&"<site/>".repeat(100_000), 5, "at most 100000 elements"),
        (&"<geom size='1'/>".repeat(1001), 5, "at most 1000 shapes"),
        (&"<body/>".repeat(1000), 5, "at most 1000 bodies"),
    ];
    for (body, line, words) in of_body {
        assert_says(&read(&scene(body, "")).unwrap_err(), line, words);
    }
    let of_sections = [
        ("<tendon><fixed stiffness='1'><joint joint='j'/></fixed></tendon>", "\"coef\""),
        ("<tendon><spatial range='0 1'><geom geom='g'/></spatial></tendon>", "wraps around a geom"),
        ("<equality><joint joint1='k'/></equality>", "no joint is named \"k\""),
        ("<equality><flex flex='f'/></equality>", "<flex>"),
        ("<contact><pair geom1='a' geom2='b'/></contact>", "no geom is named \"a\""),
        ("<contact><exclude body1='a' body2='b'/></contact>", "no body is named \"a\""),
        ("<actuator><motor joint='k'/></actuator>", "no joint is named \"k\""),
        ("<actuator><motor tendon='t'/></actuator>", "no tendon is named \"t\""),
        ("<actuator><muscle joint='j'/></actuator>", "<muscle>"),
        ("<actuator><general joint='j' dyntype='integrator'/></actuator>", "dyntype=\"integrator\""),
        ("<default><geom adhesion='1'/></default>", "\"adhesion\" is not supported"),
        ("<option><flag clampctrl='disable'/></option>", "clampctrl=\"disable\""),
        ("<compiler eulerseq='xyw'/>", "eulerseq must be"),
        ("<compiler coordinate='global'/>", "global coordinates are not supported"),
        ("<deformable><flex/></deformable>", "<deformable>"),
    ];
    for (sections, words) in of_sections {
        assert_says(&read(&scene(CART, sections)).unwrap_err(), 8, words);
    }
    assert_says(&read("\n<!DOCTYPE a [<!ENTITY b 'c'>]><mujoco/>").unwrap_err(), 2, "defines entities");
    assert_says(&read("<sdf/>").unwrap_err(), 1, "begins with <mujoco>");
}

#[test]
fn the_last_setting_of_a_flag_holds() {
    let flags = "<option><flag contact='disable'/></option><option><flag contact='enable'/></option>";
    assert_relative_eq!(cube_after_a_second("type='plane'", "", flags).z, 0.1, epsilon = 0.02);
}

#[test]
fn an_include_is_found_beside_the_main_file_or_its_own_and_leaves_no_trace() {
    let main = scene("<include file='parts\\cart.xml'/>", "");
    let whole = among(&[
        ("in/main.xml", &main),
        (
            "in/parts/cart.xml",
            "<mujocoinclude><include file='rail.xml'/><include file='mass.xml'/></mujocoinclude>",
        ),
        ("in/parts/rail.xml", "<mujoco><joint name='j' type='slide' axis='2 0 0'/></mujoco>"),
        ("in/parts/mass.xml", "<mujoco><geom size='9'/></mujoco>"),
        ("in/mass.xml", "<mujoco><geom size='0.1' mass='2'/></mujoco>"),
    ]);
    assert_eq!(whole.unwrap().flattened(true), parse(&scene(CART, "")).unwrap().flattened(true));
}

#[test]
fn includes_are_held_to_limits_and_a_fault_in_one_is_named_in_its_own_file() {
    let including = |file: &str, times| {
        format!("<mujoco>\n{}</mujoco>", format!("<include file='{file}'/>").repeat(times))
    };
    let long = format!("<mujoco>{}</mujoco>", " ".repeat(1 << 20));
    for (second, third, file, words) in [
        (including("c", 1), including("b", 1), "c", "b includes itself"),
        (including("d", 1), String::new(), "b", "d: cannot be read"),
        (including("c", 40), "<mujoco/>".to_owned(), "b", "at most 1000 includes"),
        (including("c", 1), long, "b", "at most 16 MB"),
        (including("c", 1), "<mujoco>\n<option timestep='9'/></mujoco>".to_owned(), "c", "timestep must be"),
    ] {
        let files = [("a", &*including("b", 40)), ("b", &second), ("c", &third)];
        let fault = among(&files).and_then(|it| it.scene(None, false)).unwrap_err();
        assert_says(&fault, 2, words);
        assert_eq!(fault.file, Path::new(file));
    }
}
