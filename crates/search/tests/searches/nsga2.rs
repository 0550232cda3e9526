//! NSGA-II sorts fronts as the definition does, and reaches the front of ZDT1 as closely as its authors did.

use std::sync::Arc;

use base::{Encoding, Rejection, Seed, Stream};
use rabbitstew_search::Member;
use serde_json::{Value, json};

use crate::rig::{Merit, Points, Rig, mean, points};

#[test]
fn fronts_are_those_that_peeling_by_the_definition_gives() {
    let stream = &mut Seed::new(1).stream();
    // Few levels make many ties.
    for (objectives, levels) in [(2, 1000), (2, 12), (3, 6), (5, 3), (4, 1000)] {
        let mut left: Vec<Vec<f64>> =
            (0..80).map(|_| (0..objectives).map(|_| stream.below(levels) as f64 - 2.0).collect()).collect();
        left.sort_by(|a, b| a.partial_cmp(b).unwrap());
        left.dedup();
        stream.shuffle(&mut left);
        let mut rig = Rig::new(&json!({ "kind": "nsga2" }), left.len(), &points(1, [0.0, 1.0]), 1);
        rig.assign(|place| Some((0.0, left[place].clone())));
        let criteria = |member: &Member| member.criteria.clone();
        let mut kept = rig.search.kept().into_iter().map(criteria);
        let mut charted = Some(rig.elites().iter().map(criteria).collect::<Vec<_>>());
        while !left.is_empty() {
            let beats = |a: &[f64], b: &[f64]| a != b && a.iter().zip(b).all(|(a, b)| a >= b);
            let (mut front, rest): (Vec<_>, Vec<_>) =
                left.iter().cloned().partition(|it| !left.iter().any(|other| beats(other, it)));
            let mut found: Vec<_> = kept.by_ref().take(front.len()).collect();
            [&mut front, &mut found].into_iter().for_each(|it| it.sort_by(|a, b| a.partial_cmp(b).unwrap()));
            assert_eq!(found, front);
            assert!(charted.take().is_none_or(|it| it == front));
            left = rest;
        }
    }
}

/// Thirty numbers from 0 to 1, with the operators of Deb et al. (2002): simulated binary crossover and polynomial
/// mutation, both of index 20.
struct Debs;

const EXPONENT: f64 = 1.0 / 21.0;

impl Encoding for Debs {
    type Genes = Vec<f64>;
    type Phenotype = Vec<f64>;

    fn random(&self, stream: &mut Stream) -> Vec<f64> {
        (0..30).map(|_| stream.unit().into()).collect()
    }

    fn mutate(&self, genes: &Vec<f64>, rate: f32, stream: &mut Stream) -> Vec<f64> {
        let mutated = |&x: &f64| match stream.chance(rate / 30.0) {
            true => x + stream.pick(&[-1.0, 1.0]) * (1.0 - libm::pow(stream.unit().into(), EXPONENT)),
            false => x,
        };
        genes.iter().map(mutated).map(|x| x.clamp(0.0, 1.0)).collect()
    }

    fn cross(&self, first: &Vec<f64>, second: &Vec<f64>, stream: &mut Stream) -> Vec<f64> {
        let crossed = |(&a, &b): (&f64, &f64)| {
            if stream.chance(0.5) {
                return a;
            }
            let spread = libm::pow(1.0 - f64::from(stream.unit()), stream.pick(&[-EXPONENT, EXPONENT]));
            ((a + b + stream.pick(&[-spread, spread]) * (a - b)) / 2.0).clamp(0.0, 1.0)
        };
        first.iter().zip(second).map(crossed).collect()
    }

    fn graft(&self, first: &Vec<f64>, _: &Vec<f64>, _: &mut Stream) -> Vec<f64> {
        first.clone()
    }

    fn check(&self, _: &Vec<f64>) -> Result<(), String> {
        Ok(())
    }

    fn develop(&self, genes: &Vec<f64>) -> Result<Vec<f64>, Rejection> {
        Ok(genes.clone())
    }
}

/// Both objectives are to be small. The front is `f₂ = 1 − √f₁`.
fn zdt1(point: &[f64]) -> Merit {
    let g = 1.0 + 9.0 * point[1..].iter().sum::<f64>() / 29.0;
    Some((0.0, vec![-point[0], -g * (1.0 - (point[0] / g).sqrt())]))
}

/// What the true front dominates, up to (1.1, 1.1): the square, less `∫ (1 − √x) dx`.
const HYPERVOLUME: f64 = 1.1 * 1.1 - 1.0 / 3.0;

/// Over ten seeds: the mean share of that, and Deb's convergence metric, the mean distance to 500 points of the front.
fn measure(name: &str, settings: Value, encoding: Points) -> (f64, f64) {
    let run = |seed| {
        let mut rig = Rig::new(&settings, 100, &encoding, seed);
        (0..250).for_each(|_| drop(rig.advance(zdt1)));
        let front: Vec<[f64; 2]> = rig.elites().iter().map(|it| [-it.criteria[0], -it.criteria[1]]).collect();
        let (mut volume, mut edge) = (0.0, 1.1);
        for &[x, y] in &front {
            volume += (edge - x) * (1.1 - y).max(0.0);
            edge = x;
        }
        let distance = |&[x, y]: &[f64; 2]| {
            let to = |at: f64| ((x - at) * (x - at) + (y - 1.0 + at.sqrt()) * (y - 1.0 + at.sqrt())).sqrt();
            (0..500).map(|it| to(f64::from(it) / 499.0)).fold(f64::MAX, f64::min)
        };
        (volume, mean(front.iter().map(distance)))
    };
    let (volumes, distances): (Vec<f64>, Vec<f64>) = (0..10).map(run).unzip();
    let worst = distances.iter().copied().fold(0.0, f64::max);
    let (volume, distance) = (mean(volumes), mean(distances));
    println!(
        "ZDT1, {name}: hypervolume {volume:.4} of {HYPERVOLUME:.4}, convergence {distance:.4}, at worst {worst:.4}"
    );
    (volume / HYPERVOLUME, distance)
}

#[test]
fn with_debs_operators_it_reaches_the_front_of_zdt1() {
    let settings = json!({ "kind": "nsga2", "elites": 0, "crossover": 0.9, "mated_mutation": 1.0 });
    let (share, distance) = measure("Deb's operators", settings, Arc::new(Debs));
    assert!((0.99..1.0).contains(&share) && distance < 0.005);
}

#[test]
fn with_a_direct_genome_it_does_too() {
    let settings = json!({ "kind": "nsga2", "crossover": 0.9, "mated_mutation": 1.0 });
    let (share, distance) = measure("a direct genome", settings, points(30, [0.0, 1.0]));
    assert!((0.98..1.0).contains(&share) && distance < 0.005);
}
