//! Reads a log as real loggers write it.

use std::collections::{BTreeMap, BTreeSet};

use base::json_fault;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::extension::{FORMAT, Notes};
use super::format::{Head, LONGEST_STEP, MOST_OBJECTS, Object, SHORTEST_STEP};
use super::numbers::{expected, overflow};
use super::syntax::Keys;
use super::{Fault, Log, frames, quoted, stand_in, syntax};
use crate::mesh;
use crate::mesh::{Fetch, Mesh};
use crate::soft::{Deformation, Totals};

const EXTENSION: &str = "rabbitstew";

/// Reads a log, with warnings of all that is ignored, or that Review would take otherwise.
/// `fetch` gives the bytes of a file that the log names, by its path from the log.
pub fn read(text: &str, fetch: &Fetch) -> Result<(Log, Vec<String>), Fault> {
    let mut warnings = Vec::new();
    let mut keys = syntax::keys(text, &mut warnings)?;
    let is_old = keys.contains_key("groups");
    require(keys.keys(), &["timeStep", "objects", "frames"]).map_err(|lack| match is_old {
        true => "is in the format that Review had until 2018, which is not read".into(),
        false => format!("the log {lack}"),
    })?;
    let frames = keys.shift_remove("frames").expect("it is required");
    let head = head(&keys, &mut warnings)?;
    let (motions, frames) = frames::read(frames, &head.objects, &mut warnings)?;
    let meshes = meshes(&head, fetch, &mut warnings)?;
    let soft_bodies = soft_bodies(&head.objects, frames)?;
    let mut log = Log { head, motions, frames, meshes, soft_bodies };
    stand_in::replace_cubes(&mut log);
    Ok((log, warnings))
}

/// Names the keys that are missing, and those that may have been meant for them.
fn require<'a>(present: impl Iterator<Item = &'a String>, needed: &[&str]) -> Result<(), String> {
    let present = Vec::from_iter(present.map(String::as_str));
    let lack = |key: &&str| {
        let is_like = |it: &&&str| !needed.contains(it) && base::is_like(it, key);
        let hint = present.iter().find(is_like).map(|it| format!(" (is {} misspelt?)", quoted(it)));
        (!present.contains(key)).then(|| format!("no \"{key}\"{}", hint.unwrap_or_default()))
    };
    let lacks: Vec<String> = needed.iter().filter_map(lack).collect();
    if lacks.is_empty() { Ok(()) } else { Err(format!("has {}", lacks.join(", "))) }
}

fn head(keys: &Keys, warnings: &mut Vec<String>) -> Result<Head, String> {
    let mut other = serde_json::Map::new();
    for (key, raw) in keys {
        other.insert(key.clone(), syntax::value(raw).map_err(|why| format!("{}: {why}", quoted(key)))?);
    }
    let mut take = |key| other.shift_remove(key).unwrap_or_default();
    let (name, step, mut notes, mut objects) =
        (take("name"), take("timeStep"), take(EXTENSION), take("objects"));

    let name: Option<String> = typed(&name, "name")?;
    if name.is_none() {
        warnings.push("the log has no \"name\"; Review would refuse it".into());
    }
    let time_step = step.as_f64().filter(|it| (SHORTEST_STEP..=LONGEST_STEP).contains(it));
    let time_step =
        time_step.ok_or_else(|| format!("timeStep: {}", expected("seconds, from 1e-9 to 1e9", &step)))?;
    if let Some(format) = notes["format"].as_u64().filter(|&format| format > FORMAT.into()) {
        warnings
            .push(format!("its \"{EXTENSION}\" keys are ignored: format {format} needs a newer Rabbitstew"));
        notes = Value::Null;
        for object in objects.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
            object.shift_remove(EXTENSION);
        }
    }
    let rabbitstew: Option<Notes> = typed(&notes, EXTENSION)?;
    let objects = self::objects(&objects, rabbitstew.as_ref().map_or(0, |it| it.contestants.len()))?;
    Ok(Head { name, time_step, rabbitstew, objects, other })
}

