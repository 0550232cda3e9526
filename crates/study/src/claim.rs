//! Whether a study may go on in a folder, and the lock that keeps others out while it does.

use std::fs;
use std::path::Path;

use base::ENGINE_REVISION;
use config::{Condition, Error, Kinds, Run, Source, Study};
use serde_json::Value;

use crate::files::AtomicFile;
use crate::lock;
use crate::lock::{Lock, Mode};
use crate::progress::RunProgress;
use crate::results::*;
use crate::steering::Steering;
use crate::store::Store;

/// A message lists no more differences than this.
const MOST_DIFFERENCES: usize = 5;
/// All that we write.
const OURS: [&str; 19] = [
    STUDY,
    CONDITIONS,
    GENERATIONS,
    FAILURES,
    LINEAGE,
    SNAPSHOT_TABLE,
    BOUTS,
    OUTCOMES,
    DUELS,
    COMPARISONS,
    REPORT,
    CHAMPIONS,
    REPLAYS,
    SNAPSHOTS,
    FOUNDERS,
    BODIES,
    MAPS,
    ELITES,
    ELITE_TABLE,
];

/// Words a reason that begins with a verb, such as "holds".
type Refusal<'a> = &'a dyn Fn(String) -> Error;

/// Takes the folder for a study, and says how many generations are done. If that is refused, nothing in it has
/// changed.
pub(crate) fn claim(results: Results, kinds: &Kinds, across_revisions: bool) -> Result<(Lock, u64), Error> {
    let (Results { study, root }, lock) = (results, lock_folder(results.root)?);
    let refusal = |why| Error::in_file(root, format_args!("{why}, or choose another folder with --out"));
    // If the runs are gone, or are empty files, this is all that says whose the other files are.
    let described = Source::find(&results.path(STUDY)).and_then(|source| Study::new(&source, kinds)).ok();
    if let Some(described) = &described {
        check_described(described, study).map_err(refusal)?;
    }
    let done = check_runs(results, kinds, &refusal)?.admit(across_revisions).map_err(refusal)?;
    for folder in [RUNS, CHAMPIONS, REPLAYS].map(|name| results.path(name)) {
        fs::create_dir_all(&folder).map_err(|error| unwritable(&folder, &error))?;
        AtomicFile::begin(&folder.join("probe")).map_err(|_| Error::in_file(&folder, "cannot be written"))?;
    }
    AtomicFile::begin(&results.path(STUDY))?;
    for (name, contents) in study.files.copies() {
        results.write(name, &contents)?;
    }
    // A file that already says the same may be the very one being run, with its owner's comments.
    if described.is_none_or(|described| described.settings != study.settings) {
        let text = format!("# The study, with every default filled in.\n{}", study.to_toml());
        results.write(STUDY, text.as_bytes())?;
    }
    Steering::resume(root);
    Ok((lock, done))
}

/// The same for some runs of a folder that has been claimed before, beside others that do likewise.
pub(crate) fn share(
    results: Results,
    runs: &[Run],
    kinds: &Kinds,
    across_revisions: bool,
) -> Result<(Lock, u64), Error> {
    let root = results.root;
    if described_in(root, kinds)?.settings != results.study.settings {
        return Err(Error::in_file(
            root,
            "this is not the study in this folder; give a job the folder's own study.toml",
        ));
    }
    let lock = lock::take(&root.join(RUNS).join(LOCK), Mode::Shared)?;
    let lock = lock.ok_or_else(|| Error::in_file(root, "another run is using this folder"))?;
    let refusal = |why| Error::in_file(root, why);
    let done = take_stock(results, runs, kinds, &refusal)?.admit(across_revisions).map_err(refusal)?;
    Ok((lock, done))
}

/// Takes one of those runs, unless another process has it.
pub(crate) fn run(results: Results, run: Run) -> Result<Option<Lock>, Error> {
    let name = format!(".{}-r{}{LOCK}", run.condition.name, run.replicate);
    lock::take(&results.path(RUNS).join(name), Mode::Exclusive)
}

