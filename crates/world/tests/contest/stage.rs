//! Worlds and robots to experiment with.

use std::sync::Arc;

use base::{Encoding, Outcome, Seed};
use body::graph::{Creatures, Graph};
use body::{Pioneer, Plan, Robot};
use brain::{Brain, NeuralGraph};
pub(crate) use rabbitstew_world::*;
use serde_json::{Value, json};

pub(crate) const TRIAL: Trial = Trial { seed: 1, swapped: false, is_warm_up: false };

pub(crate) fn world(mut settings: Value) -> Box<dyn World> {
    settings["kind"] = json!("contest");
    kinds().build(&settings).unwrap().thing
}

/// A world whose robots face the centre squarely.
pub(crate) fn straight(seconds: f64) -> Box<dyn World> {
    world(json!({ "heading_degrees": 0, "seconds": seconds }))
}

/// Sets the effectors from the time and the sensors.
#[derive(Clone)]
struct Script<F>(f32, F);

impl<F: Fn(f32, &[f32]) -> [f32; 2] + Clone + Send + Sync + 'static> Brain for Script<F> {
    fn think(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]) {
        effectors.copy_from_slice(&self.1(self.0, sensors));
        self.0 += period;
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(self.clone())
    }
}

pub(crate) fn scripted(
    world: &dyn World,
    plan: Plan,
    script: impl Fn(f32, &[f32]) -> [f32; 2] + Clone + Send + Sync + 'static,
) -> Entrant {
    world.enter(Robot { plan: Arc::new(plan), brain: Some(Box::new(Script(0.0, script))) }).unwrap()
}

/// A Pioneer whose wheels keep these settings.
pub(crate) fn pioneer(world: &dyn World, wheels: [f32; 2]) -> Entrant {
    scripted(world, Pioneer::default().plan(), move |_, _| wheels)
}

/// Random valid creatures, with their own brains.
pub(crate) fn creatures(rules: Graph) -> impl Iterator<Item = Robot> {
    let creatures = Creatures::new(rules, NeuralGraph::default());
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
    let mut episode = world.episode(entrants, trial);
    let mut film = Film::of(&*episode, &["first", "second"]);
    (evaluate(&mut *episode, entrants, &mut film), film.finish(String::new()))
}

pub(crate) fn score(standing: &Standing) -> f64 {
    let Outcome::Scored(score) = standing.outcome else { panic!("{standing:?}") };
    score
}
