//! The 32 tasks, as Evolution Gym 2.0.0 defines them. In a reward, `a` is the state before a step, and `b` the state after.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_3, PI, TAU};

use super::Channel::{self, *};
use super::geometry::{height, hull_area, width};
use super::{Chance, Failure, Finish, Pose, Task};
use crate::object::Place;

const WALKING: &[Channel] = &[Velocity, Points];
const TRAVERSING: &[Channel] = &[Velocity, Angle, Points, Floor(5)];
const HANDLING: &[Channel] = &[Velocity, ObjectOffset, ObjectVelocity, Points];
const WATCHING: &[Channel] = &[ObjectOffset, Velocity, ObjectVelocity, ObjectAngle, Points];

const TIPPED: Failure = (|it| it.has_turned(FRAC_PI_2), -3.0);
const FALLEN: Failure = (|it| it.y < 0.4, -3.0);

pub(crate) static TASKS: [Task; 32] = [
    task("Walker-v0", 500, [1, 1], WALKING, forwards).finish_right_of(9.9, 1.0),
    task("BridgeWalker-v0", 500, [2, 5], &[Velocity, Angle, Points], forwards).finish_right_of(6.0, 1.0),
    task("BidirectionalWalker-v0", 1000, [33, 1], &[Velocity, Points, Goal], |_, _| 0.0)
        .drawing(Chance::Goals),
    task("CaveCrawler-v0", 1000, [1, 2], &[Velocity, Points, Floor(5), Ceiling(5)], forwards)
        .finish_right_of(6.9, 1.0),
    task("UpStepper-v0", 600, [1, 1], TRAVERSING, forwards)
        .finish_right_of(6.9, 2.0)
        .failing(&[(|it| it.has_turned(5.0 * PI / 12.0), -3.0)]),
    task("DownStepper-v0", 500, [1, 11], TRAVERSING, forwards).finish_right_of(7.4, 2.0).failing(&[TIPPED]),
    task("ObstacleTraverser-v0", 1000, [2, 1], TRAVERSING, forwards)
        .finish_right_of(7.9, 2.0)
        .failing(&[TIPPED]),
    task("ObstacleTraverser-v1", 1000, [2, 4], TRAVERSING, forwards).finish_right_of(5.9, 2.0),
    task("Hurdler-v0", 1000, [2, 4], TRAVERSING, forwards).failing(&[TIPPED]),
    task("PlatformJumper-v0", 1000, [1, 6], TRAVERSING, forwards).failing(&[FALLEN, TIPPED]),
    task("GapJumper-v0", 1000, [1, 6], TRAVERSING, forwards).failing(&[FALLEN]),
    task("Traverser-v0", 600, [1, 9], TRAVERSING, forwards).finish_right_of(5.9, 2.0),
    task("Climber-v0", 400, [1, 1], WALKING, |a, b| b.y - a.y).finish_above(8.6),
    task("Climber-v1", 600, [1, 1], WALKING, |a, b| b.y - a.y).finish_above(6.5),
    task("Climber-v2", 1000, [1, 1], &[Velocity, Angle, Points, Ceiling(3)], |a, b| {
        b.y - a.y + 0.2 * (b.x - a.x)
    }),
    task("Carrier-v0", 500, [1, 1], HANDLING, carrying).moving("package").finish_right_of(9.9, 1.0),
    task("Carrier-v1", 1000, [1, 4], HANDLING, delivering).moving("package"),
    task("Pusher-v0", 500, [1, 1], HANDLING, pushing).moving("package").finish_right_of(9.9, 1.0),
    task("Pusher-v1", 600, [13, 1], HANDLING, pushing).moving("package").finish_right_of(6.9, 1.0),
    task("Thrower-v0", 300, [1, 1], HANDLING, throwing).moving("package"),
    task("Lifter-v0", 300, [2, 3], &[Velocity, ObjectOffset, ObjectVelocity, ObjectAngle, Points], lifting)
        .moving("package"),
    task("Catcher-v0", 400, [22, 1], WATCHING, |a, b| closing_in(a, b) + dropping_below(0.5, a, b))
        .moving("package")
        .drawing(Chance::Drop),
    task("BeamToppler-v0", 1000, [1, 1], WATCHING, toppling).moving_beam(),
    task("BeamSlider-v0", 1000, [1, 1], WATCHING, |a, b| closing_in(a, b) + (b.object - a.object).x)
        .moving_beam(),
    Task {
        size: Some(hull_area),
        ..task("AreaMaximizer-v0", 600, [7, 1], &[Points], |a, b| 10.0 * growing(a, b))
    },
    Task {
        size: Some(hull_area),
        ..task("AreaMinimizer-v0", 600, [7, 1], &[Points], |a, b| -10.0 * growing(a, b))
    },
    // Evolution Gym spells it so.
    Task { size: Some(width), ..task("WingspanMazimizer-v0", 600, [7, 1], &[Points], growing) },
    Task { size: Some(height), ..task("HeightMaximizer-v0", 500, [7, 1], &[Points], growing) },
    task("Flipper-v0", 600, [60, 1], &[Angle, Points], turning).failing(&[(|it| it.x < 0.1, 0.0)]),
    task("Jumper-v0", 500, [32, 1], &[Velocity, Points, Floor(2)], |a, b| {
        10.0 * (b.y - a.y) - 5.0 * (b.x - a.x).abs()
    }),
    task("Balancer-v0", 600, [15, 3], &[Angle, Points], |a, b| {
        nearing(1.7, a.x, b.x) + nearing(0.5, a.y, b.y)
    }),
    task("Balancer-v1", 600, [10, 1], &[Angle, Points], |a, b| {
        nearing(1.75, a.x, b.x) + nearing(0.6, a.y, b.y)
    }),
];

