//! A champion: all that it takes to earn its score again.

mod changes;
mod file;

use std::path::Path;

use base::{ENGINE_REVISION, Genome, Invalid, Seed};
use environment::{Environment, Episode, Files, Interrupt, PreparedRobot, RobotEncoding, Trial, TrialResult};
use evolve::{
    Evaluation, Floor, Participant, Population, Schedule, Scorecard, Seats, Statistics, TrialRunner,
    curriculum, line_up, own_seat,
};
use replay::Recording;
use serde_json::{Value, json};

pub use self::changes::Changes;
use self::file::{File, Rival};
use crate::attachments::Attachments;
use crate::condition::{FreshStarts, Run};
use crate::error::Error;
use crate::kinds::Kinds;
use crate::settings::Analysis;
use crate::study::Study;
use crate::text::{MEGABYTE, read_text};
use crate::varying::Draws;
use crate::{robot, world};

/// The best robot of a generation, with the world, the opponents and the seed of its score.
pub struct Champion {
    file: File,
    /// The world in which the champion was scored.
    pub world: Environment,
    /// The encoding of the champion's body and brain.
    pub encoding: RobotEncoding,
    /// The champion's genes.
    pub genome: Genome,
    opponents: Vec<Genome>,
    /// The opponents' encoding, if they are of another population.
    rival: Option<RobotEncoding>,
}

/// Which trial to play a champion in. The default is the first of the trials that gave its score.
#[derive(Clone, Copy, Debug, Default)]
pub struct TrialSelector {
    /// The trial's number among all those behind the score, from zero.
    pub trial: usize,
    /// A seed for other starting poses than the champion had.
    pub seed: Option<u32>,
    /// Whether to leave out the opponents.
    pub alone: bool,
}

/// A champion's trial, played again.
pub struct Rerun {
    /// The replay.
    pub recording: Recording,
    /// How the trial ended for the champion.
    pub result: TrialResult,
}

/// A champion's trial at its start, with only those robots that can start.
pub struct PreparedTrial {
    /// The trial.
    pub episode: Box<dyn Episode>,
    /// The robots, in the episode's order.
    pub robots: Vec<PreparedRobot>,
    /// The name of each robot.
    pub names: Vec<String>,
    /// The champion's index among the robots.
    pub own: usize,
}

impl Champion {
    /// The limit on a champion's file, in bytes.
    pub const LARGEST_FILE: u64 = 64 * MEGABYTE;

    /// The champion of the generation with these statistics, from the genes and the schedule that were stored with them.
    pub fn stored(
        study: &Study,
        run: Run,
        statistics: Statistics,
        genes: Value,
        schedule: Schedule,
        kinds: &Kinds,
    ) -> Result<Self, Invalid> {
        let Statistics { population, generation, best, best_measures, engine, .. } = statistics;
        let mut file = File::new(run, &population, generation, genes, schedule, &study.files);
        (file.engine, file.score, file.measures) = (engine, best, best_measures.into());
        Self::build(file, &study.files.contents, kinds, Draws::Trust)
    }

    /// Makes a champion of any robot of a run, by scoring it alone in the trials of a generation.
    pub fn alone(
        study: &Study,
        run: Run,
        population: &Population,
        generation: u32,
        genome: &Genome,
        kinds: &Kinds,
    ) -> Result<Self, Interrupt> {
        let genes = population.encoding.write(genome);
        let file = File::new(run, &population.name, generation, genes, Schedule::alone(), &study.files);
        Self::build(file, &study.files.contents, kinds, Draws::Trust)
            .expect("its study has been checked")
            .rescored()
    }

    /// The champion with the score and the measures that it now earns.
    fn rescored(mut self) -> Result<Self, Interrupt> {
        let Evaluation { score, measures, .. } = self.evaluation()?;
        (self.file.score, self.file.measures) = (score, self.world.named_measures(&measures).into());
        Ok(self)
    }

    /// The text of the champion's file.
    pub fn write(&self) -> String {
        serde_json::to_string_pretty(&self.file).expect("a champion is plain data") + "\n"
    }

    /// The champion's file on one line.
    pub fn write_compact(&self) -> String {
        serde_json::to_string(&self.file).expect("a champion is plain data")
    }

