//! A world of rigid bodies: a game, on a stage.

use std::sync::Arc;

use base::{Digest, Failure, Invalid, Seed};
use body::{Plan, Robot};
use physics::{Pose, Shape, Vec3A};

use crate::bout::Bout;
use crate::cutoff::Cutoff;
use crate::games::{Game, OPPONENT, TARGET};
use crate::goal::{Goal, STYLE};
use crate::ground::Ground;
use crate::judge::Judge;
use crate::measures::SHARED;
use crate::scenery::Prop;
use crate::settle::{self, Settler};
use crate::stage::Stage;
use crate::{Clock, Entrant, Episode, Measure, Motion, Scoring, Trial, World};

/// The radius around each start that objects must leave clear, in metres.
const START_CLEARANCE: f32 = 0.3;

pub(crate) struct Rules {
    pub game: Box<dyn Game>,
    pub stage: Stage,
    pub clock: Clock,
    pub ground: Ground,
    /// Any prize comes first.
    pub props: Vec<Prop>,
    /// Most worlds have none.
    pub goals: Vec<Goal>,
    pub judge: Judge,
    pub cutoff: Option<Cutoff>,
    settler: Settler,
}

impl Rules {
    pub(crate) fn build(game: impl Game, stage: Stage) -> Result<Box<dyn World>, Invalid> {
        game.check().map_err(Invalid::new)?;
        let mut judge =
            Judge::new([game.measures(), &SHARED], &stage.fitness, stage.worst_score, stage.combine)?;
        judge.scoring.draw = game.draw(&stage.fitness);
        let names: Vec<&str> = judge.measures.iter().map(|measure| measure.name).collect();

        let (robots, scenery) = (game.rivalry().robots, &stage.scenery);
        // Champions meet in twos, however many share a bout in evolution.
        let starts: Vec<Vec3A> = [robots, robots.min(2)]
            .into_iter()
            .take(robots.min(2))
            .flat_map(|sides| (0..sides).map(move |side| (side, sides)))
            .map(|(side, sides)| game.start(side, sides))
            .collect();
        let ground = Ground::new(
            &scenery.terrain,
            scenery.friction as f32,
            &starts,
            game.has_prize().then_some(Vec3A::ZERO),
        )
        .map_err(|fault| fault.within("terrain"))?;
        if stage.settle && (!ground.is_solid() || scenery.gravity == 0.0) {
            return Err(Invalid::at(
                "settle",
                "a body cannot settle without ground and gravity; set settle = false",
            ));
        }
        let mut props = scenery.props(&[TARGET, OPPONENT], &ground)?;
        let prize = game.prize(&ground);
        if prize.as_ref().is_some_and(|it| ground.buries(it.shape, it.pose)) {
            return Err(Invalid::at("cube_size", "the cube does not fit in the terrain's clearing"));
        }
        for (index, prop) in props.iter().enumerate() {
            check_room(prop, &starts, prize.as_ref(), &ground)
                .map_err(|why| Invalid::at("position", why).within(index).within("objects"))?;
        }
        props.splice(..0, prize);
        let mut clock = stage.timing.clock()?;
        let goals = game.goals(clock);
        if !goals.is_empty() {
            if stage.timestep_variation > 0.0 {
                return Err(Invalid::at(
                    "timestep_variation",
                    "a motion is played at one step; leave this at 0",
                ));
            }
            let counts_style =
                names.iter().position(|&name| name == STYLE).is_some_and(|at| judge.may_count(at));
            goals.iter().try_for_each(|goal| goal.check(counts_style))?;
            judge.scoring.style_weights = goals.iter().map(Goal::style_weights).collect();
            clock = clock.lasting(goals.iter().map(|goal| goal.steps).sum())?;
        }
        let cutoff = stage.stop_if.as_ref().map(|text| Cutoff::parse(text, &names)).transpose()?;
        Ok(Box::new(Arc::new(Self {
            game: Box::new(game),
            stage,
            clock,
            ground,
            props,
            goals,
            judge,
            cutoff,
            settler: Settler::new(),
        })))
    }

    /// The robot as it lies at the start, and whether it stays put there.
    fn lay_down(&self, robot: Robot) -> Result<(Entrant, bool), Failure> {
        let (posture, is_still) = match &**robot.plan() {
            plan if plan.is_anchored() => (None, true),
            plan if self.stage.settle => {
                let rest = self.settler.at_rest(plan, &self.stage.scenery)?;
                (Some(rest.posture), rest.is_still)
            }
            plan => (Some(settle::as_built(plan)), true),
        };
        Ok((Entrant { robot, posture }, is_still))
    }

    pub(crate) fn target(&self, trial: Trial) -> Option<Vec3A> {
        let mut stream = Seed::new(trial.seed.into()).name(TARGET).stream();
        let share = (f64::from(trial.start) + f64::from(stream.unit())) / f64::from(self.stage.starts);
        self.game.target(share, &mut stream).map(|place| place + Vec3A::Z * self.ground.height(place))
    }

    /// Those of a chain's goals that evolution has come to.
    pub(crate) fn goals_in(&self, trial: Trial) -> &[Goal] {
        let has_begun = |goal: &Goal| trial.generation.is_none_or(|it| goal.generation <= it.max(1));
        &self.goals[..self.goals.partition_point(has_begun)]
    }

    /// The rhythms of one trial.
    pub(crate) fn clock_of(&self, trial: Trial) -> Clock {
        let unplayed = &self.goals[self.goals_in(trial).len()..];
        let steps = self.clock.steps - unplayed.iter().map(|goal| goal.steps).sum::<u32>();
        let mut stream = Seed::new(trial.seed.into()).name("timestep").stream();
        Clock { steps, ..self.clock }.varied(self.stage.timestep_variation, &mut stream)
    }

