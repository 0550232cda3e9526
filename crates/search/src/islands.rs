//! Runs any search whose whole state is the members that it keeps, on one island or several.

use std::collections::BTreeMap;
use std::sync::Arc;

use base::{DynEncoding, Genome, Stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::member::{best_by_mean, restore_all, save_all};
use crate::{Member, OffspringFactory, Search};

/// The search that runs on each island.
pub(crate) trait IslandSearch: Send + Sync + 'static {
    /// The members to keep, from the `old` and those just scored.
    fn keep(&self, old: Vec<Member>, new: Vec<Member>, size: usize) -> Vec<Member>;
    /// The next generation: exactly `size` genomes, from at least one kept member.
    fn offspring(&self, kept: &[Member], size: usize, factory: &mut OffspringFactory) -> Vec<Genome>;

    /// The rate at which saved founders are mutated, to fill the first generation.
    fn mutation(&self) -> f64 {
        1.0
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Islands {
    /// The number of islands: subpopulations that evolve apart. There are fewer if they could not have two robots each.
    #[schemars(range(min = 1, max = 1000))]
    islands: usize,
    /// The share of robots that move to another island in each generation. They change places in pairs.
    #[schemars(range(min = 0.0, max = 1.0))]
    migration: f64,
}

impl Default for Islands {
    fn default() -> Self {
        Self { islands: 1, migration: 0.02 }
    }
}

impl Islands {
    /// The number of islands in a population of this size.
    pub(crate) fn count(self, size: usize) -> usize {
        self.islands.min(size / 2).max(1)
    }

    /// Starts a search of `size` members, split among the islands.
    pub(crate) fn start(self, search: Arc<dyn IslandSearch>, size: usize) -> Box<dyn Search> {
        let count = self.count(size);
        let sizes = (0..count).map(|island| size / count + usize::from(island < size % count)).collect();
        Box::new(IslandModel { search, settings: self, sizes, kept: vec![Vec::new(); count], champion: None })
    }
}

struct IslandModel {
    search: Arc<dyn IslandSearch>,
    settings: Islands,
    /// The size of each island.
    sizes: Vec<usize>,
    kept: Vec<Vec<Member>>,
    champion: Option<u64>,
}

impl Search for IslandModel {
    fn ask(&self, factory: &mut OffspringFactory) -> Vec<Genome> {
        let offspring = |(kept, &size): (&Vec<Member>, &usize)| match kept.len() {
            0 => (0..size).map(|_| factory.founder_at_rate(self.search.mutation())).collect(),
            _ => self.search.offspring(kept, size, factory),
        };
        self.kept.iter().zip(&self.sizes).flat_map(offspring).collect()
    }

    fn tell(&mut self, mut scored: Vec<Member>, _: &dyn DynEncoding, stream: &mut Stream) {
        self.migrate(&mut scored, stream);
        let mut by_id =
            BTreeMap::from_iter(scored.iter_mut().map(|member| (member.genome.pedigree.id, member)));
        for kept in &mut self.kept {
            kept.retain(|former| {
                by_id.get_mut(&former.genome.pedigree.id).map(|it| it.continue_means(former)).is_none()
            });
        }
        self.champion = best_by_mean(&scored).and_then(|member| member.genome.pedigree.id);
        let mut scored = scored.into_iter();
        for (kept, &size) in self.kept.iter_mut().zip(&self.sizes) {
            *kept = self.search.keep(std::mem::take(kept), scored.by_ref().take(size).collect(), size);
        }
    }

    fn kept(&self) -> Vec<&Member> {
        self.kept.iter().flatten().collect()
    }

    fn champion(&self) -> Option<u64> {
        self.champion
    }

    fn save(&self, encoding: &dyn DynEncoding) -> Value {
        self.kept.iter().map(|kept| save_all(kept, encoding)).collect()
    }

    fn restore(&mut self, saved: &Value, encoding: &dyn DynEncoding) -> Result<(), String> {
        let islands = saved.as_array().filter(|it| it.len() == self.sizes.len());
        let islands = islands.ok_or("its islands are not those of the study")?;
        self.kept = islands.iter().map(|island| restore_all(island, encoding)).collect::<Result<_, _>>()?;
        Ok(())
    }
}

impl IslandModel {
    fn migrate(&self, scored: &mut [Member], stream: &mut Stream) {
        let mut start = 0;
        for &size in self.sizes.iter().filter(|_| self.sizes.len() > 1) {
            for index in start..start + size {
                if stream.chance(self.settings.migration as f32 / 2.0) {
                    scored.swap(index, (start + size + stream.below(scored.len() - size)) % scored.len());
                }
            }
            start += size;
        }
    }
}
