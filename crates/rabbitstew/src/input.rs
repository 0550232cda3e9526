//! Opens what `view` and `export` are given: a log, or a champion whose bout is run again.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base::{ENGINE_REVISION, Outcome};
use config::text::{MEGABYTE, read_bytes, read_text};
use config::{Champion, Changes, Error, Override, Rerun, TrialSelector};
use environment::{Environment, TrialResult};
use replay::review;
use replay::review::Log;
use serde::de::IgnoredAny;

use crate::python::PythonArguments;
use crate::say;

/// The most bytes of a log, and of each of its mesh files. The viewer has the same limit.
const LARGEST_FILE: u64 = 256 * MEGABYTE;

// The flags that change a champion. A doc comment here would become the description of each command that has them.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct ChangeArguments {
    /// Change a key of a champion's world, body or brain, as in world.friction=0.1; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
    /// Hold a champion's sensor or motor at zero, by its name in `audit`; may be repeated
    #[arg(long, value_name = "NAME")]
    cut: Vec<String>,
    #[command(flatten)]
    pub python: PythonArguments,
}

impl ChangeArguments {
    /// The arguments for a champion that is to be read as it is.
    pub(crate) fn without_changes(&self) -> Self {
        Self { python: self.python.clone(), ..Self::default() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.set.is_empty() && self.cut.is_empty()
    }
}

/// A replay, read and checked.
pub(crate) struct Opened {
    pub log: Log,
    pub kind: Kind,
    /// The canonical paths of all the files that were read.
    pub files: Vec<PathBuf>,
}

pub(crate) enum Kind {
    Log {
        text: String,
    },
    Champion {
        /// Words to follow "The champion".
        ending: String,
        champion: Box<Champion>,
    },
}

impl Opened {
    /// Reads a file, and prints its warnings. A log may name meshes anywhere under `root`.
    pub(crate) fn read(
        path: &Path,
        root: &Path,
        selector: TrialSelector,
        changes: &ChangeArguments,
    ) -> Result<Self, Error> {
        let text = read_text(path, LARGEST_FILE)?;
        if is_champion(&text) {
            return Self::rerun(path, selector, changes);
        }
        if path
            .extension()
            .is_some_and(|it| ["xml", "mjcf", "urdf"].iter().any(|xml| it.eq_ignore_ascii_case(xml)))
        {
            return Err(Error::in_file(
                path,
                "is not a replay; record MJCF or URDF with `rabbitstew simulate`",
            ));
        }
        if !changes.is_empty() {
            return Err(Error::in_file(path, "is a replay; --set and --cut are for champions"));
        }
        let files = RefCell::new(Vec::from_iter(path.canonicalize()));
        let read = review::read(&text, &|name| {
            let mesh = mesh_path(path, root, name)?;
            files.borrow_mut().push(mesh.clone());
            read_bytes(&mesh, LARGEST_FILE)
        });
        let (mut log, warnings) = read.map_err(|fault| match fault.line {
            Some(line) => Error::on_line(path, line, fault.message),
            None => Error::in_file(path, fault.message),
        })?;
        warnings.iter().for_each(|warning| warn(path, warning));
        log.name_if_unnamed(&path.file_stem().unwrap_or_default().to_string_lossy());
        Ok(Self { log, kind: Kind::Log { text }, files: files.into_inner() })
    }

    fn rerun(path: &Path, selector: TrialSelector, changes: &ChangeArguments) -> Result<Self, Error> {
        let champion = changed_champion(path, changes)?;
        let Rerun { recording, result } = champion.rerun(selector).map_err(|error| error.about(path))?;
        warn_if_changed(path, &champion);
        let kind = Kind::Champion { ending: ending(&champion.world, &result), champion: Box::new(champion) };
        Ok(Self { log: Log::from(&recording), kind, files: Vec::from_iter(path.canonicalize()) })
    }

    /// The log as the viewer gets it: untouched, unless it needs other files.
    pub(crate) fn for_viewer(self) -> String {
        match self.kind {
            Kind::Log { text } if !self.log.has_meshes() => text,
            _ => self.log.write(),
        }
    }
}

/// Reads a champion, where a log will not do.
pub(crate) fn champion(path: &Path, changes: &ChangeArguments) -> Result<Champion, Error> {
    changed_champion(path, changes).inspect(|champion| warn_if_changed(path, champion))
}

/// Reads a champion, and makes any changes to it.
pub(crate) fn changed_champion(path: &Path, arguments: &ChangeArguments) -> Result<Champion, Error> {
    let (ChangeArguments { set, cut, .. }, kinds) = (arguments.clone(), arguments.python.kinds());
    let champion = Champion::read(path, &kinds)?;
    if arguments.is_empty() {
        return Ok(champion);
    }
    warn_if_changed(path, &champion);
    champion.changed(&Changes { set, cut }, &kinds).map_err(|error| error.about(path))
}

/// How a trial ended, in words to follow a robot's name.
pub(crate) fn ending(world: &Environment, result: &TrialResult) -> String {
    let main = world.info.main_measures();
    let measure =
        world.info.measures.iter().zip(&result.measures).find(|it| main.contains(&it.0.name.as_str()));
    match (result.outcome, measure) {
        (Outcome::Scored(score), Some((measure, value))) => {
            format!("scored {score:.3}, with {} {value:.2}", measure.name)
        }
        (Outcome::Scored(score), None) if !result.measures.is_empty() => format!("scored {score:.3}"),
        (Outcome::Scored(_), None) => "won, as its opponent forfeited".into(),
        (Outcome::Failed(failure), _) => format!("failed: {failure}"),
        (Outcome::Void, Some((measure, value))) => format!("ended with {} {value:.2}", measure.name),
        (Outcome::Void, None) => "had a void bout".into(),
    }
}

/// Warns of a champion that will not do just what its file says.
pub(crate) fn warn_if_changed(path: &Path, champion: &Champion) {
    if let Some(engine) = champion.other_engine() {
        let engines = format!("engine revision {engine} scored this champion, and this is {ENGINE_REVISION}");
        warn(path, &format!("{engines}; it may move differently"));
    } else if champion.world.info.fitness.check().is_ok()
        && champion.evaluation().is_ok_and(|it| it.score != champion.score())
    {
        warn(path, "this champion no longer earns the score in its file, so the file has been changed");
    }
}

fn warn(path: &Path, warning: &str) {
    say(format_args!("warning: {}: {warning}", path.display()));
}

/// Whether a text is a champion or a file of founders, however broken, and not a log.
fn is_champion(text: &str) -> bool {
    let keys = || serde_json::from_str::<BTreeMap<String, IgnoredAny>>(text);
    text.contains("\"genome\"")
        && !keys().map_or_else(|_| text.contains("\"frames\""), |it| it.contains_key("frames"))
}

/// The folder that a file is in.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Finds a log's mesh file under `root`. A stranger's log must not draw other files into a page that is then shared.
fn mesh_path(log: &Path, root: &Path, name: &str) -> Result<PathBuf, String> {
    let real = |path: &Path| path.canonicalize().map_err(|error| format!("cannot be read: {error}"));
    let path = real(&folder_of(log).join(name.replace('\\', "/")))?;
    if !path.starts_with(real(root)?) {
        return Err("is outside the log's folder; copy it in, or give a folder that holds both".into());
    }
    Ok(path)
}
