//! The kinds that a study file can name, each with its own settings.

use std::sync::{Arc, LazyLock, OnceLock};

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::schema::validate;
use crate::{Invalid, suggestion};

/// A struct with named fields that derives `Serialize`, `Deserialize`, `JsonSchema` and `Default`. Its fields are keys
/// of the study file, with their documentation, defaults and ranges.
pub trait Settings: Serialize + DeserializeOwned + JsonSchema + Default + 'static {}

impl<S: Serialize + DeserializeOwned + JsonSchema + Default + 'static> Settings for S {}

/// The kinds of one thing, such as worlds. Each builds a `T` from its own settings and a context `C`.
pub struct Registry<T: ?Sized, C = ()> {
    kinds: Vec<Arc<Kind<T, C>>>,
    schema: Arc<OnceLock<Value>>,
}

type Builder<T, C> = Box<dyn Fn(Map<String, Value>, &C) -> Result<Built<T>, Invalid> + Send + Sync>;

struct Kind<T: ?Sized, C> {
    name: &'static str,
    /// Made when it is first needed, since making them all takes longer than a short command does.
    schema: LazyLock<Value, Box<dyn FnOnce() -> Value + Send>>,
    build: Builder<T, C>,
}

/// A thing made from settings.
pub struct Built<T: ?Sized> {
    /// The thing.
    pub thing: Box<T>,
    /// The thing's `kind` and settings, with every default filled in.
    pub settings: Value,
}

impl<T: ?Sized, C> Default for Registry<T, C> {
    fn default() -> Self {
        Self { kinds: Vec::new(), schema: Arc::default() }
    }
}

impl<T: ?Sized, C> Clone for Registry<T, C> {
    fn clone(&self) -> Self {
        Self { kinds: self.kinds.clone(), schema: self.schema.clone() }
    }
}

impl<T: ?Sized + 'static, C: 'static> Registry<T, C> {
    /// Adds a kind, in place of any of that name.
    pub fn with<S: Settings>(self, name: &'static str, build: fn(S) -> Result<Box<T>, Invalid>) -> Self {
        self.add(name, S::default(), move |settings, _| Ok((table_of(&settings), build(settings)?)))
    }

    /// Adds a kind whose settings have these defaults, and which is built in a context.
    pub fn with_defaults<S>(
        self,
        name: &'static str,
        defaults: S,
        build: fn(S, &C) -> Result<Box<T>, Invalid>,
    ) -> Self
    where
        S: Serialize + DeserializeOwned + JsonSchema + 'static,
    {
        self.add(name, defaults, move |settings, context| {
            Ok((table_of(&settings), build(settings, context)?))
        })
    }

    /// Adds a kind that fills in some of its own defaults as it is built.
    pub fn with_completing<S>(
        self,
        name: &'static str,
        defaults: S,
        build: fn(&mut S, &C) -> Result<Box<T>, Invalid>,
    ) -> Self
    where
        S: Serialize + DeserializeOwned + JsonSchema + 'static,
    {
        self.add(name, defaults, move |mut settings, context| {
            build(&mut settings, context).map(|thing| (table_of(&settings), thing))
        })
    }

    fn add<S, B>(mut self, name: &'static str, defaults: S, build: B) -> Self
    where
        S: Serialize + DeserializeOwned + JsonSchema + 'static,
        B: Fn(S, &C) -> Result<(Map<String, Value>, Box<T>), Invalid> + Send + Sync + 'static,
    {
        let defaults = table_of(&defaults);
        let shown = defaults.clone();
        let schema = LazyLock::new(Box::new(move || kind_schema::<S>(name, shown)) as _);
        let build = move |given: Map<String, Value>, context: &C| {
            let table = laid_over(defaults.clone().into(), given.into());
            let settings: S =
                serde_json::from_value(table).map_err(|error| Invalid::new(error.to_string()))?;
            let (filled, thing) = build(settings, context)?;
            Ok(Built { thing, settings: with_kind(name.into(), filled.into()) })
        };
        self.kinds.retain(|kind| kind.name != name);
        self.kinds.push(Arc::new(Kind { name, schema, build: Box::new(build) }));
        Self { schema: Arc::default(), ..self }
    }

    /// The names of its kinds, in the order in which they were added.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.kinds.iter().map(|kind| kind.name)
    }