    /// Reads a champion's file, and checks all of it.
    pub fn read(path: &Path, kinds: &Kinds) -> Result<Self, Error> {
        Self::parse(&read_text(path, Self::LARGEST_FILE)?, path, kinds)
    }

    /// Reads the text of a champion's file, which messages call `label`, and checks all of it.
    pub fn parse(text: &str, label: &Path, kinds: &Kinds) -> Result<Self, Error> {
        let within = |place: &str, fault| Error::in_file(label, format_args!("in {place}: {fault}"));
        let file = File::parse(text, label)?;
        let files =
            Attachments::of_champion(&file.files, kinds).map_err(|it| within("files", it.to_string()))?;
        Self::build(file, &files.contents, kinds, Draws::Trust)
            .map_err(|it| within(&it.path.join("."), it.message))
    }

    fn build(mut file: File, files: &Files, kinds: &Kinds, draws: Draws) -> Result<Self, Invalid> {
        file.migrate(kinds);
        let world = world::build(&mut file.world, files, kinds, draws)?;
        if file.changed && file.schedule.check(world.info.robots).is_err() {
            (file.schedule, file.rival) = (Schedule::alone(), None);
        }
        file.schedule.check(world.info.robots)?;
        let tables = [&mut file.body, &mut file.brain, &mut file.encoding];
        let encoding = robot::encoding(tables, &file.cut, &world, files, kinds, draws)?;
        let rival = file.rival.as_mut().map(|Rival { body, brain, encoding, cut, .. }| {
            robot::encoding([body, brain, encoding], cut, &world, files, kinds, draws)
                .map_err(|it| it.within("rival"))
        });
        let rival = rival.transpose()?;
        let genome = encoding.read(&file.genome).map_err(|fault| Invalid::at("genome", fault))?;
        let read = |genes| rival.as_ref().unwrap_or(&encoding).read(genes);
        let opponents = file.schedule.opponents.iter().map(read).collect::<Result<_, _>>();
        let opponents = opponents.map_err(|fault| Invalid::at("opponents", fault).within("schedule"))?;
        Ok(Self { file, world, encoding, genome, opponents, rival })
    }

    /// The text of the file that the champion's body is from, if that file describes the whole body.
    pub fn body_file(&self) -> Option<&str> {
        let path = self.file.body["path"].as_str().filter(|_| self.file.body["kind"] == "file")?;
        self.file.files.get(path).map(String::as_str)
    }

    /// The parts of the champion's file that decide its robot: the body, the brain, the encoding and the genes.
    pub fn identity(&self) -> Value {
        json!([self.file.body, self.file.brain, self.file.encoding, self.file.genome])
    }

    /// The name of the champion's population.
    pub fn population(&self) -> &str {
        &self.file.population
    }

    /// The generation in which the robot was champion.
    pub fn generation(&self) -> u32 {
        self.file.generation
    }

    /// The score in the champion's file.
    pub fn score(&self) -> f64 {
        self.file.score
    }

    /// The engine revision that scored the champion, if it differs from the present revision.
    pub fn other_engine(&self) -> Option<u32> {
        Some(self.file.engine).filter(|&engine| engine != ENGINE_REVISION)
    }

    /// The floor under all the trials of the champion's generation.
    pub fn floor(&self) -> Floor {
        self.file.schedule.floor(&self.world)
    }

    /// The root of random streams that are independent of the streams that the champion evolved under.
    pub fn fresh_seed(&self) -> Seed {
        Seed::new(self.file.seed.into()).name("afterwards")
    }

    /// The starts on which the champion's study measures its outcome or, if the file does not say, some others.
    pub fn fresh_starts(&self) -> FreshStarts {
        let others =
            || FreshStarts { seed: self.fresh_seed().name("outcome"), trials: Analysis::default().trials };
        self.file.fresh_starts.unwrap_or_else(others)
    }

    /// Plays all the trials behind the champion's score again.
    pub fn evaluation(&self) -> Result<Evaluation, Interrupt> {
        let Schedule { bouts, weighting, .. } = &self.file.schedule;
        let (own, runner) = (self.participant(None), TrialRunner::new(&self.world));
        let opponents = self.opponents();
        let results = runner.evaluate(&own, |it| &opponents[it], bouts, &self.trials(None))?;
        let floor = self.floor().lowered(&results);
        Ok(Scorecard { bouts: bouts.clone(), results, weighting: *weighting }.evaluation(&self.world, floor))
    }

