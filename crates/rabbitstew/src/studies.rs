//! `rabbitstew list`, `init` and `check`, and the arguments that name a study.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use base::suggestion;
use config::{BuiltIn, Condition, Error, Kinds, Override, Source, Study};
use evolve::Population;
use report::counted;
use study::estimate;
use study::estimate::Memory;
use swarm::SwarmSimulator;

use crate::host::Host;
use crate::progress::roughly;
use crate::python::hand_over;
use crate::results::for_a_shell;
use crate::say;

#[derive(clap::Args)]
pub(crate) struct StudyArguments {
    /// A study file, or the name of a built-in study
    study: PathBuf,
    /// Use this seed
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
    /// Make this many independent runs
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    replicates: Option<i64>,
    /// Run this many generations
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    generations: Option<i64>,
    /// Change any key, as in world.seconds=15; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
}

impl StudyArguments {
    /// The path and any `--seed`, if a champion was given in place of a study.
    pub(crate) fn champion(&self) -> Result<Option<(&Path, Option<u32>)>, Error> {
        if !self.study.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) {
            return Ok(None);
        }
        if !self.set.is_empty() || self.replicates.or(self.generations).is_some() {
            let why =
                "is a champion, of which only --seed can be changed; for more, make it a study's `founders`";
            return Err(Error::in_file(&self.study, why));
        }
        let seed = self.seed.map(u32::try_from).transpose();
        Ok(Some((&self.study, seed.map_err(|_| Error::Input(format!("--seed is from 0 to {}", u32::MAX)))?)))
    }

    /// The study's name, and the study with the flags' changes. Any Python that it names is not run.
    pub(crate) fn load(&self) -> Result<(String, Study), Error> {
        build(self.source()?, crate::kinds())
    }

    /// The study's name, the study, and the kinds that run any Python which it names.
    pub(crate) fn load_to_run(&self, host: &Host) -> Result<(String, Study, Kinds), Error> {
        let (source, kinds) = (self.source()?, crate::kinds().with_interpreter(host.interpreter.clone()));
        if host.interpreter.is_none() && source.names_python(&kinds) {
            return Err(hand_over(host, &format!("{} names a Python file", self.study.display()), ""));
        }
        build(source, &kinds).map(|(name, study)| (name, study, kinds))
    }

    fn source(&self) -> Result<Source, Error> {
        let mut source = Source::find(&self.study)?;
        let namesake = self.study.with_added_extension("toml");
        let is_built_in = self.study.to_str().and_then(BuiltIn::named).is_some() && !self.study.is_file();
        if is_built_in && namesake.is_file() {
            let own = for_a_shell(&namesake);
            say(format_args!("warning: this is the built-in study; for your own, give {own}"));
        }
        let flags = [("seed", self.seed), ("replicates", self.replicates), ("generations", self.generations)];
        let flags = flags.into_iter().filter_map(|(key, value)| Some(Override::flag(key, value?)));
        self.set.iter().cloned().chain(flags).try_for_each(|change| source.apply(change))?;
        Ok(source)
    }
}

/// Checks a study and prints its warnings, and returns its name with it.
fn build(mut source: Source, kinds: &Kinds) -> Result<(String, Study), Error> {
    source.respell(kinds);
    let study = Study::new(&source, kinds)?;
    study.warnings().for_each(|warning| say(format_args!("warning: {warning}")));
    Ok((source.name().to_owned(), study))
}

#[derive(clap::Args)]
pub(crate) struct PopulationArguments {
    #[command(flatten)]
    pub study: StudyArguments,
    /// Take the body and brain of this population [default: the first]
    #[arg(long, value_name = "NAME")]
    population: Option<String>,
    /// In this condition of a sweep [default: the first]
    #[arg(long, value_name = "NAME")]
    condition: Option<String>,
}

impl PopulationArguments {
    /// The chosen condition, and the index of the chosen population in it.
    pub(crate) fn load(&self) -> Result<(Condition, usize), Error> {
        let (_, mut study) = self.study.load()?;
        let (condition, population) = self.indices(&study)?;
        Ok((study.conditions.swap_remove(condition), population))
    }

    /// The indices of the chosen condition and population.
    pub(crate) fn indices(&self, study: &Study) -> Result<(usize, usize), Error> {
        let condition =
            choose("condition", &self.condition, study.conditions.iter().map(|it| it.name.as_str()))?;
        let names = study.conditions[condition].populations.iter().map(|it| it.name.as_str());
        Ok((condition, choose("population", &self.population, names)?))
    }
}

/// The index of the name that a flag gives, or else 0.
fn choose<'a>(
    flag: &str,
    given: &Option<String>,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, Error> {
    let Some(given) = given else { return Ok(0) };
    names.clone().position(|name| name == given).ok_or_else(|| {
        Error::Input(format!("--{flag} {given}: there is no such {flag}; {}", suggestion(given, names)))
    })
}

pub(crate) fn list() -> String {
    let width = BuiltIn::ALL.iter().map(|study| study.name.len()).max().unwrap_or(0);
    BuiltIn::ALL.iter().map(|study| format!("{:width$}  {}\n", study.name, study.description())).collect()
}

