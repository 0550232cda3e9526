//! The files that a population starts from. A results folder keeps a copy of each, under a name that follows
//! from its contents, so that the study in it is complete and a changed file makes a different study.

use std::collections::BTreeMap;
use std::path::Path;

use base::{Genetics, Genome, Invalid, Seed};
use serde_json::Value;

use crate::files::{MEGABYTE, read_text};

/// The folder of the copies.
pub(crate) const FOUNDERS: &str = "founders";
const LARGEST_FILE: u64 = 256 * MEGABYTE;

/// The text of each file, by the path of its copy.
#[derive(Clone, Debug, Default)]
pub(crate) struct Founders(pub BTreeMap<String, String>);

impl Founders {
    /// Reads every file that the settings name, the sweep's too, and has them name the copies instead.
    pub(crate) fn gather(settings: &mut Value, folder: &Path) -> Result<Self, Invalid> {
        let mut founders = Self::default();
        founders.search(settings, folder, false)?;
        Ok(founders)
    }

    fn search(&mut self, value: &mut Value, folder: &Path, is_within: bool) -> Result<(), Invalid> {
        match value {
            Value::String(path) if is_within => {
                *path = self.read(&folder.join(&path)).map_err(Invalid::new)?
            }
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.search(item, folder, is_within).map_err(|fault| fault.within(index))?;
                }
            }
            Value::Object(table) => {
                for (key, item) in table {
                    let is_within = key.rsplit('.').next() == Some(FOUNDERS);
                    self.search(item, folder, is_within).map_err(|fault| fault.within(key))?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn read(&mut self, path: &Path) -> Result<String, String> {
        let text = read_text(path, LARGEST_FILE).map_err(|error| error.to_string())?;
        let genomes = genomes(&text).map_err(|why| format!("{}: {why}", path.display()))?;
        let digest = Seed::new(0).name(&Value::from(genomes).to_string()).digest();
        let stem = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .replace(|it: char| !it.is_alphanumeric(), "-");
        let stem = stem.trim_end_matches(&format!("-{digest}"));
        let copy = format!("{FOUNDERS}/{}-{digest}.json", &stem[..stem.floor_char_boundary(100)]);
        self.0.insert(copy.clone(), text);
        Ok(copy)
    }

    /// The genomes in these copies, for a population that has these genetics.
    pub(crate) fn stock(&self, copies: &[String], genetics: &dyn Genetics) -> Result<Vec<Genome>, Invalid> {
        let mut stock = Vec::new();
        for (index, copy) in copies.iter().enumerate() {
            for genes in genomes(&self.0[copy]).expect("it was checked when it was read") {
                let genome = genetics.read(&genes).and_then(|genome| match genetics.viability(&genome) {
                    Ok(()) => Ok(genome),
                    Err(rejection) => Err(rejection.to_string()),
                });
                let misfit = |why| format!("a founder in this file does not fit this body and brain: {why}");
                stock.push(genome.map_err(|why| Invalid::at(index, misfit(why)).within(FOUNDERS))?);
            }
        }
        Ok(stock)
    }
}

/// The genes in a champion's file or a snapshot.
fn genomes(text: &str) -> Result<Vec<Value>, String> {
    let file: Value = serde_json::from_str(text).map_err(|error| format!("is not JSON: {error}"))?;
    let holders = file["individuals"].as_array().map_or(std::slice::from_ref(&file), Vec::as_slice);
    let genomes: Option<Vec<Value>> = holders.iter().map(|holder| holder.get("genome").cloned()).collect();
    genomes.filter(|all| !all.is_empty()).ok_or_else(|| "is neither a champion nor a snapshot".into())
}
