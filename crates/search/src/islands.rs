//! Runs any search whose whole state is the members that it keeps, on one island or several.

use std::collections::BTreeMap;
use std::sync::Arc;

use base::{DynEncoding, Genome, Invalid, Stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::member::{most_proven, restore_all, save_all};
use crate::{EliteSet, Member, OffspringFactory, Search, SearchKind};

/// What happens on one island.
pub(crate) trait Rule: Send + Sync + 'static {
    /// Those to keep, of those kept so far and those just scored.
    fn keep(&self, old: Vec<Member>, new: Vec<Member>, size: usize) -> Vec<Member>;
    /// Exactly `size` genomes. Some are kept.
    fn breed(&self, kept: &[Member], size: usize, factory: &mut OffspringFactory) -> Vec<Genome>;

    /// The rate at which saved founders are mutated, to fill the first generation.
    fn mutation(&self) -> f64 {
        1.0
    }

    /// Says why it cannot work on an island of this size.
    fn check(&self, _size: usize) -> Result<(), Invalid> {
        Ok(())
    }

    fn criteria(&self) -> Vec<String> {
        Vec::new()
    }

    fn keeps_old_scores(&self) -> bool {
        false
    }

    fn elite_set(&self) -> Option<EliteSet> {
        None
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Islands {
    /// The population is split among so many, which breed apart. There are fewer if they could not have two robots each.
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
    fn count(self, size: usize) -> usize {
        self.islands.min(size / 2).max(1)
    }

    pub(crate) fn under(self, rule: impl Rule) -> Box<dyn SearchKind> {
        Box::new(Archipelago {
            rule: Arc::new(rule),
            settings: self,
            sizes: Vec::new(),
            kept: Vec::new(),
            champion: None,
        })
    }
}

#[derive(Clone)]
struct Archipelago {
    rule: Arc<dyn Rule>,
    settings: Islands,
    /// For each island, once it has started.
    sizes: Vec<usize>,
    kept: Vec<Vec<Member>>,
    champion: Option<u64>,
}

impl SearchKind for Archipelago {
    fn start(&self, size: usize) -> Box<dyn Search> {
        let count = self.settings.count(size);
        let sizes = (0..count).map(|island| size / count + usize::from(island < size % count)).collect();
        Box::new(Self { sizes, kept: vec![Vec::new(); count], ..self.clone() })
    }

    fn check(&self, size: usize, _: &dyn DynEncoding, _: &Genome) -> Result<(), Invalid> {
        self.rule.check(size / self.settings.count(size))
    }

    fn criteria(&self) -> Vec<String> {
        self.rule.criteria()
    }

    fn keeps_old_scores(&self) -> bool {
        self.rule.keeps_old_scores()
    }

    fn elite_set(&self) -> Option<EliteSet> {
        self.rule.elite_set()
    }
}

impl Search for Archipelago {
    fn ask(&self, factory: &mut OffspringFactory) -> Vec<Genome> {
        let breed = |(kept, &size): (&Vec<Member>, &usize)| match kept.len() {
            0 => (0..size).map(|_| factory.founder_at_rate(self.rule.mutation())).collect(),
            _ => self.rule.breed(kept, size, factory),
        };
        self.kept.iter().zip(&self.sizes).flat_map(breed).collect()
    }

    fn tell(&mut self, mut scored: Vec<Member>, _: &dyn DynEncoding, stream: &mut Stream) {
        self.migrate(&mut scored, stream);
        let mut by_id =
            BTreeMap::from_iter(scored.iter_mut().map(|member| (member.genome.pedigree.id, member)));
        for kept in &mut self.kept {
            kept.retain(|former| {
                by_id.get_mut(&former.genome.pedigree.id).map(|it| it.succeed(former)).is_none()
            });
        }
        self.champion = most_proven(&scored).and_then(|member| member.genome.pedigree.id);
        let mut scored = scored.into_iter();
        for (kept, &size) in self.kept.iter_mut().zip(&self.sizes) {
            *kept = self.rule.keep(std::mem::take(kept), scored.by_ref().take(size).collect(), size);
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
        let islands = saved
            .as_array()
            .filter(|it| it.len() == self.sizes.len())
            .ok_or("its islands are not those of the study")?;
        self.kept = islands.iter().map(|island| restore_all(island, encoding)).collect::<Result<_, _>>()?;
        Ok(())
    }
}

impl Archipelago {
    fn migrate(&self, scored: &mut [Member], stream: &mut Stream) {
        let mut start = 0;
        for &size in self.sizes.iter().filter(|_| self.sizes.len() > 1) {
            for place in start..start + size {
                if stream.chance(self.settings.migration as f32 / 2.0) {
                    scored.swap(place, (start + size + stream.below(scored.len() - size)) % scored.len());
                }
            }
            start += size;
        }
    }
}
