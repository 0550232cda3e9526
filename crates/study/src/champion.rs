//! A champion's file: all that it takes to earn its score again.

use std::path::Path;

use base::{ENGINE_REVISION, Genome, Invalid, Seed};
use body::Breed;
use replay::Recording;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use world::{Standing, Trace, Trial, World, evaluate};

use crate::files::{MEGABYTE, read_text};
use crate::store::Store;
use crate::trial::{self, Evaluation};
use crate::{Error, Kinds, Run, kinds};

/// The version of the champion file's format.
const FORMAT: u32 = 1;
const LARGEST_FILE: u64 = 16 * MEGABYTE;

/// A champion as it is stored. `docs/results-folder.md` explains the keys.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct File {
    format: u32,
    version: String,
    engine: u32,
    condition: String,
    replicate: u32,
    population: String,
    generation: u32,
    score: f64,
    measures: Value,
    seed: u32,
    world: Value,
    body: Value,
    brain: Value,
    genome: Value,
    opponent: Value,
}

/// The best of a generation, with the world, opponent and seed of its score.
pub struct Champion {
    file: File,
    /// Its world.
    pub world: Box<dyn World>,
    /// Its body and brain.
    pub breed: Breed,
    /// Its genes.
    pub genome: Genome,
    opponent: Option<Genome>,
}

/// Which trial to run a champion in. The default is the first of those that gave its score.
#[derive(Clone, Copy, Debug, Default)]
pub struct Occasion {
    /// Counted from zero.
    pub trial: usize,
    /// Other starting poses than its own.
    pub seed: Option<u32>,
    /// Without its opponent.
    pub alone: bool,
}

/// A champion's trial, run again.
pub struct Rerun {
    /// What happened.
    pub recording: Recording,
    /// How it ended for the champion.
    pub standing: Standing,
}

impl Champion {
    /// The best of a population's latest generation, if it has had one.
    pub(crate) fn latest(
        run: Run,
        population: &str,
        store: &Store,
        kinds: &Kinds,
    ) -> Result<Option<Self>, Error> {
        let Some(last) = store.last(population)? else { return Ok(None) };
        let (best, settings) =
            (store.top(population, last.generation)?.swap_remove(0), &run.condition.settings);
        let file = File {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            engine: last.engine,
            condition: run.condition.name.clone(),
            replicate: run.replicate,
            population: population.to_owned(),
            generation: last.generation,
            score: best.score,
            measures: last.best_measures.into(),
            seed: run.starts(last.generation),
            world: settings.world.clone(),
            body: settings.populations[population].body.clone(),
            brain: settings.populations[population].brain.clone(),
            genome: best.genome,
            opponent: store.checkpoint(population)?.opponent,
        };
        Self::build(file, kinds).map(Some).map_err(|fault| store.damaged(fault))
    }

    /// The text of its file.
    pub(crate) fn write(&self) -> String {
        serde_json::to_string_pretty(&self.file).expect("a champion is plain data") + "\n"
    }

    /// Reads a champion's file, and checks all of it.
    pub fn read(path: &Path, kinds: &Kinds) -> Result<Self, Error> {
        let text = read_text(path, LARGEST_FILE)?;
        let json: Value = serde_json::from_str(&text).map_err(|error| {
            let fault = if error.is_eof() {
                "the file is cut short".to_owned()
            } else {
                format!("this is not JSON: {}", bare(&error))
            };
            Error::on_line(
                path,
                error.line(),
                format_args!("{fault}; champions are written again by their study's `run`"),
            )
        })?;
        if json.get("genome").is_none() {
            return Err(Error::in_file(path, "is not a champion: it has no genome"));
        }
        if let Some(format) = json["format"].as_u64().filter(|&format| format > FORMAT.into()) {
            return Err(Error::in_file(
                path,
                format_args!("has format {format}, which needs a newer Rabbitstew"),
            ));
        }
        let file =
            serde_json::from_str(&text).map_err(|error| Error::on_line(path, error.line(), bare(&error)))?;
        Self::build(file, kinds)
            .map_err(|fault| Error::in_file(path, format_args!("in {}: {fault}", fault.path.join("."))))
    }

