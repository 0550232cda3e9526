//! Every kind of genome can be stored, varied and read without ever giving a number out of range.

use std::sync::Arc;

use base::{EncodingOf, Seed};
use rabbitstew_genome::{Codon, Genes, kinds, weight};
use serde_json::{Value, json};

use crate::rig::{assert_count, encoding, with};

/// Each registered kind as it comes, and the other settings that take paths of their own.
fn every_kind() -> Vec<Value> {
    let short = json!({ "length": 600, "least_length": 300, "most_length": 900, "stretch": [8, 40] });
    let others = [
        json!({ "kind": "circular", "sites": "real" }),
        json!({ "kind": "circular", "sites": "real", "alphabet": 2 }),
        json!({ "kind": "circular", "alphabet": 2 }),
        json!({ "kind": "circular", "alphabet": 5 }),
        json!({ "kind": "multi", "chromosomes": 3 }),
        json!({ "kind": "multi", "chromosomes": 2, "ploidy": 2, "sites": "real" }),
        json!({ "kind": "multi", "ploidy": 3 }),
    ];
    kinds().names().map(|name| json!({ "kind": name })).chain(others.map(|it| with(&short, it))).collect()
}

#[derive(Debug, PartialEq)]
struct Reading {
    /// A choice among 4, one among 1000, a real from −2 to 3, and a weight.
    units: Vec<(usize, usize, f32, f32)>,
    marked: Vec<usize>,
}

fn readings(settings: &Value) -> Arc<dyn EncodingOf<Reading>> {
    encoding(settings, |genes| {
        let unit = |genes: &mut Genes| {
            genes.begin_unit();
            (genes.choice(4), genes.choice(1000), genes.real(-2.0, 3.0), genes.weight(1.0))
        };
        Reading {
            units: (0..40).map(|_| unit(genes)).collect(),
            marked: genes.each(Codon { code: 42, count: 5 }, |genes| genes.choice(7)),
        }
    })
}

#[test]
fn a_long_line_of_descent_stays_in_range_and_reads_the_same_after_storage() {
    for kind in every_kind() {
        let (encoding, stream) = (readings(&kind), &mut Seed::new(1).stream());
        let mut parents = [encoding.founder(stream), encoding.founder(stream)];
        for generation in 0..150 {
            let mated = match generation % 3 {
                0 => encoding.crossed(&parents[0], &parents[1], stream),
                1 => encoding.grafted(&parents[0], &parents[1], stream),
                _ => parents[0].clone(),
            };
            let child = encoding.mutant(&mated, stream.pick(&[1.0, 100.0]), stream);
            let stored: Value = serde_json::from_str(&encoding.write(&child).to_string()).unwrap();
            let (again, reading) = (encoding.read(&stored).unwrap(), encoding.phenotype(&child).unwrap());
            assert_eq!(encoding.write(&again), stored, "{kind}");
            assert_eq!(encoding.phenotype(&again).unwrap(), reading, "{kind}");
            for (few, many, real, weight) in reading.units {
                assert!(few < 4 && many < 1000 && (-2.0..=3.0).contains(&real), "{kind}");
                assert!(weight.abs() <= weight::LARGEST, "{kind}");
            }
            parents[generation % 2] = child;
        }
    }
}

#[test]
fn founders_are_spread_evenly_and_have_their_marked_genes() {
    for kind in every_kind() {
        let (encoding, stream) = (readings(&kind), &mut Seed::new(2).stream());
        let founders: Vec<Reading> =
            (0..100).map(|_| encoding.phenotype(&encoding.founder(stream)).unwrap()).collect();
        let units = || founders.iter().flat_map(|it| &it.units);
        // As in MABE, a choice is a remainder, and five levels favour the first of four.
        assert_count(
            units().filter(|it| it.0 == 0).count(),
            if kind["alphabet"] == 5 { 1600.0 } else { 1000.0 },
        );
        let mean = |of: fn(&(usize, usize, f32, f32)) -> f32| units().map(of).sum::<f32>() / 4000.0;
        // Remainders and planted codons both pull this mean a little off the middle.
        assert!((mean(|it| it.1 as f32) - 499.5).abs() < 45.0, "{kind}");
        assert!((mean(|it| it.2) - 0.5).abs() < 0.2 && mean(|it| it.3).abs() < 0.2, "{kind}");
        // A codon may be planted over another, or too near an end, and others arise by chance.
        let marked = founders.iter().map(|it| it.marked.len()).sum::<usize>();
        assert!((440..540).contains(&marked), "{kind}: {marked}");
    }
}

