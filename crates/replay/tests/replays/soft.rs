//! Soft bodies come back from a log as they were recorded, and Review gets boxes in their place.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{Vec2, vec2};
use rabbitstew_replay::{Contestant, Material, Recording, Role, SoftBody, Voxel, review};
use serde_json::{Value, json};

use crate::read;

/// A body with voxels of 0.1 m, from rows of Evolution Gym's codes. `place` moves a point in a frame.
fn body(role: Role, rows: &[&str], frames: usize, place: impl Fn(Vec2, f32) -> Vec2) -> SoftBody {
    use Material::*;
    let (mut grid, mut voxels) = (Vec::new(), Vec::new());
    for (y, row) in rows.iter().rev().enumerate() {
        for (x, code) in row.bytes().enumerate().filter(|(_, code)| *code != b'0') {
            let corners = [(x, y + 1), (x + 1, y + 1), (x + 1, y), (x, y)].map(|corner| {
                grid.extend((!grid.contains(&corner)).then_some(corner));
                grid.iter().position(|&it| it == corner).unwrap() as u32
            });
            let materials = [Rigid, Soft, HorizontalActuator, VerticalActuator, Fixed];
            voxels.push(Voxel { material: materials[usize::from(code - b'1')], corners });
        }
    }
    let actuators = voxels.iter().filter(|it| it.material.is_actuator()).count();
    let points = |frame| {
        grid.iter().map(|&(x, y)| place(0.1 * vec2(x as f32, y as f32), frame as f32).into()).collect()
    };
    let commands = |frame| (0..actuators).map(|it| libm::sinf(0.3 * frame as f32 + it as f32)).collect();
    let (points, actuation) = ((0..frames).map(points).collect(), (0..frames).map(commands).collect());
    SoftBody { name: "body".into(), role, voxels, points, actuation }
}

/// A robot of 25 voxels that wobbles along for 500 frames.
fn walker() -> SoftBody {
    body(Role::Part(0), &["33333", "32123", "44244", "42124", "41114"], 500, |point, frame| {
        let wobble = |phase: f32| 0.02 * libm::sinf(0.3 * frame + phase);
        point + vec2(0.015 * frame + wobble(9.0 * point.y), wobble(7.0 * point.x))
    })
}

/// The text of a log, which must read without a warning and be written the same again.
fn logged(soft_bodies: Vec<SoftBody>) -> String {
    let contestants = vec![Contestant::named("robot")];
    let text = review::write(&Recording { interval: 0.02, soft_bodies, contestants, ..Recording::default() });
    let (log, warnings) = read(&text).unwrap();
    assert!(warnings.is_empty() && log.write() == text, "{warnings:?}");
    text
}

#[test]
fn the_stream_is_small_and_holds_the_motion_as_the_manual_lays_it_out() {
    let robot = walker();
    let text = logged(vec![robot.clone(), body(Role::Prop, &[&"5".repeat(100)], 500, |point, _| point)]);
    assert!(text.len() < 100_000, "{}", text.len());
    let log: Value = serde_json::from_str(&text).unwrap();
    let [soft, ground] = [0, 1].map(|it| &log["objects"][it]["rabbitstew"]["soft"]);
    assert_eq!([&soft["points"], &soft["frames"], &ground["frames"]], [36, 500, 1]);

    let (stream, mut bytes) = (BASE64_STANDARD.decode(soft["data"].as_str().unwrap()).unwrap(), Vec::new());
    flate2::read::ZlibDecoder::new(&stream[..]).read_to_end(&mut bytes).unwrap();
    let count = (72 + robot.actuation[0].len()) * 500;
    assert_eq!(bytes.len(), 4 * count);
    for column in 0..count / 500 {
        let (mut last, mut before) = (0, 0);
        for frame in 0..500 {
            let code: i64 =
                (0..4).map(|it| i64::from(bytes[it * count + column * 500 + frame]) << (8 * it)).sum();
            let change = if code % 2 == 0 { code / 2 } else { -(code + 1) / 2 };
            // The first frame's rate of change is its value, since everything before it is 0.
            (before, last) = (last, 2 * last - before + change);
            let recorded = match column.checked_sub(72) {
                None => 1e4 * robot.points[frame][column / 2][column % 2],
                Some(actuator) => 100.0 * robot.actuation[frame][actuator],
            };
            assert!((last as f32 - recorded).abs() < 0.51, "column {column}, frame {frame}");
        }
    }
}

