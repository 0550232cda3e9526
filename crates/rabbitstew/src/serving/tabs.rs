//! The routes of `drive` and `watch`. Each tab of the browser has a trial of its own, which no other can disturb.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::body::Bytes;
use axum::extract::Path;
use axum::response::Html;
use axum::routing::{get, post};
use config::Error;

use super::{json, off_thread};

/// The most tabs that keep a trial. This bounds the memory of tabs that were closed without saying so.
const MOST_TABS: usize = 8;

/// Starts a trial for each tab, and advances it.
pub(crate) trait Trials: Send + 'static {
    /// A trial that is under way.
    type Trial: Send;

    /// A trial at time zero, and the answer for its page.
    fn start(&mut self) -> Result<(Self::Trial, String), Error>;

    /// Answers any other request of a trial's page.
    fn answer(&self, trial: &mut Self::Trial, action: &str, body: &[u8]) -> Result<String, Error>;
}

/// Refuses a request to advance a trial by less than no time, or by more than `longest` seconds.
pub(crate) fn check_seconds(seconds: f64, longest: f64) -> Result<(), Error> {
    let refusal = || Error::Input(format!("a step lasts from 0 to {longest} seconds"));
    (0.0..=longest).contains(&seconds).then_some(()).ok_or_else(refusal)
}

struct Tabs<T: Trials> {
    trials: T,
    /// Each trial with the id that its tab has drawn for itself. The trial that has been idle longest is first.
    open: VecDeque<(String, T::Trial)>,
}

impl<T: Trials> Tabs<T> {
    fn answer(&mut self, tab: String, action: &str, body: &[u8]) -> Result<String, Error> {
        let own = self.open.iter().position(|(id, _)| *id == tab).and_then(|place| self.open.remove(place));
        match (action, own) {
            ("close", _) => Ok(String::new()),
            ("start", earlier) => {
                // First, since a swarm may fill most of the memory.
                drop(earlier);
                self.open.drain(..self.open.len().saturating_sub(MOST_TABS - 1));
                let (trial, answer) = self.trials.start()?;
                self.open.push_back((tab, trial));
                Ok(answer)
            }
            (_, Some((_, mut trial))) => {
                let answer = self.trials.answer(&mut trial, action, body);
                self.open.push_back((tab, trial));
                answer
            }
            (_, None) => Err(Error::Input(format!(
                "This tab's trial has been closed. Only the {MOST_TABS} tabs that were last used keep theirs."
            ))),
        }
    }
}

pub(super) fn routes(page: String, trials: impl Trials) -> Router {
    let tabs = Arc::new(Mutex::new(Tabs { trials, open: VecDeque::new() }));
    let answer = async move |Path((tab, action)): Path<(String, String)>, body: Bytes| {
        let answer = move || tabs.lock().unwrap_or_else(PoisonError::into_inner).answer(tab, &action, &body);
        off_thread(move || json(answer())).await
    };
    Router::new().route("/", get(Html(page))).route("/tabs/{tab}/{action}", post(answer))
}
