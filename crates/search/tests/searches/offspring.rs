//! Survivors, elites, islands and protection do what their settings say.

use base::{Encoding, Genome, Operator, Rejection, Seed, Stream};
use rabbitstew_search::{OffspringFactory, kinds};
use serde_json::{Value, json};

use crate::rig::{Merit, Rig, assert_share, member, points};

fn rig(settings: Value, size: usize) -> Rig {
    Rig::new(&settings, size, &points(3, [-5.0, 5.0]), 1)
}

fn score(score: f64) -> Merit {
    Some((score, vec![score; 2]))
}

#[test]
fn a_fifth_survive_and_reproduce_in_proportion_to_their_scores() {
    let mut rig = rig(json!({ "kind": "sims" }), 15);
    let best = [(3, 6.0), (7, 4.0), (12, 2.0)];
    let ids = rig.assign(|place| score(best.iter().find(|it| it.0 == place).map_or(1.0, |it| it.1)));
    let next = rig.ask();
    for (rank, (founder, children)) in [(3, 6), (7, 4), (12, 2)].into_iter().enumerate() {
        assert_eq!(next[rank].pedigree.id, ids[founder]);
        assert_eq!(next[3..].iter().filter(|child| child.pedigree.parent == ids[founder]).count(), children);
    }
}

#[test]
fn children_come_by_mutation_crossover_and_grafting_as_four_to_three_to_three() {
    let mut rig = rig(json!({ "kind": "sims" }), 5000);
    rig.assign(|_| score(1.0));
    let children = rig.ask().split_off(1000);
    for (operator, share) in
        [(Operator::Mutation, 0.4), (Operator::Crossover, 0.3), (Operator::Grafting, 0.3)]
    {
        assert_share(
            children.iter().filter(|child| child.pedigree.operator == operator).count(),
            4000,
            share,
        );
    }
    assert!(kinds().build(&json!({ "kind": "sims", "crossover": 0.8 })).is_err());
}

#[test]
fn the_elites_go_on_unchanged_wherever_they_can_be_set() {
    for name in kinds().names() {
        if kinds().build(&json!({ "kind": name })).unwrap().settings.get("elites").is_some() {
            let mut rig = rig(json!({ "kind": name, "elites": 2 }), 10);
            let ids = rig.assign(|place| score((place * 3 % 10) as f64 / 10.0 + 0.05));
            let again: Vec<_> =
                rig.ask().iter().map(|it| it.pedigree.id).filter(|id| ids.contains(id)).collect();
            assert_eq!(again, [ids[3], ids[6]], "{name}");
        }
    }
}

#[test]
fn islands_evolve_apart_but_for_the_share_that_migrates() {
    for migration in [0.0, 0.05] {
        let mut rig = rig(json!({ "kind": "drift", "islands": 4, "migration": migration }), 20_000);
        let ids = rig.assign(|_| score(0.0));
        let home = |id| ids.binary_search(&id).unwrap() / 5000;
        let kept = rig.search.kept();
        let moved =
            kept.iter().enumerate().filter(|(at, it)| home(it.genome.pedigree.id) != at / 5000).count();
        assert_share(moved / 2, 20_000, migration / 2.0);
        let foreign =
            rig.ask().iter().enumerate().filter(|(at, it)| home(it.pedigree.parent) != at / 5000).count();
        assert!(foreign.abs_diff(moved) <= moved / 5, "{foreign} children of {moved} migrants");
    }
}

/// Whether the worst of a generation, alone in having a new body, has any children in 20 tries.
fn has_children(settings: Value) -> bool {
    let mut rig = rig(settings, 20);
    rig.assign(|_| score(100.0));
    let mut genomes = rig.ask();
    genomes.iter_mut().for_each(|genome| genome.pedigree.reshaped = 0);
    genomes[19].pedigree.reshaped = 1;
    let id = genomes[19].pedigree.id;
    rig.tell((0..).zip(genomes).map(|(place, it)| member(it, score(f64::from(50 - place)))).collect());
    (2..22).any(|generation| {
        rig.generation = generation;
        rig.ask().iter().any(|child| child.pedigree.parent == id)
    })
}

