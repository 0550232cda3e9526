//! Times the steps of the built-in study `flock`, for `swarms.py`.

use std::path::Path;
use std::time::Instant;

use clap::Parser;
use config::{Override, Source, Study};

/// Prints the seconds that the steps take. RAYON_NUM_THREADS sets the threads.
#[derive(Parser)]
struct Arguments {
    robots: i64,
    steps: u32,
}

fn main() {
    let Arguments { robots, steps } = Arguments::parse();
    let mut source = Source::find(Path::new("flock")).expect("it is built in");
    for change in [format!("world.robots={robots}"), "world.seconds=100000".into()] {
        source
            .apply(change.parse::<Override>().expect("it has a key and a value"))
            .expect("the key is there");
    }
    let study = Study::new(&source, &builtin::kinds()).unwrap_or_else(|error| panic!("{error}"));
    let (condition, population) = (&study.conditions[0], &study.conditions[0].populations[0]);
    let robot = population.encoding.robot(&population.founder(condition.seed())).expect("a script is valid");
    let prepared = condition.world.prepare(robot).expect("a rover can enter");
    let mut episode = condition.world.episode(&[&prepared], condition.first_trial());

    let start = Instant::now();
    assert!((0..steps).all(|_| episode.step().is_ok_and(|it| it.is_none())), "the trial outlasts the steps");
    println!("{}", start.elapsed().as_secs_f64());
}
