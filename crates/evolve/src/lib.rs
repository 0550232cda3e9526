//! One generation of evolution: variation, pairing, evaluation, learning and the choice of a champion. This crate reads and
//! writes no file, and knows no simulator. Internal to Rabbitstew: no stable interface.

mod batch;
pub mod curriculum;
mod driver;
mod evaluation;
mod evolution;
mod executor;
mod floor;
mod group;
mod learning;
mod one_body;
mod pairing;
mod population;
mod rows;
mod run;
mod schedule;
mod summary;
mod target;
mod trial;
mod weighting;

pub use batch::{Assessment, Candidate, EvaluationBatch, Offspring};
pub use driver::Driver;
pub use evaluation::{Evaluation, mean};
pub use evolution::Evolution;
pub use executor::{Executor, RunControl};
pub use floor::{Floor, shown};
pub use group::{Entry, for_each_group};
pub use pairing::{Pairing, Pairings};
pub use population::Population;
pub use rows::{Checkpoint, Failures, Generation, Individual, LearningPoint, Ranked, Scores, Statistics};
pub use run::RunContext;
pub use schedule::Schedule;
pub use trial::{Participant, Seats, TrialCache, TrialRunner, duels, line_up, own_seat};
pub use weighting::{Scorecard, Weighting};
