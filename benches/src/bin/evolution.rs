//! Judges champions on starting poses that they never met, against the best of many random genomes.

use std::path::PathBuf;

use base::{Genome, Outcome, Seed};
use clap::Parser;
use rayon::prelude::*;
use study::{Champion, Error, Kinds};
use world::{Entrant, Standing, evaluate};

/// Sets of starting poses for a verdict.
const TEST_STARTS: u64 = 25;
/// The best random genomes are tried on more starts, so that a lucky one is not picked.
const SHORTLIST: usize = 20;
const SHORTLIST_STARTS: u64 = 10;

/// Judges champions on starting poses that they never met.
#[derive(Parser)]
struct Arguments {
    /// Champions of `contest`
    champions: Vec<PathBuf>,
    /// Compare each with the best of this many random genomes
    #[arg(long, default_value_t = 0)]
    random: u64,
}

fn main() -> Result<(), Error> {
    let arguments = Arguments::parse();
    println!(
        "champion, metres from the centre alone (mean, worst), mm moved with motors off, best random: metres, score against it"
    );
    for path in &arguments.champions {
        let champion = Champion::read(path, &Kinds::default())?;
        let entrant =
            enter(&champion, &champion.genome).ok_or_else(|| Error::in_file(path, "cannot start"))?;
        let alone = distances(&champion, &entrant, "test", TEST_STARTS);
        let worst = alone.iter().copied().fold(0.0, f64::max);
        print!("{}  {:.3} {worst:.3}  {:.2}", path.display(), mean(&alone), drift(&champion) * 1e3);
        if let Some(rival) = best_random(&champion, arguments.random) {
            let score =
                |standing: &Standing| if let Outcome::Scored(score) = standing.outcome { score } else { 0.0 };
            let scores: Vec<f64> =
                play(&champion, &[&entrant, &rival], "test", TEST_STARTS).iter().map(score).collect();
            print!("  {:.3} {:.2}", mean(&distances(&champion, &rival, "test", TEST_STARTS)), mean(&scores));
        }
        println!();
    }
    Ok(())
}

fn enter(champion: &Champion, genome: &Genome) -> Option<Entrant> {
    champion.world.enter(champion.breed.robot(genome).ok()?).ok()
}

/// The first entrant's standings in the trials of so many starts.
fn play(champion: &Champion, entrants: &[&Entrant], purpose: &str, starts: u64) -> Vec<Standing> {
    let world = &champion.world;
    let trials = (0..starts).flat_map(|start| world.trials(Seed::new(0).name(purpose).number(start), false));
    trials
        .map(|trial| evaluate(&mut *world.episode(entrants, trial), entrants, &mut ()).swap_remove(0))
        .collect()
}

fn distances(champion: &Champion, entrant: &Entrant, purpose: &str, starts: u64) -> Vec<f64> {
    let standings = play(champion, &[entrant], purpose, starts);
    standings.iter().map(|standing| standing.measures.first().copied().unwrap_or(f64::INFINITY)).collect()
}

/// The farthest that the champion's centre of mass gets from its start, in any direction, with no brain.
fn drift(champion: &Champion) -> f32 {
    let Some(mut entrant) = enter(champion, &champion.genome) else { return f32::NAN };
    entrant.robot.brain = None;
    let mut farthest = 0.0_f32;
    for trial in champion.world.trials(Seed::new(0), false) {
        let mut episode = champion.world.episode(&[&entrant], trial);
        let start = episode.centre(0);
        while episode.step().is_none() {
            farthest = farthest.max(episode.centre(0).distance(start));
        }
    }
    farthest
}

/// The valid random genome that gets nearest the centre, which is just what it is then judged on.
fn best_random(champion: &Champion, count: u64) -> Option<Entrant> {
    let genetics = champion.breed.genetics();
    let founder = |index: u64| {
        let mut stream = Seed::new(champion.score().to_bits()).number(index).stream();
        std::iter::repeat_with(|| genetics.founder(&mut stream))
            .find(|genome| genetics.viability(genome).is_ok())
    };
    let best = |genomes: Vec<Genome>, starts: u64, kept: usize| -> Vec<Genome> {
        let judged = |genome: Genome| {
            Some((mean(&distances(champion, &enter(champion, &genome)?, "choice", starts)), genome))
        };
        let mut judged: Vec<(f64, Genome)> = genomes.into_par_iter().filter_map(judged).collect();
        judged.sort_by(|a, b| a.0.total_cmp(&b.0));
        judged.into_iter().take(kept).map(|(_, genome)| genome).collect()
    };
    let shortlist = best((0..count).filter_map(founder).collect(), 1, SHORTLIST);
    enter(champion, best(shortlist, SHORTLIST_STARTS, 1).first()?)
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
