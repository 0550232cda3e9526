//! Figures have the bones, axes and limits that their files give, however those are saved.

use approx::assert_abs_diff_eq;
use base::Invalid;
use environment::BuildContext;
use genome::GenomeKind;
use physics::{JointId, Pose, Scene, Simulation, Vec3A};
use rabbitstew_body::figure::Bvh;
use rabbitstew_body::{BodyFile, Morphology, kinds};
use serde_json::{Value, json};

use crate::workshop::*;

fn figure(mut settings: Value, file: BodyFile) -> Result<Morphology, Invalid> {
    settings["kind"] = "figure".into();
    let (brain, genome, files) = (brain("dense"), GenomeKind::default(), files(file));
    let context = BuildContext { files: Some(&files), ..BuildContext::new(&*brain, &genome) };
    Ok(founders(&kinds().build(&settings)?.thing.encoding(context)?, 1)[0].1.morphology().clone())
}

fn tip(morphology: &Morphology, simulation: &Simulation, bone: &str) -> Vec3A {
    let part = morphology.part_named(bone).unwrap();
    simulation.pose(part) * morphology.tip(part)
}

/// In weightless space, after its effectors have been held at these values.
fn posed(morphology: &Morphology, values: &[f32]) -> Simulation {
    let mut simulation = floating(morphology);
    for (motor, (effector, value)) in morphology.effectors.iter().zip(values).enumerate() {
        simulation.command(motor, value * effector.scale);
    }
    (0..800).for_each(|_| simulation.step().unwrap());
    simulation
}

#[track_caller]
fn assert_at(found: Vec3A, expected: [f32; 3]) {
    assert!(found.distance(expected.into()) < 2e-3, "{found}, not {expected:?}");
}

#[test]
fn the_built_in_figures_are_as_described() {
    let everything = json!({ "kind": "humanoid", "driven": [] });
    for (body, counts) in
        [(json!({ "kind": "arm" }), [3, 7]), (json!({ "kind": "lamp" }), [4, 3]), (everything, [17, 36])]
    {
        let morphology = morphology(body);
        assert_eq!([morphology.parts.len(), morphology.effectors.len()], counts);
    }
    let person = morphology(json!({ "kind": "humanoid" }));
    assert_eq!(person.effectors.len(), 7);
    assert_abs_diff_eq!(person.mass(), 70.0, epsilon = 0.01);
    assert_abs_diff_eq!(tip(&person, &floating(&person), "head").z, 1.75, epsilon = 0.01);
}

#[test]
fn a_spring_takes_the_arm_to_the_angles_asked_for_and_a_torque_to_its_limits() {
    let arm = morphology(json!({ "kind": "arm", "motor": "position" }));
    // The upper arm straight ahead, and the forearm straight up.
    let raised = posed(&arm, &[-90.0 / 170.0, 0.0, 0.0, -90.0 / 145.0]);
    assert_at(tip(&arm, &raised, "hand"), [0.3, 0.0, 1.4 + 0.27 + 0.16]);

    let arm = morphology(json!({ "kind": "arm", "motor": "torque" }));
    for (push, limit) in [(1.0, 0.0), (-1.0, -145.0)] {
        let elbow = posed(&arm, &[0.0, 0.0, 0.0, push]).joint_position(JointId::of(1), 0);
        assert_abs_diff_eq!(elbow.to_degrees(), limit, epsilon = 0.3);
    }
}

#[test]
fn an_anchored_root_stays_put_while_both_arms_flail() {
    let driven = ["left-upper-arm", "right-upper-arm", "chest"];
    let person =
        morphology(json!({ "kind": "humanoid", "anchored": true, "driven": driven, "motor": "torque" }));
    let (mut scene, mut stream) = (Scene::default(), stream());
    person.add_to(&mut scene, Pose::IDENTITY);
    let mut simulation = Simulation::new(&scene);
    let toe = tip(&person, &simulation, "left-foot");
    for step in 0..1000 {
        for (motor, effector) in person.effectors.iter().enumerate().filter(|_| step % 50 == 0) {
            simulation.command(motor, stream.pick(&[-1.0, 1.0]) * effector.scale);
        }
        simulation.step().unwrap();
        assert!(tip(&person, &simulation, "left-foot").distance(toe) < 1e-5);
    }
    assert!(simulation.motor_work(0) > 50.0);
}

#[test]
fn a_skeleton_keeps_its_names_and_starts_in_its_first_frame_whichever_way_is_up() {
    let z_up = SKELETON.replace("0 100 0", "0 0 100").replace("-90 0 0", "0 0 -90");
    for (text, up) in [(SKELETON, "y"), (&z_up, "z")] {
        let morphology =
            figure(json!({ "skeleton_size": 2, "up": up }), BodyFile::Bvh(Bvh::parse(text).unwrap()))
                .unwrap();
        assert_eq!(
            Vec::from_iter(morphology.parts.iter().map(|it| &*it.name)),
            ["Hips", "rig:Schultergürtel", "Left Elbow"]
        );
        let simulation = floating(&morphology);
        assert_at(
            tip(&morphology, &simulation, "Left Elbow") - simulation.pose(0).translation,
            [0.41, 0.6, 2.0],
        );
        assert!(morphology.is_anchored() && morphology.lowest_point(Pose::IDENTITY) > 0.0);
    }
}

