//! Brains made from a study file's settings and from genes that are written out.

use genome::GenomeKind;
use rabbitstew_brain::{Brain, BrainEncoding, Ports, kinds};
use serde_json::{Value, json};

pub(crate) const PERIOD: f32 = 0.02;

/// With a direct genome.
pub(crate) fn encoding(settings: &Value, sensors: usize, effectors: usize) -> BrainEncoding {
    let kind = kinds().build(settings).unwrap().thing;
    kind.encoding(Ports::new(sensors, effectors), &GenomeKind::default()).unwrap()
}

/// The brain whose direct genome has these units.
pub(crate) fn brain(settings: Value, [sensors, effectors]: [usize; 2], units: Value) -> Box<dyn Brain> {
    let encoding = encoding(&settings, sensors, effectors);
    encoding.phenotype(&encoding.read(&json!({ "units": units })).unwrap()).unwrap()
}

/// The effectors after one decision.
pub(crate) fn step<const N: usize>(brain: &mut dyn Brain, sensors: &[f32]) -> [f32; N] {
    let mut effectors = [f32::NAN; N];
    brain.think(PERIOD, sensors, &mut effectors);
    effectors
}

/// The ends of each link of its diagram, in order.
pub(crate) fn links(brain: &dyn Brain) -> Vec<[usize; 2]> {
    let mut links: Vec<_> = brain.diagram().links.iter().map(|link| [link.from, link.to]).collect();
    links.sort_unstable();
    links.dedup();
    links
}

#[track_caller]
pub(crate) fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found}, not {expected}");
}
