//! A champion: all that it takes to earn its score again.

mod export;
mod file;

use std::path::Path;

use base::{ENGINE_REVISION, Failure, Genome, Invalid, Seed};
use body::Breed;
use replay::Recording;
use serde_json::{Value, json};
use world::{Standing, Trace, Trial, World, evaluate};

use self::file::File;
pub(crate) use self::file::Schedule;
use crate::file::attachments::Attachments;
use crate::files::{MEGABYTE, read_text};
use crate::floor::Floor;
use crate::pairing::Seats;
use crate::store::Store;
use crate::trial::{self, Entry, Evaluation};
use crate::{Error, Kinds, Population, Results, Run, Study};

/// The best of a generation, with the world, opponents and seed of its score.
pub struct Champion {
    file: File,
    /// Its world.
    pub world: Box<dyn World>,
    /// Its body and brain.
    pub breed: Breed,
    /// Its genes.
    pub genome: Genome,
    opponents: Vec<Genome>,
    /// Theirs, if it is not its own.
    rival: Option<Breed>,
}

/// Which trial to run a champion in. The default is the first of those that gave its score.
#[derive(Clone, Copy, Debug, Default)]
pub struct Occasion {
    /// Counted from zero.
    pub trial: usize,
    /// Other starting poses than its own.
    pub seed: Option<u32>,
    /// Without opponents.
    pub alone: bool,
}

/// A champion's trial, run again.
pub struct Rerun {
    /// What happened.
    pub recording: Recording,
    /// How it ended for the champion.
    pub standing: Standing,
}

/// One of its trials, ready to be run.
struct Fixture {
    trial: Trial,
    /// These two are by seat.
    entries: Vec<Entry>,
    names: Vec<String>,
    own: usize,
}

impl Champion {
    /// In bytes.
    pub const LARGEST_FILE: u64 = 64 * MEGABYTE;

    /// The best of a population's latest generation, if it has had one.
    pub(crate) fn latest(
        results: Results,
        run: Run,
        population: &Population,
        store: &Store,
        kinds: &Kinds,
    ) -> Result<Option<Self>, Error> {
        let (name, files) = (&population.name, &results.study.files);
        let Some(last) = store.last(name)? else { return Ok(None) };
        let best = store.top(name, last.generation)?.swap_remove(0);
        let mut file =
            File::new(run, population, last.generation, best.genome, store.checkpoint(name)?.schedule, files);
        (file.engine, file.score, file.measures) = (last.engine, best.score, last.best_measures.into());
        Self::build(file, files, kinds).map(Some).map_err(|fault| store.damaged(fault))
    }

    /// Any robot of a run, scored alone in the trials of a generation.
    pub(crate) fn alone(
        study: &Study,
        run: Run,
        population: &Population,
        generation: u32,
        genome: &Genome,
        kinds: &Kinds,
    ) -> Self {
        let (genes, files) = (population.breed.genetics().write(genome), &study.files);
        let file = File::new(run, population, generation, genes, Schedule::alone(), files);
        let mut champion = Self::build(file, files, kinds).expect("its study has been checked");
        let Evaluation { score, measures } = champion.evaluation();
        (champion.file.score, champion.file.measures) =
            (score, trial::named_measures(&*champion.world, &measures).into());
        champion
    }

    /// The text of its file.
    pub fn write(&self) -> String {
        serde_json::to_string_pretty(&self.file).expect("a champion is plain data") + "\n"
    }

    /// The same, on one line.
    pub(crate) fn line(&self) -> String {
        serde_json::to_string(&self.file).expect("a champion is plain data")
    }

    /// Reads a champion's file, and checks all of it.
    pub fn read(path: &Path, kinds: &Kinds) -> Result<Self, Error> {
        Self::parse(&read_text(path, Self::LARGEST_FILE)?, path, kinds)
    }

    /// The same from text, which messages call `label`.
    pub fn parse(text: &str, label: &Path, kinds: &Kinds) -> Result<Self, Error> {
        let (file, within) = (File::parse(text, label)?, |place: &str, fault: &dyn std::fmt::Display| {
            Error::in_file(label, format_args!("in {place}: {fault}"))
        });
        let files = Attachments::of_champion(&file.files, kinds).map_err(|error| within("files", &error))?;
        Self::build(file, &files, kinds).map_err(|fault| within(&fault.path.join("."), &fault))
    }

