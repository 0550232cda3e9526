//! The numbers of a log, which say what is wrong with them when they are read.

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::quoted;

/// x, y and z. Y is up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Vector(pub [f32; 3]);

/// A quaternion as x, y, z and w, of any length but zero.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Rotation(pub [f32; 4]);

/// A number from 0 to 1.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub(crate) struct Fraction(#[schemars(range(min = 0, max = 1))] pub f32);

/// Red, green and blue as displayed (sRGB), and perhaps an opacity.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Color(#[schemars(length(min = 3, max = 4), inner(range(min = 0, max = 1)))] pub Vec<f32>);

pub(super) fn vector(value: &Value) -> Result<[f32; 3], String> {
    array(value).ok_or_else(|| expected("3 numbers", value))
}

pub(super) fn rotation(value: &Value) -> Result<[f32; 4], String> {
    let numbers = array(value).ok_or_else(|| expected("4 numbers (x, y, z, w)", value))?;
    if numbers.iter().all(|it| it.abs() < 1e-6) {
        return Err("a quaternion of zeros is no rotation; for none, write [0,0,0,1]".into());
    }
    Ok(numbers)
}

pub(super) fn expected(what: &str, found: &Value) -> String {
    format!("expected {what}, not {}", quoted(found))
}

/// The path to a number that became infinite as `given` was read. Serde lets an `f32` do so, and then writes it as null.
pub(super) fn overflow(given: &Value, read: &impl Serialize) -> Option<String> {
    if !has_huge_number(given) {
        return None;
    }
    lost_number(given, &serde_json::to_value(read).expect("a log is plain data"))
}

fn has_huge_number(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_huge_number),
        Value::Object(keys) => keys.values().any(has_huge_number),
        _ => value.is_number() && number(value).is_none(),
    }
}

fn lost_number(given: &Value, written: &Value) -> Option<String> {
    match given {
        Value::Array(items) => (items.iter().enumerate())
            .find_map(|(index, it)| Some(format!("[{index}]{}", lost_number(it, written.get(index)?)?))),
        Value::Object(keys) => {
            keys.iter().find_map(|(key, it)| Some(format!(".{key}{}", lost_number(it, written.get(key)?)?)))
        }
        _ => (given.is_number() && written.is_null()).then(String::new),
    }
}

fn number(value: &Value) -> Option<f32> {
    Some(value.as_f64()? as f32).filter(|it| it.is_finite())
}

fn fraction(value: &Value) -> Option<f32> {
    number(value).filter(|it| (0.0..=1.0).contains(it))
}

fn array<const N: usize>(value: &Value) -> Option<[f32; N]> {
    let items: &[Value; N] = value.as_array()?.as_slice().try_into().ok()?;
    let mut numbers = [0.0; N];
    for (slot, item) in numbers.iter_mut().zip(items) {
        *slot = number(item)?;
    }
    Some(numbers)
}

impl<'de> Deserialize<'de> for Vector {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        vector(&Value::deserialize(source)?).map(Self).map_err(D::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Rotation {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        rotation(&Value::deserialize(source)?).map(Self).map_err(D::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Fraction {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(source)?;
        fraction(&value).map(Self).ok_or_else(|| D::Error::custom(expected("a number from 0 to 1", &value)))
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(source)?;
        let items = value.as_array().filter(|items| matches!(items.len(), 3 | 4));
        let parts = items.and_then(|items| items.iter().map(fraction).collect());
        parts.map(Self).ok_or_else(|| D::Error::custom(expected("3 or 4 numbers from 0 to 1", &value)))
    }
}
