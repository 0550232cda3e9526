//! A results folder: its layout, its lock, and whether a study may go on in it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use base::ENGINE_REVISION;
use serde_json::Value;

use crate::files::{self, Draft, reason};
use crate::store::Store;
use crate::{Error, Study};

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

/// A results folder that this process alone may write.
pub(crate) struct Folder {
    root: PathBuf,
    settings: Value,
    /// The system releases it when the process ends, however it ends.
    _lock: File,
}

impl Folder {
    /// Takes the folder for a study. If that is refused, nothing in it has changed.
    pub(crate) fn claim(root: &Path, study: &Study, across_revisions: bool) -> Result<Self, Error> {
        let settings = serde_json::to_value(&study.settings).expect("settings are plain data");
        let folder = Self { root: root.to_owned(), settings, _lock: lock(root)? };
        for replicate in folder.stored_replicates()? {
            folder.check_run(replicate, study, across_revisions)?;
        }
        for name in [RUNS, CHAMPIONS, REPLAYS] {
            fs::create_dir_all(folder.path(name)).map_err(|error| unwritable(&folder.path(name), &error))?;
            Draft::begin(&folder.path(name).join("probe"))
                .map_err(|_| Error::in_file(&folder.path(name), "cannot be written"))?;
        }
        let heading = "# The study, with every default filled in.\n";
        files::write(&folder.path(STUDY), (heading.to_owned() + &study.to_toml()).as_bytes())
            .map_err(Error::before_work)?;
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
    pub(crate) fn stored_replicates(&self) -> Result<Vec<u32>, Error> {
        let runs = self.path(RUNS);
        let entries = fs::read_dir(&runs).map_err(|error| Error::in_file(&runs, reason(&error)))?;
        let number = |entry: fs::DirEntry| {
            let name = entry.file_name();
            name.to_str()?.strip_prefix(CONDITION)?.strip_prefix("-r")?.strip_suffix(".sqlite")?.parse().ok()
        };
        let mut replicates: Vec<u32> = entries.flatten().filter_map(number).collect();
        replicates.sort_unstable();
        Ok(replicates)
    }

    fn check_run(&self, replicate: u32, study: &Study, across_revisions: bool) -> Result<(), Error> {
        let store = self.store(replicate)?;
        let refusal = |why: String| {
            Err(Error::in_file(&self.root, format_args!("{why}, or choose another folder with --out")))
        };
        let mut found = Vec::new();
        differences("", &store.study()?, &self.settings, &mut found);
        if !found.is_empty() {
            let more =
                if found.len() > 5 { format!("; and {} more", found.len() - 5) } else { String::new() };
            found.truncate(5);
            return refusal(format!("holds a different study ({}{more}); run that one", found.join("; ")));
        }
        match store.reached()? {
            _ if replicate > study.replicates() => {
                let most = self.stored_replicates()?.pop().unwrap_or(replicate);
                refusal(format!(
                    "already holds {most} replicates; ask for at least as many with --replicates"
                ))
            }
            Some((reached, _)) if reached > study.generations() => refusal(format!(
                "already holds {reached} generations; ask for at least as many with --generations"
            )),
            Some((reached, engine))
                if engine != ENGINE_REVISION && reached < study.generations() && !across_revisions =>
            {
                refusal(format!(
                    "was run by engine revision {engine}, and this is revision {ENGINE_REVISION}; \
                 go on all the same with --across-revisions"
                ))
            }
            _ => Ok(()),
        }
    }
}

fn lock(root: &Path) -> Result<File, Error> {
    let path = root.join(RUNS).join(LOCK);
    let has_runs = fs::read_dir(root.join(RUNS)).is_ok_and(|mut entries| {
        entries.any(|entry| {
            entry.is_ok_and(|it| {
                it.file_name() == LOCK || it.path().extension().is_some_and(|it| it == "sqlite")
            })
        })
    });
    if !has_runs
        && let Some(name) =
            [STUDY, GENERATIONS, BOUTS, CHAMPIONS, REPLAYS].into_iter().find(|it| root.join(it).exists())
    {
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
