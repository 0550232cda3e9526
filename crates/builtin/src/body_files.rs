//! The files that a body may be read from: MJCF, URDF, BVH, TOML, ARIEL's JSON, Evolution Gym's robots, or a champion.

use std::path::Path;
use std::sync::Arc;

use base::schema::validate;
use base::{Invalid, schema_of};
use body::exchange::{Description, Note};
use body::figure::{Bvh, Drawing};
use body::graph::BodySpec;
use body::{BodyFile, Morphology, Plan, exchange};
use config::folder::BODIES;
use config::text::{MEGABYTE, read_bytes, read_text};
use config::{Attachment, Champion, Error, FileType, Kinds, Source};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use soft::VoxelBody;

use crate::soft_files;

pub(crate) const BODY: FileType = FileType {
    key: &["body", "path"],
    folder: BODIES,
    read,
    parse: |text, label, kinds| Ok(parse(text, label, &kinds.with_interpreter(None))?.contents),
};

/// The error for a fault in an MJCF or URDF file.
pub fn noted(note: Note) -> Error {
    Error::Input(note.to_string())
}

/// Parses the text of an MJCF or URDF file, and reads whatever that includes.
pub fn describe(text: &str, path: &Path) -> Result<Description, Error> {
    let open = |path: &Path| {
        let text = read_text(path, exchange::LARGEST_FILE).map_err(|error| error.to_string())?;
        Ok((path.canonicalize().unwrap_or(path.to_owned()), text))
    };
    Ok(Description::parse(text, path, &open)
        .map_err(noted)?
        .with_mesh_files(|it| read_bytes(it, exchange::LARGEST_MESH)))
}

fn read(path: &Path, kinds: &Kinds) -> Result<Attachment, Error> {
    if soft_files::is_npz(path) {
        return soft_files::read_npz(path);
    }
    if has_extension(path, "npy") {
        return Err(Error::in_file(
            path,
            "is a single array; save a robot with numpy.savez(path, body, connections)",
        ));
    }
    // Only a champion's body is wanted, so any Python that it carries is not run.
    let (text, kinds) = (read_text(path, Champion::LARGEST_FILE)?, &kinds.with_interpreter(None));
    if is_xml(&text) {
        return of_description(describe(&text, path)?, &text, path, robot);
    }
    if serde_json::from_str(&text).is_ok_and(|file| soft::files::is_world(&file)) {
        return soft_files::robot_in_world(&text, path);
    }
    // Or each champion in a line of studies would carry all those before it.
    if is_json(&text) && ariel_body(&text).is_none() {
        let champion = Champion::parse(&text, path, kinds)?;
        let robot = champion.encoding.robot(&champion.genome).ok();
        if let Some(body) = robot.as_ref().and_then(|it| it.body_as::<VoxelBody>()) {
            return Ok(soft_files::attachment(body.grid().clone()));
        } else if let Some(inner) = champion.body_file() {
            return Ok(Attachment { warnings: Vec::new(), ..parse(inner, path, kinds)? });
        }
    }
    parse(&text, path, kinds)
}

