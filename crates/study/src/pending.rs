//! The assessments of one generation, as they come in. They are saved along the way, so that a stop loses few.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use base::ENGINE_REVISION;
use config::Error;
use evolve::{Assessment, Candidate, EvaluationBatch};

use crate::store::{Pending, Store};

/// How long a finished assessment may go unsaved, however long a generation takes.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

pub(crate) struct PendingResults<'a> {
    batches: &'a [EvaluationBatch<'a>],
    store: &'a Store,
    found: BTreeMap<Candidate, Assessment>,
    unsaved: Vec<Candidate>,
    saved: Instant,
}

impl<'a> PendingResults<'a> {
    /// Starts with the assessments that an earlier command saved.
    pub(crate) fn resume(batches: &'a [EvaluationBatch<'a>], store: &'a Store) -> Result<Self, Error> {
        let mut found = BTreeMap::new();
        for (index, batch) in batches.iter().enumerate() {
            for row in store.pending(&batch.population.name, batch.generation)? {
                found.extend(serde_json::from_value(row.result).ok().map(|it| ((index, row.place), it)));
            }
        }
        Ok(Self { batches, store, found, unsaved: Vec::new(), saved: Instant::now() })
    }

    fn candidates(&self, batch: usize) -> impl Iterator<Item = Candidate> + use<> {
        (0..self.batches[batch].offspring.genomes.len()).map(move |place| (batch, place))
    }

    /// The genomes that have no assessment yet.
    pub(crate) fn missing(&self) -> Vec<Candidate> {
        let all = (0..self.batches.len()).flat_map(|batch| self.candidates(batch));
        all.filter(|it| !self.found.contains_key(it)).collect()
    }

    pub(crate) fn add(&mut self, candidate: Candidate, assessment: Assessment) -> Result<(), Error> {
        self.found.insert(candidate, assessment);
        self.unsaved.push(candidate);
        if self.saved.elapsed() > SAVE_INTERVAL { self.save() } else { Ok(()) }
    }

    /// All the assessments, batch by batch. If any is missing, the run has been stopped, and the rest are saved.
    pub(crate) fn close(mut self) -> Result<Vec<Vec<Assessment>>, Error> {
        if !self.missing().is_empty() {
            return self.save().and(Err(Error::Stopped));
        }
        let batches = 0..self.batches.len();
        let of_batch = |batch| self.candidates(batch).filter_map(|it| self.found.remove(&it)).collect();
        Ok(batches.map(of_batch).collect())
    }

    fn save(&mut self) -> Result<(), Error> {
        let row = |(batch, place): Candidate| Pending {
            population: self.batches[batch].population.name.clone(),
            generation: self.batches[batch].generation,
            place,
            engine: ENGINE_REVISION,
            result: serde_json::to_value(&self.found[&(batch, place)]).expect("an assessment is plain data"),
        };
        self.store.add_pending(&self.unsaved.drain(..).map(row).collect::<Vec<_>>())?;
        self.saved = Instant::now();
        Ok(())
    }
}