fn objects(list: &Value, contestants: usize) -> Result<Vec<Object>, String> {
    let items = list.as_array().filter(|items| !items.is_empty());
    let items = items.ok_or_else(|| format!("objects: {}", expected("a list of one or more", list)))?;
    if items.len() > MOST_OBJECTS {
        return Err(format!("has {} objects, and the limit is {MOST_OBJECTS}", items.len()));
    }
    let mut names = BTreeSet::new();
    let read = |(index, item): (usize, &Value)| {
        let place =
            item["name"].as_str().map_or(format!("objects[{index}]"), |it| format!("object {}", quoted(it)));
        let object = object(item, contestants).map_err(|why| format!("{place}: {why}"))?;
        if !names.insert(object.name.clone()) {
            return Err(format!("{place}: another object has this name, so frames cannot tell them apart"));
        }
        Ok(object)
    };
    items.iter().enumerate().map(read).collect()
}

fn object(item: &Value, contestants: usize) -> Result<Object, String> {
    let keys = item.as_object().ok_or_else(|| expected("a JSON object", item))?;
    require(keys.keys(), &["name", "mesh"])?;
    let object: Object = typed(item, "")?;
    if !mesh::PRIMITIVES.contains(&&*object.mesh) && !mesh::is_address(&object.mesh) {
        let choices = "cube, sphere, cylinder, or an .stl, .dae, .gltf or .glb file";
        return Err(format!("unknown mesh {}; the choices are {choices}", quoted(&object.mesh)));
    }
    let Some(notes) = &object.rabbitstew else { return Ok(object) };
    if let Some(index) = notes.contestant.filter(|&index| index >= contestants) {
        return Err(format!("{EXTENSION}.contestant: there is no contestant {index}; they count from 0"));
    }
    if notes.contacts.iter().any(|it| [it.points.len(), it.forces.len()] != [it.frames.len(); 2]) {
        return Err(format!("{EXTENSION}.contacts: frames, points and forces differ in length"));
    }
    Ok(object)
}

/// Reads the value of a key. The error begins with the path to the fault.
fn typed<T: DeserializeOwned + Serialize>(value: &Value, key: &str) -> Result<T, String> {
    let fault =
        |path: String, why: &str| format!("{}: {why}", path.trim_matches('.')).replace(char::is_control, " ");
    let read = serde_path_to_error::deserialize(value)
        .map_err(|error| fault(format!("{key}.{}", error.path()), &json_fault(error.inner())))?;
    match overflow(value, &read) {
        Some(path) => Err(fault(format!("{key}{path}"), "this number is past the limit of 3.4e38")),
        None => Ok(read),
    }
}

fn soft_bodies(objects: &[Object], frames: usize) -> Result<BTreeMap<usize, Deformation>, String> {
    let (mut bodies, mut totals) = (BTreeMap::new(), Totals::default());
    for (index, object) in objects.iter().enumerate() {
        if let Some(packed) = object.rabbitstew.as_ref().and_then(|notes| notes.soft.as_ref()) {
            let body = packed.check(frames, &mut totals).and_then(|()| packed.unpack());
            let place = |why| format!("object {}: {EXTENSION}.soft{why}", quoted(&object.name));
            bodies.insert(index, body.map_err(place)?);
        }
    }
    Ok(bodies)
}

fn meshes(head: &Head, fetch: &Fetch, warnings: &mut Vec<String>) -> Result<BTreeMap<String, Mesh>, String> {
    let mut meshes = BTreeMap::new();
    if let Some(object) = head.objects.iter().find(|object| mesh::is_address(&object.mesh)) {
        warnings.push(format!("object {} has a mesh file; Review would refuse it", quoted(&object.name)));
    }
    for object in &head.objects {
        let name = stand_in::true_mesh(object);
        if !mesh::PRIMITIVES.contains(&name) && !meshes.contains_key(name) {
            let carried = head.rabbitstew.as_ref().and_then(|notes| notes.meshes.get(name));
            let mesh = Mesh::load(carried.map_or(name, String::as_str), fetch)
                .map_err(|why| format!("object {}: mesh {} {why}", quoted(&object.name), quoted(name)))?;
            meshes.insert(name.to_owned(), mesh);
        }
    }
    Ok(meshes)
}