fn check_described(described: &Study, asked: &Study) -> Result<(), String> {
    let shared = described.conditions.iter().filter_map(|it| Some((it, named(asked, &it.name)?)));
    match shared.collect::<Vec<_>>()[..] {
        [] => Err(other_sweep(&described.conditions[0].name)),
        ref shared => shared.iter().try_for_each(|(described, asked)| check_same(described.to_json(), asked)),
    }
}

fn named<'a>(study: &'a Study, name: &str) -> Option<&'a Condition> {
    study.conditions.iter().find(|condition| condition.name == name)
}

fn other_sweep(condition: &str) -> String {
    format!("holds the condition {condition}, which this study lacks; keep the keys and values of its sweep")
}

/// What the runs in a folder come to.
pub(crate) struct Stock {
    done: u64,
    total: u64,
    other_engine: Option<u32>,
}

impl Stock {
    /// The generations that are done, if this engine may go on with them.
    fn admit(self, across_revisions: bool) -> Result<u64, String> {
        match self.other_engine.filter(|_| self.done < self.total && !across_revisions) {
            Some(engine) => Err(format!(
                "was run by engine revision {engine}, and this is revision {ENGINE_REVISION}; \
                 go on all the same with --across-revisions"
            )),
            None => Ok(self.done),
        }
    }
}

/// Refuses runs that are not a beginning of the study.
pub(crate) fn check_runs(results: Results, kinds: &Kinds, refusal: Refusal) -> Result<Stock, Error> {
    let run = |(name, replicate): (String, u32)| {
        Ok(Run {
            condition: named(results.study, &name).ok_or_else(|| refusal(other_sweep(&name)))?,
            replicate,
        })
    };
    // From the last, so that a refusal has the greatest replicate.
    let stored: Vec<Run> =
        stored_runs(results.root).into_iter().rev().map(run).collect::<Result<_, Error>>()?;
    let total = results.runs().map(|run| u64::from(run.condition.generations())).sum();
    Ok(Stock { total, ..take_stock(results, &stored, kinds, refusal)? })
}

/// The same for some runs.
fn take_stock(results: Results, runs: &[Run], kinds: &Kinds, refusal: Refusal) -> Result<Stock, Error> {
    let (mut done, mut other_engine, schema) = (0, None, config::schema(kinds));
    for &run in runs {
        let Run { condition, replicate } = run;
        let Some(store) = results.store(run)? else { continue };
        let (stored, _) = store.beginning()?;
        if let Err(difference) = check_same(stored.clone(), condition) {
            // Through today's types, so that settings that did not exist then take their defaults.
            let stored = Condition::build(stored, &schema, &results.study.files, kinds).map_err(|fault| {
                // Only this study's body files are at hand.
                if fault.path.last().is_some_and(|key| key == "body") {
                    refusal(difference)
                } else {
                    store.damaged(fault)
                }
            })?;
            check_same(stored.to_json(), condition).map_err(refusal)?;
        }
        if replicate > condition.replicates() {
            return Err(refusal(format!(
                "already holds {replicate} replicates; ask for at least as many with --replicates"
            )));
        }
        let progress = RunProgress::of(condition, Some(&store))?;
        check_past(run, &progress, &store, refusal)?;
        done += u64::from(progress.done());
        other_engine = other_engine.or(progress
            .last
            .iter()
            .flatten()
            .map(|it| it.engine)
            .find(|&it| it != ENGINE_REVISION));
    }
    Ok(Stock {
        done,
        total: runs.iter().map(|run| u64::from(run.condition.generations())).sum(),
        other_engine,
    })
}

