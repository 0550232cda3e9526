//! Studies, champions, and the files that a study names. What is accepted takes the first steps of a trial.

use std::path::Path;
use std::sync::LazyLock;

use base::{Genome, Seed};
use config::{Champion, Kinds, Source, Study};
use environment::{Controllers, Environment, RobotEncoding};
use swarm::SwarmSimulator;

const STEPS: usize = 5;
/// More would only be slow.
const MOST_ROVERS: usize = 1_000;

static KINDS: LazyLock<Kinds> = LazyLock::new(builtin::kinds);

pub(crate) fn study(input: &[u8]) {
    check(&String::from_utf8_lossy(input));
}

pub(crate) fn champion(input: &[u8]) {
    let read = |text: &str| Champion::parse(text, Path::new("champion.json"), &KINDS);
    if let Ok(champion) = read(&String::from_utf8_lossy(input)) {
        read(&champion.write()).expect("what we write, we can read");
        begin(&champion.world, &champion.encoding, &champion.genome);
    }
}

/// A body graph or a figure, in TOML.
pub(crate) fn body(input: &[u8]) {
    let is_figure = String::from_utf8_lossy(input).contains("bones");
    with_body(if is_figure { "figure" } else { "file" }, input);
}

pub(crate) fn bvh(input: &[u8]) {
    with_body("figure", input);
}

/// A PNG, or else a drawing in text.
pub(crate) fn map(input: &[u8]) {
    let (map, food) = if input.starts_with(b"\x89PNG") {
        crate::save("map.png", input);
        ("image = 'map.png'".to_owned(), "#ff0000")
    } else {
        (format!("map = {}", serde_json::Value::from(String::from_utf8_lossy(input))), "f")
    };
    check(&format!(
        "world = {{ kind = 'flock', robots = 2, {map}, legend = {{ '{food}' = {{ light = 1 }} }} }}
        populations.a = {{ body.kind = 'rover', brain.kind = 'scripted' }}"
    ));
}

/// The image of a terrain's heights.
pub(crate) fn terrain(input: &[u8]) {
    crate::save("hills.png", input);
    check(
        "world = { kind = 'walk', settle = false, terrain = { kind = 'image', path = 'hills.png' } }
        populations.a = { body.kind = 'ball', brain.kind = 'dense' }",
    );
}

/// The objects of a world, in MJCF.
pub(crate) fn scene(input: &[u8]) {
    crate::save("scene.xml", input);
    check(
        "world = { kind = 'arena', fitness = 'robot.x', settle = false, scene = 'scene.xml' }
        populations.a = { body.kind = 'ball', brain.kind = 'dense' }",
    );
}

fn with_body(kind: &str, input: &[u8]) {
    crate::save("body", input);
    check(&format!(
        "world = {{ kind = 'walk', settle = false }}
        populations.a = {{ body = {{ kind = '{kind}', path = 'body' }}, brain.kind = 'dense' }}"
    ));
}

fn check(text: &str) {
    let read = |text: &str| Study::new(&Source::parse(text, Path::new("study.toml"), "study")?, &KINDS);
    let Ok(study) = read(text) else { return };
    study.to_toml();
    let condition = &study.conditions[0];
    for population in &condition.populations {
        begin(&condition.world, &population.encoding, &population.founder(Seed::new(1)));
    }
}

fn begin(world: &Environment, encoding: &RobotEncoding, genome: &Genome) {
    if world.simulator::<SwarmSimulator>().is_some_and(|it| it.robots() > MOST_ROVERS)
        || world.info.fitness.check().is_err()
    {
        return;
    }
    let Ok(Ok(prepared)) = encoding.robot(genome).map(|robot| world.prepare(robot)) else { return };
    let mut episode = world.episode(&[&prepared], world.trials(Seed::new(1))[0]);
    let mut controllers = Controllers::new(&*episode, &[&prepared]);
    (0..STEPS).find_map(|_| controllers.step(&mut *episode, &mut ()).expect("a formula cannot abort"));
}
