//! What contests have in common: sides, a warm-up, and points that are shared by distance.

use std::f32::consts::TAU;

use environment::Measure;
use physics::Vec3A;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::RigidScene;

/// The measure that scores a contest.
pub(super) const SHARE: Measure = Measure::new(
    "share",
    "`1 + (d₂ − d₁) / (d₁ + d₂)`, where d₁ is the robot's `distance` and d₂ an opponent's, averaged over its opponents. A draw is 1.",
).steady();

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Competition {
    /// How many robots share a bout during evolution, evenly spaced around the centre. Champions are compared in pairs.
    #[schemars(range(min = 2, max = 6))]
    pub robots: usize,
    /// Whether each start is played twice, with the sides swapped.
    pub swap_sides: bool,
    /// The number of generations at the start in which each robot is alone, and is scored as if its opponent never moved.
    #[schemars(range(min = 0, max = 1000000))]
    pub warm_up: u32,
    /// Replaces `heading_degrees` during the warm-up. Steering pays only if the starting headings vary widely.
    #[schemars(with = "f64", range(min = 0.0, max = 180.0))]
    pub warm_up_heading_degrees: Option<f64>,
}

impl Competition {
    pub(super) const SOLO: Self =
        Self { robots: 1, swap_sides: false, warm_up: 0, warm_up_heading_degrees: None };
    pub(super) const DUEL: Self =
        Self { robots: 2, swap_sides: true, warm_up: 0, warm_up_heading_degrees: Some(60.0) };
}

/// The score of a robot that ends `own` from the goal, when its opponent ends `other` from it.
pub fn share(own: f64, other: f64) -> f64 {
    if own == other { 1.0 } else { 1.0 + (other - own) / (own + other) }
}

/// A robot's `distance` and its `share`. A robot that is alone is scored against an opponent at the distance `vacant`.
pub(super) fn distance_and_share(
    scene: &RigidScene,
    robot: usize,
    distance: impl Fn(usize) -> f64,
    vacant: f64,
) -> Vec<f64> {
    let (slot, robots) = (scene.slot(robot), scene.robots());
    let (own, others) = (distance(slot), (0..robots).filter(|&other| other != slot));
    let mean = || others.map(|other| share(own, distance(other))).sum::<f64>() / (robots - 1) as f64;
    vec![own, if robots == 1 { share(own, vacant) } else { mean() }]
}

/// The unit vector from the centre to one of the `sides`. The first side is at −X.
pub(super) fn outward(side: usize, sides: usize) -> Vec3A {
    let (sine, cosine) = libm::sincosf(TAU * side as f32 / sides as f32);
    // Rounded, so that opposite sides are exactly opposite.
    (Vec3A::new(-cosine, -sine, 0.0) * 1e6).round() / 1e6
}
