use glam::dvec2;
use rabbitstew_picture::{Renderer, View};
use replay::swarm::{Group, Holds, IoSpec, Layer, Moment, RoverState, Setting, SwarmRecording};
use replay::{Recording, review};
use serde_json::{Value, json};

use crate::{blob, mostly, read};

/// A map of 20 by 10 m, with a block of wall from (2, 6) to (6, 9).
struct Field(Vec<RoverState>);

impl Moment for Field {
    fn rovers(&self) -> Vec<RoverState> {
        self.0.clone()
    }

    fn signals(&self, _: u32) -> Vec<f32> {
        vec![0.5]
    }

    fn row(&self, _: usize, y: u32) -> &[f32] {
        const WALLED: [f32; 20] =
            [0., 0., 1., 1., 1., 1., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0.];
        if (6..9).contains(&y) { &WALLED } else { &[] }
    }

    fn directions(&self, _: usize, _: u32) -> [&[f32]; 2] {
        [&[]; 2]
    }
}

fn rover(id: u32, position: [f64; 2]) -> RoverState {
    RoverState { id, group: 0, position, heading: 0.0, role: 0, is_laden: false }
}

fn log(frames: &[Vec<RoverState>]) -> Value {
    let io_spec =
        IoSpec { instruments: Vec::new(), effectors: vec!["forward".into()], speed: 1.0, turn_rate: 1.0 };
    let setting = Setting {
        size: [20, 10],
        is_torus: true,
        groups: vec![Group { name: "rovers".into(), io_spec, roles: Vec::new() }],
        layers: vec![Layer { name: "ground".into(), holds: Holds::Walls }],
    };
    let mut tape = SwarmRecording::new(setting, frames.len(), frames[0].len(), None);
    frames.iter().for_each(|rovers| tape.add(&Field(rovers.clone())));
    let recording = Recording { interval: 1.0, swarm: Some(tape), ..Recording::default() };
    serde_json::from_str(&review::write(&recording)).unwrap()
}

#[test]
fn walls_and_rovers_are_where_the_map_has_them_and_a_rover_takes_the_short_way_round_a_torus() {
    let log = read(&log(&[vec![rover(0, [14.0, 2.0])], vec![rover(0, [2.0, 4.0])]]));
    let image = Renderer::new(&log).unwrap().draw(0.5, &View::of_size([400, 400]));
    let metre = 0.96 * 400.0 / 20.0;
    let on_map = |point| (point - dvec2(200.0, 200.0)) / dvec2(metre, -metre) + dvec2(10.0, 5.0);
    let (area, wall) = blob(&image, |[_, _, blue]| f64::from(blue < 0.45));
    assert!(on_map(wall).distance(dvec2(4.0, 7.5)) < 0.1 && (area / (metre * metre) - 12.0).abs() < 0.5);
    assert!(on_map(blob(&image, mostly(2)).1).distance(dvec2(18.0, 3.0)) < 0.15);
}

#[test]
fn a_swarm_too_large_for_objects_is_played_back_through_its_births_and_deaths() {
    let state = |frame: u32, id: u32| RoverState {
        heading: (id + frame) as f32 % 6.0,
        role: ((id + frame) % 9) as u8,
        is_laden: (id + frame).is_multiple_of(2),
        ..rover(id, [f64::from((7 * id + 13 * frame) % 20), f64::from((id + 3 * frame) % 10)])
    };
    let living = |frame| (0..300 + 50 * frame).filter(move |id| id % 5 >= frame || *id >= 300);
    let frames = Vec::from_iter((0..4).map(|frame| Vec::from_iter(living(frame).map(|id| state(frame, id)))));
    let log = read(&log(&frames));
    assert!(log.has_only_compact_swarm());
    let swarm = log.swarm().unwrap().unwrap();
    for (frame, rovers) in frames.iter().enumerate() {
        assert_eq!(swarm.rovers(frame).count(), rovers.len());
        for (played, real) in swarm.rovers(frame).zip(rovers) {
            assert_eq!((played.id, played.role, played.is_laden), (real.id, real.role, real.is_laden));
            assert!(glam::DVec2::from(played.position).distance(real.position.into()) < 1.0 / 64.0);
            assert!((played.heading - real.heading).abs() < 0.013);
        }
    }
    let image = Renderer::new(&log).unwrap().draw(3.0, &View::of_size([200, 100]));
    assert!(blob(&image, |[red, _, blue]| f64::from((red - blue).abs() > 0.25)).0 > 100.0);
}

#[test]
fn a_damaged_swarm_is_refused() {
    let sound = log(&[vec![rover(0, [1.0, 1.0])], vec![rover(0, [2.0, 1.0])]]);
    for (key, value) in [
        ("/rabbitstew/swarm/data", json!("AAAA")),
        ("/rabbitstew/swarm/bytes", json!(5)),
        ("/rabbitstew/swarm/bytes", json!(1_u64 << 40)),
        ("/rabbitstew/swarm/size", json!([0, 10])),
        ("/rabbitstew/swarm/size", json!([60_000, 60_000])),
        ("/rabbitstew/swarm/stepsPerMetre", json!(0)),
        ("/rabbitstew/swarm/groups", json!([])),
        ("/rabbitstew/swarm/layers/0/cell", json!(0)),
        ("/rabbitstew/swarm/layers/0/peaks", json!([])),
        ("/frames", json!(vec![json!({}); 500])),
    ] {
        let mut damaged = sound.clone();
        *damaged.pointer_mut(key).unwrap() = value;
        assert!(
            Renderer::new(&read(&damaged)).is_err_and(|it| it.starts_with("rabbitstew.swarm: ")),
            "{key}"
        );
    }
}
