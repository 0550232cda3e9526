//! Genomes of sites are read and varied by MABE's rules.

use std::sync::Arc;

use base::{EncodingOf, Seed};
use rabbitstew_genome::{Codon, Genes, kinds};
use serde_json::{Value, json};

use crate::rig::{assert_count, chromosomes, encoding, stored, stored_reals, with};

/// With no mutation but what the settings give.
fn strings(settings: Value) -> Arc<dyn EncodingOf<()>> {
    let still = json!({ "kind": "multi", "point_rate": 0.0, "copy_rate": 0.0, "delete_rate": 0.0 });
    encoding(&with(&still, settings), |_| ())
}

fn read<P: 'static>(settings: Value, stored: &Value, decode: fn(&mut Genes) -> P) -> P {
    let encoding = encoding(&with(&json!({ "kind": "multi" }), settings), decode);
    encoding.phenotype(&encoding.read(stored).unwrap()).unwrap()
}

/// The sites of each stretch of one value, in turn.
fn runs(sites: &[u8]) -> Vec<&[u8]> {
    sites.chunk_by(|a, b| a == b).collect()
}

#[test]
fn a_choice_takes_the_fewest_sites_and_a_real_reaches_both_ends() {
    let decode = |genes: &mut Genes| {
        ([4, 5, 64].map(|count| genes.choice(count)), [(); 3].map(|()| genes.real(-1.0, 2.0)))
    };
    let found = read(json!({ "alphabet": 4 }), &stored(&[vec![2, 3, 1, 1, 2, 3, 0, 3, 2]]), decode);
    assert_eq!(found, ([2, (3 * 4 + 1) % 5, 16 + 2 * 4 + 3], [-1.0, 2.0, 1.0]));
    let reals = stored_reals(&[2.9, 4.0, 1.0, 0.0, 1.0, 3.0, 0.0, 0.0]);
    assert_eq!(
        read(json!({ "alphabet": 4, "sites": "real" }), &reals, decode),
        ([2, 4, 16], [-1.0, -0.25, 1.25])
    );
}

#[test]
fn reading_goes_on_to_the_next_chromosome_and_round_to_the_first() {
    let genome = stored(&[(0..8).collect(), (8..18).collect()]);
    let found: Vec<usize> =
        read(json!({ "chromosomes": 2 }), &genome, |genes| (0..40).map(|_| genes.choice(256)).collect());
    assert_eq!(found, (0..40).map(|site| site % 18).collect::<Vec<_>>());
}

#[test]
fn genes_begin_at_every_codon_and_may_overlap_but_not_pass_an_end() {
    let genome = stored(&[vec![0, 42, 213, 42, 213, 1, 2, 42, 213, 3], vec![213, 43, 212, 0, 42, 213, 4, 5]]);
    let found = read(json!({ "chromosomes": 2 }), &genome, |genes| {
        genes.each(Codon { code: 42, count: 1 }, |genes| [genes.choice(256), genes.choice(256)])
    });
    assert_eq!(found, [[42, 213], [1, 2], [4, 5]]);
}

#[test]
fn sites_that_the_settings_cannot_hold_are_refused() {
    let (discrete, real) =
        (strings(json!({ "alphabet": 4 })), strings(json!({ "alphabet": 4, "sites": "real" })));
    assert!(discrete.read(&stored(&[vec![3; 8]])).is_ok() && real.read(&stored_reals(&[0.5; 9])).is_ok());
    let garbled = json!({ "chromosomes": [{ "bytes": "not base64!" }] });
    for genes in
        [stored(&[vec![4; 8]]), stored(&[vec![3; 7]]), stored(&[vec![]]), stored_reals(&[0.5; 8]), garbled]
    {
        assert!(discrete.read(&genes).is_err(), "{genes}");
    }
    let cut_short = json!({ "chromosomes": [{ "reals": "A".repeat(44) }] });
    for genes in [-0.5, 4.5, f32::NAN].map(|site| stored_reals(&[site; 8])).into_iter().chain([cut_short]) {
        assert!(real.read(&genes).is_err(), "{genes}");
    }
}

#[test]
fn settings_that_contradict_each_other_are_refused() {
    let faults =
        [json!({ "length": 100 }), json!({ "stretch": [9, 8] }), json!({ "chromosomes": 50, "ploidy": 2 })];
    for fault in faults {
        assert!(kinds().build(&with(&json!({ "kind": "multi" }), fault)).is_err());
    }
}

#[test]
fn point_mutations_come_at_their_rate_times_that_of_the_search() {
    let (encoding, stream) = (strings(json!({ "point_rate": 0.005 })), &mut Seed::new(1).stream());
    let parent = encoding.read(&stored(&[vec![0; 5000]])).unwrap();
    for rate in [0.2, 1.0, 4.0] {
        let changed = |_| {
            let child = encoding.mutant(&parent, rate, stream);
            chromosomes(&*encoding, &child)[0].iter().filter(|&&site| site != 0).count()
        };
        // A site may be drawn twice, or get the value that it had.
        let share = -libm::expm1(-0.005 * f64::from(rate)) * 255.0 / 256.0;
        assert_count((0..500).map(changed).sum(), 500.0 * 5000.0 * share);
    }
}

