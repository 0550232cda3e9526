//! Breeds and robots to experiment with, made from settings as a study's are.

use base::{Genome, Invalid, Seed, Stream};
use brain::BrainKind;
use physics::{Pose, Scene, Simulation, Vec3A};
use rabbitstew_body::figure::Bvh;
use rabbitstew_body::graph::Sketch;
use rabbitstew_body::{Breed, Loaded, Makeup, Plan, Robot, kinds};
use serde_json::{Value, json};

/// The kinds of body that have parts, which a rover has not.
pub(crate) fn rigid_kinds() -> Vec<String> {
    kinds().names().filter(|&it| it != "rover").map(String::from).collect()
}

/// The kinds of brain that those can have.
pub(crate) fn brain_kinds() -> Vec<String> {
    brain::kinds().names().filter(|&it| it != "scripted").map(String::from).collect()
}

/// Every `figure` has this one. It is 100 units tall at rest, and its first frame bends the elbow to the front.
pub(crate) const SKELETON: &str = "HIERARCHY
ROOT Hips
{
  OFFSET 0 3 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT rig:Schultergürtel
  {
    OFFSET 0 100 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    JOINT Left Elbow
    {
      OFFSET 30 0 0
      CHANNELS 3 Yrotation Xrotation Zrotation
      End Site
      {
        OFFSET 20.5 0 0
      }
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.04
7 8 9 0 0 0 0 0 0 -90 0 0
7 8 9 1 1 1 1 1 1 1 1 1
";

/// Every `file` body is this one.
pub(crate) fn tadpole() -> Plan {
    let nodes = json!({
        "head": { "size": [0.3, 0.2, 0.1], "connections": [{ "to": "tail", "position": [-1, 0, 0] }] },
        "tail": { "size": [0.2, 0.05, 0.1], "connections": [{ "to": "tail", "joint": "ball" }] },
    });
    sketched(json!({ "nodes": nodes })).unwrap()
}

pub(crate) fn sketched(file: Value) -> Result<Plan, Invalid> {
    serde_json::from_value::<Sketch>(file).unwrap().plan()
}

pub(crate) fn brain(kind: &str) -> BrainKind {
    *brain::kinds().build(&json!({ "kind": kind })).unwrap().thing
}

pub(crate) fn breed(body: &Value, brain: &BrainKind, genome: &str) -> Result<Breed, Invalid> {
    let genome = genome::kinds().build(&json!({ "kind": genome })).unwrap().thing;
    let loaded = match body["kind"].as_str() {
        Some("figure") => Loaded::Bvh(Bvh::parse(SKELETON).unwrap()),
        _ => Loaded::Robot(tadpole()),
    };
    kinds().build(body)?.thing.breed(Makeup { brain, genome: &genome, loaded: Some(&loaded), founders: None })
}

pub(crate) fn stream() -> Stream {
    Seed::new(5).stream()
}

/// The founders that develop, and their robots.
pub(crate) fn founders(breed: &Breed, count: usize) -> Vec<(Genome, Robot)> {
    let mut stream = stream();
    let genomes = (0..20 * count).map(|_| breed.genetics().founder(&mut stream));
    let viable: Vec<_> = genomes
        .filter_map(|genome| breed.robot(&genome).ok().map(|robot| (genome, robot)))
        .take(count)
        .collect();
    assert_eq!(viable.len(), count, "too few founders develop");
    viable
}

/// The one body of a design.
pub(crate) fn plan(body: Value) -> Plan {
    founders(&breed(&body, &brain("dense"), "direct").unwrap(), 1)[0].1.plan().as_ref().clone()
}

/// In empty space.
pub(crate) fn floating(plan: &Plan) -> Simulation {
    let mut scene = Scene { gravity: Vec3A::ZERO, ..Scene::default() };
    plan.add_to(&mut scene, Pose::IDENTITY);
    Simulation::new(&scene)
}

/// All that a robot's brain writes in a few decisions on made-up readings. What it leaves unwritten is NaN.
pub(crate) fn behaviour(robot: &Robot) -> Vec<f32> {
    let (mut brain, mut readings) = (robot.brain.as_ref().unwrap().duplicate(), stream());
    brain.begin(stream());
    let decide = |_| {
        let sensors: Vec<f32> = robot.plan().sensors.iter().map(|_| readings.between(-1.0, 1.0)).collect();
        let mut effectors = vec![f32::NAN; robot.plan().effectors.len()];
        brain.think(0.02, &sensors, &mut effectors);
        effectors
    };
    (0..6).flat_map(decide).collect()
}
