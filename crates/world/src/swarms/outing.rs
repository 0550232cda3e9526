//! One trial of a swarm.

use std::sync::Arc;

use base::{Failure, Outcome, Seed};
use body::Robot;
use physics::Vec3A;

use super::Crowd;
use super::scenario::{Habitat, Scenario};
use crate::judge::Judge;
use crate::{Clock, Episode, Evidence, Standing, Trial};

#[derive(Clone)]
pub(super) struct Outing<S: Scenario> {
    scenario: S,
    judge: Arc<Judge>,
    crowd: Crowd,
    state: S::State,
}

impl<S: Scenario> Outing<S> {
    pub(super) fn new(Habitat { scenario, site, judge }: &Habitat<S>, robot: &Robot, trial: Trial) -> Self {
        let mut crowd = Crowd::new(site, robot, trial);
        let state = scenario.begin(&mut crowd, robot);
        Self { scenario: scenario.clone(), judge: judge.clone(), crowd, state }
    }

    fn slot(&self, robot: usize) -> Option<usize> {
        self.crowd.slot(robot.try_into().ok()?)
    }
}

impl<S: Scenario> Episode for Outing<S> {
    fn clock(&self) -> Clock {
        self.crowd.site.clock
    }

    fn observe(&self, robot: usize, sensors: &mut [f32]) {
        match self.slot(robot) {
            Some(slot) => self.crowd.sense(slot, sensors),
            None => sensors.fill(0.0),
        }
    }

    fn act(&mut self, robot: usize, effectors: &[f32]) {
        self.slot(robot).inspect(|&slot| self.crowd.hold(slot, effectors));
    }

    fn step(&mut self) -> Option<Vec<Standing>> {
        if self.crowd.is_obstructed() {
            return Some(vec![Standing::unmeasured(Outcome::Failed(Failure::Obstructed))]);
        }
        let Self { scenario, crowd, state, .. } = self;
        crowd.step();
        scenario.follow(state, crowd);
        crowd.keep_appointments();
        crowd.departed.drain(..).for_each(|rover| scenario.part_with(state, &rover));
        if crowd.steps() < crowd.site.clock.steps && !scenario.is_over(state, crowd) {
            return None;
        }
        let heirs = scenario.heirs(state, crowd, &mut crowd.stream.clone());
        Some(vec![Standing { heirs, ..self.judge.standing(self.measures(0), self.evidence(0)) }])
    }

    fn measures(&self, _: usize) -> Vec<f64> {
        [self.scenario.measure(&self.state, &self.crowd), self.crowd.shared().into()].concat()
    }

    fn evidence(&self, _: usize) -> Evidence<'_> {
        Evidence::Crowd(&self.crowd)
    }

    fn score_so_far(&mut self, robot: usize) -> Option<f64> {
        self.judge.reckon(&self.measures(robot))
    }

    fn centre(&self, robot: usize) -> Vec3A {
        let place = |slot: usize| self.crowd.rovers()[slot].pose().position.as_vec2().extend(0.0).into();
        self.slot(robot).map_or(Vec3A::NAN, place)
    }

    fn luck(&self, robot: usize) -> Seed {
        self.crowd.luck(robot as u32)
    }

    fn duplicate(&self) -> Box<dyn Episode> {
        Box::new(self.clone())
    }

    fn crowd(&self) -> Option<&Crowd> {
        Some(&self.crowd)
    }

    fn crowd_mut(&mut self) -> Option<&mut Crowd> {
        Some(&mut self.crowd)
    }
}
