//! Drives many random creatures as hard as their motors allow, and counts those that diverge.

use std::collections::BTreeMap;

use base::{Encoding, Outcome, Seed, Stream};
use body::graph::{Graph, GraphEncoding, MotorType};
use body::{Morphology, Senses};
use brain::NeuralGraph;
use clap::Parser;
use environment::{Environment, Trial};
use rayon::prelude::*;
use serde_json::json;

/// Each effector jumps to a full command, either way, about this often per second.
const REVERSALS: f32 = 4.0;
/// Founders have few parts, so most creatures get up to this many mutations at five times the usual rate.
const MOST_MUTATIONS: u64 = 20;

/// Drives random valid creatures for ten seconds each.
#[derive(Parser)]
struct Arguments {
    /// Creatures for each kind of motor
    #[arg(long, default_value_t = 10_000)]
    count: u64,
    /// Leave mass and power free
    #[arg(long)]
    no_budget: bool,
}

fn main() {
    let arguments = Arguments::parse();
    let settings = json!({ "kind": "contest", "seconds": 10, "settle": false });
    let world =
        rigid::kinds().build_in(&settings, &Default::default()).expect("the settings are valid").thing;
    let senses = Senses { landmarks: world.info.landmarks.clone(), ..Senses::default() };
    for motor in [MotorType::Torque, MotorType::Position, MotorType::Velocity] {
        let creatures = GraphEncoding::new(
            Graph { senses: senses.clone(), motor, budget: !arguments.no_budget, ..Graph::default() },
            NeuralGraph::default(),
        );
        let ends: Vec<_> =
            (0..arguments.count).into_par_iter().map(|index| drive(&world, &creatures, index)).collect();
        let (mut depths, mut sizes) = (Vec::new(), BTreeMap::new());
        for &(parts, depth) in ends.iter().flatten() {
            depths.push(depth * 1e3);
            *sizes.entry(parts).or_insert(0) += 1;
        }
        depths.sort_by(f64::total_cmp);
        let [median, high, worst] =
            [0.5, 0.999, 1.0].map(|share| depths[((depths.len() - 1) as f64 * share) as usize]);
        println!("{motor:?}: {} of {} diverged", ends.len() - depths.len(), ends.len());
        println!("  deepest penetration in mm: median {median:.1}, 99.9% {high:.1}, worst {worst:.1}");
        println!("  creatures by number of parts: {sizes:?}");
    }
}

/// A creature's number of parts and deepest penetration, unless it diverged.
fn drive(world: &Environment, creatures: &GraphEncoding, index: u64) -> Option<(usize, f64)> {
    let mut stream = Seed::new(index).stream();
    let mut genes = valid(creatures, &mut stream, |stream| creatures.random(stream));
    for _ in 0..index % MOST_MUTATIONS {
        genes = valid(creatures, &mut stream, |stream| creatures.mutate(&genes, 5.0, stream));
    }
    let prepared = world.prepare(creatures.develop(&genes).ok()?).ok()?;
    let mut episode = world.episode(&[&prepared], Trial { seed: index as u32, ..Trial::default() });
    let depth = world.info.measures.iter().position(|measure| measure.name == "penetration")?;
    let (clock, mut effectors) = (episode.clock(), vec![1.0; prepared.body.ports().effectors]);
    loop {
        for effector in &mut effectors {
            *effector *= if stream.chance(REVERSALS * clock.control_period) { -1.0 } else { 1.0 };
        }
        episode.act(0, &effectors);
        if let Some(results) =
            (0..clock.control).find_map(|_| episode.step().expect("a formula cannot abort"))
        {
            let is_sound = matches!(results[0].outcome, Outcome::Scored(_));
            return Some((prepared.body_as::<Morphology>()?.parts.len(), *results[0].measures.get(depth)?))
                .filter(|_| is_sound);
        }
    }
}

fn valid<G>(creatures: &impl Encoding<Genes = G>, stream: &mut Stream, make: impl Fn(&mut Stream) -> G) -> G {
    let mut attempts = std::iter::repeat_with(|| make(stream));
    attempts.find(|genes| creatures.develop(genes).is_ok()).expect("the attempts never end")
}
