//! Times the parts of the generation loop, to find the share that goes to brains and variation.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use base::{Genome, Outcome, Seed, Stream};
use brain::Brain;
use clap::Parser;
use config::{Condition, Error, Kinds, Source, Study};
use environment::rollout;
use search::{Member, OffspringFactory};

/// Nanoseconds, in all brains.
static THINKING: AtomicU64 = AtomicU64::new(0);
/// Nanoseconds, in making genomes, developing them, selecting among them and serialising them.
static VARYING: AtomicU64 = AtomicU64::new(0);

/// Evolves each kind of brain, genome and search in `walk`, with every default, on one thread.
#[derive(Parser)]
struct Arguments {
    /// The kinds of body
    #[arg(default_values = ["caterpillar", "quadruped", "graph"])]
    bodies: Vec<String>,
    /// For each combination
    #[arg(long, default_value_t = 10)]
    generations: u32,
}

fn main() -> Result<(), Error> {
    let (arguments, kinds) = (Arguments::parse(), builtin::kinds());
    let brains = kinds
        .brains
        .names()
        .flat_map(|brain| kinds.genomes.names().map(move |genome| [brain, genome, "sims"]));
    let all: Vec<[&str; 3]> =
        brains.chain(kinds.searches.names().skip(1).map(|search| ["recurrent", "direct", search])).collect();
    println!("{:12} {:13} {:9} {:11} brains variation  both", "body", "brain", "genome", "search");
    for (body, [brain, genome, search]) in
        arguments.bodies.iter().flat_map(|body| all.iter().map(move |it| (body, it)))
    {
        let text = format!(
            "world.kind = 'walk'\n[populations.a]\nbody.kind = '{body}'\nbrain.kind = '{brain}'\ngenome.kind = '{genome}'\nsearch.kind = '{search}'"
        );
        let Ok(study) = Study::new(&Source::parse(&text, Path::new("shares"), "shares")?, &kinds) else {
            continue;
        };
        let start = Instant::now();
        evolve(&study.conditions[0], &kinds, arguments.generations);
        let whole = start.elapsed().as_nanos() as f64;
        let [thinking, varying] =
            [&THINKING, &VARYING].map(|it| 100.0 * it.swap(0, Ordering::Relaxed) as f64 / whole);
        println!(
            "{body:12} {brain:13} {genome:9} {search:11} {thinking:5.1}% {varying:8.1}% {:4.1}%",
            thinking + varying
        );
    }
    Ok(())
}

fn timed<T>(total: &AtomicU64, work: impl FnOnce() -> T) -> T {
    let (start, result) = (Instant::now(), work());
    total.fetch_add(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
    result
}

fn evolve(condition: &Condition, kinds: &Kinds, generations: u32) {
    let (population, settings) =
        (&condition.populations[0], &condition.to_json()["populations"]["a"]["search"]);
    let mut search = kinds.searches.build(settings).expect("the study is valid").thing.start(population.size);
    let encoding = &*population.encoding;
    for generation in 1..=generations {
        let seed = Seed::new(generation.into());
        let genomes = timed(&VARYING, || {
            search.ask(&mut OffspringFactory::new(encoding, seed).of_generation(generation))
        });
        let members = genomes.into_iter().map(|genome| score(condition, genome, seed)).collect();
        timed(&VARYING, || {
            search.tell(members, encoding, &mut seed.name("telling").stream());
            std::hint::black_box(search.save(encoding).to_string());
        });
    }
}

fn score(condition: &Condition, genome: Genome, seed: Seed) -> Member {
    let (world, population) = (&condition.world, &condition.populations[0]);
    let robot = timed(&VARYING, || population.encoding.robot(&genome));
    let mut member = Member::new(genome, world.info.fitness.worst.unwrap_or(f64::MIN));
    let Some(prepared) = robot.ok().and_then(|robot| world.prepare(robot).ok()) else { return member };
    let prepared =
        prepared.with_brain(prepared.brain.as_ref().map(|it| Box::new(Timed(it.duplicate())) as _));
    let mut episode = world.episode(&[&prepared], world.trials(seed)[0]);
    let result = rollout(&mut *episode, &[&prepared], &mut (), || false)
        .expect("a formula cannot abort")
        .swap_remove(0);
    if let Outcome::Scored(score) = result.outcome {
        let known = [&result.measures[..], &[score]].concat();
        member.criteria =
            population.criteria.iter().filter_map(|(_, formula)| formula.value(&known)).collect();
        (member.score, member.cases) = (score, member.criteria.clone());
    }
    member
}

/// A brain that keeps count of its time. Reading the clock adds a little to that.
struct Timed(Box<dyn Brain>);

impl Brain for Timed {
    fn think(&mut self, period: f32, sensors: &[f32], effectors: &mut [f32]) {
        timed(&THINKING, || self.0.think(period, sensors, effectors));
    }

    fn duplicate(&self) -> Box<dyn Brain> {
        Box::new(Self(timed(&THINKING, || self.0.duplicate())))
    }

    fn begin(&mut self, luck: Stream) {
        self.0.begin(luck);
    }
}
