//! A swarm's recording is a sound Review log, from which another reader gets back what was recorded.

mod decoder;
mod meadow;

use std::f64::consts::TAU;

use rabbitstew_replay::swarm::{RoverState, SwarmRecording};
use rabbitstew_replay::{Recording, review};
use serde_json::{Value, json};

use self::decoder::{Decoded, decode};
use self::meadow::{Meadow, TRAIL};
use crate::read;

/// The log, which must read without a warning and be written the same again, and whether it is only compact.
fn logged(recording: &Recording) -> (Value, bool) {
    let text = review::write(recording);
    let (log, warnings) = read(&text).unwrap();
    assert!(warnings.is_empty(), "{warnings:?}");
    let is_only_compact = log.has_only_compact_swarm();
    assert!(log.write() == text);
    (serde_json::from_str(&text).unwrap(), is_only_compact)
}

/// In radians.
fn angle_between(a: f64, b: f64) -> f64 {
    ((a - b + TAU / 2.0).rem_euclid(TAU) - TAU / 2.0).abs()
}

fn assert_same_rovers(decoded: &Decoded, seen: &[Vec<RoverState>], metres: f64, degrees: f64) {
    assert_eq!(
        decoded.frames.iter().map(Vec::len).collect::<Vec<_>>(),
        seen.iter().map(Vec::len).collect::<Vec<_>>()
    );
    for (got, rover) in decoded.frames.iter().flatten().zip(seen.iter().flatten()) {
        let state = rover.role + 16 * u8::from(rover.is_laden);
        assert_eq!((got.id, got.group, got.state), (rover.id as usize, rover.group.into(), state));
        assert!((0..2).all(|axis| (got.position[axis] - rover.position[axis]).abs() <= metres));
        let error = angle_between(f64::from(got.heading) / 256.0 * TAU, rover.heading.into()).to_degrees();
        assert!(error < if got.signals.is_some() { 0.71 } else { degrees });
    }
}

#[test]
fn rovers_come_back_through_births_deaths_and_the_edges_of_a_torus() {
    let mut meadow = Meadow::new([20, 12], 30);
    meadow.turnover = 2;
    let (recording, seen) = meadow.clone().record(40, None);
    assert_eq!(recording.frames(), 40);
    assert_same_rovers(&decode(&logged(&recording).0), &seen, 1.0 / 128.0, 0.71);
    assert!(review::write(&recording) == review::write(&meadow.record(40, None).0));
}

#[test]
fn colours_and_words_are_exact_and_lengths_are_near() {
    let (recording, seen) = Meadow::new([20, 12], 10).record(5, None);
    for (got, rover) in decode(&logged(&recording).0).frames.iter().flatten().zip(seen.iter().flatten()) {
        let (got, given) = (got.signals.as_ref().unwrap(), meadow::signals(rover));
        assert_eq!(got.len(), given.len());
        assert!(got.iter().zip(&given).all(|(a, b)| (a - b).abs() <= b.abs() / 4096.0));
        assert!(rover.group == 1 || [0, 7, 12].iter().all(|&place| got[place] == given[place]));
    }
}

#[test]
fn a_layer_is_stored_when_it_changes_and_an_empty_one_never() {
    let mut meadow = Meadow::new([20, 12], 10);
    let layers = decode(&logged(&meadow.record(6, None).0).0).layers;
    let frames = |name: &str| layers[name].iter().map(|picture| picture.frame).collect::<Vec<_>>();
    assert_eq!(
        [frames("ground"), frames("colour"), frames("scent")],
        [vec![0], vec![0], vec![1, 2, 3, 4, 5]]
    );
    assert!(!layers.contains_key("light"));
    assert_eq!((layers["ground"][0].values[5 * 20 + 2], layers["colour"][0].values[20 + 7]), (255, 201));

    let scent = &layers["scent"][4];
    for (at, (&byte, &direction)) in scent.values.iter().zip(&scent.directions).enumerate() {
        let [amount, x, y] = [TRAIL, 4, 5].map(|layer| {
            meadow.rows[layer][at / scent.columns].get(at % scent.columns).map_or(0.0, |&it| f64::from(it))
        });
        assert!((f64::from(byte) / 255.0 - (amount / scent.peak).sqrt()).abs() < 0.01);
        assert_eq!(direction == 0, amount == 0.0);
        assert!(
            amount == 0.0 || angle_between(f64::from(direction - 1) / 32.0 * TAU, libm::atan2(y, x)) < 0.1
        );
    }
}

