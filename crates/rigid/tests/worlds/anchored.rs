//! A robot that its file holds to the world stays on its rails, wherever a world starts it.

use std::path::Path;

use approx::assert_relative_eq;
use body::Morphology;
use body::exchange::Description;
use serde_json::json;

use crate::fixtures::*;

/// A ball of 2 kg on two rails, 0.5 m over its floor. A motor of 0 to 4 N pushes it along the second.
fn slider() -> Morphology {
    let text = "<mujoco><worldbody><geom type='plane' pos='0 0 1'/><body pos='7 0 1.5'>
        <joint type='slide' axis='0 0 1'/><joint name='x' type='slide' axis='1 0 0' range='-2 6'/>
        <geom size='0.1' mass='2'/></body></worldbody>
        <actuator><motor joint='x' gear='4' ctrlrange='0 1'/></actuator></mujoco>";
    let description = Description::parse(text, Path::new("slider.xml"), &|_| unreachable!()).unwrap();
    let mut files = Files::default();
    files.insert(
        String::new(),
        std::sync::Arc::new(body::BodyFile::Robot(Box::new(
            description.robot(&Default::default()).unwrap().0,
        ))),
    );
    design_from(json!({ "kind": "file", "sensors": ["joint-angle"] }), &files)
}

#[test]
fn it_falls_onto_the_worlds_ground_and_half_its_motors_range_drives_it() {
    let world = world(json!({ "kind": "walk", "seconds": 2, "friction": 0, "heading_degrees": 0 }));
    let measures = solo(&world, &scripted(&world, slider(), |_, _| [0.0]));
    assert_relative_eq!(measures("forward"), 2.0, max_relative = 0.01);
    assert_relative_eq!(measures("peak"), 0.5, epsilon = 0.01);
    assert_relative_eq!(measures("height"), 0.1, epsilon = 0.005);
}

#[test]
fn its_sensor_reads_the_driven_joint_from_the_middle_of_its_range() {
    let world = world(json!({ "kind": "walk", "seconds": 2, "friction": 0, "heading_degrees": 0 }));
    assert_eq!(readings(&world, &[&limp(&world, slider())], 0, TRIAL), [-0.5]);
    // It reaches 0.5 m at 1 m/s after a second, and then coasts.
    let coasting = scripted(&world, slider(), |_, sensors| [if sensors[0] < -0.375 { 0.0 } else { -1.0 }]);
    assert_relative_eq!(solo(&world, &coasting)("forward"), 1.5, max_relative = 0.03);
}

#[test]
fn in_a_contest_each_has_its_rails_towards_the_centre() {
    let world = world(json!({ "seconds": 1, "friction": 0, "heading_degrees": 0 }));
    let robots = [0.0, 1.0].map(|level| scripted(&world, slider(), move |_, _| [level]));
    for swapped in [false, true] {
        let results = play(&world, &robots.each_ref(), Trial { swapped, ..TRIAL });
        for (result, distance) in results.iter().zip([1.5, 1.0]) {
            assert_relative_eq!(measure(&world, result, "distance"), distance, epsilon = 0.01);
        }
    }
}
