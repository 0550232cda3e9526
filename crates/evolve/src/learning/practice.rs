//! The episodes in which PPO trains one robot's brain.

use base::{Outcome, Seed};
use brain::Wiring;
use environment::{Environment, Interrupt, LANES, Play, PreparedRobot, Trial};
use ppo::{Ending, Practice, Step};

use crate::trial::{Participant, Seats, TrialRunner, line_up, own_seat};

/// A robot's bouts, played again and again on new starts, with its brain taken out.
pub(super) struct Bouts<'a> {
    runner: TrialRunner<'a>,
    /// For each bout: its robots, and the seat of the robot that learns.
    bouts: Vec<(Vec<&'a Participant>, usize)>,
    /// A trial of the generation, which says where its curriculum stands.
    stage: Trial,
    seed: Seed,
    wiring: Wiring,
    begun: u64,
    episodes: Vec<Episode>,
    /// Room for the body's readings, and for its commands.
    sensors: Vec<f32>,
    effectors: Vec<f32>,
    /// How each episode has ended.
    pub outcomes: Vec<Outcome>,
}

struct Episode {
    play: Play,
    /// The index of the robot that learns, among those that could start.
    robot: usize,
    /// The signals that the copies of the brain have sent each other.
    wiring: Wiring,
}

impl<'a> Bouts<'a> {
    /// The `bouts` of a robot that can start, and whose brain has this `wiring`.
    pub(super) fn new(
        runner: TrialRunner<'a>,
        (own, wiring): (&'a Participant, Wiring),
        bouts: &[Seats],
        opponent: impl Fn(usize) -> &'a Participant,
        stage: Trial,
        seed: Seed,
    ) -> Self {
        let ports = own.robot.as_ref().expect("the robot can start").body.ports();
        let seated =
            |seats: &Seats| (seats.iter().map(|it| it.map_or(own, &opponent)).collect(), own_seat(seats));
        Self {
            bouts: bouts.iter().map(seated).collect(),
            begun: 0,
            episodes: Vec::new(),
            sensors: vec![0.0; ports.sensors],
            effectors: vec![0.0; ports.effectors],
            outcomes: Vec::new(),
            runner,
            stage,
            seed,
            wiring,
        }
    }

    /// Begins the next episode. Episodes take each of an evaluation's trials in turn, in each bout in turn.
    fn begin(&mut self, world: &Environment) -> Episode {
        let (Trial { generation, is_warm_up, .. }, all) =
            (self.stage, world.trials(self.seed.number(self.begun)));
        let (round, trial) = (self.begun as usize / all.len(), all[self.begun as usize % all.len()]);
        let trial = Trial { generation, is_warm_up, ..trial };
        let (participants, seat) = &self.bouts[round % self.bouts.len()];
        self.begun += 1;

        let robot = participants[..*seat].iter().filter(|it| it.robot.is_ok()).count();
        let (robots, trial) = line_up(participants, trial);
        let copy = |(index, it): (usize, &PreparedRobot)| {
            it.with_brain(it.brain.as_ref().filter(|_| index != robot).map(|brain| brain.duplicate()))
        };
        let play = Play::new(world, robots.into_iter().enumerate().map(copy).collect(), trial);
        Episode { play, robot, wiring: self.wiring.clone() }
    }
}

impl Practice for Bouts<'_> {
    type Error = Interrupt;

    fn reset(&mut self, episode: usize) {
        let begun = self.begin(self.runner.world);
        match self.episodes.get_mut(episode) {
            Some(place) => *place = begun,
            None => self.episodes.push(begun),
        }
    }

    fn observe(&mut self, episode: usize, inputs: &mut [f32]) {
        let Episode { play, robot, wiring } = &mut self.episodes[episode];
        play.episode.observe(*robot, &mut self.sensors);
        wiring.read(&self.sensors, inputs);
    }

    fn step(&mut self, actions: &[f32]) -> Result<Vec<Step>, Interrupt> {
        self.runner.check()?;
        let each = actions.len() / self.episodes.len();
        for (index, Episode { play, robot, wiring }) in self.episodes.iter_mut().enumerate() {
            wiring.write(&actions[index * each..][..each], &mut self.effectors);
            play.episode.act(*robot, &self.effectors);
        }
        for batch in self.episodes.chunks_mut(LANES) {
            Play::advance(&mut Vec::from_iter(batch.iter_mut().map(|it| &mut it.play)))?;
        }
        let step = |Episode { play, robot, .. }: &mut Episode| {
            if let Some(results) = play.results() {
                self.outcomes.push(results[*robot].outcome);
                self.runner.count(1);
            }
            let ending =
                play.is_truncated().map(|it| if it { Ending::Truncated } else { Ending::Terminated });
            Step { reward: play.reward(*robot), ending }
        };
        Ok(self.episodes.iter_mut().map(step).collect())
    }
}
