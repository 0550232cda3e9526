//! One trial of a game, for one robot or several.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use base::{Failure, Outcome, Seed};
use physics::{Pose, Posture, Shape, Simulation, Vec3A, turn};
use replay::Role;

use crate::arena::{Arena, Landmark, Setup};
use crate::cutoff::{Cutoff, Stillness};
use crate::games::{OPPONENT, TARGET};
use crate::goal::Pursuit;
use crate::rules::Rules;
use crate::{Camera, Clock, Course, Entrant, Episode, Evidence, Standing, Trial};

/// A robot whose motion runs away within this many seconds of touching another is not to blame.
const SHARED_BLAME: f64 = 1.0;
/// A robot that is too large for its clearing is lifted so many metres at a time, and at most so often.
const LIFTS: (f32, usize) = (0.01, 2000);

/// The indices of a robot's first body and first motor. The others follow, in the order of its plan.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Berth {
    pub first_body: usize,
    pub first_motor: usize,
}

/// A trial of rigid bodies.
#[derive(Clone)]
pub struct Bout {
    rules: Arc<Rules>,
    pub(crate) arena: Arena,
    /// Each robot's place among the arena's occupants. The robots come first there, in order of side,
    /// so that swapping two equal robots gives the very same bout.
    seats: Vec<usize>,
    /// By seat.
    pub(crate) courses: Vec<Course>,
    /// If a robot contends for a prize alone: the shapes of a twin that stays at the opposite start.
    pub(crate) twin: Vec<(Shape, Pose)>,
    /// In a world of goals.
    pub(crate) pursuit: Option<Pursuit>,
    target: Option<Vec3A>,
    /// The steps between samples.
    stride: u32,
    /// The occupants that start inside another.
    obstructed: Vec<usize>,
    has_diverged: bool,
    /// By seat, if the trial may be stopped early.
    stillness: Vec<Stillness>,
}

impl Bout {
    pub(crate) fn new(rules: Arc<Rules>, entrants: &[&Entrant], trial: Trial) -> Self {
        let (Rules { game, stage, ground, .. }, count) = (&*rules, entrants.len());
        assert!((1..=game.rivalry().robots).contains(&count), "this world has no room for {count} robots");
        let (seed, sides) = (Seed::new(trial.seed.into()), count.max(game.rivalry().robots.min(2)));
        let side = |robot: usize| if trial.swapped { sides - 1 - robot } else { robot };
        let seats: Vec<usize> = (0..count).map(|robot| side(robot).min(count - 1)).collect();
        let vacancy = game.start(sides - 1 - side(0), sides);

        let target = rules.target(trial);
        let landmark = |name: &str| {
            let point =
                stage.scenery.points().chain(target.map(|it| (TARGET, it))).find(|point| point.0 == name);
            match (point, rules.props.iter().position(|prop| prop.name == name)) {
                (Some((_, place)), _) => Landmark::Point(place),
                (_, Some(index)) => Landmark::Occupant(count + index),
                _ if name == TARGET && !rules.goals.is_empty() => Landmark::Goal,
                _ if name == OPPONENT && count > 1 => Landmark::NearestOf(count),
                _ if name == OPPONENT => Landmark::Point(vacancy),
                _ => Landmark::Absent,
            }
        };

        let start = |robot: usize| {
            let heading = TAU * side(robot) as f32 / sides as f32 + rules.veer(trial, side(robot));
            Pose::from_parts(game.start(side(robot), sides), turn(Vec3A::Z, heading))
        };

        let mut setup = Setup::new(stage, rules.clock_of(trial), ground, seed);
        // Swapping is its own inverse, so `seats` also gives the robot in each seat.
        for &robot in &seats {
            let (plan, posture) = (entrants[robot].robot.plan(), &entrants[robot].posture);
            setup.add(
                plan,
                if posture.is_some() { Pose::IDENTITY } else { anchorage(&rules, start(robot)) },
                landmark,
            );
        }
        rules.props.iter().for_each(|prop| setup.add(prop.robot.plan(), prop.pose, |_| Landmark::Absent));
        let mut arena = setup.finish();

        for (robot, entrant) in entrants.iter().enumerate() {
            if let Some(posture) = &entrant.posture {
                place(&rules, &mut arena, (seats[robot], count), posture.clone(), start(robot));
            }
        }
        let has_goals = !rules.goals.is_empty();
        let pursuit = has_goals.then(|| Pursuit::begin(&rules, entrants[0].robot.plan(), trial, &mut arena));
        let courses = (0..count).map(|seat| Course::begin(&arena, ground, seat, target)).collect();
        let (obstructed, stride) = (arena.obstructed(), Course::stride(arena.clock.timestep));
        let mut twin = Vec::new();
        if count == 1 && game.has_prize() {
            let across = Pose::from_rotation(turn(ground.normal(), PI));
            twin.extend(arena.solids(0).map(|(shape, pose)| (shape, across * pose)));
        }
        let stillness = (0..count)
            .filter(|_| rules.cutoff.is_some())
            .map(|seat| Stillness::begin(&arena, seat))
            .collect();
        Self {
            arena,
            seats,
            courses,
            stillness,
            twin,
            pursuit,
            target,
            stride,
            obstructed,
            has_diverged: false,
            rules,
        }
    }

