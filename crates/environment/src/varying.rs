//! Worlds and robots whose settings differ from trial to trial: at random, or over the generations.

use std::sync::Arc;

use base::{Abort, Digest};

use crate::{RobotEncoding, Trial};

/// Gives the `T` of each trial, as a pure function of the trial.
pub type Varying<T> = Arc<dyn Fn(Trial) -> Result<Drawn<T>, Abort> + Send + Sync>;

/// The `T` of one trial.
pub struct Drawn<T> {
    /// What the trial's settings describe.
    pub value: Arc<T>,
    /// A digest of the values that those settings took.
    pub digest: Digest,
}

/// How a population's robots differ in one trial from what their genomes usually develop into.
pub struct RobotChange {
    /// The encoding that gives their bodies, if those differ. It reads the same genomes, and keeps the same ports.
    pub encoding: Option<RobotEncoding>,
    /// The names of the sensors and motors that are cut.
    pub cut: Vec<String>,
}
