//! An error that ends a command.

use std::error::Error;
use std::sync::Arc;

/// An error in a task, a controller or a fitness function, such as a Python exception. No robot is to blame for it, so it ends the
/// command, and no score is stored for the trial.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Abort(Arc<dyn Error + Send + Sync>);

impl Abort {
    /// Wraps an error, or a message.
    pub fn new(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self(cause.into().into())
    }

    /// The error that was wrapped, if it is an `E`.
    pub fn cause<E: Error + 'static>(&self) -> Option<&E> {
        self.0.downcast_ref()
    }
}
