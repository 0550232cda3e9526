//! Writes a log so that Review opens it, and plays all of it.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde::Serialize;

use super::extension::{FORMAT, ObjectNotes};
use super::format::{Change, File, Object};
use super::numbers::{Rotation, Vector};
use super::{Log, Motion, stand_in};

/// The least metallic or roughness that is written, since Review takes 0 for 0.5.
const NEARLY_ZERO: f32 = 0.001;

impl Log {
    /// The text of the log's file, which needs no other file.
    pub fn write(mut self) -> String {
        self.name_if_unnamed("Replay");
        stand_in::replace_meshes(&mut self);
        give_safe_names(&mut self.head.objects);
        for (object, motion) in self.head.objects.iter_mut().zip(&self.motions) {
            object.is_static = motion.is_empty().then_some(true);
            object.rabbitstew.take_if(|notes| *notes == ObjectNotes::default());
            if let Some(material) = &mut object.material {
                for value in [&mut material.metallic, &mut material.roughness].into_iter().flatten() {
                    value.0 = value.0.max(NEARLY_ZERO);
                }
            }
        }
        self.head.rabbitstew.get_or_insert_default().format = Some(FORMAT);
        let file = File { head: &self.head, frames: frames(&self.head.objects, &self.motions, self.frames) };
        serde_json::to_string(&file).expect("a log is plain data") + "\n"
    }

    /// The JSON of a frame that puts every object at its starting pose, under the name that [`Self::write`] gives it.
    /// A soft body's entry also has its points and commands, as `soft`.
    pub fn write_poses(mut self) -> String {
        #[derive(Serialize)]
        struct Entry<'a> {
            #[serde(flatten)]
            pose: Change,
            #[serde(skip_serializing_if = "Option::is_none")]
            soft: Option<&'a [f32]>,
        }
        give_safe_names(&mut self.head.objects);
        let poses = self.contents().map(|(object, _, body)| {
            let pose = Change { t: object.translation, r: object.rotation, s: None };
            (&object.name, Entry { pose, soft: body.map(|it| &it.rows[0][..]) })
        });
        serde_json::to_string(&poses.collect::<IndexMap<_, _>>()).expect("a log is plain data")
    }
}

/// Renames objects, since three.js drops some characters and Review then blends objects whose names match.
fn give_safe_names(objects: &mut [Object]) {
    let is_safe = |it: char| it.is_ascii_alphanumeric() || "-_".contains(it);
    let mut names = Names(objects.iter().map(|object| object.name.clone()).collect());
    for object in objects.iter_mut().filter(|it| it.name.is_empty() || !it.name.chars().all(is_safe)) {
        let safe = names.claim(&object.name.replace(|it| !is_safe(it), "_"));
        let label = std::mem::replace(&mut object.name, safe);
        object.rabbitstew.get_or_insert_default().label.get_or_insert(label);
    }
}

/// The names that are taken.
#[derive(Default)]
pub(super) struct Names(BTreeSet<String>);

impl Names {
    /// Takes a name, with a number after it if need be.
    pub(super) fn claim(&mut self, wanted: &str) -> String {
        let mut choices = std::iter::once(wanted.to_owned()).chain((2..).map(|it| format!("{wanted}-{it}")));
        choices.find(|it| self.0.insert(it.clone())).expect("numbers never end")
    }
}

/// The frames of a log. Frame 0 has every track, as Review demands, and later frames have only what changed.
fn frames<'a>(objects: &'a [Object], motions: &[Motion], count: usize) -> Vec<BTreeMap<&'a str, Change>> {
    let mut frames = vec![BTreeMap::<&str, Change>::new(); count];
    for (Object { name, .. }, motion) in objects.iter().zip(motions) {
        for (frame, value) in motion.t.changes() {
            frames[frame].entry(name).or_default().t = Some(Vector(value));
        }
        for (frame, value) in motion.r.changes() {
            frames[frame].entry(name).or_default().r = Some(Rotation(value));
        }
        for (frame, value) in motion.s.changes() {
            frames[frame].entry(name).or_default().s = Some(Vector(value));
        }
    }
    frames
}