    fn trials(&self, seed: Option<u32>) -> Vec<Trial> {
        let starts = seed.unwrap_or(self.file.seed);
        curriculum::trials(&self.world, starts, self.file.generation, self.opponents.is_empty())
    }

    /// The selected trial, whichever opponents it has.
    pub fn trial(&self, selector: TrialSelector) -> Trial {
        let trials = self.trials(selector.seed);
        trials[selector.trial % trials.len()]
    }

    /// Plays one trial again, and records it.
    pub fn rerun(&self, selector: TrialSelector) -> Result<Rerun, Error> {
        let File { population, generation, replicate, .. } = &self.file;
        let (participants, names, own) = self.bout(selector, population)?;
        let names = Vec::from_iter(names.iter().map(String::as_str));
        let title = format!("{population} champion, generation {generation}");
        let runner = TrialRunner::new(&self.world);
        let recorded = runner.record(&Vec::from_iter(&participants), &names, self.trial(selector), &title)?;
        let (mut results, mut recording) = recorded.expect("the champion can start");
        (recording.origin.replicate, recording.origin.generation) = (Some(*replicate), Some(*generation));
        Ok(Rerun { recording, result: results.swap_remove(own) })
    }

    /// One trial at its start, with the champion under this name.
    pub fn prepare_trial(&self, selector: TrialSelector, name: &str) -> Result<PreparedTrial, Error> {
        let (participants, names, own) = self.bout(selector, name)?;
        let (robots, trial) = line_up(&Vec::from_iter(&participants), self.trial(selector));
        let episode = self.world.episode(&robots, trial);
        let own = participants[..own].iter().filter(|it| it.robot.is_ok()).count();
        let (robots, names) =
            participants.into_iter().zip(names).filter_map(|(it, name)| Some((it.robot.ok()?, name))).unzip();
        Ok(PreparedTrial { episode, robots, names, own })
    }

    /// The participants in the selected trial, their names, and the champion's index among them.
    fn bout(
        &self,
        selector: TrialSelector,
        name: &str,
    ) -> Result<(Vec<Participant>, Vec<String>, usize), Error> {
        let (trials, bouts) = (self.world.trial_count(), &self.file.schedule.bouts);
        let too_few = || Error::Input(format!("its score comes from only {} bouts", bouts.len() * trials));
        let seats = bouts.get(selector.trial / trials).ok_or_else(too_few)?;
        let seats: Seats = seats.iter().copied().filter(|seat| seat.is_none() || !selector.alone).collect();
        let participants = Vec::from_iter(seats.iter().map(|&seat| self.participant(seat)));
        let own = own_seat(&seats);
        if let Err(failure) = &participants[own].robot {
            return Err(Error::Input(format!("this robot cannot start: {failure}")));
        }
        let name = |seat: usize| match seats.len() {
            _ if seat == own => name.to_owned(),
            2 => "opponent".into(),
            _ => format!("opponent-{}", seat + usize::from(seat < own)),
        };
        Ok((participants, (0..seats.len()).map(name).collect(), own))
    }

    /// The opponent at an index or, with no index, the champion itself, ready for trials.
    pub fn participant(&self, opponent: Option<usize>) -> Participant {
        let (encoding, genome) = match opponent {
            Some(index) => (self.rival.as_ref().unwrap_or(&self.encoding), &self.opponents[index]),
            None => (&self.encoding, &self.genome),
        };
        let is_at_home = self.other_engine().is_none() && !self.file.changed;
        (if is_at_home { Participant::new } else { Participant::visitor })(&self.world, encoding, genome)
    }

    /// All the opponents that the champion met, ready for trials.
    pub fn opponents(&self) -> Vec<Participant> {
        (0..self.opponents.len()).map(|it| self.participant(Some(it))).collect()
    }

    /// The first opponent that the champion met, if it met any.
    pub fn first_opponent(&self) -> Option<Participant> {
        (!self.opponents.is_empty()).then(|| self.participant(Some(0)))
    }
}
