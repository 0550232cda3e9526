//! A small picture of one robot's body, on a transparent background.

use replay::review::Log;
use replay::{Object, Recording, Role, SoftBody};

use crate::{Renderer, View};

/// The pixels in each side of the picture, before it is cropped.
const SIDE: usize = 176;
/// The camera looks down steeply, since most bodies lie flat. The angle is in degrees.
const ELEVATION: f32 = 50.0;
/// A soft robot is one large part, which the camera would give a wide margin.
const SOFT_ZOOM: f32 = 1.25;

/// A PNG file of a contestant at the start of a recording, cropped to its outline. There is none if it has no shapes.
pub fn thumbnail(recording: &Recording, contestant: usize) -> Option<Vec<u8>> {
    let parts = recording.objects.iter().filter(|it| it.role == Role::Part(contestant));
    let at_start = |it: &Object| Object {
        poses: it.poses[..1].to_vec(),
        ..Object::new(&it.name, it.form.clone(), Role::Part(0))
    };
    let bodies = recording.soft_bodies.iter().filter(|it| it.role == Role::Part(contestant));
    let undeformed = |it: &SoftBody| SoftBody {
        name: it.name.clone(),
        role: Role::Part(0),
        voxels: it.voxels.clone(),
        points: it.points.iter().take(1).cloned().collect(),
        actuation: Vec::new(),
    };
    let log = Log::from(&Recording {
        interval: recording.interval,
        objects: parts.map(at_start).collect(),
        soft_bodies: bodies.map(undeformed).collect(),
        contestants: vec![replay::Contestant::default()],
        is_groundless: true,
        ..Recording::default()
    });
    let (renderer, usual) = (Renderer::new(&log).ok()?, View::of_size([SIDE; 2]));
    let view = match log.has_soft_bodies() {
        true => View { zoom: SOFT_ZOOM, ..usual },
        false => View { elevation: Some(ELEVATION.to_radians()), ..usual },
    };
    let [light, dark] = [false, true].map(|is_dark| renderer.draw(0.0, &View { is_dark, ..view }).pixels);
    let pixels = Vec::from_iter(
        light.iter().zip(&dark).map(|(&on_light, &on_dark)| matted([on_light, on_dark], [light[0], dark[0]])),
    );

    let shown = || (0..pixels.len()).filter(|&at| pixels[at][3] > 0);
    let (left, right) = (shown().map(|at| at % SIDE).min()?, shown().map(|at| at % SIDE).max()?);
    let (top, bottom) = (shown().next()? / SIDE, shown().next_back()? / SIDE);
    let cropped = Vec::from_iter(
        (top..=bottom).flat_map(|row| pixels[row * SIDE..][left..=right].as_flattened()).copied(),
    );

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, (right - left + 1) as u32, (bottom - top + 1) as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().and_then(|mut it| it.write_image_data(&cropped)).expect("memory can be written");
    Some(file)
}

/// A pixel's colour and opacity, from how it looks on a light and on a dark background (Smith and Blinn 1996).
fn matted([on_light, on_dark]: [[u8; 3]; 2], [light, dark]: [[u8; 3]; 2]) -> [u8; 4] {
    let gap = |a: [u8; 3], b: [u8; 3]| f32::from(a[1]) - f32::from(b[1]);
    let clear = (gap(on_light, on_dark) / gap(light, dark)).clamp(0.0, 1.0);
    if clear == 1.0 {
        return [0; 4];
    }
    let [red, green, blue] =
        [0, 1, 2].map(|at| (f32::from(on_dark[at]) - clear * f32::from(dark[at])) / (1.0 - clear));
    [red, green, blue, 255.0 * (1.0 - clear)].map(|it| it.round() as u8)
}