#[test]
fn joints_that_a_study_gives_a_skeleton_turn_about_the_axes_of_its_file() {
    let settings =
        json!({ "driven": ["Left Elbow"], "joints": { "Left Elbow": { "y": [0, 90] } }, "skeleton_size": 1 });
    let morphology = figure(settings, BodyFile::Bvh(Bvh::parse(SKELETON).unwrap())).unwrap();
    let straightened = posed(&morphology, &[1.0]);
    assert_at(
        tip(&morphology, &straightened, "Left Elbow") - straightened.pose(0).translation,
        [0.0, 0.505, 1.0],
    );
}

#[test]
fn a_root_on_the_floor_is_no_pole_and_a_position_takes_the_place_of_an_offset() {
    let text = "HIERARCHY ROOT Floor { OFFSET 0 0 0 JOINT Hips { OFFSET 0 0 0 CHANNELS 3 Xposition Yposition Zposition
        JOINT Leg { OFFSET 1 0 0 End Site { OFFSET 0 -8 0 } } } }\nMOTION Frames: 1 Frame Time: 1\n0 10 0";
    let morphology = figure(json!({ "skeleton_size": 1 }), BodyFile::Bvh(Bvh::parse(text).unwrap())).unwrap();
    assert_at(morphology.parts[1].body.pose.translation, [0.0, 0.0, 1.0]);
    // The end of the leg, less its radius.
    assert_abs_diff_eq!(morphology.lowest_point(Pose::IDENTITY), 0.2 - 0.03, epsilon = 1e-5);
}

#[test]
fn a_skeleton_is_the_same_however_it_is_laid_out() {
    let clean = Bvh::parse(SKELETON).unwrap().to_text();
    let (keywords, spaced) =
        (SKELETON.replace("OFFSET", "offset").replace("Site", "site"), SKELETON.replace('\n', " \t\n\n"));
    let (commas, braces) =
        (SKELETON.replace('.', ","), SKELETON.replace("Hips\n{", "Hips {").replace(": ", ":"));
    for text in [&clean, &keywords, &spaced, &commas, &braces] {
        assert_eq!(Bvh::parse(text).unwrap().to_text(), clean);
    }
}

#[test]
fn a_fault_in_a_skeleton_has_its_line() {
    let deep = format!(
        "HIERARCHY ROOT r {{ OFFSET 0 0 0 {}",
        String::from_iter((0..9999).map(|it| format!("JOINT j{it} {{ OFFSET 1 1 1 ")))
    );
    for (text, line, words) in [
        (SKELETON.replace("30 0 0", "30 0"), 13, "expected a number, and found \"CHANNELS\""),
        (SKELETON.replace("Left Elbow", "Hips"), 10, "two joints are called \"Hips\""),
        (SKELETON.replace("3 Yrot", "3 Wrot"), 13, "expected a channel"),
        (SKELETON.replace("-90 0 0", "-90 0"), 24, "11 numbers, for 12 channels"),
        (SKELETON.replace("MOTION", "ROOT other"), 21, "a second skeleton"),
        (SKELETON[..SKELETON.find("End").unwrap()].to_owned(), 14, "cut short"),
        (deep, 1, "at most 200 bones"),
    ] {
        let fault = Bvh::parse(&text).unwrap_err();
        assert!(fault.0 == line && fault.1.contains(words), "{fault:?}");
    }
}

#[test]
fn no_damage_to_a_skeleton_makes_anything_panic() {
    let (stream, mut simulated) = (&mut stream(), 0);
    for _ in 0..3000 {
        let mut words: Vec<&str> = SKELETON.split(' ').collect();
        for _ in 0..=stream.below(3) {
            let place = stream.below(words.len());
            words[place] =
                stream.pick(&["", "0", "1e7", "1e-8", "-1", "nan", "{", "}", "é", "\n", "JOINT", "End"]);
        }
        if let Ok(Ok(morphology)) =
            Bvh::parse(&words.join(" ")).map(|bvh| figure(json!({}), BodyFile::Bvh(bvh)))
        {
            floating(&morphology).step().unwrap();
            simulated += 1;
        }
    }
    assert!(simulated > 200, "{simulated}");
}

#[test]
fn a_figure_that_cannot_be_is_refused_at_its_key() {
    let drawn = |second: Value, settings: Value| {
        let bones = json!({ "bones": { "root": { "tip": [0, 0, 1] }, "b": second } });
        let fault = figure(settings, BodyFile::Drawing(serde_json::from_value(bones).unwrap())).unwrap_err();
        format!("{}: {fault}", fault.path.join("."))
    };
    let bone = |joint: Value| json!({ "parent": "root", "tip": [1, 0, 0], "joint": joint });
    let hinged = bone(json!({ "y": [-1, 1] }));
    for (fault, words) in [
        (drawn(json!({ "tip": [1, 0, 0] }), json!({})), "bones.b: \"b\" needs a parent"),
        (drawn(json!({ "parent": "rot", "tip": [1, 0, 0] }), json!({})), "did you mean \"root\"?"),
        (drawn(bone(json!({ "w": [-1, 1] })), json!({})), "bones.b.joint.w: a joint turns about x, y and z"),
        (
            drawn(bone(json!({ "x": [10, 90] })), json!({})),
            "bones.b.joint.x: limits count from the starting pose",
        ),
        (drawn(bone(json!({})), json!({})), "no joint that could move"),
        (drawn(hinged.clone(), json!({ "driven": ["root"] })), "body.driven.0: \"root\" is the first bone"),
        (drawn(hinged, json!({ "joints": { "c": {} } })), "body.joints.c: this figure has no bone \"c\""),
    ] {
        assert!(fault.contains(words), "{fault}");
    }
}
