//! Every search asks for as many as it should, repeats itself, resumes exactly and, unless it is a control, climbs.

use std::collections::BTreeSet;

use base::{Pedigree, Seed};
use rabbitstew_search::{Member, kinds};
use serde_json::{Value, json};

use crate::rig::{Merit, Points, Rig, mean, points};

/// Each registered kind as it comes, with each option that it has, and with all of them.
fn every_kind() -> Vec<Value> {
    let options =
        json!({ "elites": 3, "islands": 3, "migration": 0.3, "protection": true, "crossover": 0.5 });
    let mut all = Vec::new();
    for name in kinds().names() {
        let usual = kinds().build(&json!({ "kind": name })).unwrap().settings;
        let mut together = json!({ "kind": name });
        all.push(together.clone());
        for (key, value) in options.as_object().unwrap().iter().filter(|it| usual.get(it.0).is_some()) {
            all.extend((key != "migration").then(|| json!({ "kind": name, key: value })));
            together[key] = value.clone();
        }
        all.extend(
            [together, json!({ "kind": name, "elites": 0 })]
                .into_iter()
                .filter(|_| usual.get("islands").is_some()),
        );
    }
    all.push(json!({ "kind": "novelty", "local_competition": true }));
    all
}

fn space() -> Points {
    points(6, [-5.0, 5.0])
}

/// Greatest, at zero, where every coordinate is one. The criteria are two ways of being near there.
fn bowl(point: &[f64]) -> Merit {
    let depth = |part: &[f64]| -part.iter().map(|x| (x - 1.0) * (x - 1.0)).sum::<f64>();
    Some((depth(point), vec![1.0 + depth(&point[..3]), 1.0 + depth(&point[3..])]))
}

/// Fails half of all founders.
fn cliff(point: &[f64]) -> Merit {
    bowl(point).filter(|_| point[1] > 0.0)
}

const LANDSCAPES: [fn(&[f64]) -> Merit; 4] = [bowl, cliff, |_| Some((0.0, vec![0.0; 2])), |_| None];

fn record(rig: &Rig, generation: &[Member]) -> Vec<(Pedigree, Vec<f64>)> {
    generation.iter().map(|it| (it.genome.pedigree, rig.point(&it.genome))).collect()
}

/// The small population sizes that a search accepts.
fn sizes(kind: &Value) -> Vec<usize> {
    let (kind, encoding) = (kinds().build(kind).unwrap().thing, space());
    let example = encoding.founder(&mut Seed::new(0).stream());
    [2, 3, 7, 16].into_iter().filter(|&size| kind.check(size, &*encoding, &example).is_ok()).collect()
}

#[test]
fn only_several_elites_and_a_distribution_need_more_than_two() {
    for kind in every_kind() {
        let needs_more = kind["kind"] == "cma-es" || kind["elites"].as_u64() > Some(1);
        assert_eq!(sizes(&kind)[0] > 2, needs_more, "{kind}");
    }
}

#[test]
fn every_search_goes_on_from_each_saved_state_as_it_would_have_whatever_the_scores() {
    for kind in every_kind() {
        for (size, landscape) in sizes(&kind).into_iter().flat_map(|size| LANDSCAPES.map(|it| (size, it))) {
            let [mut unbroken, mut resumed] = [(); 2].map(|()| Rig::new(&kind, size, &space(), 1));
            for _ in 0..6 {
                let saved = resumed.saved();
                resumed.search = resumed.kind.start(size);
                resumed.search.restore(&saved, &*resumed.encoding).unwrap();
                let (own, again) = (unbroken.advance(landscape), resumed.advance(landscape));
                assert_eq!(record(&unbroken, &own), record(&resumed, &again), "{kind} at {size}");
                let ids: BTreeSet<u64> = own.iter().map(|it| it.genome.pedigree.id.unwrap()).collect();
                assert_eq!([own.len(), ids.len()], [size; 2], "{kind}");
            }
            assert_eq!(unbroken.saved(), resumed.saved(), "{kind} at {size}");
        }
    }
}

