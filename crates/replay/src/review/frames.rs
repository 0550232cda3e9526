//! Reads the frames of a log into tracks, one frame at a time.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::value::RawValue;

use super::format::{MOST_FRAMES, Object};
use super::numbers::{expected, rotation, vector};
use super::{Motion, quoted};

/// The motion of each object, and the number of frames.
pub(super) fn read(
    list: &RawValue,
    objects: &[Object],
    warnings: &mut Vec<String>,
) -> Result<(Vec<Motion>, usize), String> {
    let frames: Vec<&RawValue> = serde_json::from_str(list.get()).unwrap_or_default();
    if frames.is_empty() {
        return Err("frames: expected a list of one or more".into());
    }
    if frames.len() > MOST_FRAMES {
        return Err(format!("has {} frames, and the limit is {MOST_FRAMES}", frames.len()));
    }
    let mut reader = Reader {
        objects,
        indices: objects.iter().enumerate().map(|(index, object)| (&*object.name, index)).collect(),
        motions: vec![Motion::default(); objects.len()],
        quirks: BTreeMap::new(),
    };
    for (index, frame) in frames.iter().enumerate() {
        reader.frame(index, frame)?;
    }
    warnings.extend(reader.quirks.iter().map(|(quirk, names)| quirk.warning(names)));
    Ok((reader.motions, frames.len()))
}

/// An irregularity in the frames that is tolerated, with a warning.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Quirk {
    Undeclared,
    Static,
    UnknownKey,
    Absent,
    Late,
}

impl Quirk {
    fn warning(self, names: &BTreeSet<String>) -> String {
        const MOST_NAMED: usize = 3;
        let words = match self {
            Self::Undeclared => "frames name objects that are not declared, which are ignored",
            Self::Static => "frames move static objects, which stay still",
            Self::UnknownKey => "frames have keys other than t, r and s, which are ignored",
            Self::Absent => "frame 0 leaves out objects that are not static, so Review would refuse the log",
            Self::Late => "frame 0 leaves out a t, r or s that comes later, which Review would drop, for",
        };
        let named: Vec<String> = names.iter().take(MOST_NAMED).map(quoted).collect();
        let more = if names.len() > MOST_NAMED { " and more" } else { "" };
        format!("{words}: {}{more}", named.join(", "))
    }
}

struct Reader<'a> {
    objects: &'a [Object],
    indices: BTreeMap<&'a str, usize>,
    motions: Vec<Motion>,
    /// The objects or keys that show each quirk.
    quirks: BTreeMap<Quirk, BTreeSet<String>>,
}

impl Reader<'_> {
    fn frame(&mut self, frame: usize, raw: &RawValue) -> Result<(), String> {
        let entries: BTreeMap<String, &RawValue> = serde_json::from_str(raw.get())
            .map_err(|_| format!("frame {frame}: expected a JSON object; if nothing moves, write {{}}"))?;
        for (name, entry) in &entries {
            match self.indices.get(name.as_str()) {
                None => self.note(Quirk::Undeclared, name),
                Some(&index) if self.objects[index].is_static == Some(true) => self.note(Quirk::Static, name),
                Some(&index) => self
                    .change(frame, index, entry)
                    .map_err(|why| format!("frame {frame}, object {}: {why}", quoted(name)))?,
            }
        }
        if frame == 0 {
            for object in self.objects {
                if object.is_static != Some(true) && !entries.contains_key(&object.name) {
                    self.note(Quirk::Absent, &object.name);
                }
            }
        }
        Ok(())
    }

    fn change(&mut self, frame: usize, index: usize, raw: &RawValue) -> Result<(), String> {
        let entry = super::syntax::value(raw)?;
        let values = entry.as_object().ok_or_else(|| expected("a JSON object with t, r or s", &entry))?;
        let object = &self.objects[index];
        for (key, value) in values.iter().filter(|(_, value)| !value.is_null()) {
            let Motion { t, r, s } = &mut self.motions[index];
            let (is_first, taken) = match key.as_str() {
                "t" => (t.keys.is_empty(), vector(value).map(|it| t.set(frame, it, object.translation()))),
                "r" => (r.keys.is_empty(), rotation(value).map(|it| r.set(frame, it, object.rotation()))),
                "s" => (s.keys.is_empty(), vector(value).map(|it| s.set(frame, it, object.scale()))),
                _ => {
                    self.note(Quirk::UnknownKey, key);
                    continue;
                }
            };
            taken.map_err(|why| format!("{key}: {why}"))?;
            if is_first && frame > 0 {
                self.note(Quirk::Late, &object.name);
            }
        }
        Ok(())
    }

    fn note(&mut self, quirk: Quirk, name: &str) {
        self.quirks.entry(quirk).or_default().insert(name.to_owned());
    }
}
