//! Solves XOR with the search `neat`, for `xor.py`.

use base::{EncodingOf, Seed};
use clap::Parser;
use genome::cppn::{Activation, CppnSettings, Network};
use search::{Member, OffspringFactory};
use serde_json::json;

/// The population, the goal and the limit of neat-python's own example.
const SIZE: usize = 150;
const GOAL: f64 = 3.9;
const MOST_GENERATIONS: u32 = 300;

/// Prints the generations that each run takes, or `null` if it fails.
#[derive(Parser)]
struct Arguments {
    first_seed: u64,
    runs: u64,
}

/// 4, less the squared error in each of the four cases.
fn fitness(mut network: Network) -> f64 {
    let errors = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]
        .map(|inputs @ [a, b]: [f32; 2]| f64::from(network.evaluate(&inputs)[0] - (a - b).abs()));
    4.0 - errors.iter().map(|error| error * error).sum::<f64>()
}

fn generations(seed: Seed) -> Option<u32> {
    // A Gaussian or a sine would solve XOR with no hidden node.
    let encoding =
        CppnSettings { activations: vec![Activation::Sigmoid] }.encoding([2, 1], |it| Ok(fitness(it)), |_| 0);
    let mut search =
        search::kinds().build(&json!({ "kind": "neat" })).expect("it is built in").thing.start(SIZE);
    (1..=MOST_GENERATIONS).find(|&generation| {
        let seed = seed.number(generation.into());
        let genomes = search.ask(&mut OffspringFactory::new(&encoding, seed).of_generation(generation));
        let member = |genome| {
            Member::new(Clone::clone(genome), encoding.phenotype(genome).expect("nothing is rejected"))
        };
        let scored = Vec::from_iter(genomes.iter().map(member));
        let is_solved = scored.iter().any(|it| it.score >= GOAL);
        search.tell(scored, &encoding, &mut seed.stream());
        is_solved
    })
}

fn main() {
    let Arguments { first_seed, runs } = Arguments::parse();
    println!("{}", json!(Vec::from_iter((first_seed..first_seed + runs).map(Seed::new).map(generations))));
}