#[derive(clap::Args)]
pub(crate) struct InitArguments {
    /// Writes NAME.toml: the built-in study of that name if there is one, and otherwise `contest`
    name: PathBuf,
    /// Copy this built-in study instead
    #[arg(long, value_name = "STUDY")]
    from: Option<String>,
}

pub(crate) fn init(arguments: &InitArguments) -> Result<String, Error> {
    let name = &arguments.name;
    let has_extension = name.extension().is_some_and(|it| it == "toml");
    let path = if has_extension { name.clone() } else { name.with_added_extension("toml") };
    let template = match &arguments.from {
        Some(from) => BuiltIn::in_any_case(from).ok_or_else(|| {
            let hint = suggestion(from, BuiltIn::ALL.iter().map(|study| study.name));
            Error::Input(format!("--from {from}: no such built-in study; {hint}"))
        })?,
        None => {
            path.file_stem().and_then(|stem| BuiltIn::in_any_case(stem.to_str()?)).unwrap_or(BuiltIn::ALL[0])
        }
    };
    let written = File::create_new(&path).and_then(|mut file| file.write_all(template.text.as_bytes()));
    written.map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => Error::in_file(&path, "already exists; choose another name"),
        _ => Error::in_file(&path, format_args!("cannot be written: {error}")),
    })?;
    let (shown, original, word) = (path.display(), template.name, for_a_shell(&path));
    Ok(format!("Wrote {shown}, a copy of `{original}`. Edit it, then: rabbitstew run {word}\n"))
}

#[derive(clap::Args)]
pub(crate) struct CheckArguments {
    #[command(flatten)]
    study: StudyArguments,
    /// Estimate for this many threads [default: all cores, or with --slurm one for each job]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Estimate for one job of a Slurm array, which has one run
    #[arg(long)]
    slurm: bool,
    /// No effect, so that a line of `run` can be checked as it is
    #[arg(long = "out", value_name = "DIR")]
    _out: Option<PathBuf>,
    /// No effect, for the same reason
    #[arg(long = "across-revisions")]
    _across_revisions: bool,
}

pub(crate) fn check(arguments: &CheckArguments, host: &Host) -> Result<String, Error> {
    let (name, study, _) = arguments.study.load_to_run(host)?;
    let (conditions, runs) = (study.conditions.len() as u64, study.runs().len() as u64);
    let mut text =
        format!("{name} is valid: {} in {}.\n", counted(runs, "run"), counted(conditions, "condition"));
    for condition in &study.conditions {
        writeln!(text, "{}: {}", condition.name, counted(condition.replicates().into(), "replicate")).ok();
        let robot = condition.world.simulator::<SwarmSimulator>().map_or("robot", |_| "swarm");
        for population @ Population { name, size, generations, .. } in &condition.populations {
            let (size, length) = (counted(*size as u64, robot), counted((*generations).into(), "generation"));
            let evaluations = counted(population.evaluations(*generations), "evaluation");
            let seconds = condition.seconds(population, *generations);
            let cost = format!("{evaluations} and {seconds:.0} simulated seconds a run");
            let search = condition.settings.populations[name].search["kind"].as_str();
            let search = search.map(|kind| format!(" of `{kind}`")).unwrap_or_default();
            writeln!(text, "  {name}: {size} for {length}{search}; {cost}").ok();
        }
        if condition.is_all_warm_up() {
            text += "  Every generation is within world.warm_up, so no robot evolves against an opponent.\n";
        }
    }
    let usual = if arguments.slurm { 1 } else { estimate::default_threads() };
    Ok(text + &costs(&study, arguments.threads.map_or(usual, usize::from), arguments.slurm))
}

/// Estimates the time and the memory of a study or, if it `is_array`, of each of its Slurm jobs.
fn costs(study: &Study, threads: usize, is_array: bool) -> String {
    let runs = study.runs();
    let [memory, fullest] = [Memory::of(&runs), Memory::with_full_archives(&runs)]
        .map(|it| if is_array { it.of_one_job() } else { it });
    let (subject, jobs, cores) = match is_array {
        true => ("A job", runs.len(), threads),
        false => ("It", 1, threads.min(std::thread::available_parallelism().map_or(1, usize::from))),
    };
    let mut text = String::new();
    // The time is judged by playing trials.
    if !memory.exceeds_limit_in_one_trial() {
        let time = roughly((estimate::seconds(study) / (jobs * cores) as f64).max(1.0));
        let cores = counted(cores as u64, "core");
        writeln!(text, "{subject} should take about {time} on {cores}, judged by random robots; evolved ones may be slower.")
            .ok();
    }
    let [least, most] = [&memory, &fullest].map(|it| it.peak(threads).to_string());
    write!(text, "{subject} needs about {least} of memory on {}", counted(threads as u64, "thread")).ok();
    if most != least {
        write!(text, ", or up to {most} as archives fill").ok();
    }
    // A job runs on another computer.
    match memory.excess(threads).filter(|_| !is_array) {
        Some(excess) => format!("{text}. `run` would refuse it here, as that is {excess}.\n"),
        None => text + ".\n",
    }
}
