//! A recording survives being written as a log and read again.

use base64::Engine;
use glam::Vec3A;
use glamx::Pose3A;
use rabbitstew_replay::{Colour, Contact, Contestant, Form, Object, Recording, Role, Signal, review};
use serde_json::{Value, json};

use crate::read;

/// A ball that rolls past a hill of two triangles.
fn recording() -> Recording {
    let object = |name: &str, form, role, poses| Object {
        name: name.into(),
        form,
        role,
        poses,
        colour: Colour::GREY,
        touches: Vec::new(),
    };
    let path: Vec<Vec3A> = (0..3).map(|frame| Vec3A::new(frame as f32, 0.0, 0.5)).collect();
    let poses = path.iter().copied().map(Pose3A::from_translation).collect();
    let touch = Contact { frame: 1, is_ground: true, point: Vec3A::X, force: Vec3A::Z };
    let ball =
        Object { touches: vec![touch], ..object("ball", Form::Sphere { radius: 0.5 }, Role::Part(0), poses) };
    let [a, b, c, d] = [[1.0, 1.0, 0.0], [3.0, 1.0, 0.0], [3.0, 2.0, 0.25], [1.0, 2.0, 0.0]].map(Vec3A::from);
    let hills = object("hills", Form::Mesh(vec![[a, b, c], [a, c, d]]), Role::Prop, vec![Pose3A::IDENTITY]);
    let signals = vec![Signal { name: "speed".into(), part: None, unit: "m/s", values: vec![1.0; 3] }];
    let contestant =
        Contestant { name: "ball".into(), score: Some(2.0), centre: path, signals, ..Contestant::default() };
    Recording {
        interval: 1.0,
        objects: vec![ball, hills],
        contestants: vec![contestant],
        ..Recording::default()
    }
}

/// The log, which must read without a warning and be written the same again.
fn logged(recording: &Recording) -> Value {
    let text = review::write(recording);
    let (log, warnings) = read(&text).unwrap();
    assert!(warnings.is_empty() && log.has_meshes(), "{warnings:?}");
    assert_eq!(log.write(), text);
    serde_json::from_str(&text).unwrap()
}

#[test]
fn a_surface_is_carried_in_the_log_with_y_up_and_a_box_stands_in_for_it() {
    let log = logged(&recording());
    let hills = &log["objects"][1];
    assert_eq!((&hills["mesh"], &hills["scale"]), (&json!("cube"), &json!([6.0, 0.5, 4.0])));

    let address =
        log["rabbitstew"]["meshes"][hills["rabbitstew"]["mesh"].as_str().unwrap()].as_str().unwrap();
    let stl = base64::prelude::BASE64_STANDARD.decode(address.split_once(',').unwrap().1).unwrap();
    // In binary STL, 84 bytes come first. Each triangle has 50: a normal, three corners, and two spare.
    let corners = stl[84..].chunks(50).flat_map(|triangle| triangle[12..48].chunks(4));
    let numbers: Vec<f32> = corners.map(|bytes| f32::from_le_bytes(bytes.try_into().unwrap())).collect();
    let [a, b, c, d] = [[1.0, 0.0, -1.0], [3.0, 0.0, -1.0], [3.0, 0.25, -2.0], [1.0, 0.0, -2.0]];
    assert_eq!(numbers, [a, b, c, a, c, d].concat());
}

#[test]
fn a_lightened_recording_loses_its_plots_and_contacts_and_nothing_else() {
    let (mut full, light) = (logged(&recording()), logged(&recording().lightened()));
    assert!(full["objects"][0]["rabbitstew"].as_object_mut().unwrap().shift_remove("contacts").is_some());
    assert!(full["rabbitstew"]["contestants"][0].as_object_mut().unwrap().shift_remove("signals").is_some());
    assert_eq!(full, light);
}