#[test]
fn every_search_can_go_on_at_another_size() {
    for (kind, size) in every_kind().iter().flat_map(|kind| [(kind, 7), (kind, 90)]) {
        let mut rig = Rig::new(kind, 60, &space(), 2);
        (0..3).for_each(|_| drop(rig.advance(bowl)));
        let saved = rig.saved();
        rig.search = rig.kind.start(size);
        rig.search.restore(&saved, &*rig.encoding).unwrap();
        assert_eq!([(); 2].map(|()| rig.advance(bowl).len()), [size; 2], "{kind}");
    }
}

#[test]
fn all_that_is_asked_for_again_or_has_children_was_kept() {
    for kind in every_kind() {
        let mut rig = Rig::new(&kind, 16, &space(), 3);
        for generation in 0..10 {
            let kept: Vec<_> = rig.search.kept().iter().map(|it| it.genome.pedigree.id).collect();
            assert_eq!(kept.iter().collect::<BTreeSet<_>>().len(), kept.len(), "{kind} keeps one twice");
            for Pedigree { id, parent, mate, .. } in rig.advance(cliff).iter().map(|it| it.genome.pedigree) {
                let is_new = rabbitstew_search::OffspringFactory::birth_of(id.unwrap()) == generation;
                let needed = if is_new { [parent, mate] } else { [id, None] };
                assert!(needed.iter().all(|id| id.is_none() || kept.contains(id)), "{kind}");
            }
        }
    }
}

#[test]
fn a_state_that_is_damaged_or_of_other_genomes_is_refused() {
    for kind in every_kind() {
        let mut rig = Rig::new(&kind, 16, &space(), 4);
        rig.advance(bowl);
        let saved = rig.saved();
        let renamed = serde_json::from_str(&saved.to_string().replace("merit", "other")).unwrap();
        for damaged in [Value::Null, json!([]), json!({}), renamed] {
            assert!(rig.search.restore(&damaged, &*space()).is_err(), "{kind}");
        }
        assert!(rig.search.restore(&saved, &*points(5, [-5.0, 5.0])).is_err(), "{kind}");
    }
}

#[test]
fn every_search_but_the_controls_beats_as_many_random_genomes_though_some_trials_fail() {
    // Of 3000 points in a cube of side 10, the nearest to the centre is about where a ball holds one: π³r⁶/6 = 10⁶/3000.
    let by_chance = -libm::cbrt(6.0 * 1e6 / 3000.0) / std::f64::consts::PI;
    for kind in every_kind() {
        let best = |seed| {
            let mut rig = Rig::new(&kind, 30, &space(), seed);
            (0..100).flat_map(|_| rig.advance(cliff)).map(|it| it.score).fold(f64::MIN, f64::max)
        };
        let share = mean((0..3).map(best)) / by_chance;
        let expected = match kind["kind"].as_str().unwrap() {
            "random" => 0.6..1.3,
            "drift" if kind["elites"] != 3 => 0.6..f64::MAX,
            "drift" | "novelty" => continue,
            _ => 0.0..0.25,
        };
        assert!(expected.contains(&share), "{kind}: {share}");
    }
}

#[test]
fn the_choices_of_the_controls_owe_nothing_to_scores() {
    for kind in ["random", "drift"].map(|name| json!({ "kind": name })) {
        let [mut up, mut down] = [(); 2].map(|()| Rig::new(&kind, 10, &space(), 5));
        for _ in 0..10 {
            let (own, other) = (up.advance(bowl), down.advance(|point| bowl(point).map(|it| (-it.0, it.1))));
            // The first place is that of `random`'s best so far.
            assert_eq!(record(&up, &own[1..]), record(&down, &other[1..]), "{kind}");
        }
    }
}
