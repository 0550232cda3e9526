//! What URDF means, and that nothing in it is dropped silently. `tests/test_import.py` holds the motion against MuJoCo.

use approx::assert_relative_eq;
use physics::{JointKind, Simulation};
use rabbitstew_body::exchange::RobotOptions;

use crate::mjcf::{assert_says, parse, read, speed_in};

const MASS: &str = "<inertial><mass value='2'/><inertia ixx='1' iyy='1' izz='1'/></inertial>";
const BALL: &str = "<collision><geometry><sphere radius='0.1'/></geometry></collision>";

/// A cart of 2 kg, which is written before the rail that it is on.
fn cart(link: &str, kind: &str, joint: &str) -> String {
    format!(
        "<robot name='r'>\n<link name='cart'>{MASS}\n{link}</link>\n<link name='rail'>{MASS}</link>\n\
         <joint name='j' type='{kind}'><parent link='rail'/><child link='cart'/>\n{joint}</joint>\n</robot>"
    )
}

#[test]
fn a_joint_takes_a_force_up_to_its_effort() {
    let document = read(&cart("", "prismatic", "<limit effort='3'/>")).unwrap();
    let names: Vec<&str> = document.order.iter().map(|&body| &*document.body_names[body]).collect();
    assert_eq!((names, &*document.actuators[0].name), (vec!["cart", "rail"], "j"));
    for (control, speed) in [(1.0, 0.5), (-8.0, -1.5)] {
        let mut simulation = Simulation::new(&document.scene);
        document.actuators[0].control(&mut simulation, control);
        (0..500).for_each(|_| simulation.step().unwrap());
        assert_relative_eq!(simulation.velocity(document.order[0]).0.x, speed, max_relative = 1e-4);
    }
    assert_eq!(speed_in(&cart("", "prismatic", ""), 1.0), 0.0, "the rail is fixed");
}

#[test]
fn a_robots_base_is_loose_unless_it_is_the_world() {
    let text = cart(BALL, "continuous", "<limit effort='3' velocity='4'/><dynamics friction='0.5'/>");
    let (morphology, warnings) = parse(&text).unwrap().robot(&RobotOptions::default()).unwrap();
    assert!(warnings.is_empty() && morphology.parts[0].body.joints[0].kind == JointKind::Free);
    assert_eq!((morphology.mass(), morphology.power(), morphology.frictions[0].torque), (4.0, 3.0, 0.5));
    for (base, mass) in [("file", 4.0), ("omitted", 2.0)] {
        let options = serde_json::from_value(serde_json::json!({ "base": base })).unwrap();
        let (morphology, _) = parse(&text.replace("rail", "world")).unwrap().robot(&options).unwrap();
        assert!(morphology.is_anchored() && morphology.mass() == mass);
    }
}

#[test]
fn what_is_for_another_program_is_named_and_looks_are_not() {
    let looks = "<visual><geometry><mesh filename='package://a.dae'/></geometry></visual>";
    let text = cart(looks, "revolute", "<limit velocity='1'/>")
        .replace("</robot>", "<gazebo/><transmission/></robot>");
    let warnings = parse(&text).unwrap().scene(None, false).unwrap().warnings;
    assert_eq!(warnings.len(), 2);
    assert_says(&warnings[0], 7, "<gazebo>");
    assert_says(&warnings[1], 6, "velocity is not enforced");
}

#[test]
fn what_other_programs_forgive_is_a_warning() {
    for (text, line, words) in [
        (cart("<colision/>", "fixed", ""), 3, "did you mean \"collision\""),
        (cart("", "revolute", "<limit lower='1' upper='1'/>"), 6, "the joint is locked"),
        (cart("", "revolute", "<origin quat_xyzw='0 0 0 1'/>"), 6, "\"quat_xyzw\" is ignored"),
        (cart("", "revolute", "<origin xyz='0 0 0 1'/>"), 6, "the last is ignored"),
        (cart(BALL, "revolute", "").replacen(MASS, "", 1), 2, "weighs 1 kg"),
        (cart("", "revolute", "").replace("izz='1'", "izz='3'"), 4, "more than the other two"),
    ] {
        let warnings = read(&text).unwrap().warnings;
        assert_eq!(warnings.len(), 1, "{warnings:?}");
        assert_says(&warnings[0], line, words);
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    let plain = cart("", "revolute", "");
    let joint = |from, to| {
        format!("<joint name='k' type='fixed'><parent link='{from}'/><child link='{to}'/></joint></robot>")
    };
    for (text, line, words) in [
        (cart(&BALL.replace("sphere radius", "mesh filename"), "fixed", ""), 3, "the mesh \"0.1\""),
        (cart(&BALL.replace("0.1", "${r}"), "fixed", ""), 3, "run xacro"),
        (cart("<xacro:leg xmlns:xacro='http://www.ros.org/wiki/xacro'/>", "fixed", ""), 3, "run xacro"),
        (cart(&BALL.replace("0.1", "0"), "fixed", ""), 3, "a radius above zero"),
        (cart("", "revolut", ""), 5, "did you mean \"revolute\""),
        (cart("", "revolute", "<mimic joint='k'/>"), 6, "no hinge or slider is named \"k\""),
        (cart("", "revolute", "<axis xyz='0 0 0'/>"), 6, "no direction"),
        (plain.replace("link='rail'", "link='rial'"), 5, "did you mean \"rail\""),
        (plain.replace("</robot>", "<link name='loose'/></robot>"), 7, "no joint joins"),
        (plain.replace("</robot>", &joint("rail", "cart")), 7, "only trees"),
        (plain.replace("</robot>", &joint("cart", "rail")), 1, "no joint's child"),
        (plain.replace("link='rail'", "link='cart'"), 2, "a loop of joints"),
    ] {
        assert_says(&read(&text).unwrap_err(), line, words);
    }
}