    fn build(mut file: File, files: &Attachments, kinds: &Kinds) -> Result<Self, Invalid> {
        file.migrate(kinds);
        let world = kinds.world(&mut file.world, files)?;
        file.schedule.check(world.robots(u32::MAX))?;
        let breed = file.recipe().breed(&*world, files, kinds)?;
        let rival = file.rival.as_mut().map(|it| it.recipe().breed(&*world, files, kinds)).transpose();
        let rival = rival.map_err(|fault| fault.within("rival"))?;
        let genome = breed.genetics().read(&file.genome).map_err(|fault| Invalid::at("genome", fault))?;
        let opponents = file
            .schedule
            .opponents
            .iter()
            .map(|genes| rival.as_ref().unwrap_or(&breed).genetics().read(genes));
        let opponents = opponents
            .collect::<Result<_, _>>()
            .map_err(|fault| Invalid::at("opponents", fault).within("schedule"))?;
        Ok(Self { file, world, breed, genome, opponents, rival })
    }

    /// The text of the file that its body is from, if that describes all of it. A figure's leaves some to the study.
    pub(crate) fn robot_file(&self) -> Option<&str> {
        let path = self.file.body["path"].as_str().filter(|_| self.file.body["kind"] == "file")?;
        self.file.files.get(path).map(String::as_str)
    }

    /// All in its file that decides its robot.
    pub(crate) fn essence(&self) -> Value {
        json!([self.file.body, self.file.brain, self.file.encoding, self.file.genome])
    }

    /// That of which it is the best.
    pub fn generation(&self) -> u32 {
        self.file.generation
    }

    /// The score in its file.
    pub fn score(&self) -> f64 {
        self.file.score
    }

    /// The engine revision that scored it, if that is not this one.
    pub fn other_engine(&self) -> Option<u32> {
        Some(self.file.engine).filter(|&engine| engine != ENGINE_REVISION)
    }

    /// Its score, earned again.
    pub fn score_again(&self) -> f64 {
        self.evaluation().score
    }

    fn evaluation(&self) -> Evaluation {
        let (world, Schedule { bouts, weighting, .. }, mut standings) =
            (&*self.world, &self.file.schedule, Vec::new());
        for seats in bouts {
            let entries: Vec<Entry> = seats.iter().map(|&seat| self.entry(seat)).collect();
            let play = |trial| {
                trial::play(world, &entries.iter().collect::<Vec<_>>(), trial)
                    .swap_remove(trial::own_seat(seats))
            };
            standings.extend(self.trials(self.file.seed).into_iter().map(play));
        }
        let floor = self.floor().lowered(&standings);
        weighting.evaluation(world, &standings, bouts.len(), floor)
    }

    /// The floor under all the trials of its generation.
    pub(crate) fn floor(&self) -> Floor {
        self.file.schedule.floor(&*self.world)
    }

    fn trials(&self, seed: u32) -> Vec<Trial> {
        trial::of_generation(&*self.world, seed, self.file.generation, self.opponents.is_empty())
    }

    /// The name of its own.
    pub fn population(&self) -> &str {
        &self.file.population
    }

    /// The trial of an occasion, whichever opponents it has.
    pub fn trial(&self, occasion: Occasion) -> Trial {
        let trials = self.trials(occasion.seed.unwrap_or(self.file.seed));
        trials[occasion.trial % trials.len()]
    }

    /// Runs one trial, on film. The error says why there is nothing to film.
    pub fn rerun(&self, occasion: Occasion) -> Result<Rerun, String> {
        let File { population, generation, replicate, .. } = &self.file;
        let Fixture { trial, entries, names, own } = self.fixture(occasion, population)?;
        let (entries, names): (Vec<&Entry>, Vec<&str>) =
            entries.iter().zip(names.iter().map(String::as_str)).unzip();
        let filmed = trial::film(
            &*self.world,
            &entries,
            &names,
            trial,
            format!("{population} champion, generation {generation}"),
        );
        let (mut standings, mut recording) = filmed.expect("the champion has entered");
        recording.origin.replicate = Some(*replicate);
        recording.origin.generation = Some(*generation);
        Ok(Rerun { recording, standing: standings.swap_remove(own) })
    }

