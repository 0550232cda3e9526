//! A champion under other settings than it evolved in.

use std::path::Path;

use base::{ENGINE_REVISION, Invalid};
use environment::Cuts;
use serde_json::{Map, Value, json};

use super::Champion;
use super::file::Rival;
use crate::attachments::Attachments;
use crate::error::Error;
use crate::kinds::Kinds;
use crate::merge::{changed, further_cut};
use crate::source::{Override, Source};
use crate::varying::Draws;

/// What a user asks to change of a champion.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// New values for keys of its world, its body and its brain. Paths are relative to the working directory.
    pub set: Vec<Override>,
    /// The sensors and motors to cut, besides any that are cut already.
    pub cut: Vec<String>,
}

impl Changes {
    /// Whether nothing is to change.
    pub fn is_empty(&self) -> bool {
        self.set.is_empty() && self.cut.is_empty()
    }
}

impl Champion {
    /// The champion with some changes, and with the score that it then earns. Its opponents keep their own bodies.
    pub fn changed(&self, changes: &Changes, kinds: &Kinds) -> Result<Self, Error> {
        let mut source = Source::of(Map::new(), Path::new("the changed champion"), "");
        changes.set.iter().try_for_each(|change| source.apply(change.of_champion()?))?;
        let files = Attachments::of_champion(&self.file.files, kinds)?;
        let changed = self.with(source.settings.clone(), &changes.cut, files, kinds);
        let changed = changed.map_err(|fault| source.locate(&fault))?;
        if let Ok(robot) = changed.encoding.robot(&changed.genome) {
            changes.cut.iter().try_for_each(|name| Cuts::check(name, &*robot.body)).map_err(Error::Input)?;
            changed.world.check_body(&robot).map_err(|fault| source.locate(&fault.within("world")))?;
        }
        Ok(changed.rescored()?)
    }

    fn with(
        &self,
        mut changes: Value,
        cut: &[String],
        files: Attachments,
        kinds: &Kinds,
    ) -> Result<Self, Invalid> {
        let (mut file, files) = (self.file.clone(), files.with_those_in(&mut changes, Path::new(""), kinds)?);
        if file.rival.is_none() && !self.opponents.is_empty() {
            let [body, brain, encoding, cut] =
                [&file.body, &file.brain, &file.encoding, &file.cut].map(Value::clone);
            file.rival = Some(Rival { population: file.population.clone(), body, brain, encoding, cut });
        }
        for (key, table) in [("world", &mut file.world), ("body", &mut file.body), ("brain", &mut file.brain)]
        {
            *table = changed(key, table, &changes)?;
        }
        file.cut = further_cut(changes.get("cut").unwrap_or(&file.cut), &json!(cut))?;
        file.files = files.named_in(&json!([file.world, file.body, file.brain, file.rival]));
        (file.changed, file.engine) = (true, ENGINE_REVISION);
        file.schedule.forget_failure_score();
        Self::build(file, &files.contents, kinds, Draws::Check)
    }
}