/// Reads a text that needs no other file.
fn parse(text: &str, label: &Path, kinds: &Kinds) -> Result<Attachment, Error> {
    if soft_files::is_npz(label) {
        return soft_files::parse_npz(text, label);
    }
    if is_xml(text) {
        return of_description(describe_copy(text, label)?, text, label, robot);
    }
    if let Some(file) = ariel_body(text) {
        let plan = Plan::from_ariel(&file).map_err(|why| Error::in_file(label, why))?;
        return Ok(attachment(text, "json", plan.to_string().into(), BodyFile::Modular(plan)));
    }
    if is_json(text) {
        let champion = Champion::parse(text, label, kinds)?;
        let robot = champion.encoding.robot(&champion.genome);
        let robot = robot.map_err(|why| Error::in_file(label, format_args!("makes no robot: {why}")))?;
        let body =
            robot.body_as::<Morphology>().ok_or_else(|| Error::in_file(label, "has no rigid parts"))?;
        return Ok(attachment(text, "json", champion.identity(), BodyFile::Robot(Box::new(body.clone()))));
    }
    if text.trim().is_empty() {
        return Err(Error::in_file(label, "is empty"));
    }
    if Bvh::is(text) || has_extension(label, "bvh") {
        let bvh = Bvh::parse(text).map_err(|(line, why)| Error::on_line(label, line, why))?;
        let skeleton = bvh.to_text();
        return Ok(attachment(&skeleton, "bvh", skeleton.as_str().into(), BodyFile::Bvh(bvh)));
    }
    if text.len() as u64 > MEGABYTE {
        return Err(Error::in_file(
            label,
            "is no body file: those are MJCF, URDF, BVH, TOML of at most 1 MB, ARIEL's JSON, or champions",
        ));
    }
    let source = Source::parse(text, label, "")?;
    let made = if source.settings.get("bones").is_some() {
        of_toml(&source, "a figure file", |it: Drawing| it.check().map(|()| BodyFile::Drawing(it)))
    } else {
        of_toml(&source, "a body file", |it: BodySpec| {
            it.morphology().map(|body| BodyFile::Robot(Box::new(body)))
        })
    };
    made.map(|(identity, file)| attachment(text, "toml", identity, file))
        .map_err(|fault| source.locate(&fault))
}

/// Parses the MJCF or URDF in a champion. A champion from a stranger must not draw in files from this computer.
pub(crate) fn describe_copy(text: &str, label: &Path) -> Result<Description, Error> {
    Description::parse(text, label, &|_| Err("a champion's body includes no other file".into()))
        .map_err(noted)
}

fn robot(description: &Arc<Description>) -> Result<(BodyFile, Vec<Note>), Note> {
    Ok((BodyFile::Described(description.clone()), description.check_robot()?))
}

/// What `extract` takes from an MJCF or URDF file, with a copy that holds all that the file includes and all that is needed
/// of its meshes.
pub(crate) fn of_description<T: Send + Sync + 'static>(
    description: Description,
    text: &str,
    path: &Path,
    extract: impl Fn(&Arc<Description>) -> Result<(T, Vec<Note>), Note>,
) -> Result<Attachment, Error> {
    let description = Arc::new(description);
    let ((contents, notes), flattened) = (extract(&description).map_err(noted)?, description.flattened(true));
    let text = if description.has_dependencies() { &flattened } else { text };
    if text.len() as u64 > exchange::LARGEST_FILE {
        return Err(Error::in_file(path, "is too large to copy with all that it includes"));
    }
    let copy = attachment(text, description.extension(), description.flattened(false).into(), contents);
    Ok(Attachment { warnings: notes.iter().map(Note::to_string).collect(), ..copy })
}

/// The settings of a TOML file that messages call `name`, with every default, and the body that they describe.
fn of_toml<T: Serialize + DeserializeOwned + JsonSchema>(
    source: &Source,
    name: &str,
    load: impl Fn(T) -> Result<BodyFile, Invalid>,
) -> Result<(Value, BodyFile), Invalid> {
    let mut settings = source.settings.clone();
    validate(name, &mut settings, &schema_of::<T>())?;
    let description: T = serde_json::from_value(settings).map_err(|error| Invalid::new(error.to_string()))?;
    Ok((serde_json::to_value(&description).expect("a body's description is plain data"), load(description)?))
}

fn attachment(
    text: &str,
    extension: &'static str,
    identity: Value,
    file: impl Send + Sync + 'static,
) -> Attachment {
    Attachment { text: text.to_owned(), extension, identity, contents: Arc::new(file), warnings: Vec::new() }
}

/// The JSON in a text, if that is one of ARIEL's bodies.
fn ariel_body(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok().filter(Plan::is_ariel)
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}
