//! A reader of the compact recording that knows only what `docs/log-format.md` says.

use std::collections::BTreeMap;
use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

#[derive(Clone, Debug, Default)]
pub(super) struct Rover {
    pub id: usize,
    pub group: usize,
    /// In metres.
    pub position: [f64; 2],
    /// In 256ths of a turn.
    pub heading: u8,
    pub state: u8,
    pub signals: Option<Vec<f32>>,
    steps: [u16; 2],
}

pub(super) struct Picture {
    pub frame: usize,
    pub peak: f64,
    pub columns: usize,
    pub values: Vec<u8>,
    pub directions: Vec<u8>,
}

pub(super) struct Decoded {
    pub frames: Vec<Vec<Rover>>,
    pub layers: BTreeMap<String, Vec<Picture>>,
}

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> &'a [u8] {
        self.0.split_off(..count).unwrap()
    }

    fn number(&mut self) -> usize {
        let byte = usize::from(self.take(1)[0]);
        if byte < 128 { byte } else { byte - 128 + 128 * self.number() }
    }

    fn list(&mut self) -> Vec<usize> {
        let mut list: Vec<usize> = Vec::new();
        for _ in 0..self.number() {
            list.push(list.last().map_or(0, |last| last + 1) + self.number());
        }
        list
    }
}

fn whole(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub(super) fn decode(log: &Value) -> Decoded {
    let swarm = &log["rabbitstew"]["swarm"];
    let (packed, mut data) = (BASE64_STANDARD.decode(swarm["data"].as_str().unwrap()).unwrap(), Vec::new());
    flate2::read::ZlibDecoder::new(&packed[..]).read_to_end(&mut data).unwrap();
    assert_eq!(data.len(), whole(&swarm["bytes"]));
    let mut bytes = Bytes(&data);
    let mut frames = roster(&mut bytes, items(&log["frames"]).len());
    motion(&mut bytes, &mut frames, whole(&swarm["stepsPerMetre"]));
    signals(&mut bytes, &mut frames, &swarm["groups"]);
    let named =
        |layer: &Value| (layer["name"].as_str().unwrap().into(), pictures(&mut bytes, layer, &swarm["size"]));
    let layers = items(&swarm["layers"]).iter().map(named).collect();
    assert!(bytes.0.is_empty());
    Decoded { frames, layers }
}

fn roster(bytes: &mut Bytes, frames: usize) -> Vec<Vec<Rover>> {
    let mut living: Vec<Rover> = Vec::new();
    let frame = |_| {
        for place in bytes.list().into_iter().rev() {
            living.remove(place);
        }
        for id in bytes.list() {
            living.push(Rover { id, group: bytes.take(1)[0].into(), ..Rover::default() });
        }
        let mut rovers = living.clone();
        bytes.list().into_iter().for_each(|place| rovers[place].signals = Some(Vec::new()));
        rovers
    };
    (0..frames).map(frame).collect()
}

fn motion(bytes: &mut Bytes, frames: &mut [Vec<Rover>], steps_per_metre: usize) {
    let count = frames.iter().map(Vec::len).sum();
    let planes: [_; 6] = std::array::from_fn(|_| bytes.take(count));
    let mut last = BTreeMap::new();
    for (at, rover) in frames.iter_mut().flatten().enumerate() {
        let (steps, heading, state): ([u16; 2], u8, u8) = last.get(&rover.id).copied().unwrap_or_default();
        for axis in 0..2 {
            let code = i32::from(planes[2 * axis][at]) + 256 * i32::from(planes[2 * axis + 1][at]);
            let change = if code % 2 == 0 { code / 2 } else { -(code + 1) / 2 };
            rover.steps[axis] = (i32::from(steps[axis]) + change).rem_euclid(65_536) as u16;
            rover.position[axis] = (f64::from(rover.steps[axis]) + 0.5) / steps_per_metre as f64;
        }
        (rover.heading, rover.state) = (heading.wrapping_add(planes[4][at]), state ^ planes[5][at]);
        last.insert(rover.id, (rover.steps, rover.heading, rover.state));
    }
}

fn signals(bytes: &mut Bytes, frames: &mut [Vec<Rover>], groups: &Value) {
    let width = |rover: &Rover| {
        let group = &groups[rover.group];
        let readings: usize = items(&group["sensors"]).iter().map(|it| items(&it["labels"]).len()).sum();
        readings + items(&group["effectors"]).len()
    };
    let watched: Vec<&mut Rover> = frames.iter_mut().flatten().filter(|it| it.signals.is_some()).collect();
    let count = watched.iter().map(|rover| width(rover)).sum();
    let planes: [_; 4] = std::array::from_fn(|_| bytes.take(count));
    let mut numbers = (0..count).map(|at| f32::from_le_bytes(planes.map(|plane| plane[at])));
    for rover in watched {
        rover.signals = Some(numbers.by_ref().take(width(rover)).collect());
    }
}

fn pictures(bytes: &mut Bytes, layer: &Value, size: &Value) -> Vec<Picture> {
    let [columns, rows] = [0, 1].map(|axis| whole(&size[axis]).div_ceil(whole(&layer["cell"])));
    let picture = |(frame, peak): (&Value, &Value)| Picture {
        frame: whole(frame),
        peak: peak.as_f64().unwrap(),
        columns,
        values: bytes.take(columns * rows).to_vec(),
        directions: bytes.take(if layer["holds"] == "trails" { columns * rows } else { 0 }).to_vec(),
    };
    items(&layer["frames"]).iter().zip(items(&layer["peaks"])).map(picture).collect()
}
