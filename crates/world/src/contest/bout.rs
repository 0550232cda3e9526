//! One bout of the contest.

use std::f32::consts::PI;

use base::{Failure, Outcome, Seed};
use physics::{Pose, Shape, Simulation, Vec3A, turn};
use replay::Role;

use super::{OPPONENT, Rules, TARGET};
use crate::arena::{Arena, Landmark, Setup};
use crate::{Berth, Camera, Clock, Entrant, Episode, Standing, Trial};

/// A robot whose motion runs away within this many seconds of touching another is not to blame.
const SHARED_BLAME: f64 = 1.0;

/// The score of a robot that ends `own` from the centre, when its opponent ends `other` from it.
pub fn score(own: f64, other: f64) -> f64 {
    if own == other { 1.0 } else { 1.0 + (other - own) / (own + other) }
}

#[derive(Clone)]
pub(super) struct Bout {
    arena: Arena,
    /// Each robot's place among the arena's occupants. The robots come first there, in order of side,
    /// so that swapping two equal robots gives the very same bout.
    seats: Vec<usize>,
    props: Vec<String>,
    start_distance: f64,
    /// The occupants that start inside another.
    obstructed: Vec<usize>,
    has_diverged: bool,
}

impl Bout {
    pub(super) fn new(rules: &Rules, entrants: &[&Entrant], trial: Trial) -> Self {
        let (settings, count) = (&rules.settings, entrants.len());
        assert!(matches!(count, 1 | 2), "a bout is for one robot or two");
        let seats: Vec<usize> = if trial.swapped { (0..count).rev().collect() } else { (0..count).collect() };
        let start = |side: usize| [Vec3A::NEG_X, Vec3A::X][side] * settings.start_distance as f32;
        let landmark = |seat: usize, name: &str| match name {
            TARGET => Landmark::Point(Vec3A::ZERO),
            OPPONENT if count == 2 => Landmark::Occupant(1 - seat),
            OPPONENT => Landmark::Point(start(usize::from(!trial.swapped))),
            _ => {
                let point = settings
                    .scenery
                    .points()
                    .find(|point| point.0 == name)
                    .map(|point| Landmark::Point(point.1));
                let prop = rules.props.iter().position(|prop| prop.name == name);
                point.or(prop.map(|index| Landmark::Occupant(count + index))).unwrap_or(Landmark::Absent)
            }
        };

        let mut setup =
            Setup::new(rules.clock, settings.scenery.gravity as f32, settings.scenery.friction as f32);
        // Swapping is its own inverse, so `seats` also gives the robot in each seat.
        for (seat, &robot) in seats.iter().enumerate() {
            setup.add(&entrants[robot].robot.plan, Pose::IDENTITY, |name| landmark(seat, name));
        }
        for prop in &rules.props {
            setup.add(&prop.robot.plan, prop.pose, |_| Landmark::Absent);
        }
        let mut arena = setup.finish();

        let degrees =
            if trial.is_warm_up { settings.warm_up_heading_degrees } else { settings.heading_degrees };
        let spread = degrees.to_radians() as f32;
        for (robot, entrant) in entrants.iter().enumerate() {
            let side = robot ^ usize::from(trial.swapped);
            let heading = Seed::new(trial.seed.into()).number(side as u64).stream().between(-spread, spread);
            let mut posture = entrant.posture.clone();
            posture.turn(turn(Vec3A::Z, [0.0, PI][side] + heading));
            posture.centre += start(side);
            arena.simulation.set_posture(arena.root(seats[robot]), &posture);
        }
        let props = rules.props.iter().map(|prop| prop.name.clone()).collect();
        Self {
            obstructed: arena.obstructed(),
            arena,
            seats,
            props,
            start_distance: settings.start_distance,
            has_diverged: false,
        }
    }

    /// From the centre to a robot's centre of mass, along the ground.
    fn distance(&self, seat: usize) -> f64 {
        self.arena.simulation.creature_centre(self.arena.root(seat)).with_z(0.0).length().into()
    }

    fn finished(&self, seat: usize) -> Standing {
        let own = self.distance(seat);
        let other = if self.seats.len() == 2 { self.distance(1 - seat) } else { self.start_distance };
        let measures = vec![own, self.arena.parts(seat) as f64, self.arena.penetration.into()];
        Standing { outcome: Outcome::Scored(score(own, other)), measures }
    }

    /// A robot that starts inside something forfeits, or being pushed out would pay.
    fn never_begun(&self, seat: usize) -> Standing {
        let outcome = if self.obstructed.contains(&seat) {
            Outcome::Failed(Failure::Obstructed)
        } else {
            Outcome::Scored(score(0.0, 1.0))
        };
        Standing { outcome, measures: Vec::new() }
    }

    /// A robot that runs away by itself forfeits. If something else may have caused it, the bout is
    /// void, or blowing up the opponent would pay.
    fn cut_short(&self, seat: usize, runaway: usize) -> Standing {
        let outcome = if runaway >= self.seats.len() || self.arena.has_met_another(runaway, SHARED_BLAME) {
            Outcome::Void
        } else if seat == runaway {
            Outcome::Failed(Failure::Diverged)
        } else {
            Outcome::Scored(score(0.0, 1.0))
        };
        Standing { outcome, measures: Vec::new() }
    }
}

impl Episode for Bout {
    fn clock(&self) -> Clock {
        self.arena.clock
    }

    fn observe(&self, robot: usize, sensors: &mut [f32]) {
        self.arena.observe(self.seats[robot], sensors);
    }

    fn act(&mut self, robot: usize, effectors: &[f32]) {
        self.arena.act(self.seats[robot], effectors);
    }

    fn step(&mut self) -> Option<Vec<Standing>> {
        if !self.obstructed.is_empty() {
            return Some(self.seats.iter().map(|&seat| self.never_begun(seat)).collect());
        }
        if let Err(runaway) = self.arena.step() {
            self.has_diverged = true;
            return Some(self.seats.iter().map(|&seat| self.cut_short(seat, runaway)).collect());
        }
        (self.arena.steps >= self.arena.clock.steps)
            .then(|| self.seats.iter().map(|&seat| self.finished(seat)).collect())
    }

    fn centre(&self, robot: usize) -> Vec3A {
        self.arena.simulation.creature_centre(self.arena.root(self.seats[robot]))
    }

    fn berth(&self, robot: usize) -> Berth {
        self.arena.berth(self.seats[robot])
    }

    fn duplicate(&self) -> Box<dyn Episode> {
        Box::new(self.clone())
    }

    fn camera(&self, names: &[&str]) -> Camera {
        let mut camera = Camera::default();
        camera.aim(Vec3A::ZERO);
        for (&seat, name) in self.seats.iter().zip(names) {
            let role = camera.enrol(name, self.arena.root(seat));
            self.arena.show(&mut camera, seat, name, role);
        }
        for (occupant, name) in (self.seats.len()..).zip(&self.props) {
            self.arena.show(&mut camera, occupant, name, Role::Prop);
        }
        camera.mark(
            TARGET,
            Shape::Cylinder { radius: 0.15, half_length: 0.002 },
            Pose::IDENTITY,
            Role::Target,
        );
        camera
    }

    fn simulation(&self) -> Option<&Simulation> {
        (!self.has_diverged).then_some(&self.arena.simulation)
    }
}
