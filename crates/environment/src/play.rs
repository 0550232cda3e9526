//! A trial that goes on one decision at a time, for a learner or a program that takes the place of some brains.

use base::Outcome;

use crate::{
    Abort, Controllers, Environment, Episode, FEWEST_LANES, LANES, Lockstep, PreparedRobot, Trial,
    TrialResult,
};

/// What a failed trial scores if the world has no worst score. It ends up in a reward, so it is large and yet learnable.
const FAILURE_PENALTY: f64 = -1000.0;

/// A trial in progress. Robots that have brains use them, and the others are driven through the episode.
pub struct Play {
    /// The trial's episode.
    pub episode: Box<dyn Episode>,
    robots: Vec<PreparedRobot>,
    controllers: Controllers,
    /// What steps this trial with those that follow it in a list.
    lockstep: Lockstep,
    results: Option<Vec<TrialResult>>,
    failure_score: f64,
    /// For each robot: the sum of its rewards.
    earned: Vec<f64>,
}

impl Play {
    /// Begins a trial.
    pub fn new(world: &Environment, robots: Vec<PreparedRobot>, trial: Trial) -> Self {
        let seated = Vec::from_iter(&robots);
        let episode = world.episode(&seated, trial);
        Self {
            controllers: Controllers::new(&*episode, &seated),
            lockstep: Lockstep::default(),
            results: None,
            failure_score: world.info.fitness.worst.unwrap_or(FAILURE_PENALTY),
            earned: vec![0.0; robots.len()],
            episode,
            robots,
        }
    }

    /// Each robot's result, once the trial has ended.
    pub fn results(&self) -> Option<&[TrialResult]> {
        self.results.as_deref()
    }

    /// The score of a result that is compared with no other, unless it was void.
    pub fn score(&self, result: &TrialResult) -> Option<f64> {
        match result.outcome {
            Outcome::Scored(score) => Some(score),
            Outcome::Failed(_) => Some(self.failure_score),
            Outcome::Void => None,
        }
    }

    /// Takes each of up to [`LANES`] trials that have not ended to its next decision, or to its end.
    pub fn advance(plays: &mut [&mut Self]) -> Result<(), Abort> {
        let (mut lockstep, mut outcome) = (std::mem::take(&mut plays[0].lockstep), Ok(()));
        let mut rest = plays.iter_mut();
        let mut lanes: [_; LANES] = std::array::from_fn(|_| rest.next());
        while lanes.iter().any(Option::is_some) {
            lanes.iter_mut().flatten().for_each(|it| it.decide());
            if lanes.iter().flatten().count() >= FEWEST_LANES {
                lockstep.advance(lanes.each_mut().map(|lane| lane.as_mut().map(|it| &mut *it.episode)));
            }
            // The other trials go on to their next decisions, even if one fails.
            for lane in &mut lanes {
                let stepped = lane.as_mut().map_or(Ok(()), |it| it.step());
                lane.take_if(|it| stepped.is_err() || it.awaits_decision());
                outcome = outcome.and(stepped);
            }
        }
        plays[0].lockstep = lockstep;
        outcome
    }

    fn decide(&mut self) {
        self.controllers.decide(&mut *self.episode, &mut ());
    }

    fn step(&mut self) -> Result<(), Abort> {
        let ending = self.episode.step();
        self.robots.iter().try_for_each(|robot| robot.check_brain())?;
        self.results = ending?;
        Ok(())
    }

    fn awaits_decision(&self) -> bool {
        self.results.is_some() || self.episode.steps().is_multiple_of(self.episode.clock().control)
    }

    /// What a robot's score has gained since it was last asked. In the end, a robot's rewards add up to its score.
    pub fn reward(&mut self, robot: usize) -> f64 {
        let score = match &self.results {
            Some(results) => {
                // To fail never pays, however low its score has sunk.
                let most = if results[robot].has_failed() { self.earned[robot] } else { f64::INFINITY };
                self.score(&results[robot]).map(|score| score.min(most))
            }
            None => self.episode.score_so_far(robot),
        };
        score.map_or(0.0, |score| score - std::mem::replace(&mut self.earned[robot], score))
    }

    /// Once the trial has ended: whether it ended for no other reason than that its time was up.
    pub fn is_truncated(&self) -> Option<bool> {
        let is_whole = |it: &TrialResult| !it.has_failed() && !it.measures.is_empty();
        let is_late = self.episode.steps() >= self.episode.clock().steps;
        self.results.as_ref().map(|all| is_late && all.iter().all(is_whole))
    }
}
