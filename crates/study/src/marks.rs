//! The assessments of one generation, as they come in. They are saved along the way, so that a stop loses few.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use base::ENGINE_REVISION;

use crate::Error;
use crate::brood::{Assessment, Brood};
use crate::store::{Pending, Store};

/// The most work that a crash can cost, however long a generation takes.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// A brood's place among those of its generation, and a genome's place in the brood.
pub(crate) type Candidate = (usize, usize);

pub(crate) struct Marks<'a> {
    broods: &'a [Brood<'a>],
    store: &'a Store,
    found: BTreeMap<Candidate, Assessment>,
    unsaved: Vec<Candidate>,
    saved: Instant,
}

impl<'a> Marks<'a> {
    /// With whatever an earlier command saved.
    pub(crate) fn resume(broods: &'a [Brood<'a>], store: &'a Store) -> Result<Self, Error> {
        let mut found = BTreeMap::new();
        for (index, brood) in broods.iter().enumerate() {
            for row in store.pending(&brood.population.name, brood.generation)? {
                found.extend(serde_json::from_value(row.result).ok().map(|it| ((index, row.place), it)));
            }
        }
        Ok(Self { broods, store, found, unsaved: Vec::new(), saved: Instant::now() })
    }

    fn candidates(&self, brood: usize) -> impl Iterator<Item = Candidate> + use<> {
        (0..self.broods[brood].litter.genomes.len()).map(move |place| (brood, place))
    }

    /// Those that have no assessment yet.
    pub(crate) fn missing(&self) -> Vec<Candidate> {
        let all = (0..self.broods.len()).flat_map(|brood| self.candidates(brood));
        all.filter(|it| !self.found.contains_key(it)).collect()
    }

    pub(crate) fn add(&mut self, candidate: Candidate, assessment: Assessment) -> Result<(), Error> {
        self.found.insert(candidate, assessment);
        self.unsaved.push(candidate);
        if self.saved.elapsed() > SAVE_INTERVAL { self.save() } else { Ok(()) }
    }

    /// All of them, brood by brood. If any is missing, the run has been stopped.
    pub(crate) fn close(mut self) -> Result<Vec<Vec<Assessment>>, Error> {
        if !self.missing().is_empty() {
            return self.save().and(Err(Error::Stopped));
        }
        let broods = 0..self.broods.len();
        let of_brood = |brood| self.candidates(brood).filter_map(|it| self.found.remove(&it)).collect();
        Ok(broods.map(of_brood).collect())
    }

    fn save(&mut self) -> Result<(), Error> {
        let row = |(brood, place): Candidate| Pending {
            population: self.broods[brood].population.name.clone(),
            generation: self.broods[brood].generation,
            place,
            engine: ENGINE_REVISION,
            result: serde_json::to_value(&self.found[&(brood, place)]).expect("an assessment is plain data"),
        };
        self.store.add_pending(&self.unsaved.drain(..).map(row).collect::<Vec<_>>())?;
        self.saved = Instant::now();
        Ok(())
    }
}
