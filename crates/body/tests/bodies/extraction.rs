//! The robot that is taken from a file is the file's, and what is left behind is named.

use approx::assert_relative_eq;
use environment::Body;
use physics::{Pose, Scene, Simulation};
use rabbitstew_body::Morphology;
use rabbitstew_body::exchange::RobotOptions;

use crate::mjcf::{assert_says, parse, scene};

/// A loose body with two joints to its one limb.
const LIMBED: &str = "<freejoint/><geom size='0.1'/><body name='arm' pos='1 0 0'><geom size='0.1'/>
    <joint name='a' range='30 90' ref='30'/><joint name='b' type='slide' range='-1 3'/></body>";

fn driven(actuators: &str) -> String {
    scene(LIMBED, &format!("<actuator>{actuators}</actuator>"))
}

fn morphology(text: &str) -> Morphology {
    parse(text).unwrap().robot(&RobotOptions::default()).unwrap().0
}

#[test]
fn an_effector_spans_the_range_of_its_actuator() {
    let sixty = 60_f32.to_radians();
    for (actuator, ends) in [
        ("<motor joint='b' gear='-3'/>", [3.0, -3.0]),
        ("<motor joint='b' gear='3' ctrlrange='0 4' forcerange='-1 2'/>", [0.0, 6.0]),
        ("<position joint='a' kp='5'/>", [0.0, sixty]),
        ("<position joint='b' gear='2' ctrlrange='1 2'/>", [0.5, 1.0]),
        ("<position joint='b' inheritrange='0.5'/>", [0.0, 2.0]),
        ("<velocity joint='a' kv='7' ctrlrange='-1 5'/>", [-1.0, 5.0]),
    ] {
        let options = RobotOptions { about_pose: false, ..RobotOptions::default() };
        let effector = parse(&driven(actuator)).unwrap().robot(&options).unwrap().0.effectors[0];
        let commands = [-1.0, 1.0].map(|level| effector.centre + level * effector.scale);
        assert_relative_eq!(commands[..], ends[..], epsilon = 1e-6);
    }
}

#[test]
fn a_servo_works_about_the_pose_that_the_robot_starts_in() {
    let servo = "<actuator><position joint='a' kp='5'/></actuator>";
    for (key, centre) in [
        ("", 0.0),
        ("<key qpos='0 0 0 1 0 0 0 1 0'/>", 1.0 - 30_f32.to_radians()),
        ("<key qpos='0 0 0 1 0 0 0 1 0' ctrl='1.2'/>", 1.2 - 30_f32.to_radians()),
    ] {
        let effector = morphology(&scene(LIMBED, &format!("{servo}<keyframe>{key}</keyframe>"))).effectors[0];
        assert_relative_eq!([effector.centre, effector.scale][..], [centre, 0.5][..], epsilon = 1e-6);
    }
}

#[test]
fn each_effector_of_a_part_has_its_own_name() {
    let text = driven("<motor joint='b'/><motor joint='a' name='elbow'/><velocity joint='b'/>");
    assert_eq!(morphology(&text).effector_names(), ["arm.motor.1", "elbow.motor", "arm.motor.1-2"]);
}

#[test]
fn two_robots_meet_each_other_whatever_keeps_their_own_parts_apart() {
    // The tail lies inside the trunk, and is not its neighbour.
    let body = "<freejoint/><geom size='0.2'/><body name='hip'><joint name='j'/><geom size='0.01'/>
        <body name='tail' pos='0.1 0 0'><joint/><geom size='0.1'/></body></body>";
    for (rest, pairs) in [
        ("", 1),
        ("<default><geom conaffinity='0'/></default>", 0),
        ("<contact><exclude body1='trunk' body2='tail'/></contact>", 0),
    ] {
        let text = scene(body, &format!("<actuator><motor joint='j'/></actuator>{rest}"));
        let (morphology, mut both) =
            (morphology(&text.replace("<body>", "<body name='trunk'>")), Scene::default());
        morphology.add_to(&mut both, Pose::IDENTITY);
        morphology.add_to(&mut both, Pose::translation(0.0, 0.39, 0.0));
        let found = Simulation::new(&both).overlapping(1e-3);
        let count = |a, b| found.iter().filter(|it| it.contains(&Some(a)) && it.contains(&Some(b))).count();
        assert_eq!([count(0, 2), count(3, 5), count(0, 3)], [pairs, pairs, 1], "{rest}");
    }
}

#[test]
fn an_anchored_robot_keeps_its_height_over_the_floor_and_the_rest_is_named() {
    let text = "<mujoco>\n<option density='1000'/><worldbody>\n<geom type='plane' pos='0 0 -1'/><geom type='hfield'/>
        <body><freejoint/><geom size='1'/></body>
        <body pos='5 5 1'><body pos='0 0 0.5'><joint name='j' type='slide'/>
        <geom size='0.1' friction='2'/></body></body></worldbody><actuator><motor joint='j'/></actuator></mujoco>";
    let description = parse(text).unwrap();
    let (morphology, of_robot) = description.robot(&RobotOptions::default()).unwrap();
    let warnings = [description.check_robot().unwrap(), of_robot].concat();
    assert_eq!(
        (morphology.parts.len(), morphology.parts[0].body.pose.translation),
        (2, [0.0, 0.0, 2.0].into())
    );
    let expected = [(2, "any fluid"), (5, "anchored"), (3, "this and 2 more are no part")];
    assert_eq!(warnings.len(), expected.len());
    warnings.iter().zip(expected).for_each(|(warning, (line, words))| assert_says(warning, line, words));
}

#[test]
fn a_file_that_holds_no_one_robot_is_refused() {
    let twin = "<worldbody><body><joint name='c' type='ball'/><geom size='1'/></body></worldbody>";
    for (text, line, words) in [
        (driven(""), 1, "nothing to drive"),
        (
            driven("<motor joint='a'/><motor joint='c'/>").replace("</mujoco>", &format!("{twin}</mujoco>")),
            9,
            "a second robot",
        ),
        (
            scene("", &format!("{twin}<actuator><motor joint='c' gear='1 1'/></actuator>")),
            8,
            "along one axis",
        ),
    ] {
        assert_says(&parse(&text).unwrap().robot(&RobotOptions::default()).unwrap_err(), line, words);
    }
}
