//! Worlds and robots to experiment with.

use base::{Encoding, Invalid, Outcome, Seed};
use body::designed::Pioneer;
use body::graph::{Creatures, Graph};
use body::{Makeup, Plan, Robot, Senses};
use brain::{Brain, NeuralGraph};
pub(crate) use rabbitstew_world::*;
use serde_json::{Value, json};

pub(crate) const TRIAL: Trial =
    Trial { seed: 1, start: 0, swapped: false, is_warm_up: false, generation: None };
pub(crate) const GRAVITY: f64 = 9.81;

/// A contest, unless the settings name another kind.
fn build(mut settings: Value) -> Result<Box<dyn World>, Invalid> {
    settings.as_object_mut().unwrap().entry("kind").or_insert(json!("contest"));
    kinds().build(&settings).map(|built| built.thing)
}

/// A world in which closed forms hold: its trials are alike, and it has only sliding friction.
pub(crate) fn world(mut settings: Value) -> Box<dyn World> {
    let kind = json!({ "kind": settings.get("kind").unwrap_or(&json!("contest")) });
    for key in ["motor_variation", "timestep_variation", "rolling_friction", "spinning_friction"] {
        if kinds().has_key(&kind, key) {
            settings[key] = 0.into();
        }
    }
    usual_world(settings)
}

pub(crate) fn usual_world(settings: Value) -> Box<dyn World> {
    build(settings).unwrap()
}

/// Why there is no such world, as `path: message`.
pub(crate) fn refusal(settings: Value) -> String {
    let fault = build(settings).err().expect("it should be refused");
    format!("{}: {fault}", fault.path.join("."))
}

/// A contest whose robots face the centre squarely.
pub(crate) fn straight(seconds: f64) -> Box<dyn World> {
    world(json!({ "heading_degrees": 0, "seconds": seconds }))
}

/// The usual senses, with the contest's landmarks.
fn sighted() -> Senses {
    Senses { landmarks: vec!["target".into(), "opponent".into()], ..Senses::default() }
}

pub(crate) fn pioneer_plan() -> Plan {
    Pioneer { senses: sighted() }.plan()
}

/// The plan that these settings of a designed body make.
pub(crate) fn design(settings: Value) -> Plan {
    let brain = brain::kinds().build(&json!({ "kind": "dense" })).unwrap().thing;
    let breed = body::kinds()
        .build(&settings)
        .unwrap()
        .thing
        .breed(Makeup::new(&brain, &Default::default()))
        .unwrap();
    breed.robot(&breed.genetics().founder(&mut Seed::new(0).stream())).unwrap().plan().as_ref().clone()
}

/// 1 kg and 0.3 m in radius, with a thrust of 1 N.
pub(crate) fn ball() -> Plan {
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
    world: &dyn World,
    plan: Plan,
    script: impl Fn(f32, &[f32]) -> [f32; N] + Clone + Send + Sync + 'static,
) -> Entrant {
    let think = move |time, sensors: &[f32], effectors: &mut [f32]| {
        effectors.copy_from_slice(&script(time, sensors));
    };
    world.enter(Robot::jointed(plan, Some(Box::new(Script(0.0, think))))).unwrap()
}

pub(crate) fn limp(world: &dyn World, plan: Plan) -> Entrant {
    world.enter(Robot::jointed(plan, None)).unwrap()
}

/// A Pioneer whose wheels keep these settings.
pub(crate) fn pioneer(world: &dyn World, wheels: [f32; 2]) -> Entrant {
    scripted(world, pioneer_plan(), move |_, _| wheels)
}

/// Random valid creatures, with their own brains.
pub(crate) fn creatures(rules: Graph) -> impl Iterator<Item = Robot> {
    let creatures = Creatures::new(Graph { senses: sighted(), ..rules }, NeuralGraph::default());
    (0..).filter_map(move |seed| creatures.develop(&creatures.random(&mut Seed::new(seed).stream())).ok())
}

pub(crate) fn play(world: &dyn World, entrants: &[&Entrant], trial: Trial) -> Vec<Standing> {
    evaluate(&mut *world.episode(entrants, trial), entrants, &mut ())
}

pub(crate) fn film(
    world: &dyn World,
    entrants: &[&Entrant],
    trial: Trial,
) -> (Vec<Standing>, replay::Recording) {
    let names = ["first", "second", "third", "fourth", "fifth", "sixth"];
    let (standings, film) = Film::of_trial(world, entrants, trial, &names);
    (standings, film.finish(String::new()))
}

pub(crate) fn score(standing: &Standing) -> f64 {
    let Outcome::Scored(score) = standing.outcome else { panic!("{standing:?}") };
    score
}

pub(crate) fn measure(world: &dyn World, standing: &Standing, name: &str) -> f64 {
    let place = world.measures().iter().position(|measure| measure.name == name).unwrap();
    *standing.measures.get(place).unwrap_or_else(|| panic!("{standing:?}"))
}

/// Plays a robot alone, and gives its measures by name.
pub(crate) fn solo<'a>(world: &'a dyn World, entrant: &Entrant) -> impl Fn(&str) -> f64 + use<'a> {
    let standing = play(world, &[entrant], TRIAL).remove(0);
    move |name| if name == "score" { score(&standing) } else { measure(world, &standing, name) }
}

/// What one of the robots senses at the start.
pub(crate) fn readings(world: &dyn World, entrants: &[&Entrant], robot: usize, trial: Trial) -> Vec<f32> {
    let mut readings = vec![f32::NAN; entrants[robot].robot.plan().sensors.len()];
    world.episode(entrants, trial).observe(robot, &mut readings);
    readings
}