const fn task(
    name: &'static str,
    steps: u32,
    start: Place,
    observation: &'static [Channel],
    reward: fn(&Pose, &Pose) -> f64,
) -> Task {
    let (finish, failures, chance) = (None, &[], Chance::Nothing);
    Task { name, steps, start, observation, reward, finish, failures, object: None, size: None, chance }
}

impl Task {
    const fn finish_right_of(self, line: f64, bonus: f64) -> Self {
        Self { finish: Some(Finish { line, is_crossed: |it, line| it.x > line, bonus }), ..self }
    }

    const fn finish_above(self, line: f64) -> Self {
        Self { finish: Some(Finish { line, is_crossed: |it, line| it.y > line, bonus: 1.0 }), ..self }
    }

    const fn failing(self, failures: &'static [Failure]) -> Self {
        Self { failures, ..self }
    }

    const fn moving(self, object: &'static str) -> Self {
        Self { object: Some(object), ..self }
    }

    const fn moving_beam(self) -> Self {
        let finish = Finish { line: 0.2, is_crossed: |it, line| it.object.x < line, bonus: 1.0 };
        Self { finish: Some(finish), ..self.moving("beam") }
    }

    const fn drawing(self, chance: Chance) -> Self {
        Self { chance, ..self }
    }
}

/// How much nearer a coordinate has come to a goal.
pub(super) fn nearing(goal: f64, before: f64, after: f64) -> f64 {
    (goal - before).abs() - (goal - after).abs()
}

/// How much nearer the robot has come to the object, along the ground.
fn closing_in(a: &Pose, b: &Pose) -> f64 {
    (a.x - a.object.x).abs() - (b.x - b.object.x).abs()
}

/// The penalty for an object that falls while it is below some height.
fn dropping_below(height: f64, a: &Pose, b: &Pose) -> f64 {
    if b.object.y < height { 10.0 * (b.object.y - a.object.y) } else { 0.0 }
}

fn forwards(a: &Pose, b: &Pose) -> f64 {
    b.x - a.x
}

fn growing(a: &Pose, b: &Pose) -> f64 {
    b.size - a.size
}

fn carrying(a: &Pose, b: &Pose) -> f64 {
    0.5 * (b.object.x - a.object.x) + 0.5 * (b.x - a.x) + dropping_below(0.3, a, b)
}

fn delivering(a: &Pose, b: &Pose) -> f64 {
    nearing(4.0, a.x, b.x) + dropping_below(if b.object.x > 2.0 { 0.4 } else { 0.6 }, a, b)
}

fn pushing(a: &Pose, b: &Pose) -> f64 {
    0.75 * (b.object.x - a.object.x) + 0.5 * (b.x - a.x) + closing_in(a, b) + dropping_below(0.0, a, b)
}

fn throwing(a: &Pose, b: &Pose) -> f64 {
    b.object.x - a.object.x + (b.x - a.x) * if b.x < 0.0 { 0.25 } else { -0.25 }
}

fn lifting(a: &Pose, b: &Pose) -> f64 {
    let sagging = if b.y < 0.3 { 20.0 * (b.y - a.y) } else { 0.0 };
    10.0 * (b.object.y - a.object.y) + 10.0 * nearing(0.55, a.object.x, b.object.x) + sagging
}

fn toppling(a: &Pose, b: &Pose) -> f64 {
    let moved = b.object - a.object;
    closing_in(a, b) + moved.x.abs() + 3.0 * moved.y.abs() - 10.0 * moved.y
}

/// The change in the robot's angle, which wraps around between the first sixth of a turn and the last.
fn turning(a: &Pose, b: &Pose) -> f64 {
    let wraps = |from: &Pose, to: &Pose| f64::from(from.angle > TAU - FRAC_PI_3 && to.angle < FRAC_PI_3);
    b.angle - a.angle + TAU * (wraps(a, b) - wraps(b, a))
}
