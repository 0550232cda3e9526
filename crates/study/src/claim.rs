//! Whether a study may go on in a folder, and the lock that keeps others out while it does.

use std::fs;
use std::path::Path;

use base::ENGINE_REVISION;
use config::{Change, Condition, Error, Kinds, Run, Source, Study};
use evolve::Population;
use serde_json::Value;

use crate::files::AtomicFile;
use crate::lock::{self, Lock, Mode};
use crate::progress::{RunProgress, total_generations};
use crate::results::*;
use crate::steering::Steering;
use crate::store::Store;

/// A message lists no more differences than this.
const MOST_DIFFERENCES: usize = 5;
/// Every name that a study writes in its results folder.
const OWN_NAMES: [&str; 25] = [
    STUDY,
    CONDITIONS,
    GENERATIONS,
    FAILURES,
    LEARNING,
    LINEAGE,
    SNAPSHOT_TABLE,
    BOUTS,
    OUTCOMES,
    TESTS,
    DUELS,
    COMPARISONS,
    REPORT,
    CHAMPIONS,
    REPLAYS,
    PICTURES,
    SNAPSHOTS,
    FOUNDERS,
    BODIES,
    MAPS,
    TERRAINS,
    SCENES,
    PYTHON,
    ELITES,
    ELITE_TABLE,
];

/// Makes an error from a reason that begins with a verb, such as "holds".
type Refusal<'a> = &'a dyn Fn(String) -> Error;

/// Whether a study may go on with other Python files than it began with.
#[derive(Clone, Copy, PartialEq)]
enum Python {
    MustBeSame,
    MayBeEdited,
}

/// Locks a folder for a study, and says how many generations are done. If the study is refused, nothing in the folder
/// has changed.
pub(crate) fn claim(results: Results, kinds: &Kinds, across_revisions: bool) -> Result<(Lock, u64), Error> {
    let (Results { study, root }, lock) = (results, lock_folder(results.root)?);
    let refusal = |why| Error::in_file(root, format_args!("{why}, or choose another folder with --out"));
    // If the runs are gone, or are empty files, only `study.toml` says whose the other files are.
    // Its Python may be a stranger's, and is not run.
    let read = |source: Source| Study::new(&source, &kinds.with_interpreter(None));
    let described = Source::find(&results.path(STUDY)).and_then(read).ok();
    let python = if across_revisions { Python::MayBeEdited } else { Python::MustBeSame };
    if let Some(described) = &described {
        check_described(described, study, python).map_err(refusal)?;
    }
    let work = check_folder(results, kinds, python, &refusal)?;
    let done = work.resume(&study.runs(), across_revisions).map_err(refusal)?;
    for folder in [RUNS, CHAMPIONS, REPLAYS].map(|name| results.path(name)) {
        fs::create_dir_all(&folder).map_err(|error| unwritable(&folder, &error))?;
        AtomicFile::begin(&folder.join("probe")).map_err(|_| Error::in_file(&folder, "cannot be written"))?;
    }
    AtomicFile::begin(&results.path(STUDY))?;
    for (name, contents) in study.files.copies() {
        results.write(name, &contents)?;
    }
    if python == Python::MayBeEdited {
        study.runs().into_iter().try_for_each(|run| adopt_python(results, run))?;
    }
    // A file that already says the same may be the very one being run, with its owner's comments.
    if described.is_none_or(|described| described.settings != study.settings) {
        let text = format!("# The study, with every default filled in.\n{}", study.to_toml());
        results.write(STUDY, text.as_bytes())?;
    }
    Steering::resume(root);
    Ok((lock, done))
}