    /// Runs one trial, and passes on a heading and then a row for every step.
    pub fn trace(&self, occasion: Occasion, write: &mut dyn FnMut(&[String])) -> Result<(), String> {
        let Fixture { trial, entries, names, .. } = self.fixture(occasion, "champion")?;
        let (entrants, trial) = trial::line_up(&entries.iter().collect::<Vec<_>>(), trial);
        let names: Vec<&str> =
            names.iter().zip(&entries).filter(|it| it.1.is_ok()).map(|it| it.0.as_str()).collect();
        evaluate(
            &mut *self.world.episode(&entrants, trial),
            &entrants,
            &mut Trace::new(&entrants, &names, write),
        );
        Ok(())
    }

    fn fixture(&self, occasion: Occasion, name: &str) -> Result<Fixture, String> {
        let (trials, bouts) =
            (self.trials(occasion.seed.unwrap_or(self.file.seed)), &self.file.schedule.bouts);
        let seats = bouts.get(occasion.trial / trials.len());
        let seats =
            seats.ok_or_else(|| format!("its score comes from only {} bouts", bouts.len() * trials.len()))?;
        let seats: Seats = seats.iter().copied().filter(|seat| seat.is_none() || !occasion.alone).collect();
        let (own, entries) =
            (trial::own_seat(&seats), seats.iter().map(|&seat| self.entry(seat)).collect::<Vec<_>>());
        if let Err(failure) = &entries[own] {
            return Err(format!("this robot cannot start: {failure}"));
        }
        let name = |seat: usize| match seats.len() {
            _ if seat == own => name.to_owned(),
            2 => "opponent".into(),
            _ => format!("opponent-{}", seat + usize::from(seat < own)),
        };
        Ok(Fixture { trial: self.trial(occasion), names: (0..seats.len()).map(name).collect(), entries, own })
    }

    /// Its world with exactly so many physics steps in each decision.
    pub(crate) fn world_stepped(&self, steps: u32, kinds: &Kinds) -> Box<dyn World> {
        let (mut settings, clock) = (self.file.world.clone(), self.world.clock());
        let timestep = clock.timestep * f64::from(clock.control) / f64::from(steps);
        let record = (f64::from(clock.record) * clock.timestep / timestep).ceil();
        (settings["timestep"], settings["record_interval"]) = (timestep.into(), (record * timestep).into());
        settings["timestep_variation"] = 0.into();
        kinds.build_world(&settings).expect("both periods are whole numbers of such steps").thing
    }

    /// Its world without `stop_if`, if it has that.
    pub(crate) fn patient_world(&self, kinds: &Kinds) -> Option<Box<dyn World>> {
        let mut settings = self.file.world.clone();
        settings.as_object_mut()?.remove("stop_if")?;
        Some(kinds.build_world(&settings).expect("no world needs that key").thing)
    }

    /// The root of random streams that have nothing to do with those that it evolved under.
    pub(crate) fn seed(&self) -> Seed {
        Seed::new(self.file.seed.into()).name("afterwards")
    }

    /// One of its opponents, or else itself.
    pub(crate) fn entry(&self, opponent: Option<usize>) -> Entry {
        let (breed, genome) =
            opponent.map_or((None, &self.genome), |it| (self.rival.as_ref(), &self.opponents[it]));
        let breed = breed.unwrap_or(&self.breed);
        if self.other_engine().is_none() {
            return trial::enter(&*self.world, breed, genome);
        }
        self.world.enter_even_if_restless(breed.robot(genome).map_err(Failure::Rejected)?)
    }

    /// The first that it met.
    pub(crate) fn opponent(&self) -> Option<Entry> {
        (!self.opponents.is_empty()).then(|| self.entry(Some(0)))
    }
}