#[test]
fn a_tape_that_is_cut_short_has_its_layers_up_to_date_in_its_last_frame() {
    // With so many frames expected, there is room for a picture only now and then.
    let mut meadow = Meadow::new([20, 12], 10);
    let mut tape = SwarmRecording::new(meadow.setting(), 1_000_000, 10, None);
    for _ in 0..5 {
        meadow.step();
        tape.add(&meadow);
    }
    let pictures = |tape: &SwarmRecording| {
        let recording = Recording { interval: 1.0, swarm: Some(tape.clone()), ..Recording::default() };
        let log = serde_json::from_str(&review::write(&recording)).unwrap();
        decode(&log).layers["scent"].iter().map(|picture| picture.frame).collect::<Vec<_>>()
    };
    assert_eq!(pictures(&tape), [0]);
    tape.cut_short(&meadow);
    assert_eq!(pictures(&tape), [0, 4]);
}

#[test]
fn a_small_swarm_is_also_objects_which_have_no_size_while_they_are_absent() {
    let mut meadow = Meadow::new([20, 12], 3);
    meadow.turnover = 1;
    let (recording, seen) = meadow.record(3, None);
    let (log, is_only_compact) = logged(&recording);
    assert!(!is_only_compact);
    let objects = log["objects"].as_array().unwrap();
    let names: Vec<_> = objects.iter().map(|object| object["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["rover-0", "rover-1", "rover-2", "rover-3", "rover-4", "wall-1", "floor"]);
    assert_eq!(
        [&objects[5]["translation"], &objects[5]["scale"]],
        [&json!([-6.5, 0.5, -1.0]), &json!([3.0, 1.0, 4.0])]
    );

    let (frames, nothing) = (&log["frames"], json!([0.0, 0.0, 0.0]));
    let dead = (0..3).find(|&id| seen[1].iter().all(|rover| rover.id != id)).unwrap();
    assert_eq!([&frames[0]["rover-4"]["s"], &frames[1][format!("rover-{dead}")]["s"]], [&nothing; 2]);
    assert_eq!(frames[2]["rover-4"]["s"], json!([0.8, 0.4, 0.5]));
    let (last, [x, y]) = (&frames[1][format!("rover-{}", seen[1][0].id)], seen[1][0].position);
    assert!((last["t"][0].as_f64().unwrap() - (x - 10.0)).abs() < 0.01);
    assert!((last["t"][2].as_f64().unwrap() + (y - 6.0)).abs() < 0.01);
}

#[test]
fn a_million_and_a_half_rover_frames_with_a_busy_trail_fit_in_six_megabytes() {
    let (recording, seen) = Meadow::new([400, 400], 10_000).record(150, Some(9_000));
    let (log, is_only_compact) = logged(&recording);
    assert!(is_only_compact && log["objects"].as_array().unwrap().len() == 1);
    assert!(log.to_string().len() < 6_000_000, "{}", log.to_string().len());

    let decoded = decode(&log);
    assert_same_rovers(&decoded, &seen, 1.0 / 16.0, 5.7);
    let has_signals = |id: usize| decoded.frames.iter().all(|rovers| rovers[id].signals.is_some());
    assert_eq!([0, 4, 9_000, 9_001].map(has_signals), [true, true, true, false]);
    assert_eq!(decoded.layers["scent"].last().unwrap().frame, 149);
}

#[test]
fn a_still_of_the_largest_map_has_coarse_layers_and_the_chosen_rover() {
    let (recording, seen) = Meadow::new([8192, 8191], 500).record(1, Some(499));
    let (log, is_only_compact) = logged(&recording);
    let decoded = decode(&log);
    assert_same_rovers(&decoded, &seen, 1.0 / 16.0, 0.71);
    assert!(is_only_compact && decoded.frames[0][499].signals.is_some());
    // The wall covers 12 of the first cell's 16 × 16 square metres.
    let ground = &decoded.layers["ground"][0];
    assert_eq!((ground.columns, ground.values[0], decoded.layers["colour"][0].values[0]), (512, 12, 201));
}

#[test]
fn a_tape_without_frames_is_a_log_of_one_empty_frame() {
    let tape = SwarmRecording::new(Meadow::new([20, 12], 0).setting(), 0, 0, None);
    let recording = Recording { interval: 1.0, swarm: Some(tape), ..Recording::default() };
    assert!(matches!(&decode(&logged(&recording).0).frames[..], [only] if only.is_empty()));
}
