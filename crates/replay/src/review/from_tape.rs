//! A swarm as Review's objects. The map's centre is the origin, and its Y is the log's −Z.

use std::collections::BTreeMap;

use super::Motion;
use super::format::Object;
use super::from_recording::matt;
use super::numbers::{Rotation, Vector};
use crate::Colour;
use crate::swarm::{Picture, RoverState, SwarmRecording};

/// The prefix of a rover's name, which its id follows.
pub(super) const ROVER: &str = "rover-";
/// A rover's length, height and width, in metres.
const ROVER_SIDES: [f32; 3] = [0.8, 0.4, 0.5];
const WALL_HEIGHT: f32 = 1.0;
const FLOOR_DEPTH: f32 = 0.1;
/// The most walls, of which the largest are kept. A log may have 20,000 objects, and Review is slow long before that.
const MOST_WALLS: usize = 5_000;

/// Two opposite corners, in the map's metres.
type Rectangle = [[f32; 2]; 2];

/// The floor, and if the swarm is small its rovers and walls.
pub(super) fn objects(tape: &SwarmRecording) -> Vec<(Object, Motion)> {
    let size = tape.setting.size.map(|it| it as f32);
    let floor = block("floor".into(), [[0.0; 2], size], [-FLOOR_DEPTH, 0.0], size, Colour([0.9; 3]));
    let mut objects = Vec::new();
    if let Some(small) = &tape.small {
        objects.extend(small.rovers.iter().map(|first| rover(first, &small.frames, size)));
        let mut walls: Vec<Rectangle> = tape.walls().flat_map(|picture| rectangles(picture, size)).collect();
        if !tape.setting.is_torus {
            walls.extend(fence(size));
        }
        let area = |[from, to]: &Rectangle| (to[0] - from[0]) * (to[1] - from[1]);
        walls.sort_by(|a, b| area(b).total_cmp(&area(a)));
        let wall =
            |(number, wall)| block(format!("wall-{number}"), wall, [0.0, WALL_HEIGHT], size, Colour::GREY);
        objects.extend((1..=MOST_WALLS).zip(walls).map(wall));
    }
    objects.push(floor);
    objects
}

fn rover(first: &RoverState, frames: &[Vec<RoverState>], size: [f32; 2]) -> (Object, Motion) {
    let (mut motion, (start, facing)) = (Motion::default(), pose(first, size));
    let scale = |is_present| if is_present { ROVER_SIDES } else { [0.0; 3] };
    for (frame, rovers) in frames.iter().enumerate() {
        let place = rovers.binary_search_by_key(&first.id, |rover| rover.id).ok();
        if let Some((translation, rotation)) = place.map(|place| pose(&rovers[place], size)) {
            motion.t.set(frame, translation, start);
            motion.r.set(frame, rotation, facing);
        }
        motion.s.set(frame, scale(place.is_some()), ROVER_SIDES);
    }
    let object = Object {
        name: format!("{ROVER}{}", first.id),
        mesh: "cube".into(),
        scale: Some(Vector(motion.s.keys[0].1)),
        translation: Some(Vector(start)),
        rotation: Some(Rotation(facing)),
        material: Some(matt(Colour::of_contestant(first.group.into()))),
        ..Object::default()
    };
    if motion.s.keys.len() == 1 {
        motion.s.keys.clear();
    }
    (object, motion)
}

/// A rover's pose, to a centimetre and about a tenth of a degree, since every digit is a byte in every frame.
fn pose(rover: &RoverState, size: [f32; 2]) -> ([f32; 3], [f32; 4]) {
    let rounded = |value: f64, parts: f64| ((value * parts).round() / parts) as f32 + 0.0;
    let [x, y] = [0, 1].map(|axis| rover.position[axis] - f64::from(size[axis]) / 2.0);
    let (sine, cosine) = libm::sincos(f64::from(rover.heading) / 2.0);
    let translation = [rounded(x, 100.0), ROVER_SIDES[1] / 2.0, rounded(-y, 100.0)];
    (translation, [0.0, rounded(sine, 1e3), 0.0, rounded(cosine, 1e3)])
}

fn block(
    name: String,
    [from, to]: Rectangle,
    [bottom, top]: [f32; 2],
    size: [f32; 2],
    colour: Colour,
) -> (Object, Motion) {
    let [x, y] = [0, 1].map(|axis| (from[axis] + to[axis] - size[axis]) / 2.0);
    let object = Object {
        name,
        mesh: "cube".into(),
        scale: Some(Vector([to[0] - from[0], top - bottom, to[1] - from[1]])),
        translation: Some(Vector([x, (bottom + top) / 2.0, 0.0 - y])),
        material: Some(matt(colour)),
        ..Object::default()
    };
    (object, Motion::default())
}

fn fence([x, y]: [f32; 2]) -> [Rectangle; 4] {
    [
        [[-1.0, -1.0], [x + 1.0, 0.0]],
        [[-1.0, y], [x + 1.0, y + 1.0]],
        [[-1.0, 0.0], [0.0, y]],
        [[x, 0.0], [x + 1.0, y]],
    ]
}

/// Covers a picture's walls with rectangles. Each run of wall in a row is merged with an equal run in the row before.
fn rectangles(picture: &Picture, size: [f32; 2]) -> Vec<Rectangle> {
    let metres = |cells: usize, axis: usize| (cells as f32 * picture.cell as f32).min(size[axis]);
    let (mut rectangles, mut open) = (Vec::<Rectangle>::new(), BTreeMap::new());
    for (y, row) in picture.values.chunks(picture.columns).enumerate() {
        let (before, mut x) = (std::mem::take(&mut open), 0);
        for run in row.chunk_by(|a, b| (*a > 0) == (*b > 0)) {
            let span = (x, x + run.len());
            x = span.1;
            if run[0] == 0 {
                continue;
            }
            let index = before.get(&span).copied().unwrap_or_else(|| {
                rectangles.push([[metres(span.0, 0), metres(y, 1)], [metres(span.1, 0), 0.0]]);
                rectangles.len() - 1
            });
            rectangles[index][1][1] = metres(y + 1, 1);
            open.insert(span, index);
        }
    }
    rectangles
}
