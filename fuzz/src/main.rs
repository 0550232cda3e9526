//! Gives inputs to the reader that `READER` names. `scripts/fuzz` builds this with libFuzzer, which makes them up. A
//! plain build takes them from files, to play a failure again.
//!
//! A reader may refuse anything. It must not panic or hang, and what it accepts must be fit for use.

#![cfg_attr(fuzzing, no_main)]

mod replays;
mod robots;
mod soft;
mod studies;
mod texts;

use std::sync::LazyLock;

type Reader = fn(&[u8]);

static READER: LazyLock<Reader> = LazyLock::new(|| match &*std::env::var("READER").unwrap_or_default() {
    "formula" => texts::formula,
    "program" => texts::program,
    "study" => studies::study,
    "champion" => studies::champion,
    "body" => studies::body,
    "bvh" => studies::bvh,
    "map" => studies::map,
    "terrain" => studies::terrain,
    "scene" => studies::scene,
    "mjcf" | "urdf" => robots::description,
    "ariel" => robots::ariel,
    "design" => robots::design,
    "robot-mesh" => robots::robot_mesh,
    "controls" => robots::controls,
    "npz" => soft::robot,
    "world" => soft::world,
    "log" => replays::log,
    "mesh" => replays::mesh,
    other => panic!("READER is \"{other}\", which names none"),
});

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|input: &[u8]| READER(input));

#[cfg(not(fuzzing))]
fn main() {
    for path in std::env::args().skip(1) {
        READER(&std::fs::read(path).expect("each argument is a file"));
    }
}

/// Puts an input in the working folder, for a reader that takes only files.
fn save(name: &str, contents: &[u8]) {
    std::fs::write(name, contents).expect("the working folder can be written");
}