/// Joins other jobs in a folder that has been claimed before, and says how many generations of these `runs` are done.
pub(crate) fn share(
    results: Results,
    runs: &[Run],
    kinds: &Kinds,
    across_revisions: bool,
) -> Result<(Lock, u64), Error> {
    let refusal = |why| Error::in_file(results.root, why);
    if described_in(results.root, kinds)?.settings != results.study.settings {
        let why = "this is not the study in this folder; give a job the folder's own study.toml";
        return Err(refusal(why.into()));
    }
    let lock = lock::take(&results.path(RUNS).join(LOCK), Mode::Shared)?;
    let lock = lock.ok_or_else(|| refusal("another run is using this folder".into()))?;
    let work = check_runs(results, runs, kinds, Python::MustBeSame, &refusal)?;
    let done = work.resume(runs, across_revisions).map_err(refusal)?;
    Ok((lock, done))
}

/// Locks one run of a shared folder, unless another process has it.
pub(crate) fn run(results: Results, run: Run) -> Result<Option<Lock>, Error> {
    let name = format!(".{}-r{}{LOCK}", run.condition.name, run.replicate);
    lock::take(&results.path(RUNS).join(name), Mode::Exclusive)
}

/// Has a run's file name the study's present Python files.
fn adopt_python(results: Results, run: Run) -> Result<(), Error> {
    let Some((stored, _)) = results.store(run)?.map(|store| store.beginning()).transpose()? else {
        return Ok(());
    };
    let mut edited = stored.clone();
    take_python(&mut edited, &run.condition.to_json());
    if edited == stored { Ok(()) } else { Store::begin(&results.run_path(run), run)?.amend_study(&edited) }
}

/// Replaces the name of each Python file's copy by the name that other settings have in its place.
fn take_python(settings: &mut Value, other: &Value) {
    let is_python =
        |it: &Value| it.as_str().is_some_and(|name| Path::new(name).parent() == Some(Path::new(PYTHON)));
    match settings {
        Value::Object(table) => table.iter_mut().for_each(|(key, it)| take_python(it, &other[key])),
        _ if is_python(settings) && is_python(other) => other.clone_into(settings),
        _ => {}
    }
}

fn check_described(described: &Study, asked: &Study, python: Python) -> Result<(), String> {
    let mut shared = described.conditions.iter().filter_map(|it| Some((it, asked.condition(&it.name)?)));
    if shared.clone().next().is_none() {
        return Err(other_sweep(&described.conditions[0].name));
    }
    shared.try_for_each(|(described, asked)| check_same(described.to_json(), asked, python))
}

fn other_sweep(condition: &str) -> String {
    format!("holds the condition {condition}, which this study lacks; keep the keys and values of its sweep")
}

/// The work that some runs have stored.
#[derive(Default)]
struct StoredWork {
    generations: u64,
    /// An engine revision other than the present one, if any of the work is by one.
    other_engine: Option<u32>,
}

impl StoredWork {
    /// The generations that are done, if this engine may go on with these runs.
    fn resume(self, runs: &[Run], across_revisions: bool) -> Result<u64, String> {
        match self.other_engine.filter(|_| self.generations < total_generations(runs) && !across_revisions) {
            Some(engine) => Err(format!(
                "was run by engine revision {engine}, and this is revision {ENGINE_REVISION}; \
                 go on all the same with --across-revisions"
            )),
            None => Ok(self.generations),
        }
    }
}

/// Refuses a folder that holds any run which is not a beginning of the study.
fn check_folder(
    results: Results,
    kinds: &Kinds,
    python: Python,
    refusal: Refusal,
) -> Result<StoredWork, Error> {
    let mut runs = Vec::new();
    // From the last, so that a refusal has the greatest replicate.
    for (name, replicate) in stored_runs(results.root).into_iter().rev() {
        let condition = results.study.condition(&name).ok_or_else(|| refusal(other_sweep(&name)))?;
        runs.push(Run { condition, replicate });
    }
    check_runs(results, &runs, kinds, python, refusal)
}

