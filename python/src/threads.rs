//! Work without the GIL, which Ctrl-C can stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::Error;

/// Python handles signals only when asked, and only on its main thread.
const POLL: Duration = Duration::from_millis(50);

/// Does some work on another thread, while this one passes on its news and looks for signals. An exception from either
/// asks the work to stop, and is raised once it has. Any that follow are dropped, as when Ctrl-C is pressed twice.
pub(crate) fn attend<T: Send, News: Send>(
    py: Python,
    work: impl FnOnce(&AtomicBool, &(dyn Fn(News) + Sync)) -> PyResult<T> + Send,
    tell: impl Fn(Python, News) -> PyResult<()> + Sync,
) -> PyResult<T> {
    let stop = &AtomicBool::new(false);
    // A fitness function may ask for work too. If its thread only waited, the pool could run out of them.
    if rayon::current_thread_index().is_some() {
        return py.detach(|| work(stop, &drop));
    }
    let attend = || {
        std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            let worker = scope.spawn(move || work(stop, &|news| drop(sender.send(news))));
            let mut outcome = Ok(());
            loop {
                let news = match receiver.recv_timeout(POLL) {
                    Err(RecvTimeoutError::Disconnected) => break,
                    news => news.ok(),
                };
                let look =
                    |py: Python| py.check_signals().and_then(|()| news.map_or(Ok(()), |it| tell(py, it)));
                outcome = outcome.and_then(|()| Python::attach(look));
                stop.fetch_or(outcome.is_err(), Ordering::Relaxed);
            }
            outcome.and(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    };
    py.detach(attend)
}

/// A pool of so many threads, or of one for each core. Rayon's own would have none in the child of a `fork`.
pub(crate) fn pool(threads: Option<usize>) -> PyResult<Arc<ThreadPool>> {
    type Key = (u32, Option<usize>);
    static LAST: Mutex<Option<(Key, Arc<ThreadPool>)>> = Mutex::new(None);

    let (mut last, key) = (locked(&LAST), (std::process::id(), threads));
    match last.take() {
        Some(same) if same.0 == key => return Ok(last.insert(same).1.clone()),
        // Dropping it would take locks that the parent's threads may have held.
        Some(inherited) if inherited.0.0 != key.0 => std::mem::forget(inherited),
        _ => {}
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
    let pool = pool.map_err(|error| Error::new_err(format!("cannot start threads: {error}")))?;
    Ok(last.insert((key, Arc::new(pool))).1.clone())
}

/// A panic has become an exception in Python, which may go on.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
