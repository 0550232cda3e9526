//! Waits for the replies to some errands.

use std::marker::PhantomData;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};

use serde::de::DeserializeOwned;

use super::Cluster;
use super::errand::{self, Errand, Reply, Work};
use crate::referee::Referee;
use crate::session::POLL;
use crate::{Error, Run};

/// The results of some errands, in the order in which they come.
pub(crate) struct Replies<'a, T> {
    receiver: Receiver<Result<String, Error>>,
    awaited: usize,
    referee: &'a Referee<'a>,
    result: PhantomData<T>,
}

impl<'a, T> Replies<'a, T> {
    /// Sends them all.
    pub(super) fn to(
        work: impl IntoIterator<Item = Work>,
        run: Run,
        cluster: &Cluster,
        referee: &'a Referee,
    ) -> Self {
        let ((sender, receiver), mut awaited) = (mpsc::channel(), 0);
        for work in work {
            let errand = Errand { condition: run.condition.name.clone(), replicate: run.replicate, work };
            let sender = sender.clone();
            cluster.courier.send(
                &cluster.dossier,
                errand::write(&errand),
                Box::new(move |it| drop(sender.send(it))),
            );
            awaited += 1;
        }
        Self { receiver, awaited, referee, result: PhantomData }
    }
}

impl<T: DeserializeOwned> Replies<'_, T> {
    fn wait(&self) -> Result<T, Error> {
        let text = loop {
            match self.receiver.recv_timeout(POLL) {
                Ok(reply) => break reply?,
                Err(RecvTimeoutError::Timeout) => self.referee.may_go_on()?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::Failed(
                        "the workers have dropped an errand; the same command resumes".into(),
                    ));
                }
            }
        };
        let Reply { result, trials } = errand::read(&text)?;
        self.referee.credit(trials);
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