#[test]
fn protection_shelters_a_new_body_that_scores_badly() {
    let mut tried = 0;
    for name in kinds().names() {
        if kinds().build(&json!({ "kind": name })).unwrap().settings.get("protection").is_some() {
            let found = [false, true]
                .map(|it| has_children(json!({ "kind": name, "protection": it, "newcomers": 0 })));
            assert_eq!(found, [false, true], "{name}");
            tried += 1;
        }
    }
    assert!(tried >= 4);
}

#[test]
fn afpo_keeps_a_newcomer_that_scores_badly_until_a_younger_one_does_better() {
    let mut rig = rig(json!({ "kind": "afpo", "elites": 0 }), 10);
    let is_kept = |rig: &Rig, id| rig.search.kept().iter().any(|it| it.genome.pedigree.id == id);
    rig.assign(|_| score(100.0));
    let first = rig.assign(|place| score(if place == 9 { 1.0 } else { 100.0 }))[9];
    assert!(is_kept(&rig, first));
    // The first place is that of the best, which is scored again.
    let mut newcomer = |merit| {
        rig.assign(|place| {
            [(0, 100.0), (9, merit)].iter().find(|it| it.0 == place).and_then(|it| score(it.1))
        })[9]
    };
    let later: Vec<_> = (2..14).map(|generation| newcomer(f64::from(generation))).collect();
    assert!(!is_kept(&rig, first) && is_kept(&rig, later[11]));
}

#[test]
fn a_body_is_as_old_as_the_last_change_in_its_line_and_a_line_as_its_founder() {
    let mut rig = rig(json!({ "kind": "afpo", "elites": 0 }), 50);
    let mut changes = 0;
    for generation in 0..8 {
        let kept: Vec<Genome> = rig.search.kept().iter().map(|it| it.genome.clone()).collect();
        let is_child = |genome: &&Genome| kept.iter().all(|it| it.pedigree.id != genome.pedigree.id);
        for child in rig.advance(|point| score(point[1])).iter().map(|it| &it.genome).filter(is_child) {
            let expected = match kept.iter().find(|it| it.pedigree.id == child.pedigree.parent) {
                None => [generation; 2],
                Some(parent) if rig.point(parent)[0].floor() == rig.point(child)[0].floor() => {
                    [parent.pedigree.founded, parent.pedigree.reshaped]
                }
                Some(parent) => [parent.pedigree.founded, generation],
            };
            assert_eq!([child.pedigree.founded, child.pedigree.reshaped], expected);
            changes += usize::from(expected[0] != expected[1]);
        }
    }
    assert!(changes > 20);
}

/// A toss, of which only heads develops.
struct Coin;

impl Encoding for Coin {
    type Genes = bool;
    type Phenotype = ();

    fn random(&self, stream: &mut Stream) -> bool {
        stream.chance(0.5)
    }

    fn mutate(&self, _: &bool, _: f32, stream: &mut Stream) -> bool {
        self.random(stream)
    }

    fn cross(&self, first: &bool, _: &bool, _: &mut Stream) -> bool {
        *first
    }

    fn graft(&self, first: &bool, _: &bool, _: &mut Stream) -> bool {
        *first
    }

    fn check(&self, _: &bool) -> Result<(), String> {
        Ok(())
    }

    fn develop(&self, &is_heads: &bool) -> Result<(), Rejection> {
        is_heads.then_some(()).ok_or(Rejection::Degenerate)
    }
}

#[test]
fn the_factory_draws_again_until_a_genome_develops() {
    let mut factory = OffspringFactory::new(&Coin, Seed::new(0));
    assert!((0..2000).all(|_| base::DynEncoding::viability(&Coin, &factory.founder()).is_ok()));
    assert!((1800..2200).contains(&factory.rejections()[&Rejection::Degenerate]));
}

#[test]
fn cma_es_refuses_genomes_that_are_not_points_or_are_too_long() {
    let (kind, stream) =
        (kinds().build(&json!({ "kind": "cma-es" })).unwrap().thing, &mut Seed::new(0).stream());
    assert!(kind.check(10, &Coin, &base::DynEncoding::founder(&Coin, stream)).is_err());
    for (count, is_taken) in [(0, false), (1, true), (1000, true), (1001, false)] {
        let encoding = points(count, [0.0, 1.0]);
        assert_eq!(kind.check(10, &*encoding, &encoding.founder(stream)).is_ok(), is_taken);
    }
}