#[test]
fn a_table_has_the_points_and_commands_and_a_blown_up_point_stays_where_it_was() {
    let mut robot = body(Role::Part(0), &["13"], 3, |point, frame| point + frame);
    robot.points[2][0] = [f32::NAN, 1e30];
    let (log, mut rows) = (read(&logged(vec![robot])).unwrap().0, Vec::new());
    log.trace(&mut |row| rows.push(row.to_vec()));
    let column = |name: &str| {
        let at = rows[0].iter().position(|it| it == name).unwrap();
        Vec::from_iter(rows[1..].iter().map(|row| &*row[at]))
    };
    assert_eq!(rows[0].len(), 1 + 12 + 1);
    assert_eq!(column("body.point-0.x"), ["0", "1", "1"]);
    assert_eq!(column("body.point-1.y"), ["0.1", "1.1", "2.1"]);
    assert_eq!(column("body.voxel-1.command"), ["0", "0.3", "0.56"]);
}

#[test]
fn reviews_box_turns_and_stretches_with_the_robot() {
    let (sine, cosine) = libm::sincosf(1.0);
    let moved = |point: Vec2, frame: f32| match frame {
        0.0 => point,
        _ => vec2(cosine, sine).rotate((point - vec2(0.2, 0.1)) * vec2(1.5, 1.0)) + vec2(3.0, 2.0),
    };
    let log: Value =
        serde_json::from_str(&logged(vec![body(Role::Part(0), &["1111"; 2], 2, moved)])).unwrap();
    // The sine and the cosine of half a radian.
    let expected = json!({"t": [3.0, 2.0, 0.0], "r": [0.0, 0.0, 0.479, 0.878], "s": [0.6, 0.2, 0.16]});
    assert_eq!(log["frames"][1]["body"], expected);
}

#[test]
fn still_terrain_is_merged_into_boxes_and_each_span_of_a_bridge_is_one_more() {
    let sagging = |point: Vec2, frame: f32| {
        let is_free = point.y > 0.25 && [0.2, 0.5].iter().any(|x| (point.x - x).abs() < 0.01);
        point - Vec2::Y * if is_free { 0.01 * frame } else { 0.0 }
    };
    let text = logged(vec![body(Role::Prop, &["5225225", "5005005", "5005005", "5555555"], 2, sagging)]);
    let log: Value = serde_json::from_str(&text).unwrap();
    let objects = log["objects"].as_array().unwrap();
    let area = |it: &Value| it["scale"][0].as_f64().unwrap() * it["scale"][1].as_f64().unwrap();
    assert_eq!(objects.iter().filter(|it| it["static"] == true).count(), 4);
    assert_eq!(objects.len(), 4 + 2);
    assert!((objects.iter().map(area).sum::<f64>() - 0.2).abs() < 1e-6);
    assert_eq!(read(&text).unwrap().0.parts().count(), 1, "only Review draws the boxes");
}

#[test]
fn the_limits_are_on_all_bodies_together() {
    let log = |bodies: usize, frames: usize, voxels: usize| {
        let corners = vec![[0, 1, 2, 3]; voxels];
        let soft = json!({"depth": 1, "materials": vec![1; voxels], "corners": corners, "points": 100, "frames": frames,
            "data": "eJxjYBgFo2AU4AIAAyAAAQ=="});
        let object =
            |it: usize| json!({"name": it.to_string(), "mesh": "cube", "rabbitstew": {"soft": soft}});
        let objects = Vec::from_iter((0..bodies).map(object));
        read(&json!({"timeStep": 1, "objects": objects, "frames": vec![json!({}); frames]}).to_string())
    };
    assert!(log(2, 1, 5000).is_ok());
    assert!(log(2, 1, 5001).unwrap_err().message.contains("limit of 10000 voxels"));
    assert!(log(1, 100_001, 1).unwrap_err().message.contains("limit of 20000000 stored numbers"));
}

#[test]
fn a_driver_gets_the_points_and_commands_of_a_snapshot() {
    let soft_bodies =
        vec![SoftBody { actuation: vec![vec![0.5]], ..body(Role::Prop, &["3"], 1, |point, _| point) }];
    let poses = review::Log::from(&Recording { soft_bodies, ..Recording::default() }).write_poses();
    let frame: Value = serde_json::from_str(&poses).unwrap();
    assert_eq!(frame["body"]["soft"], json!([0.0, 0.1, 0.1, 0.1, 0.1, 0.0, 0.0, 0.0, 0.5]));
}
