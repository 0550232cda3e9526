//! A CPPN stays a feedforward network however it varies, and one innovation always has one marking.

use std::collections::BTreeSet;

use base::{DynEncoding, EncodingOf, Genome, Seed};
use rabbitstew_genome::cppn::{CppnEncoding, CppnSettings};
use serde_json::json;

/// Of two inputs and two outputs. The phenotype is the outputs for (0.5, −1).
fn encoding() -> CppnEncoding<Vec<f32>> {
    CppnSettings::default().encoding([2, 2], |mut it| Ok(it.evaluate(&[0.5, -1.0]).to_vec()), |_| 0)
}

fn markings(genome: &Genome) -> BTreeSet<u32> {
    encoding().marked_genes(genome).unwrap().iter().map(|it| it.marking).collect()
}

#[test]
fn a_network_computes_what_its_genes_say_and_one_with_a_loop_is_refused() {
    let nodes =
        [(9, "sine"), (3, "linear"), (4, "step")].map(|(id, it)| json!({ "id": id, "activation": it }));
    let read = |links: &[(u32, u32, f32)]| {
        let links = Vec::from_iter(
            links.iter().map(|(from, to, it)| json!({ "from": from, "to": to, "weight": it })),
        );
        encoding().read(&json!({ "nodes": nodes, "links": links }))
    };
    let genome = read(&[(1, 9, 1.0), (9, 3, 2.0), (0, 3, 0.25), (2, 4, 3.0)]).unwrap();
    assert_eq!(encoding().phenotype(&genome).unwrap(), [2.25, -1.0]);
    for links in [
        &[(3, 9, 1.0)][..],
        &[(9, 9, 1.0)],
        &[(0, 1, 1.0)],
        &[(5, 3, 1.0)],
        &[(0, 3, 1.0); 2],
        &[(0, 3, 9.0)],
    ] {
        assert!(read(links).is_err(), "{links:?}");
    }
}

#[test]
fn descendants_gain_structure_and_stay_valid() {
    let (encoding, stream) = (encoding(), &mut Seed::new(1).stream());
    let mut line = [(); 2].map(|()| encoding.founder(stream));
    for generation in 0..600 {
        let mated = if generation % 2 == 0 {
            encoding.crossed(&line[0], &line[1], stream)
        } else {
            encoding.grafted(&line[0], &line[1], stream)
        };
        assert_eq!(markings(&mated), markings(&line[0]));
        let child = encoding.read(&encoding.write(&encoding.mutant(&mated, 3.0, stream))).unwrap();
        assert!(encoding.phenotype(&child).unwrap().iter().all(|it| it.abs() <= 8.0));
        assert_eq!(markings(&child).len(), encoding.brain_weights(&child).unwrap().len());
        line = [line[1].clone(), child];
    }
    assert!(markings(&line[1]).len() > 100);
}

#[test]
fn unrelated_genomes_that_split_the_same_link_match() {
    let (encoding, stream) = (encoding(), &mut Seed::new(2).stream());
    let mutants = (0..1000).map(|_| encoding.mutant(&encoding.founder(stream), 1.0, stream));
    let founder = markings(&encoding.founder(&mut Seed::new(3).stream()));
    // Those that have lost one link, and have gained only the two or three of its node.
    let is_split = |it: &BTreeSet<u32>| it.intersection(&founder).count() == 5 && it.len() > 6;
    let split = Vec::from_iter(mutants.map(|it| markings(&it)).filter(is_split));
    let common =
        BTreeSet::from_iter(split.iter().filter(|own| split.iter().filter(|it| it == own).count() > 8));
    assert_eq!(common.len(), 6, "one for each link of a founder, among {}", split.len());
}
