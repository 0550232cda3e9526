//! Encodings and robots to experiment with, made from settings as a study's are.

use base::{Genome, Invalid, Seed, Stream};
use brain::BrainKind;
use environment::{BuildContext, Robot, RobotEncoding};
use physics::{Pose, Scene, Simulation, Vec3A};
use rabbitstew_body::figure::Bvh;
use rabbitstew_body::graph::BodySpec;
use rabbitstew_body::{BodyFile, Morphology, kinds};
use serde_json::{Value, json};

pub(crate) fn rigid_kinds() -> Vec<String> {
    kinds().names().map(String::from).collect()
}

pub(crate) fn brain_kinds() -> Vec<String> {
    brain::kinds().names().map(String::from).collect()
}

pub(crate) trait RigidRobot {
    fn morphology(&self) -> &Morphology;
}

impl RigidRobot for Robot {
    fn morphology(&self) -> &Morphology {
        self.body_as().unwrap()
    }
}

/// A body's settings name no path, so its file is the one with an empty path.
pub(crate) fn files(file: BodyFile) -> environment::Files {
    let mut files = environment::Files::default();
    files.insert(String::new(), std::sync::Arc::new(file));
    files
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
pub(crate) fn tadpole() -> Morphology {
    let nodes = json!({
        "head": { "size": [0.3, 0.2, 0.1], "connections": [{ "to": "tail", "position": [-1, 0, 0] }] },
        "tail": { "size": [0.2, 0.05, 0.1], "connections": [{ "to": "tail", "joint": "ball" }] },
    });
    sketched(json!({ "nodes": nodes })).unwrap()
}

pub(crate) fn sketched(file: Value) -> Result<Morphology, Invalid> {
    serde_json::from_value::<BodySpec>(file).unwrap().morphology()
}

pub(crate) fn brain(kind: &str) -> Box<dyn BrainKind> {
    brain::kinds().build(&json!({ "kind": kind })).unwrap().thing
}

pub(crate) fn robot_encoding(
    body: &Value,
    brain: &dyn BrainKind,
    genome: &str,
) -> Result<RobotEncoding, Invalid> {
    let genome = genome::kinds().build(&json!({ "kind": genome })).unwrap().thing;
    let file = match body["kind"].as_str() {
        Some("figure") => BodyFile::Bvh(Bvh::parse(SKELETON).unwrap()),
        _ => BodyFile::Robot(Box::new(tadpole())),
    };
    let files = (body["kind"] != "modular").then(|| files(file));
    kinds()
        .build(body)?
        .thing
        .encoding(BuildContext { files: files.as_ref(), ..BuildContext::new(brain, &genome) })
}

pub(crate) fn stream() -> Stream {
    Seed::new(5).stream()
}

/// The founders that develop, and their robots.
pub(crate) fn founders(robots: &RobotEncoding, count: usize) -> Vec<(Genome, Robot)> {
    let mut stream = stream();
    let genomes = (0..20 * count).map(|_| robots.founder(&mut stream));
    let viable: Vec<_> = genomes
        .filter_map(|genome| robots.robot(&genome).ok().map(|robot| (genome, robot)))
        .take(count)
        .collect();
    assert_eq!(viable.len(), count, "too few founders develop");
    viable
}

/// The one body of a design.
pub(crate) fn morphology(body: Value) -> Morphology {
    founders(&robot_encoding(&body, &*brain("dense"), "direct").unwrap(), 1)[0].1.morphology().clone()
}

/// In empty space.
pub(crate) fn floating(morphology: &Morphology) -> Simulation {
    let mut scene = Scene { gravity: Vec3A::ZERO, ..Scene::default() };
    morphology.add_to(&mut scene, Pose::IDENTITY);
    Simulation::new(&scene)
}

/// All that a robot's brain writes in a few decisions on made-up readings. What it leaves unwritten is NaN.
pub(crate) fn behaviour(robot: &Robot) -> Vec<f32> {
    let (mut brain, mut readings) = (robot.brain.as_ref().unwrap().duplicate(), stream());
    brain.begin(stream());
    let decide = |_| {
        let sensors: Vec<f32> =
            robot.morphology().sensors.iter().map(|_| readings.between(-1.0, 1.0)).collect();
        let mut effectors = vec![f32::NAN; robot.morphology().effectors.len()];
        brain.think(0.02, &sensors, &mut effectors);
        effectors
    };
    (0..6).flat_map(decide).collect()
}

/// Each part's pose in the root's frame, by its name.
pub(crate) fn poses(morphology: &Morphology) -> std::collections::BTreeMap<String, Pose> {
    let simulation = floating(morphology);
    morphology.parts.iter().enumerate().map(|(at, part)| (part.name.clone(), simulation.pose(at))).collect()
}
