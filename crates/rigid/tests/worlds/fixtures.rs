//! Worlds and robots to experiment with.

use base::{Encoding, Invalid, Outcome, Seed};
use body::designed::Pioneer;
use body::graph::{Graph, GraphEncoding};
use body::{Morphology, Senses};
use brain::{Brain, NeuralGraph};
pub(crate) use environment::*;
use physics::Vec3A;
pub(crate) use rabbitstew_rigid::*;
use serde_json::{Value, json};

pub(crate) const TRIAL: Trial =
    Trial { seed: 1, start: 0, swapped: false, is_warm_up: false, generation: None };
pub(crate) const GRAVITY: f64 = 9.81;

/// A contest, unless the settings name another kind.
fn build(mut settings: Value) -> Result<Environment, Invalid> {
    settings.as_object_mut().unwrap().entry("kind").or_insert(json!("contest"));
    kinds().build_in(&settings, &WorldContext::default()).map(|built| *built.thing)
}

/// A world in which closed forms hold: its trials are alike, and it has only sliding friction.
pub(crate) fn world(mut settings: Value) -> Environment {
    let kind = json!({ "kind": settings.get("kind").unwrap_or(&json!("contest")) });
    for key in ["motor_variation", "timestep_variation", "rolling_friction", "spinning_friction"] {
        if kinds().has_key(&kind, key) {
            settings[key] = 0.into();
        }
    }
    usual_world(settings)
}

pub(crate) fn usual_world(settings: Value) -> Environment {
    build(settings).unwrap()
}

/// Why there is no such world, as `path: message`.
pub(crate) fn refusal(settings: Value) -> String {
    let fault = build(settings).err().expect("it should be refused");
    format!("{}: {fault}", fault.path.join("."))
}

/// A contest whose robots face the centre squarely.
pub(crate) fn straight(seconds: f64) -> Environment {
    world(json!({ "heading_degrees": 0, "seconds": seconds }))
}

/// The usual senses, with the contest's landmarks.
fn sighted() -> Senses {
    Senses { landmarks: vec!["target".into(), "opponent".into()], ..Senses::default() }
}

pub(crate) fn pioneer_morphology() -> Morphology {
    Pioneer { senses: sighted() }.morphology()
}

/// The body that these settings of a designed body make.
pub(crate) fn design(settings: Value) -> Morphology {
    design_from(settings, &Files::default())
}

pub(crate) fn design_from(settings: Value, files: &Files) -> Morphology {
    let brain = brain::kinds().build(&json!({ "kind": "dense" })).unwrap().thing;
    let kind = body::kinds().build(&settings).unwrap().thing;
    let encoding = kind
        .encoding(BuildContext { files: Some(files), ..BuildContext::new(&*brain, &Default::default()) })
        .unwrap();
    morphology(&encoding.robot(&encoding.founder(&mut Seed::new(0).stream())).unwrap()).clone()
}

pub(crate) fn morphology(robot: &Robot) -> &Morphology {
    robot.body_as().unwrap()
}

pub(crate) fn simulation(episode: &dyn Episode) -> &physics::Simulation {
    episode.scene().downcast_ref::<RigidScene>().unwrap().simulation()
}

/// Where a robot's centre of mass is.
pub(crate) fn centre(episode: &dyn Episode, robot: usize) -> Vec3A {
    episode.scene().downcast_ref::<RigidScene>().unwrap().centre(robot).map(|it| it as f32).into()
}

/// Runs an episode to its end.
pub(crate) fn finish(
    episode: &mut dyn Episode,
    robots: &[&PreparedRobot],
    observer: &mut dyn Observer,
) -> Vec<TrialResult> {
    rollout(episode, robots, observer, || false).unwrap()
}

/// 1 kg and 0.3 m in radius, with a thrust of 1 N.
pub(crate) fn ball() -> Morphology {
    design(json!({ "kind": "ball" }))
}

/// Sets the effectors from the time and the sensors.
#[derive(Clone)]
struct Script<F>(f32, F);

impl<F: Fn(f32, &[f32], &mut [f32]) + Clone + Send + Sync + 'static> Brain for Script<F> {
    fn think(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]) {
        self.1(self.0, sensors, effectors);
        self.0 += period;
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(self.clone())
    }
}

pub(crate) fn scripted<const N: usize>(
    world: &Environment,
    morphology: Morphology,
    script: impl Fn(f32, &[f32]) -> [f32; N] + Clone + Send + Sync + 'static,
) -> PreparedRobot {
    let think = move |time, sensors: &[f32], effectors: &mut [f32]| {
        effectors.copy_from_slice(&script(time, sensors));
    };
    world.prepare(Robot::new(morphology, Some(Box::new(Script(0.0, think))))).unwrap()
}

pub(crate) fn limp(world: &Environment, morphology: Morphology) -> PreparedRobot {
    world.prepare(Robot::new(morphology, None)).unwrap()
}

/// A Pioneer whose wheels keep these settings.
pub(crate) fn pioneer(world: &Environment, wheels: [f32; 2]) -> PreparedRobot {
    scripted(world, pioneer_morphology(), move |_, _| wheels)
}

/// Random valid creatures, with their own brains.
pub(crate) fn creatures(rules: Graph) -> impl Iterator<Item = Robot> {
    let creatures = GraphEncoding::new(Graph { senses: sighted(), ..rules }, NeuralGraph::default());
    (0..).filter_map(move |seed| creatures.develop(&creatures.random(&mut Seed::new(seed).stream())).ok())
}

pub(crate) fn play(world: &Environment, robots: &[&PreparedRobot], trial: Trial) -> Vec<TrialResult> {
    finish(&mut *world.episode(robots, trial), robots, &mut ())
}

pub(crate) fn record_trial(
    world: &Environment,
    robots: &[&PreparedRobot],
    trial: Trial,
) -> (Vec<TrialResult>, replay::Recording) {
    let names = ["first", "second", "third", "fourth", "fifth", "sixth"];
    world.record(robots, trial, &names[..robots.len()], "").unwrap()
}

pub(crate) fn score(result: &TrialResult) -> f64 {
    let Outcome::Scored(score) = result.outcome else { panic!("{result:?}") };
    score
}

pub(crate) fn measure(world: &Environment, result: &TrialResult, name: &str) -> f64 {
    let place = world.info.measures.iter().position(|measure| measure.name == name).unwrap();
    *result.measures.get(place).unwrap_or_else(|| panic!("{result:?}"))
}

/// Plays a robot alone, and gives its measures by name.
pub(crate) fn solo<'a>(world: &'a Environment, prepared: &PreparedRobot) -> impl Fn(&str) -> f64 + use<'a> {
    let result = play(world, &[prepared], TRIAL).remove(0);
    move |name| if name == "score" { score(&result) } else { measure(world, &result, name) }
}

/// The value of a formula after a trial of an arena, in which a ball has this thrust along X.
pub(crate) fn in_arena(mut settings: Value, thrust: f32, formula: &str) -> f64 {
    (settings["kind"], settings["fitness"], settings["heading_degrees"]) =
        (json!("arena"), json!(formula), json!(0));
    let world = world(settings);
    solo(&world, &scripted(&world, ball(), move |_, _| [thrust, 0.0]))("score")
}

/// What one of the robots senses at the start.
pub(crate) fn readings(
    world: &Environment,
    robots: &[&PreparedRobot],
    robot: usize,
    trial: Trial,
) -> Vec<f32> {
    let mut readings = vec![f32::NAN; morphology(robots[robot]).sensors.len()];
    world.episode(robots, trial).observe(robot, &mut readings);
    readings
}
