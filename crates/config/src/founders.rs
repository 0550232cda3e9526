//! The settings that saved founders evolved under. The same genes make another robot under other settings.

use base::schema::shown;
use environment::Environment;
use indexmap::IndexSet;
use serde_json::{Map, Value};

use crate::key_order::{is_reordered, take_order};
use crate::migration::{FIRST_FORMAT, complete_robot};
use crate::settings::PopulationSettings;

/// The first format of study file in which a population takes settings from its founders.
pub(crate) const INHERITING_FORMAT: u32 = 2;
/// The keys of a population that decide its robots, each with its name in a champion's file or a snapshot.
pub(crate) const TABLES: [(&str, &str); 3] = [("body", "body"), ("brain", "brain"), ("genome", "encoding")];

/// What a file of founders says of its robots, besides their genes.
#[derive(Clone, Debug)]
pub(crate) struct Provenance {
    /// The file's name, for messages.
    label: String,
    /// The tables in the order of [`TABLES`]. A table that the file lacks is null.
    tables: [Value; 3],
    control_period: Option<f64>,
}

impl Provenance {
    pub(crate) fn of(file: &Value, label: String) -> Self {
        let mut tables = TABLES.map(|(_, key)| file[key].clone());
        if file["format"] == FIRST_FORMAT {
            tables.iter_mut().for_each(complete_robot);
        }
        Self { label, tables, control_period: file["world"]["control_period"].as_f64() }
    }

    /// Whether two files have the same tables, with their keys in the same order.
    pub(crate) fn has_settings_of(&self, other: &Self) -> bool {
        self.tables.iter().map(Value::to_string).eq(other.tables.iter().map(Value::to_string))
    }

    /// The `genome` table, if the file has one.
    pub(crate) fn encoding(&self) -> Option<&Value> {
        Some(&self.tables[2]).filter(|table| table.is_object())
    }

    /// Gives a population the value of each key that it leaves out of a table of the same kind. A body's file must
    /// still be named, and landmarks are taken only if this world has them all. Sensors and evolving keys are put in
    /// the founders' order, which their genes go by.
    pub(crate) fn pass_on_settings(&self, population: &mut PopulationSettings, world: &Environment) {
        let is_known = |name: &Value| world.info.landmarks.iter().any(|known| name == known);
        let suits = |(key, value): &(&String, &Value)| match key.as_str() {
            "path" | "observations" => false,
            "landmarks" => value.as_array().is_some_and(|names| names.iter().all(is_known)),
            _ => true,
        };
        let PopulationSettings { body, brain, genome, .. } = population;
        for ((own, saved), (table, _)) in [body, brain, genome].into_iter().zip(&self.tables).zip(TABLES) {
            if own["kind"] == saved["kind"]
                && let Some((own, saved)) = own.as_object_mut().zip(saved.as_object())
            {
                for (key, value) in saved.iter().filter(suits) {
                    take_order([table, key], own.entry(key).or_insert_with(|| value.clone()), value);
                }
            }
        }
    }

    /// A warning that names each key in which a population, with its defaults filled in, differs from the saved robots.
    pub(crate) fn warning(&self, name: &str, own: &PopulationSettings, world: &Value) -> Option<String> {
        let label = &self.label;
        if self.tables.iter().any(Value::is_null) {
            return Some(format!(
                "{label} does not say what settings its robots had; they are the same robots only if \"{name}\" has those"
            ));
        }
        let mut changes = Vec::new();
        for ((own, saved), (table, _)) in own.robot_tables().into_iter().zip(&self.tables).zip(TABLES) {
            let keys = [saved, own].into_iter().filter_map(Value::as_object).flat_map(Map::keys);
            let keys: IndexSet<_> =
                keys.filter(|&key| key == "kind" || own["kind"] == saved["kind"]).collect();
            for key in keys {
                if own[key] != saved[key] {
                    changes.push(change(&format!("{table}.{key}"), &saved[key], &own[key]));
                } else if is_reordered([table, key], &saved[key], &own[key]) {
                    changes.push(format!("{table}.{key} is in another order"));
                }
            }
        }
        let period = &world["control_period"];
        if let Some(saved) = self.control_period.filter(|&saved| period.as_f64() != Some(saved)) {
            changes.push(change("world.control_period", &saved.into(), period));
        }
        let changes = (!changes.is_empty()).then(|| changes.join("; "))?;
        Some(format!("the founders of \"{name}\" are not the robots of {label}: {changes}"))
    }
}

fn change(key: &str, saved: &Value, own: &Value) -> String {
    match [saved, own].map(|value| if value.is_null() { "not set".into() } else { shown(value) }) {
        [saved, own] if saved == own => format!("{key} differs"),
        [saved, own] => format!("{key} was {saved}, and is now {own}"),
    }
}
