//! The kinds that a study file can name, each with its own settings.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::{Invalid, suggestion};

/// The kinds of one thing, such as worlds. Any crate may add to it.
pub struct Registry<T: ?Sized> {
    kinds: Vec<Kind<T>>,
}

type Builder<T> = Box<dyn Fn(Value) -> Result<Built<T>, Invalid> + Send + Sync>;

struct Kind<T: ?Sized> {
    name: &'static str,
    schema: Value,
    build: Builder<T>,
}

/// A thing made from settings.
pub struct Built<T: ?Sized> {
    /// The thing.
    pub thing: Box<T>,
    /// Its `kind` and settings, with every default filled in.
    pub settings: Value,
}

impl<T: ?Sized> Default for Registry<T> {
    fn default() -> Self {
        Self { kinds: Vec::new() }
    }
}

impl<T: ?Sized + 'static> Registry<T> {
    /// Adds a kind. The documentation, defaults and ranges of `S` become those of the study file.
    pub fn with<S>(mut self, name: &'static str, build: fn(S) -> Result<Box<T>, Invalid>) -> Self
    where
        S: Serialize + DeserializeOwned + JsonSchema + 'static,
    {
        let mut schema = schema_of::<S>();
        schema["title"] = name.into();
        schema["properties"] = with_kind(json!({ "const": name }), schema["properties"].take());
        schema["required"] = json!(["kind"]);
        let build = move |table: Value| {
            let settings: S =
                serde_json::from_value(table).map_err(|error| Invalid::new(error.to_string()))?;
            let filled = serde_json::to_value(&settings).expect("settings are plain data");
            Ok(Built { thing: build(settings)?, settings: with_kind(name.into(), filled) })
        };
        self.kinds.push(Kind { name, schema, build: Box::new(build) });
        self
    }

    /// The JSON Schema of a table that names one of the kinds.
    pub fn schema(&self) -> Value {
        json!({ "type": "object", "oneOf": self.kinds.iter().map(|kind| &kind.schema).collect::<Vec<_>>() })
    }

    /// Makes the thing that a table describes. Ranges are checked by the schema, not here.
    pub fn build(&self, table: &Value) -> Result<Built<T>, Invalid> {
        let mut table = table.as_object().cloned().unwrap_or_default();
        let named = table.shift_remove("kind");
        let name = named.as_ref().and_then(Value::as_str).unwrap_or_default();
        let Some(kind) = self.kinds.iter().find(|kind| kind.name == name) else {
            let hint = suggestion(name, self.kinds.iter().map(|kind| kind.name));
            return Err(Invalid::at("kind", format!("unknown kind \"{name}\"; {hint}")));
        };
        (kind.build)(Value::Object(table))
    }
}

fn with_kind(kind: Value, others: Value) -> Value {
    let mut table = Map::from_iter([("kind".to_owned(), kind)]);
    if let Value::Object(others) = others {
        table.extend(others);
    }
    Value::Object(table)
}

/// The JSON Schema of a type, with no references, so that it can be placed inside another.
pub fn schema_of<S: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|it| (it.inline_subschemas, it.meta_schema) = (true, None));
    settings.into_generator().into_root_schema_for::<S>().to_value()
}
