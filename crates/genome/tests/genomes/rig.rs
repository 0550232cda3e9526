//! Genomes made from a study file's settings, and a view of what they store.

use std::sync::Arc;

use base::{EncodingOf, Genome};
use base64::prelude::{BASE64_STANDARD, Engine};
use rabbitstew_genome::{Genes, kinds};
use serde_json::{Value, json};

pub(crate) fn encoding<P: 'static>(
    settings: &Value,
    decode: impl Fn(&mut Genes) -> P + Send + Sync + 'static,
) -> Arc<dyn EncodingOf<P>> {
    kinds().build(settings).unwrap().thing.encoding(Box::new(decode), |_| 0)
}

/// A table with more keys.
pub(crate) fn with(table: &Value, more: Value) -> Value {
    let mut table = table.clone();
    table.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    table
}

/// Chromosomes of discrete sites, as they are stored.
pub(crate) fn stored(chromosomes: &[Vec<u8>]) -> Value {
    let each = chromosomes.iter().map(|sites| json!({ "bytes": BASE64_STANDARD.encode(sites) }));
    json!({ "chromosomes": each.collect::<Value>() })
}

/// One chromosome of real sites, as it is stored.
pub(crate) fn stored_reals(sites: &[f32]) -> Value {
    let bytes: Vec<u8> = sites.iter().flat_map(|site| site.to_le_bytes()).collect();
    json!({ "chromosomes": [{ "reals": BASE64_STANDARD.encode(bytes) }] })
}

/// The discrete sites of each chromosome.
pub(crate) fn chromosomes<P>(encoding: &dyn EncodingOf<P>, genome: &Genome) -> Vec<Vec<u8>> {
    let sites = |chromosome: &Value| BASE64_STANDARD.decode(chromosome["bytes"].as_str().unwrap()).unwrap();
    encoding.write(genome)["chromosomes"].as_array().unwrap().iter().map(sites).collect()
}

/// Within four deviations of a Poisson count, which is no narrower than a binomial one.
#[track_caller]
pub(crate) fn assert_count(found: usize, expected: f64) {
    assert!((found as f64 - expected).abs() <= 4.0 * expected.sqrt(), "{found}, not about {expected}");
}