/// Refuses any of these runs whose file is not a beginning of the study.
fn check_runs(
    results: Results,
    runs: &[Run],
    kinds: &Kinds,
    python: Python,
    refusal: Refusal,
) -> Result<StoredWork, Error> {
    let (mut work, schema) = (StoredWork::default(), config::schema(kinds));
    for &run in runs {
        let Run { condition, replicate } = run;
        let Some(store) = results.store(run)? else { continue };
        let (mut stored, _) = store.beginning()?;
        if let Err(difference) = check_same(stored.clone(), condition, python) {
            // A test may name files that this study no longer has.
            stored.as_object_mut().and_then(|settings| settings.shift_remove("tests"));
            // Through today's types, so that settings that did not exist then take their defaults.
            let stored = Condition::build(stored, &schema, &results.study.files, kinds).map_err(|fault| {
                // Only this study's files are at hand.
                let is_of_file =
                    |key: &String| kinds.file_types.iter().any(|it| it.key.last() == Some(&key.as_str()));
                let names_file = fault.path.last().is_some_and(|key| key == "body" || is_of_file(key));
                if names_file { refusal(difference) } else { store.damaged(fault) }
            })?;
            check_same(stored.to_json(), condition, python).map_err(refusal)?;
        }
        if replicate > condition.replicates() {
            let why =
                format!("already holds {replicate} replicates; ask for at least as many with --replicates");
            return Err(refusal(why));
        }
        let progress = RunProgress::of(condition, Some(&store))?;
        check_past(run, &progress, &store, refusal)?;
        work.generations += u64::from(progress.done());
        let mut engines = progress.last.iter().flatten().map(|it| it.engine);
        work.other_engine = work.other_engine.or(engines.find(|&it| it != ENGINE_REVISION));
    }
    Ok(work)
}

/// Refuses a study that would have had a run do otherwise than it has done.
fn check_past(run: Run, progress: &RunProgress, store: &Store, refusal: Refusal) -> Result<(), Error> {
    let made = store.changes()?;
    for (index, Population { name, generations, .. }) in run.condition.populations.iter().enumerate() {
        let reached = progress.generation(index);
        if reached > *generations {
            let remedy =
                if reached > run.condition.settings.generations { "--generations" } else { "the budget" };
            let why = format!("already holds {reached} generations; ask for at least as many with {remedy}");
            return Err(refusal(why));
        }
        let past = run.changes().filter(|it| it.population == *name && it.generation <= reached);
        for Change { generation, search, .. } in past {
            let stored = made.iter().find(|it| it.population == *name && it.generation == *generation);
            if !search.iter().all(|(key, value)| stored.is_some_and(|it| it.search.get(key) == Some(value))) {
                let why = format!("has run generation {generation} of \"{name}\" without that change");
                return Err(refusal(format!("{why}; move it later")));
            }
        }
    }
    Ok(())
}

/// Refuses stored settings that differ from a condition's, except in keys that extend a study or do not affect evolution.
fn check_same(mut stored: Value, asked: &Condition, python: Python) -> Result<(), String> {
    let is_older = stored["format"].as_u64() < Some(asked.settings.format.into());
    let advice =
        if is_older { format!(", or write format = {} in yours", stored["format"]) } else { String::new() };
    config::migration::complete_study(&mut stored, |_, key| asked.settings.world.get(key).is_some());
    let [stored, asked] = [stored, asked.to_json()].map(|mut settings| {
        for (table, keys) in [
            ("", &["format", "generations", "replicates", "analysis", "tests", "changes"][..]),
            ("/budget", &["evaluations", "seconds"]),
        ] {
            if let Some(table) = settings.pointer_mut(table).and_then(Value::as_object_mut) {
                table.retain(|key, _| !keys.contains(&key.as_str()));
            }
        }
        settings
    });
    let (mut found, mut edited) = (Vec::new(), stored.clone());
    take_python(&mut edited, &asked);
    if edited != stored && edited == asked {
        let why = "holds a study whose Python has since been edited; if that leaves the earlier scores as they were, \
                   go on with --across-revisions";
        return if python == Python::MayBeEdited { Ok(()) } else { Err(why.into()) };
    }
    differences("", &stored, &asked, &mut found);
    if found.len() > MOST_DIFFERENCES {
        let more = found.drain(MOST_DIFFERENCES..).count();
        found.push(format!("and {more} more"));
    }
    if found.is_empty() {
        return Ok(());
    }
    Err(format!("holds a different study ({}); run that one{advice}", found.join("; ")))
}