#[test]
fn copies_and_deletions_come_at_their_rates_and_in_their_sizes() {
    for key in ["copy_rate", "delete_rate"] {
        let stream = &mut Seed::new(2).stream();
        let mut changes = |settings: Value, length: usize| -> Vec<usize> {
            let encoding = strings(settings);
            let parent = encoding.read(&stored(&[vec![0; length]])).unwrap();
            let change =
                |_| chromosomes(&*encoding, &encoding.mutant(&parent, 1.0, stream))[0].len().abs_diff(length);
            (0..2000).map(change).collect()
        };
        let counts = changes(json!({ key: 2e-4, "stretch": [1, 1] }), 5000);
        assert_count(counts.iter().sum(), 2000.0);
        assert_count(counts.iter().filter(|&&it| it == 0).count(), 2000.0 * libm::exp(-1.0));
        // So near its limit, a chromosome has room for one change.
        let limits = json!({ key: 0.01, "stretch": [10, 13], "least_length": 4999, "most_length": 5001 });
        let sizes = changes(limits, 5000);
        (10..=13).for_each(|size| assert_count(sizes.iter().filter(|&&it| it == size).count(), 500.0));
    }
}

#[test]
fn a_copy_repeats_a_stretch_of_the_parent_and_leaves_the_rest() {
    let limits =
        json!({ "copy_rate": 0.01, "stretch": [5, 5], "length": 200, "least_length": 8, "most_length": 201 });
    let (encoding, stream) = (strings(limits), &mut Seed::new(3).stream());
    let sites: Vec<u8> = (0..200).collect();
    let parent = encoding.read(&stored(std::slice::from_ref(&sites))).unwrap();
    for _ in 0..50 {
        let child = chromosomes(&*encoding, &encoding.mutant(&parent, 20.0, stream)).remove(0);
        let is_copy = |at: usize| {
            sites.windows(5).any(|it| *it == child[at..at + 5])
                && [&child[..at], &child[at + 5..]].concat() == sites
        };
        assert!((0..=200).any(is_copy));
    }
}

#[test]
fn lengths_pass_their_limits_by_less_than_a_stretch() {
    for (copy_rate, delete_rate, reached) in [(1e-3, 1e-4, 400..430), (1e-4, 1e-3, 71..101)] {
        let limits = json!({ "length": 200, "least_length": 100, "most_length": 400, "stretch": [10, 30] });
        let encoding = strings(with(&limits, json!({ "copy_rate": copy_rate, "delete_rate": delete_rate })));
        let stream = &mut Seed::new(4).stream();
        let (mut genome, mut lengths) = (encoding.founder(stream), Vec::new());
        for _ in 0..1000 {
            genome = encoding.mutant(&genome, 5.0, stream);
            lengths.push(chromosomes(&*encoding, &genome)[0].len());
        }
        assert!(
            lengths.iter().all(|it| (71..430).contains(it)) && lengths.iter().any(|it| reached.contains(it))
        );
    }
}

#[test]
fn crossover_alternates_between_parents_at_the_same_shares_of_their_lengths() {
    let (encoding, stream) = (strings(json!({ "cuts": 3 })), &mut Seed::new(5).stream());
    let [short, long] = [vec![0; 2000], vec![1; 6000]].map(|sites| encoding.read(&stored(&[sites])).unwrap());
    let (mut whole, mut led_by_short) = (0, 0);
    for _ in 0..1000 {
        let child = chromosomes(&*encoding, &encoding.crossed(&short, &long, stream)).remove(0);
        let share: f64 = child.iter().map(|&site| 1.0 / [2000.0, 6000.0][usize::from(site)]).sum();
        assert!((share - 1.0).abs() < 0.002 && runs(&child).len() <= 4);
        whole += usize::from(runs(&child).len() == 4);
        led_by_short += usize::from(child[0] == 0);
    }
    assert!(whole > 990, "only a piece of no length goes unseen");
    assert_count(led_by_short, 500.0);
}

#[test]
fn a_diploid_child_gets_one_copy_of_each_chromosome_from_each_parent_who_crosses_its_own() {
    let (encoding, stream) = (strings(json!({ "chromosomes": 2, "ploidy": 2 })), &mut Seed::new(6).stream());
    let [mother, father] = [[0, 1, 2, 3], [10, 11, 12, 13]]
        .map(|marks| encoding.read(&stored(&marks.map(|mark| vec![mark; 5000]))).unwrap());
    for _ in 0..20 {
        let child = chromosomes(&*encoding, &encoding.crossed(&mother, &father, stream));
        for (mut sites, sources) in child.into_iter().zip([[0, 2], [1, 3], [10, 12], [11, 13]]) {
            assert_eq!(sites.len(), 5000);
            sites.sort_unstable();
            sites.dedup();
            assert_eq!(sites, sources);
        }
    }
}

#[test]
fn a_graft_takes_one_stretch_of_one_chromosome() {
    let (encoding, stream) = (strings(json!({ "chromosomes": 3 })), &mut Seed::new(7).stream());
    let [stock, donor] = [(0, 3000), (1, 2000)]
        .map(|(mark, length)| encoding.read(&stored(&vec![vec![mark; length]; 3])).unwrap());
    for _ in 0..50 {
        let child = chromosomes(&*encoding, &encoding.grafted(&stock, &donor, stream));
        let taken: Vec<&[u8]> =
            child.iter().flat_map(|sites| runs(sites)).filter(|run| run[0] == 1).collect();
        assert!(matches!(taken[..], [run] if (128..=512).contains(&run.len())));
        assert!(child.iter().all(|sites| sites.len() == 3000));
    }
}
