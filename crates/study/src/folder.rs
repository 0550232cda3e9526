//! A results folder: its layout, its lock, and whether a study may go on in it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use base::ENGINE_REVISION;
use serde_json::Value;

use crate::files::{self, Draft, reason};
use crate::store::Store;
use crate::{Error, Kinds, Source, Study};

pub(crate) const STUDY: &str = "study.toml";
pub(crate) const GENERATIONS: &str = "generations.csv";
pub(crate) const BOUTS: &str = "champion-bouts.csv";
pub(crate) const CHAMPIONS: &str = "champions";
pub(crate) const REPLAYS: &str = "replays";
const RUNS: &str = "runs";
/// In `runs`. It also marks the folder as ours.
const LOCK: &str = ".lock";

/// The one condition of a study that sweeps nothing.
pub(crate) const CONDITION: &str = "default";

/// Keys that a later command may raise.
const EXTENSIBLE: [&str; 2] = ["generations", "replicates"];

/// A message lists no more differences than this.
const MOST_DIFFERENCES: usize = 5;

/// A results folder that this process alone may write.
pub(crate) struct Folder {
    root: PathBuf,
    settings: Value,
    /// The system releases it when the process ends, however it ends.
    _lock: File,
}

impl Folder {
    /// Takes the folder for a study. If that is refused, nothing in it has changed.
    pub(crate) fn claim(
        root: &Path,
        study: &Study,
        kinds: &Kinds,
        across_revisions: bool,
    ) -> Result<Self, Error> {
        let folder = Self { root: root.to_owned(), settings: study.to_json(), _lock: lock(root)? };
        let is_described = folder.check(study, kinds, across_revisions)?;
        for name in [RUNS, CHAMPIONS, REPLAYS] {
            fs::create_dir_all(folder.path(name)).map_err(|error| unwritable(&folder.path(name), &error))?;
            Draft::begin(&folder.path(name).join("probe"))
                .map_err(|_| Error::in_file(&folder.path(name), "cannot be written"))?;
        }
        Draft::begin(&folder.path(STUDY))?;
        // A file that already says the same may be the very one being run, with its owner's comments.
        if !is_described {
            let text = format!("# The study, with every default filled in.\n{}", study.to_toml());
            files::write(&folder.path(STUDY), text.as_bytes())?;
        }
        Ok(folder)
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// Opens a replicate's file, and makes it if need be.
    pub(crate) fn store(&self, replicate: u32) -> Result<Store, Error> {
        Store::open(
            &self.path(RUNS).join(format!("{CONDITION}-r{replicate}.sqlite")),
            replicate,
            &self.settings,
        )
    }

    /// The replicates that have a file, in order.
    pub(crate) fn stored_replicates(&self) -> Vec<u32> {
        stored_replicates(&self.root)
    }

    /// Refuses a study that is not the folder's own. Otherwise says whether `study.toml` already describes it.
    fn check(&self, study: &Study, kinds: &Kinds, across_revisions: bool) -> Result<bool, Error> {
        let replicates = self.stored_replicates();
        let described = Source::find(&self.path(STUDY))
            .and_then(|source| Study::new(&source, kinds))
            .map(|it| it.to_json());
        // If the runs are gone, or are empty files, this is all that says whose the other files are.
        if let Ok(described) = &described {
            self.check_same(described)?;
        }
        let (mut done, mut other_engine) = (0, None);
        for &replicate in &replicates {
            let store = self.store(replicate)?;
            // Through today's types, so that settings that did not exist then take their defaults.
            let stored = Study::build(store.study()?, kinds).map_err(|fault| store.damaged(fault))?;
            self.check_same(&stored.to_json())?;
            let Some((reached, engine)) = store.reached()? else { continue };
            if reached > study.generations() {
                return Err(self.refusal(format!(
                    "already holds {reached} generations; ask for at least as many with --generations"
                )));
            }
            done += u64::from(reached);
            other_engine = other_engine.or(Some(engine).filter(|&engine| engine != ENGINE_REVISION));
        }
        if let Some(most) = replicates.last().filter(|&&most| most > study.replicates()) {
            return Err(self.refusal(format!(
                "already holds {most} replicates; ask for at least as many with --replicates"
            )));
        }
        let is_finished = done == u64::from(study.generations()) * u64::from(study.replicates());
        if let Some(engine) = other_engine.filter(|_| !is_finished && !across_revisions) {
            return Err(self.refusal(format!(
                "was run by engine revision {engine}, and this is revision {ENGINE_REVISION}; \
                 go on all the same with --across-revisions"
            )));
        }
        Ok(described.is_ok_and(|described| described == self.settings))
    }

    fn check_same(&self, stored: &Value) -> Result<(), Error> {
        let mut found = Vec::new();
        differences("", stored, &self.settings, &mut found);
        if found.len() > MOST_DIFFERENCES {
            let more = found.drain(MOST_DIFFERENCES..).count();
            found.push(format!("and {more} more"));
        }
        if found.is_empty() {
            Ok(())
        } else {
            Err(self.refusal(format!("holds a different study ({}); run that one", found.join("; "))))
        }
    }

    fn refusal(&self, why: String) -> Error {
        Error::in_file(&self.root, format_args!("{why}, or choose another folder with --out"))
    }
}

fn stored_replicates(root: &Path) -> Vec<u32> {
    let number = |entry: fs::DirEntry| {
        let name = entry.file_name();
        name.to_str()?.strip_prefix(CONDITION)?.strip_prefix("-r")?.strip_suffix(".sqlite")?.parse().ok()
    };
    let mut replicates: Vec<u32> =
        fs::read_dir(root.join(RUNS)).into_iter().flatten().flatten().filter_map(number).collect();
    replicates.sort_unstable();
    replicates
}

fn lock(root: &Path) -> Result<File, Error> {
    let path = root.join(RUNS).join(LOCK);
    let is_ours = path.exists() || !stored_replicates(root).is_empty();
    let mut ours = [STUDY, GENERATIONS, BOUTS, CHAMPIONS, REPLAYS].into_iter();
    if !is_ours && let Some(name) = ours.find(|name| root.join(name).exists()) {
        let message = format!(
            "is not a results folder, and its {name} would be overwritten; choose another with --out"
        );
        return Err(Error::in_file(root, message));
    }
    let opened = fs::create_dir_all(root.join(RUNS))
        .and_then(|()| File::options().create(true).append(true).open(path));
    let file = opened.map_err(|error| unwritable(root, &error))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Error::in_file(
            root,
            "another run is using this folder; wait for it, or choose another with --out",
        )),
        Err(TryLockError::Error(error)) => {
            Err(Error::in_file(root, format_args!("cannot be locked: {}", reason(&error))))
        }
    }
}

fn unwritable(path: &Path, error: &std::io::Error) -> Error {
    Error::in_file(
        path,
        format_args!("cannot hold results: {}; choose another folder with --out", reason(error)),
    )
}

/// Words each way in which the settings asked for differ from those stored.
fn differences(key: &str, stored: &Value, asked: &Value, found: &mut Vec<String>) {
    let inner = |name: &str| if key.is_empty() { name.to_owned() } else { format!("{key}.{name}") };
    match (stored, asked) {
        _ if EXTENSIBLE.contains(&key) => {}
        (Value::Object(old), Value::Object(new)) if old.get("kind") != new.get("kind") => {
            differences(&inner("kind"), &stored["kind"], &asked["kind"], found);
        }
        (Value::Object(old), Value::Object(new)) if old.keys().eq(new.keys()) => {
            old.iter().for_each(|(name, value)| differences(&inner(name), value, &new[name], found));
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
        _ if stored != asked => found.push(format!("{key} was {stored}, and is now {asked}")),
        _ => {}
    }
}