    fn build(mut file: File, kinds: &Kinds) -> Result<Self, Invalid> {
        let world = kinds::build(&kinds.worlds, "world", &mut file.world)?;
        let breed = kinds::breed(&mut file.body, &mut file.brain, &*world, kinds)?;
        let read =
            |key: &str, genes: &Value| breed.genetics().read(genes).map_err(|fault| Invalid::at(key, fault));
        let genome = read("genome", &file.genome)?;
        let opponent = (!file.opponent.is_null()).then(|| read("opponent", &file.opponent)).transpose()?;
        Ok(Self { file, world, breed, genome, opponent })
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
        let (world, entries) = (&*self.world, self.entries(false));
        let entries: Vec<_> = entries.iter().collect();
        let trials = world.trials(Seed::new(self.file.seed.into()), self.opponent.is_none()).into_iter();
        Evaluation::of(
            world,
            trials.map(|trial| trial::play(world, &entries, trial).swap_remove(0)).collect(),
        )
        .score
    }

    /// Runs one trial, on film. The error says why there is nothing to film.
    pub fn rerun(&self, occasion: Occasion) -> Result<Rerun, String> {
        let File { population, generation, replicate, .. } = &self.file;
        let (trial, entries) = self.prepare(occasion)?;
        let (entries, title): (Vec<_>, _) =
            (entries.iter().collect(), format!("{population} champion, generation {generation}"));
        let filmed = trial::film(&*self.world, &entries, &[population, "opponent"], trial, title);
        let (mut standings, mut recording) = filmed.expect("the champion has entered");
        recording.origin.replicate = Some(*replicate);
        recording.origin.generation = Some(*generation);
        Ok(Rerun { recording, standing: standings.swap_remove(0) })
    }

    /// Runs one trial, and passes on a heading and then a row for every step.
    pub fn trace(&self, occasion: Occasion, write: &mut dyn FnMut(&[String])) -> Result<Standing, String> {
        let (trial, entries) = self.prepare(occasion)?;
        let entrants: Vec<_> = entries.iter().flatten().collect();
        let mut trace = Trace::new(&entrants, &["champion", "opponent"], write);
        Ok(evaluate(&mut *self.world.episode(&entrants, trial), &entrants, &mut trace).swap_remove(0))
    }

    fn prepare(&self, occasion: Occasion) -> Result<(Trial, Vec<trial::Entry>), String> {
        let seed = Seed::new(occasion.seed.unwrap_or(self.file.seed).into());
        let trials = self.world.trials(seed, self.opponent.is_none());
        let trial = trials
            .get(occasion.trial)
            .ok_or_else(|| format!("its score comes from only {} bouts", trials.len()))?;
        let entries = self.entries(occasion.alone);
        match &entries[0] {
            Ok(_) => Ok((*trial, entries)),
            Err(failure) => Err(format!("this robot cannot start: {failure}")),
        }
    }

    /// Its world, with each physics step divided into so many.
    pub(crate) fn finer_world(&self, divisor: u32, kinds: &Kinds) -> Box<dyn World> {
        let mut settings = self.file.world.clone();
        settings["timestep"] = (self.world.clock().timestep / f64::from(divisor)).into();
        kinds.worlds.build(&settings).expect("whatever a step divides, half of it does too").thing
    }

    /// The root of random streams that have nothing to do with those that it evolved under.
    pub(crate) fn seed(&self) -> Seed {
        Seed::new(self.file.seed.into()).name("afterwards")
    }

    /// Itself and, unless it is to be alone, any opponent.
    pub(crate) fn entries(&self, alone: bool) -> Vec<trial::Entry> {
        let genomes = std::iter::once(&self.genome).chain(self.opponent.iter().filter(|_| !alone));
        genomes.map(|genome| trial::enter(&*self.world, &self.breed, genome)).collect()
    }
}

/// A JSON error without the position that it ends on.
fn bare(error: &serde_json::Error) -> String {
    let words = error.to_string();
    words.rsplit_once(" at line ").map_or(&*words, |(start, _)| start).to_owned()
}
