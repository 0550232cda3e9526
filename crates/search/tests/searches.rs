//! What every search promises, and what Sims' adds.

use base::{Encoding, Genome, Rejection, Seed, Species, Stream};
use rabbitstew_search::{Nursery, Search, kinds};
use serde_json::{Value, json};

/// A point, and a note of its last parent's first coordinate and of how it was made.
type Genes = (Vec<f32>, f32, char);

/// Points in ten dimensions. Those whose last coordinate is negative are invalid.
struct Points;

impl Encoding for Points {
    type Genes = Genes;
    type Phenotype = Genes;

    fn random(&self, stream: &mut Stream) -> Genes {
        ((0..10).map(|_| stream.between(-5.0, 5.0)).collect(), 0.0, 'f')
    }

    fn mutate(&self, (point, parent, how): &Genes, rate: f32, stream: &mut Stream) -> Genes {
        let moved = point.iter().map(|x| x + 0.2 * rate * stream.normal()).collect();
        if how.is_uppercase() { (moved, *parent, how.to_ascii_lowercase()) } else { (moved, point[0], 'm') }
    }

    fn cross(&self, first: &Genes, second: &Genes, stream: &mut Stream) -> Genes {
        let cut = stream.below(10);
        ([&first.0[..cut], &second.0[cut..]].concat(), first.0[0], 'C')
    }

    fn graft(&self, first: &Genes, second: &Genes, stream: &mut Stream) -> Genes {
        (self.cross(first, second, stream).0, first.0[0], 'G')
    }

    fn check(&self, _: &Genes) -> Result<(), String> {
        Ok(())
    }

    fn develop(&self, genes: &Genes) -> Result<Genes, Rejection> {
        if genes.0[9] < 0.0 { Err(Rejection::Degenerate) } else { Ok(genes.clone()) }
    }
}

fn genes(genome: &Genome) -> Genes {
    Points.phenotype(genome).unwrap()
}

/// Greatest, at zero, where every coordinate is one.
fn bowl(genome: &Genome) -> f64 {
    -f64::from(genes(genome).0.iter().map(|x| (x - 1.0) * (x - 1.0)).sum::<f32>())
}

fn start(settings: &Value, size: usize) -> Box<dyn Search> {
    kinds().build(settings).unwrap().thing.start(size)
}

fn every_kind() -> Vec<Value> {
    kinds().schema()["oneOf"]
        .as_array()
        .unwrap()
        .iter()
        .map(|kind| json!({ "kind": kind["title"] }))
        .collect()
}

fn ask(search: &dyn Search, generation: u64) -> Vec<Genome> {
    search.ask(&mut Nursery::new(&Points, Seed::new(generation)))
}

/// Runs one generation, and returns its scores.
fn advance(search: &mut dyn Search, generation: u64) -> Vec<f64> {
    let genomes = ask(search, generation);
    let scores: Vec<f64> = genomes.iter().map(bowl).collect();
    search.tell(genomes.into_iter().zip(scores.clone()).collect());
    scores
}

#[test]
fn every_search_beats_as_many_random_genomes() {
    let mut nursery = Nursery::new(&Points, Seed::new(0));
    let random = (0..2000).map(|_| bowl(&nursery.founder())).fold(f64::MIN, f64::max);
    assert!(
        (1800..2200).contains(&nursery.rejections()[&Rejection::Degenerate]),
        "half of all draws are invalid"
    );
    for kind in every_kind() {
        let mut search = start(&kind, 40);
        let evolved =
            (0..50).flat_map(|generation| advance(&mut *search, generation)).fold(f64::MIN, f64::max);
        assert!(evolved > random / 20.0, "{kind}: {evolved} against {random}");
    }
}

#[test]
fn every_search_goes_on_from_a_saved_state_as_it_would_have_at_any_size() {
    for (kind, size) in every_kind().iter().flat_map(|kind| [2, 3, 25].map(|size| (kind, size))) {
        let mut unbroken = start(kind, size);
        for generation in 0..8 {
            let mut resumed = start(kind, size);
            resumed
                .restore(&serde_json::from_str(&unbroken.save(&Points).to_string()).unwrap(), &Points)
                .unwrap();
            let scores = advance(&mut *unbroken, generation);
            assert_eq!((advance(&mut *resumed, generation), scores.len()), (scores, size));
        }
    }
}

#[test]
fn a_fifth_survive_and_breed_in_proportion_to_their_scores() {
    let mut search = start(&json!({ "kind": "sims" }), 15);
    let founders = ask(&*search, 0);
    let score =
        |index: usize| [(3, 6.0), (7, 4.0), (12, 2.0)].iter().find(|it| it.0 == index).map_or(1.0, |it| it.1);
    search.tell(founders.iter().enumerate().map(|(index, genome)| (genome.clone(), score(index))).collect());
    let next: Vec<Genes> = ask(&*search, 1).iter().map(genes).collect();
    for (rank, (founder, children)) in [(3, 6), (7, 4), (12, 2)].into_iter().enumerate() {
        assert_eq!(next[rank], genes(&founders[founder]));
        assert_eq!(next[3..].iter().filter(|child| child.1 == next[rank].0[0]).count(), children);
    }
}

#[test]
fn children_come_by_mutation_crossover_and_grafting_as_four_to_three_to_three() {
    let mut search = start(&json!({ "kind": "sims", "mutation": 0.0 }), 5000);
    advance(&mut *search, 0);
    let children: Vec<Genes> = ask(&*search, 1)[1000..].iter().map(genes).collect();
    for (how, share) in [('m', 0.4), ('c', 0.3), ('g', 0.3)] {
        let found = children.iter().filter(|child| child.2 == how).count() as f64 / 4000.0;
        assert!((found - share).abs() < 0.025, "{how}: {found}");
    }
}
