//! Waits for the replies to some errands.

use std::marker::PhantomData;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use config::{Error, Run};
use evolve::Executor;
use serde::de::DeserializeOwned;

use super::message::{RemoteTask, Reply, Work};
use super::{Cluster, message};

/// How often a thread that waits looks whether it may go on.
pub(crate) const POLL: Duration = Duration::from_millis(100);

/// The results of some tasks, in the order in which they come.
pub(crate) struct Replies<'a, T> {
    receiver: Receiver<Result<String, Error>>,
    awaited: usize,
    executor: &'a Executor<'a>,
    result: PhantomData<T>,
}

impl<'a, T> Replies<'a, T> {
    /// Sends them all.
    pub(crate) fn to(
        work: impl IntoIterator<Item = Work>,
        run: Run,
        cluster: &Cluster,
        executor: &'a Executor,
    ) -> Self {
        let ((sender, receiver), mut awaited) = (mpsc::channel(), 0);
        for work in work {
            let task = RemoteTask { condition: run.condition.name.clone(), replicate: run.replicate, work };
            let sender = sender.clone();
            cluster.transport.send(
                &cluster.bundle,
                message::write(&task),
                Box::new(move |it| drop(sender.send(it))),
            );
            awaited += 1;
        }
        Self { receiver, awaited, executor, result: PhantomData }
    }
}

impl<T: DeserializeOwned> Replies<'_, T> {
    fn wait(&self) -> Result<T, Error> {
        let text = loop {
            match self.receiver.recv_timeout(POLL) {
                Ok(reply) => break reply?,
                Err(RecvTimeoutError::Timeout) => self.executor.control.check()?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::Failed(
                        "the workers have dropped a task; the same command resumes".into(),
                    ));
                }
            }
        };
        let Reply { result, trials } = message::read(&text)?;
        self.executor.control.count(trials);
        Ok(result)
    }
}

impl<T: DeserializeOwned> Iterator for Replies<'_, T> {
    type Item = Result<T, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.awaited = self.awaited.checked_sub(1)?;
        Some(self.wait())
    }
}