/// The condition and the replicate of each run's file in a folder, in order.
fn stored_runs(root: &Path) -> Vec<(String, u32)> {
    let run = |entry: fs::DirEntry| {
        let name = entry.file_name();
        let (condition, replicate) = name.to_str()?.strip_suffix(".sqlite")?.rsplit_once("-r")?;
        Some((condition.to_owned(), replicate.parse().ok()?))
    };
    let mut runs: Vec<_> =
        fs::read_dir(root.join(RUNS)).into_iter().flatten().flatten().filter_map(run).collect();
    runs.sort_unstable();
    runs
}

fn lock_folder(root: &Path) -> Result<Lock, Error> {
    let path = root.join(RUNS).join(LOCK);
    let is_ours = path.exists() || !stored_runs(root).is_empty();
    if !is_ours && let Some(name) = OWN_NAMES.into_iter().find(|name| root.join(name).exists()) {
        let why = format!("is not a results folder, and its {name} would be overwritten");
        return Err(Error::in_file(root, format_args!("{why}; choose another with --out")));
    }
    let made = fs::create_dir_all(root.join(RUNS)).and_then(|()| lock::open(&path));
    made.map_err(|error| unwritable(root, &error))?;
    let busy = "another run is using this folder; wait for it, or choose another with --out";
    lock::take(&path, Mode::Exclusive)?.ok_or_else(|| Error::in_file(root, busy))
}

fn unwritable(path: &Path, error: &std::io::Error) -> Error {
    Error::in_file(path, format_args!("cannot hold results: {error}; choose another folder with --out"))
}

/// Adds a phrase to `found` for each way in which the settings asked for differ from the stored settings.
fn differences(key: &str, stored: &Value, asked: &Value, found: &mut Vec<String>) {
    let inner = |name: &str| if key.is_empty() { name.to_owned() } else { format!("{key}.{name}") };
    match (stored, asked) {
        (Value::Object(old), Value::Object(new)) if old.get("kind") != new.get("kind") => {
            differences(&inner("kind"), &stored["kind"], &asked["kind"], found);
        }
        (Value::Object(old), Value::Object(new)) if key != "populations" || old.keys().eq(new.keys()) => {
            for name in old.keys().chain(new.keys().filter(|name| !old.contains_key(*name))) {
                differences(&inner(name), &stored[name], &asked[name], found);
            }
        }
        (Value::Object(old), Value::Object(new)) => {
            let [old, new] =
                [old, new].map(|table| table.keys().map(String::as_str).collect::<Vec<_>>().join(", "));
            found.push(format!("{key} was [{old}], and is now [{new}]"));
        }
        (Value::Array(old), Value::Array(new))
            if old.len() == new.len() && old.iter().all(Value::is_object) =>
        {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                differences(&inner(&index.to_string()), old, new, found);
            }
        }
        _ if stored != asked => {
            let [stored, asked] =
                [stored, asked].map(|it| if it.is_null() { "not set".into() } else { it.to_string() });
            found.push(format!("{key} was {stored}, and is now {asked}"));
        }
        _ => {}
    }
}

/// The study whose results a folder holds.
pub fn study_in(root: &Path, kinds: &Kinds) -> Result<Study, Error> {
    let study = described_in(root, kinds)?;
    let refusal =
        |why| Error::in_file(root, format_args!("its study.toml is not that of its runs: it {why}"));
    check_folder(Results { study: &study, root }, kinds, Python::MustBeSame, &refusal)?;
    Ok(study)
}