    /// Where a robot is in the simulation.
    pub fn berth(&self, robot: usize) -> Berth {
        self.arena.berth(self.seats[robot])
    }

    pub(crate) fn joined_overlap(&self, robot: usize) -> f32 {
        self.arena.joined_overlap(self.seats[robot])
    }

    /// A camera set up on everything, with the robots under these names.
    pub(crate) fn camera(&self, names: &[&str]) -> Camera {
        let mut camera = Camera::default();
        self.target.inspect(|&target| camera.aim(target));
        for (&seat, name) in self.seats.iter().zip(names) {
            let role = camera.enrol(name, self.arena.root(seat));
            self.arena.show(&mut camera, seat, name, role);
        }
        let props = self.rules.props.iter().map(|prop| prop.name.as_str()).chain(["block"]);
        for (occupant, name) in (self.robots()..self.arena.occupants()).zip(props) {
            self.arena.show(
                &mut camera,
                occupant,
                name,
                if name == TARGET { Role::Target } else { Role::Prop },
            );
        }
        if let Some(target) = self.target {
            camera.mark(TARGET, self.rules.game.marker(), Pose::from_translation(target), Role::Target);
        }
        self.pursuit.iter().for_each(|pursuit| camera.pursue(&pursuit.aims));
        self.rules.ground.show(&mut camera);
        camera
    }

    /// How many robots take part. Any prize is the occupant after them.
    pub(crate) fn robots(&self) -> usize {
        self.seats.len()
    }

    fn each(&self, standing: impl Fn(usize) -> Standing) -> Option<Vec<Standing>> {
        Some(self.seats.iter().copied().map(standing).collect())
    }

    fn measures_of(&self, seat: usize) -> Vec<f64> {
        let mut measures = self.rules.game.measure(self, seat);
        assert_eq!(
            measures.len(),
            self.rules.game.measures().len(),
            "a task must give a value for each of its measures"
        );
        measures.extend(self.courses[seat].shared(&self.arena, seat));
        measures
    }

    /// Whether it is time to ask if the trial is worth finishing, and the answer is no for every robot.
    fn is_given_up(&mut self) -> bool {
        let Some(cutoff) = self.rules.cutoff.as_ref().filter(|_| Cutoff::is_due(&self.arena)) else {
            return false;
        };
        for (seat, (course, stillness)) in self.courses.iter_mut().zip(&mut self.stillness).enumerate() {
            course.take_stock(&self.arena, seat);
            stillness.update(&self.arena, seat);
        }
        (0..self.robots())
            .all(|seat| cutoff.holds(self.measures_of(seat), &self.arena, &self.stillness[seat]))
    }

    /// What a robot gets if its bout ends by another's fault. Of two it takes the points of both, if there are such.
    fn walkover(&self) -> Outcome {
        self.rules
            .judge
            .scoring
            .draw
            .filter(|_| self.robots() == 2)
            .map_or(Outcome::Void, |draw| Outcome::Scored(2.0 * draw))
    }

    /// A robot that starts inside something forfeits, or being pushed out would pay.
    fn never_begun(&self, seat: usize) -> Standing {
        Standing::unmeasured(if self.obstructed.contains(&seat) {
            Outcome::Failed(Failure::Obstructed)
        } else {
            self.walkover()
        })
    }

