//! Advice on a file or folder that was given as a study, and is something else that Rabbitstew knows.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::folder::{STUDY, is_results_folder};
use crate::text::{MEGABYTE, read_text};

/// As large as any log or snapshot that can be read.
const LARGEST_FILE: u64 = 256 * MEGABYTE;
const AS_A_BODY: &str = "give a population body = { kind = \"file\", path = \"…\" }";
const AS_A_FIGURE: &str = "give a population body = { kind = \"figure\", path = \"…\" }";

/// Words to follow a path that could not be read as a study, if it is clear what is there instead.
pub(super) fn advice(path: &Path) -> Option<String> {
    if is_results_folder(path) {
        return Some(format!("is a results folder, not a study; {}", resuming(path)));
    }
    if path.is_dir() {
        let advice = "is a folder, not a study; name a study file, or one that `rabbitstew list` shows";
        return Some(advice.into());
    }
    // A pipe cannot be read again.
    let own = path.is_file().then(|| advice_for_file(path))?;
    own.or_else(|| {
        let is_table = path.extension().is_some_and(|it| it == "csv" || it == "sqlite");
        let folder = path.ancestors().skip(1).take(2).find(|it| is_table && is_results_folder(it))?;
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        Some(format!("is one of a study's results, not the study; {}", resuming(folder)))
    })
}

/// Words to follow the path of a TOML file, if it describes a body or a figure and not a study.
pub(super) fn advice_for_table(table: &Value) -> Option<String> {
    let has = |key| table.get(key).is_some();
    match (has("world") || has("populations"), has("nodes"), has("bones")) {
        (false, true, _) => Some(format!("is a body, not a study; in a study, {AS_A_BODY}")),
        (false, _, true) => Some(format!("is a figure, not a study; in a study, {AS_A_FIGURE}")),
        _ => None,
    }
}

fn resuming(folder: &Path) -> String {
    let (study, folder) = (folder.join(STUDY), folder.display());
    format!("give {} instead, and to go on with its runs add --out {folder}", study.display())
}

fn advice_for_file(path: &Path) -> Option<String> {
    let mut magic = [0; 4];
    File::open(path).ok()?.read_exact(&mut magic).ok();
    if &magic == b"glTF" {
        return Some("is an animation, not a study; open it in a program that reads glTF".into());
    }
    let text = read_text(path, LARGEST_FILE).ok()?;
    let text = text.trim_start();
    let begins = |start: &str| text.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
    if begins("<!doctype html") {
        Some("is a web page, not a study; open it in a browser".into())
    } else if begins("<") {
        let advice = "run MJCF or URDF with `rabbitstew simulate`";
        Some(format!("is XML, not a study; {advice} or, in a study, {AS_A_BODY}"))
    } else if begins("{") {
        Some(advice_for_json(text).into())
    } else {
        begins("HIERARCHY").then(|| format!("is a BVH skeleton, not a study; in a study, {AS_A_FIGURE}"))
    }
}

fn advice_for_json(text: &str) -> &'static str {
    let keys: BTreeMap<String, IgnoredAny> = serde_json::from_str(text).unwrap_or_default();
    if keys.contains_key("genome") {
        "is a champion, not a study; watch it with `rabbitstew view`, or evolve it further by naming it in a population's `founders`"
    } else if keys.contains_key("individuals") {
        "is a snapshot, not a study; evolve it further by naming it in a population's `founders`"
    } else if keys.contains_key("frames") {
        "is a replay, not a study; watch it with `rabbitstew view`"
    } else {
        "is JSON, and a study is TOML; `rabbitstew init NAME` writes one to start from"
    }
}
