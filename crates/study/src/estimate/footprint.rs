//! The memory that one run takes, counted from a few founders without playing a trial. The constants are fitted to
//! peaks of resident memory, which `benches/memory.py` measures.

use base::Seed;
use brain::Trainable;
use config::Condition;
use environment::{LANES, TrialResult};
use evolve::{Driver, Population};
use search::{EliteSet, Method};
use serde_json::Value;

/// The bytes of each robot of a generation, besides its genes: its scorecard, its rank and its entry in the search.
const INDIVIDUAL: f64 = 1500.0;
/// The bytes of a robot that has been built and has settled, besides its brain.
const PREPARED_ROBOT: f64 = 4000.0;
/// The bytes of a gene or a weight, which is an `f32`.
const NUMBER: f64 = 4.0;
/// The bytes that the allocator keeps beside each block.
const BLOCK: f64 = 16.0;
/// Genomes may differ in size, so founders are sampled until there are this many, or their text is too long.
const MOST_SAMPLES: usize = 32;
const MOST_SAMPLED_TEXT: f64 = 100e3;
/// A small population has only one sample for this many robots, so that the estimate costs next to nothing.
const ROBOTS_PER_SAMPLE: usize = 200;

/// The memory that one run takes, in bytes.
#[derive(Clone, Copy, Default)]
pub(super) struct Footprint {
    /// What a run holds while it goes on: its genomes and what is known of them.
    pub held: f64,
    /// What a run holds besides while it stores a generation.
    pub storing: f64,
    /// What each thread takes while it scores a group of the run's robots.
    pub trial: f64,
    /// How many trials the run can keep going at once.
    pub parallel_trials: f64,
}

/// How much of an archive is filled, which only evolution will show.
#[derive(Clone, Copy)]
pub(super) enum Archives {
    Empty,
    Full,
}

impl Footprint {
    pub(super) fn of(condition: &Condition, archives: Archives) -> Self {
        let each = condition.populations.iter().map(|it| Self::of_population(condition, it, archives));
        each.fold(Self::default(), |all, own| Self {
            held: all.held + own.held,
            // Populations are stored one after another.
            storing: all.storing.max(own.storing),
            trial: all.trial.max(own.trial),
            parallel_trials: (all.parallel_trials + own.parallel_trials)
                .max(condition.settings.analysis.trials.into()),
        })
    }

    fn of_population(condition: &Condition, population: &Population, archives: Archives) -> Self {
        let (size, genome) = (population.size as f64, GenomeSize::of(population));
        let (settings, info) = (&condition.settings, &condition.world.info);
        let (kept, top) = (kept(condition, population, archives), size.min(settings.champions.top.into()));
        let first_snapshot = settings.records.snapshots.iter().chain(&settings.records.snapshot_every).min();
        let has_snapshot = first_snapshot.is_some_and(|&it| it <= population.generations);
        let snapshot = if has_snapshot { size } else { 0.0 };
        let robot = population.example_robot();
        let lanes = if condition.world.batch_key(&robot).is_some() { LANES as f64 } else { 1.0 };
        let training = match (&population.learning.method, population.policy()) {
            (Method::Ppo { settings, .. }, Some(Trainable { shape, wiring })) if population.learns() => {
                settings.bytes(&shape, wiring.usage().outputs.len()) as f64
            }
            _ => 0.0,
        };
        let brain = robot.brain.map_or(0.0, |it| NUMBER * it.diagram().links.len() as f64);

        let genomes = if population.generations > 1 { size + kept } else { size };
        let trials = condition.trials_per_generation(population);
        let result = (size_of::<TrialResult>() + size_of::<f64>() * info.measures.len()) as f64;
        let meets_its_own =
            condition.is_contest() && !condition.is_all_warm_up() && population.pairing.champions().is_none();
        let opponents = if meets_its_own { size * (PREPARED_ROBOT + brain) } else { 0.0 };
        // Each robot that is kept becomes a tree of JSON twice: in the checkpoint, and as an ancestor.
        let trees = (2.0 * kept + top + snapshot) * genome.tree;
        Self {
            held: genomes * genome.native + size * INDIVIDUAL + trees + 3.0 * trials * result + opponents,
            // A checkpoint or a snapshot is copied into a row and printed, and SQLite copies the text twice.
            storing: (kept + snapshot) * (genome.tree + 3.0 * genome.text) + info.footprint.replay,
            trial: training
                + genome.tree
                + genome.text
                + lanes * ((2.0 + info.footprint.brains) * brain + info.footprint.scene),
            parallel_trials: size,
        }
    }
}

/// How many robots a population's search holds from one generation to the next.
fn kept(condition: &Condition, population: &Population, archives: Archives) -> f64 {
    let (size, search) = (population.size as f64, &condition.settings.populations[&population.name].search);
    match (&population.elite_set, archives, search["kind"].as_str()) {
        (Some(EliteSet::Archive(axes)), Archives::Full, _) => {
            let cells: f64 = axes.iter().map(|axis| axis.cells as f64).product();
            cells.min(population.evaluations(population.generations) as f64)
        }
        (Some(EliteSet::Archive(_)), ..) | (.., Some("random" | "cma-es")) => 1.0,
        _ => (search["survival"].as_f64().unwrap_or(1.0) * size).max(1.0),
    }
}

/// The bytes of a mean founder's genes, in each form that a run holds them in.
#[derive(Default)]
struct GenomeSize {
    native: f64,
    /// The bytes as a [`Value`].
    tree: f64,
    /// The bytes as the text of JSON.
    text: f64,
}

impl GenomeSize {
    fn of(population: &Population) -> Self {
        let most = population.size.div_ceil(ROBOTS_PER_SAMPLE).min(MOST_SAMPLES);
        let (mut sum, mut count) = (Self::default(), 0);
        while count < most && sum.text < MOST_SAMPLED_TEXT {
            let mut genome = population.founder(Seed::new(count as u64));
            // A founder's policy has no numbers until it is trained.
            if let Some(policy) = population.policy() {
                genome = population.encoding.reweighted(&genome, &vec![1.0 / 3.0; policy.shape.numbers()]);
            }
            let genes = population.encoding.write(&genome);
            sum.add(&genes);
            sum.text += genes.to_string().len() as f64;
            count += 1;
        }
        // An ecology's community is a `Value` all along.
        let native = if matches!(population.driver, Driver::Ecology) { sum.tree } else { sum.native };
        let [native, tree, text] = [native, sum.tree, sum.text].map(|it| it / count as f64);
        Self { native, tree, text }
    }

    fn add(&mut self, value: &Value) {
        self.tree += size_of::<Value>() as f64;
        match value {
            Value::Array(items) => {
                self.tree += BLOCK;
                items.iter().for_each(|item| self.add(item));
            }
            Value::Object(table) => {
                // A table has an index, and each of its entries has a hash and a key in a block of its own.
                self.tree +=
                    4.0 * BLOCK + table.len() as f64 * (size_of::<(u64, String)>() as f64 + 2.0 * BLOCK);
                table.values().for_each(|item| self.add(item));
            }
            Value::String(text) => {
                self.tree += BLOCK + text.len() as f64;
                self.native += text.len() as f64;
            }
            _ => self.native += NUMBER,
        }
    }
}