    /// Whether the kind that a table names has a key.
    pub fn has_key(&self, table: &Value, key: &str) -> bool {
        self.kinds
            .iter()
            .any(|kind| table["kind"] == kind.name && kind.schema["properties"].get(key).is_some())
    }

    /// The JSON Schema of a table that names one of the kinds.
    pub fn schema(&self) -> &Value {
        self.schema.get_or_init(
            || json!({ "type": "object", "oneOf": Vec::from_iter(self.kinds.iter().map(|it| &*it.schema)) }),
        )
    }

    /// Makes the thing that a table describes. Ranges are checked by the schema, not here.
    pub fn build_in(&self, table: &Value, context: &C) -> Result<Built<T>, Invalid> {
        let mut table = table.as_object().cloned().unwrap_or_default();
        let named = table.shift_remove("kind");
        let name = named.as_ref().and_then(Value::as_str).unwrap_or_default();
        let Some(kind) = self.kinds.iter().find(|kind| kind.name == name) else {
            let hint = suggestion(name, self.names());
            return Err(Invalid::at("kind", format!("unknown kind \"{name}\"; {hint}")));
        };
        (kind.build)(table, context)
    }

    /// Checks the table under `key`, makes the thing that it describes, and fills in the table's defaults.
    pub fn make_in(&self, key: &str, table: &mut Value, context: &C) -> Result<Box<T>, Invalid> {
        let built = validate(key, table, self.schema()).and_then(|()| self.build_in(table, context));
        let Built { thing, settings } = built.map_err(|fault| fault.within(key))?;
        *table = settings;
        Ok(thing)
    }
}

impl<T: ?Sized + 'static> Registry<T> {
    /// [`Self::build_in`], for kinds that need no context.
    pub fn build(&self, table: &Value) -> Result<Built<T>, Invalid> {
        self.build_in(table, &())
    }

    /// [`Self::make_in`], for kinds that need no context.
    pub fn make(&self, key: &str, table: &mut Value) -> Result<Box<T>, Invalid> {
        self.make_in(key, table, &())
    }
}

/// What is given, with the defaults of what is not. A table within it keeps its own too, unless it is of another kind.
pub fn laid_over(usual: Value, given: Value) -> Value {
    match (usual, given) {
        (Value::Object(mut usual), Value::Object(given))
            if given.get("kind").is_none_or(|it| usual.get("kind") == Some(it)) =>
        {
            for (key, value) in given {
                let slot = usual.entry(key).or_insert(Value::Null);
                *slot = laid_over(slot.take(), value);
            }
            usual.into()
        }
        (_, given) => given,
    }
}

/// The first key of some settings that is not at its default.
pub fn changed_key<S: Serialize + Default>(settings: &S) -> Option<String> {
    let usual = table_of(&S::default());
    table_of(settings).into_iter().find(|(key, value)| usual.get(key) != Some(value)).map(|(key, _)| key)
}

fn kind_schema<S: JsonSchema>(name: &str, defaults: Map<String, Value>) -> Value {
    let mut schema = schema_of::<S>();
    for (key, value) in defaults {
        schema["properties"][key]["default"] = value;
    }
    schema["title"] = name.into();
    schema["properties"] = with_kind(json!({ "const": name }), schema["properties"].take());
    schema["required"] = json!(["kind"]);
    schema["additionalProperties"] = false.into();
    schema
}

/// A study file has no null, so what is absent is left out.
fn table_of(settings: &impl Serialize) -> Map<String, Value> {
    let Ok(Value::Object(mut table)) = serde_json::to_value(settings) else {
        panic!("settings are a struct with named fields")
    };
    table.retain(|_, value| !value.is_null());
    table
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
    let generator = settings.with_transform(RecursiveTransform(close_kind)).into_generator();
    generator.into_root_schema_for::<S>().to_value()
}

/// Serde lets unknown keys into a variant that holds a struct, so the schema must keep them out.
fn close_kind(schema: &mut Schema) {
    if schema.pointer("/properties/kind/const").is_some() {
        schema.insert("additionalProperties".into(), false.into());
    }
}