    /// How far the robot on one side starts from its usual heading, in radians.
    pub(crate) fn veer(&self, trial: Trial, side: usize) -> f32 {
        let warm_up = self.game.rivalry().warm_up_heading_degrees.filter(|_| trial.is_warm_up);
        let spread = warm_up.unwrap_or(self.stage.heading_degrees).to_radians() as f32;
        Seed::new(trial.seed.into()).number(side as u64).stream().between(-spread, spread)
    }
}

fn check_room(prop: &Prop, starts: &[Vec3A], prize: Option<&Prop>, ground: &Ground) -> Result<(), String> {
    let meets = |other: (Shape, Pose)| physics::overlap(other, (prop.shape, prop.pose)) > 0.0;
    let room = |start: Vec3A| {
        (
            Shape::Sphere { radius: START_CLEARANCE },
            Pose::from_translation(start.with_z(ground.height(start) + START_CLEARANCE)),
        )
    };
    match starts.iter().find(|&&start| meets(room(start))) {
        Some(start) => Err(format!(
            "\"{}\" is where a robot starts, at x = {}, y = {}",
            prop.name,
            start.x + 0.0,
            start.y + 0.0
        )),
        None if prize.is_some_and(|it| meets((it.shape, it.pose))) => {
            Err(format!("\"{}\" is where the cube is", prop.name))
        }
        None => Ok(()),
    }
}

impl World for Arc<Rules> {
    fn landmarks(&self) -> Vec<&str> {
        let points = self.stage.scenery.points().map(|(name, _)| name);
        let props = self.props.iter().map(|prop| prop.name.as_str()).filter(|&name| name != TARGET);
        self.usual_landmarks().into_iter().chain(points).chain(props).collect()
    }

    fn usual_landmarks(&self) -> Vec<&str> {
        let has_target = self.game.has_prize()
            || !self.goals.is_empty()
            || self.game.target(0.5, &mut Seed::new(0).stream()).is_some();
        [(TARGET, has_target), (OPPONENT, self.game.rivalry().robots > 1)]
            .into_iter()
            .filter(|it| it.1)
            .map(|it| it.0)
            .collect()
    }

    fn measures(&self) -> &[Measure] {
        &self.judge.measures
    }

    fn scoring(&self) -> &Scoring {
        &self.judge.scoring
    }

    fn motions(&self) -> Vec<Motion> {
        let motion =
            |goal: &Goal| Motion { decisions: goal.steps / self.clock.control, generation: goal.generation };
        self.goals.iter().filter(|_| self.goals.len() > 1).map(motion).collect()
    }

    fn phased_until(&self) -> Option<u32> {
        self.goals.iter().filter_map(Goal::phased_until).max()
    }

    fn admits(&self, plan: &Plan) -> Result<(), Invalid> {
        self.goals.iter().try_for_each(|goal| goal.admits(plan))
    }

    fn is_sloping(&self) -> bool {
        self.ground.tilt().is_some()
    }

    fn asks_for_one_pose(&self) -> bool {
        matches!(&self.goals[..], [goal] if goal.is_one_pose())
    }

    fn clock(&self) -> Clock {
        self.clock
    }

    fn robots(&self, generation: u32) -> usize {
        let rivalry = self.game.rivalry();
        if generation > rivalry.warm_up { rivalry.robots } else { 1 }
    }

    fn enter(&self, robot: Robot) -> Result<Entrant, Failure> {
        match self.lay_down(robot)? {
            (entrant, true) => Ok(entrant),
            (_, false) => Err(Failure::Restless),
        }
    }

    fn enter_even_if_restless(&self, robot: Robot) -> Result<Entrant, Failure> {
        Ok(self.lay_down(robot)?.0)
    }

    fn trials(&self, seed: Seed, is_warm_up: bool) -> Vec<Trial> {
        let sides: &[bool] = if self.game.rivalry().swap_sides { &[false, true] } else { &[false] };
        let of_start = |start: u32| {
            let seed = seed.number(start.into()).stream().bits();
            sides.iter().map(move |&swapped| Trial { seed, start, swapped, is_warm_up, generation: None })
        };
        let targets = self.goals.iter().map(|goal| goal.wish.targets.len() as u32).max().unwrap_or(1);
        (0..self.stage.starts * targets).flat_map(of_start).collect()
    }

    fn episode(&self, entrants: &[&Entrant], trial: Trial) -> Box<dyn Episode> {
        Box::new(Bout::new(self.clone(), entrants, trial))
    }

    fn circumstances(&self, entrants: &[&Entrant], trial: Trial) -> Digest {
        let is_noisy = self.stage.sensor_noise + self.stage.motor_noise + self.stage.motor_variation > 0.0;
        let mut brains = entrants.iter().filter_map(|entrant| entrant.robot.brain.as_ref());
        let luck = (is_noisy || brains.any(|brain| !brain.is_deterministic())).then_some(trial.seed);
        let veers = Vec::from_iter((0..self.game.rivalry().robots).map(|side| self.veer(trial, side)));
        let goals =
            Vec::from_iter(self.goals_in(trial).iter().map(|it| (it.target(trial), it.phase(trial, true))));
        Digest::of(format_args!(
            "{:?}",
            (trial.swapped, self.target(trial), goals, veers, luck, self.clock_of(trial).control)
        ))
    }
}