    /// A robot that runs away by itself forfeits. If something else may have caused it, the bout is
    /// void, or blowing up the opponent would pay.
    fn cut_short(&self, seat: usize, runaway: usize) -> Standing {
        Standing::unmeasured(
            if runaway >= self.robots() || self.arena.has_met_another(runaway, SHARED_BLAME) {
                Outcome::Void
            } else if seat == runaway {
                Outcome::Failed(Failure::Diverged)
            } else {
                self.walkover()
            },
        )
    }
}

/// Where a robot that is held to the world is fixed, for a start on level ground.
fn anchorage(rules: &Rules, start: Pose) -> Pose {
    let dropped = start.append_translation(Vec3A::Z * rules.stage.drop as f32);
    match rules.ground.tilt() {
        Some(tilt) => Pose::from_rotation(tilt) * dropped,
        None => dropped.append_translation(Vec3A::Z * rules.ground.height(start.translation)),
    }
}

/// Lays the robot in a seat, of so many, on the ground at its start.
fn place(
    rules: &Rules,
    arena: &mut Arena,
    (seat, count): (usize, usize),
    mut posture: Posture,
    Pose { translation: start, rotation: heading, .. }: Pose,
) {
    let root = arena.root(seat);
    posture.turn(heading);
    posture.centre += start;
    arena.simulation.set_posture(root, &posture);
    let shift = rules.game.setback(arena, seat, start) + Vec3A::Z * rules.stage.drop as f32;
    if shift != Vec3A::ZERO || rules.ground.tilt().is_some() {
        posture.centre += shift;
        if let Some(tilt) = rules.ground.tilt() {
            posture.turn(tilt);
            posture.centre = tilt * posture.centre;
        }
        arena.simulation.set_posture(root, &posture);
    }
    for _ in 0..LIFTS.1 {
        if !rules.ground.is_uneven() || !arena.is_buried(seat, count + rules.props.len()) {
            break;
        }
        posture.centre.z += LIFTS.0;
        arena.simulation.set_posture(root, &posture);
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
            return self.each(|seat| self.never_begun(seat));
        }
        if let Err(runaway) = self.arena.step() {
            self.has_diverged = true;
            return self.each(|seat| self.cut_short(seat, runaway));
        }
        self.pursuit.iter_mut().for_each(|pursuit| pursuit.follow(&mut self.arena));
        let has_ended = self.arena.steps >= self.arena.clock.steps;
        if has_ended || self.arena.steps.is_multiple_of(self.stride) {
            for (seat, course) in self.courses.iter_mut().enumerate() {
                course.sample(&self.arena, &self.rules.ground, seat, self.stride);
            }
        }
        if !has_ended && !self.is_given_up() {
            return None;
        }
        for (seat, course) in self.courses.iter_mut().enumerate() {
            course.finish(&self.arena, &self.rules.ground, seat, self.stride);
        }
        self.pursuit.iter_mut().for_each(|pursuit| pursuit.finish(&mut self.arena));
        self.each(|seat| {
            self.rules.judge.standing(self.measures_of(seat), Evidence::Course(&self.courses[seat]))
        })
    }

    fn measures(&self, robot: usize) -> Vec<f64> {
        self.measures_of(self.seats[robot])
    }

    fn evidence(&self, robot: usize) -> Evidence<'_> {
        Evidence::Course(&self.courses[self.seats[robot]])
    }

    fn score_so_far(&mut self, robot: usize) -> Option<f64> {
        let seat = self.seats[robot];
        self.courses[seat].take_stock(&self.arena, seat);
        self.rules.judge.reckon(&self.measures_of(seat))
    }

    fn centre(&self, robot: usize) -> Vec3A {
        self.arena.centre(self.seats[robot])
    }

    fn luck(&self, robot: usize) -> Seed {
        self.arena.luck(self.seats[robot]).name("brain")
    }

    fn duplicate(&self) -> Box<dyn Episode> {
        Box::new(self.clone())
    }

    fn bout(&self) -> Option<&Bout> {
        Some(self)
    }

    fn simulation(&self) -> Option<&Simulation> {
        (!self.has_diverged).then_some(&self.arena.simulation)
    }
}
