//! The replays behind the paths that `view` and `export` are given.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use config::{Error, TrialSelector};
use study::results::{CHAMPIONS, ELITES, REPLAYS, is_results_folder};
use walkdir::WalkDir;

use crate::input::{ChangeArguments, Opened, folder_of};
use crate::say;

/// How far down a folder is searched.
const MOST_LEVELS: usize = 4;
/// The most replays that the viewer shows at once.
const MOST_SHOWN: usize = 9;
/// The keys that mark a log or a champion. They are cut short, so that a log with misspelt keys is listed, and its fault
/// can be told.
const KEYS: [&str; 4] = ["\"timeSte", "\"object", "\"frame", CHAMPION_KEY];
const CHAMPION_KEY: &str = "\"genome";

/// A log or a champion.
#[derive(Clone)]
pub(crate) struct Entry {
    /// The name in the viewer's list and its links, which gives away no more of the path than it must.
    pub name: String,
    pub path: PathBuf,
    /// The folder that was given, or else the file's own.
    root: PathBuf,
    /// Whether the file was given by name, and not found in a folder.
    pub is_named: bool,
    changes: ChangeArguments,
}

impl Entry {
    pub(crate) fn open(&self, selector: TrialSelector) -> Result<Opened, Error> {
        Opened::read(&self.path, &self.root, selector, &self.changes)
    }

    /// Says that the entry is left out, because it could not be opened.
    pub(crate) fn warn_of_omission(&self, error: &Error) {
        let (path, why) = (self.path.display().to_string(), error.to_string());
        let subject = if why.starts_with(&path) { String::new() } else { format!("{path}: ") };
        say(format_args!("warning: leaving out {subject}{why}"));
    }
}

pub(crate) struct Catalogue {
    pub entries: Vec<Entry>,
    /// The names of the entries to open with: each file given, and the best one of each folder.
    pub shown: Vec<String>,
}

impl Catalogue {
    /// Lists some files and folders. With `changes`, only the champions in a folder are listed.
    pub(crate) fn of(paths: &[PathBuf], changes: &ChangeArguments) -> Result<Self, Error> {
        let mut catalogue = Self { entries: Vec::new(), shown: Vec::new() };
        let mut seen = BTreeSet::new();
        let given: Vec<_> = paths.iter().map(|it| (it, it.canonicalize().unwrap_or(it.clone()))).collect();
        let given: Vec<_> = given.into_iter().filter(|(_, real)| seen.insert(real.clone())).collect();
        for (path, real) in &given {
            let name = shortest_name(real, &seen);
            if path.is_dir() {
                catalogue.add_folder(
                    path,
                    &if given.len() > 1 { name + "/" } else { String::new() },
                    changes,
                )?;
            } else {
                let (path, root) = (path.to_path_buf(), folder_of(path).to_owned());
                catalogue.shown.push(name.clone());
                catalogue.entries.push(Entry { name, path, root, is_named: true, changes: changes.clone() });
            }
        }
        catalogue.shown.truncate(MOST_SHOWN);
        Ok(catalogue)
    }

    fn add_folder(&mut self, folder: &Path, prefix: &str, changes: &ChangeArguments) -> Result<(), Error> {
        let walk = WalkDir::new(folder).max_depth(MOST_LEVELS).into_iter();
        let visible =
            walk.filter_entry(|it| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b"."));
        // A link is neither followed nor listed, so all that is found lies in the folder.
        let files = visible.flatten().filter(|it| it.file_type().is_file()).map(walkdir::DirEntry::into_path);
        let entry = |path: PathBuf| Entry {
            name: prefix.to_owned() + &slashed(path.strip_prefix(folder).expect("it was found there").iter()),
            path,
            root: folder.to_owned(),
            is_named: false,
            changes: changes.clone(),
        };
        let is_listed = |path: &PathBuf| match changes.is_empty() {
            true => has_key(path, &KEYS) && !has_replay(path, folder),
            false => has_key(path, &[CHAMPION_KEY]),
        };
        let mut found: Vec<Entry> = files.filter(is_listed).map(entry).collect();
        found.sort_by_cached_key(|entry| by_number(&entry.name));

        // Names end in -rREPLICATE-gGENERATION, so this is the last bout of a first replicate.
        let bout = found.iter().rfind(|it| it.name.contains("-r1-g"));
        // A study that has only just begun will soon have some.
        if found.is_empty() && !is_results_folder(folder) {
            return Err(Error::in_file(folder, "holds no replay or champion"));
        }
        self.shown.extend(bout.or(found.first()).map(|first| first.name.clone()));
        self.entries.extend(found);
        Ok(())
    }
}

/// The fewest last components of a path that tell it from the other paths.
fn shortest_name(path: &Path, all: &BTreeSet<PathBuf>) -> String {
    let parts: Vec<_> = path.iter().collect();
    let is_unique = |start: &usize| {
        let tail: PathBuf = parts[*start..].iter().collect();
        all.iter().filter(|other| other.ends_with(&tail)).count() == 1
    };
    slashed(parts[(0..parts.len()).rfind(is_unique).unwrap_or(0)..].iter().copied())
}

fn slashed<'a>(parts: impl Iterator<Item = &'a std::ffi::OsStr>) -> String {
    parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Whether a file has one of some keys, and is no snapshot. Only its start is read, so that a folder of large logs lists at
/// once.
fn has_key(path: &Path, keys: &[&str]) -> bool {
    let mut start = Vec::new();
    if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) {
        File::open(path).and_then(|file| file.take(1 << 16).read_to_end(&mut start)).ok();
    }
    // Without its zeros, UTF-16 reads as ASCII.
    let start = String::from_utf8_lossy(&start).replace('\0', "");
    keys.iter().any(|key| start.contains(key)) && !start.contains("\"individuals\":[")
}

/// Whether a file is a champion of a results folder whose bout is listed as a log too.
fn has_replay(path: &Path, root: &Path) -> bool {
    let folder = folder_of(path);
    folder.strip_prefix(root).is_ok_and(|it| [CHAMPIONS, ELITES].iter().any(|name| it.ends_with(name)))
        && path.file_name().is_some_and(|it| folder.with_file_name(REPLAYS).join(it).is_file())
}

/// A key that sorts `r2` before `r10`, and a name before those that extend it.
fn by_number(name: &str) -> Vec<(usize, Vec<u8>)> {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem).as_bytes();
    let runs = stem.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.to_vec())).collect()
}
