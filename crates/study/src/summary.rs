//! What a finished study found.

use std::path::PathBuf;

use serde_json::Value;

use crate::folder::Folder;
use crate::store::Bout;
use crate::{Error, Study, publish, trial};

/// What a finished study found.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// For each two populations.
    pub rivalries: Vec<Rivalry>,
    /// For each replicate and population.
    pub finalists: Vec<Finalist>,
    /// The replay of the first replicate's last meeting, if there is one.
    pub last_bout: Option<PathBuf>,
}

/// How two populations' champions fared against each other after the last generation.
#[derive(Clone, Debug)]
pub struct Rivalry {
    /// In the study's order, as in the pairs below.
    pub names: [String; 2],
    /// For each replicate with a bout that counted: the mean scores.
    pub scores: Vec<[f64; 2]>,
    /// The bouts that each won, over all replicates.
    pub wins: [usize; 2],
    /// The bouts that counted.
    pub bouts: usize,
}

/// A population's last champion.
#[derive(Clone, Debug)]
pub struct Finalist {
    /// Its population.
    pub population: String,
    /// Its score within that population.
    pub score: f64,
    /// The world's measures of it, by name.
    pub measures: Value,
    /// Its file.
    pub path: PathBuf,
}

impl Summary {
    pub(crate) fn of(study: &Study, folder: &Folder) -> Result<Self, Error> {
        let mut summary = Self::default();
        for (index, a) in study.populations.iter().enumerate() {
            let rivalry = |b: &String| Rivalry {
                names: [a.name.clone(), b.clone()],
                scores: Vec::new(),
                wins: [0; 2],
                bouts: 0,
            };
            summary.rivalries.extend(study.populations[index + 1..].iter().map(|b| rivalry(&b.name)));
        }
        for replicate in 1..=study.replicates() {
            let store = folder.store(replicate)?;
            let bouts = store.bouts(study.generations())?;
            summary.rivalries.iter_mut().for_each(|rivalry| rivalry.add_meeting(&bouts));
            if replicate == 1 {
                let path =
                    bouts.first().and_then(|bout| publish::replay_path(study, folder, replicate, bout));
                summary.last_bout = path.filter(|path| path.exists());
            }
            for population in &study.populations {
                summary.finalists.extend(store.last_generation(&population.name)?.map(|last| Finalist {
                    population: population.name.clone(),
                    score: last.statistics.best,
                    measures: last.statistics.best_measures,
                    path: publish::champion_path(folder, &population.name, replicate),
                }));
            }
        }
        Ok(summary)
    }
}

impl Rivalry {
    fn add_meeting(&mut self, bouts: &[Bout]) {
        let own = bouts
            .iter()
            .filter(|bout| bout.population_a == self.names[0] && bout.population_b == self.names[1]);
        let scores: Vec<[f64; 2]> = own.filter_map(|bout| Some([bout.score_a?, bout.score_b?])).collect();
        if let [Some(a), Some(b)] = [0, 1].map(|side| trial::mean(scores.iter().map(|pair| pair[side]))) {
            self.scores.push([a, b]);
        }
        self.bouts += scores.len();
        for side in [0, 1] {
            self.wins[side] += scores.iter().filter(|pair| pair[side] > pair[1 - side]).count();
        }
    }
}
