//! Pictures are held against closed forms. `tests/test_pictures.py` decodes the files with Pillow and FFmpeg.

mod shapes;
mod soft;
mod swarms;

use glam::{DVec2, dvec2};
use rabbitstew_picture::Image;
use replay::review::{self, Log};
use serde_json::Value;

fn read(log: &Value) -> Log {
    review::read(&log.to_string(), &|_| Err("is not there".into())).unwrap().0
}

/// The area in pixels, and the centroid, of whatever has a `weight` from 0 to 1 in each pixel.
fn blob(image: &Image, weight: impl Fn([f64; 3]) -> f64) -> (f64, DVec2) {
    let (mut area, mut moment) = (0.0, DVec2::ZERO);
    for (index, pixel) in image.pixels.iter().enumerate() {
        let weight = weight(pixel.map(|it| f64::from(it) / 255.0));
        area += weight;
        moment += weight * (dvec2((index % image.width) as f64, (index / image.width) as f64) + 0.5);
    }
    (area, moment / area)
}

/// A weight for [`blob`]: whether one channel is far above the others.
fn mostly(channel: usize) -> impl Fn([f64; 3]) -> f64 {
    move |pixel| f64::from((1..3).all(|it| pixel[channel] > pixel[(channel + it) % 3] + 0.25))
}