#[test]
fn mutation_changes_more_at_a_higher_rate_and_nothing_at_none() {
    for kind in every_kind() {
        let (encoding, stream) = (readings(&kind), &mut Seed::new(3).stream());
        let parent = encoding.founder(stream);
        let before = encoding.phenotype(&parent).unwrap().units;
        let [none, few, many] = [0.0, 1.0, 10.0].map(|rate| {
            let changed = |_| {
                let after = encoding.phenotype(&encoding.mutant(&parent, rate, stream)).unwrap().units;
                after.iter().zip(&before).filter(|(a, b)| a != b).count()
            };
            (0..100).map(changed).sum::<usize>()
        });
        assert!(none == 0 && few > 0 && many > 2 * few, "{kind}: {none}, {few}, {many}");
    }
}

#[test]
fn children_of_two_parents_take_from_both_and_invent_next_to_nothing() {
    // With more copies than one, what is read comes from the first parent's; `sites` tests those.
    for kind in every_kind().into_iter().filter(|kind| kind["ploidy"].is_null()) {
        let (encoding, stream) = (readings(&kind), &mut Seed::new(4).stream());
        let (first, second) = (encoding.founder(stream), encoding.founder(stream));
        let [own, other] = [&first, &second].map(|it| encoding.phenotype(it).unwrap().units);
        for is_graft in [false, true] {
            let mut mixed = 0;
            for _ in 0..200 {
                let child = match is_graft {
                    true => encoding.grafted(&first, &second, stream),
                    false => encoding.crossed(&first, &second, stream),
                };
                let units = encoding.phenotype(&child).unwrap().units;
                let shared = |parent: &[_]| units.iter().zip(parent).filter(|(a, b)| a == b).count();
                // Each of three cuts may fall within a unit, and a short genome is read twice round.
                assert!(shared(&own) + shared(&other) >= 40 - 6, "{kind}");
                mixed += usize::from(shared(&own) > 0 && shared(&other) > 0);
            }
            assert!(mixed >= 3, "{kind}: {mixed}");
        }
    }
}

#[test]
fn damaged_genes_are_refused() {
    for kind in every_kind() {
        let encoding = readings(&kind);
        let stored = encoding.write(&encoding.founder(&mut Seed::new(5).stream()));
        let (key, list) = stored.as_object().unwrap().iter().next().unwrap();
        let list = list.as_array().unwrap();
        let damaged = [
            Value::Null,
            json!({}),
            with(&stored, json!({ "more": 1 })),
            json!({ key: list[1..] }),
            json!({ key: ([&list[..], &list[..1]].concat()) }),
            json!({ key: ([&list[1..], &[json!("text")]].concat()) }),
        ];
        for (index, damaged) in damaged.iter().enumerate() {
            assert!(encoding.read(damaged).is_err(), "{kind}: {index}");
        }
    }
}

#[test]
fn a_decoder_that_reads_nothing_can_still_be_varied() {
    for kind in every_kind() {
        let (encoding, stream) = (encoding(&kind, |_| ()), &mut Seed::new(6).stream());
        let founder = encoding.founder(stream);
        let child = encoding.grafted(&encoding.crossed(&founder, &founder, stream), &founder, stream);
        assert!(encoding.read(&encoding.write(&encoding.mutant(&child, 1.0, stream))).is_ok(), "{kind}");
    }
}