/// Refuses a study that would have had a run do otherwise than it has done.
fn check_past(run: Run, progress: &RunProgress, store: &Store, refusal: Refusal) -> Result<(), Error> {
    let made = store.changes()?;
    for (index, population) in run.condition.populations.iter().enumerate() {
        let reached = progress.generation(index);
        if reached > population.generations {
            let remedy =
                if reached > run.condition.settings.generations { "--generations" } else { "the budget" };
            return Err(refusal(format!(
                "already holds {reached} generations; ask for at least as many with {remedy}"
            )));
        }
        for change in run.changes().filter(|it| it.population == population.name && it.generation <= reached)
        {
            let stored = made
                .iter()
                .find(|it| it.population == change.population && it.generation == change.generation);
            let is_made =
                |(key, value)| stored.is_some_and(|stored| stored.search.get::<String>(key) == Some(value));
            if !change.search.iter().all(is_made) {
                let (name, generation) = (&population.name, change.generation);
                return Err(refusal(format!(
                    "has run generation {generation} of \"{name}\" without that change; move it later"
                )));
            }
        }
    }
    Ok(())
}

/// Only these keys may differ: those that extend a study, and those that do not touch evolution.
fn check_same(mut stored: Value, asked: &Condition) -> Result<(), String> {
    let is_older = stored["format"].as_u64() < Some(asked.settings.format.into());
    let advice =
        if is_older { format!(", or write format = {} in yours", stored["format"]) } else { String::new() };
    config::migration::complete_study(&mut stored, |_, key| asked.settings.world.get(key).is_some());
    let [stored, asked] = [stored, asked.to_json()].map(|mut settings| {
        for (table, keys) in [
            ("", &["format", "generations", "replicates", "analysis", "changes"][..]),
            ("/budget", &["evaluations", "seconds"]),
        ] {
            if let Some(table) = settings.pointer_mut(table).and_then(Value::as_object_mut) {
                table.retain(|key, _| !keys.contains(&key.as_str()));
            }
        }
        settings
    });
    let mut found = Vec::new();
    differences("", &stored, &asked, &mut found);
    if found.len() > MOST_DIFFERENCES {
        let more = found.drain(MOST_DIFFERENCES..).count();
        found.push(format!("and {more} more"));
    }
    if found.is_empty() {
        Ok(())
    } else {
        Err(format!("holds a different study ({}); run that one{advice}", found.join("; ")))
    }
}

/// The condition and replicate of each file, in order.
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
    if !is_ours && let Some(name) = OURS.into_iter().find(|name| root.join(name).exists()) {
        let message = format!(
            "is not a results folder, and its {name} would be overwritten; choose another with --out"
        );
        return Err(Error::in_file(root, message));
    }
    let made = fs::create_dir_all(root.join(RUNS)).and_then(|()| lock::open(&path));
    made.map_err(|error| unwritable(root, &error))?;
    let busy = || {
        Error::in_file(root, "another run is using this folder; wait for it, or choose another with --out")
    };
    lock::take(&path, Mode::Exclusive)?.ok_or_else(busy)
}

fn unwritable(path: &Path, error: &std::io::Error) -> Error {
    Error::in_file(path, format_args!("cannot hold results: {error}; choose another folder with --out"))
}

/// Words each way in which the settings asked for differ from those stored.
fn differences(key: &str, stored: &Value, asked: &Value, found: &mut Vec<String>) {
    let inner = |name: &str| if key.is_empty() { name.to_owned() } else { format!("{key}.{name}") };
    match (stored, asked) {
        (Value::Object(old), Value::Object(new)) if old.get("kind") != new.get("kind") => {
            differences(&inner("kind"), &stored["kind"], &asked["kind"], found);
        }
        (Value::Object(old), Value::Object(new)) if old.keys().eq(new.keys()) => {
            old.iter().for_each(|(name, value)| differences(&inner(name), value, &new[name], found));
        }
        (Value::Object(old), Value::Object(new)) if key != "populations" => {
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
            (0..old.len())
                .for_each(|index| differences(&inner(&index.to_string()), &old[index], &new[index], found));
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
    let disowned =
        |why| Error::in_file(root, format_args!("its study.toml is not that of its runs: it {why}"));
    check_runs(Results { study: &study, root }, kinds, &disowned)?;
    Ok(study)
}
