//! Work without the GIL, which Ctrl-C can stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::Error;

/// How often to ask for signals. Python handles them only when asked, and only on its main thread.
const POLL: Duration = Duration::from_millis(50);

/// Does some work on another thread, while this thread passes on its events and looks for signals. An exception from
/// either asks the work to stop, and is raised once it has. Any that follow are dropped, as when Ctrl-C is pressed twice.
pub(crate) fn interruptible<T: Send, Event: Send>(
    py: Python,
    on_event: impl Fn(Python, Event) -> PyResult<()> + Sync,
    work: impl FnOnce(&AtomicBool, &(dyn Fn(Event) + Sync)) -> PyResult<T> + Send,
) -> PyResult<T> {
    let stop = &AtomicBool::new(false);
    // A fitness function may ask for work too. If its thread only waited, the pool could run out of them.
    if rayon::current_thread_index().is_some() {
        return py.detach(|| work(stop, &drop));
    }
    py.detach(|| {
        std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            let worker = scope.spawn(move || work(stop, &|event| drop(sender.send(event))));
            let mut outcome = Ok(());
            loop {
                let event = match receiver.recv_timeout(POLL) {
                    Err(RecvTimeoutError::Disconnected) => break,
                    event => event.ok(),
                };
                let poll = |py: Python| {
                    py.check_signals().and_then(|()| event.map_or(Ok(()), |it| on_event(py, it)))
                };
                outcome = outcome.and_then(|()| Python::attach(poll));
                stop.fetch_or(outcome.is_err(), Ordering::Relaxed);
            }
            outcome.and(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
}

/// Does some work without the GIL, in a pool with a thread for each core.
pub(crate) fn in_pool<T: Send>(py: Python, work: impl FnOnce() -> PyResult<T> + Send) -> PyResult<T> {
    let pool = pool(None)?;
    py.detach(|| pool.install(work))
}

/// A pool of this many threads, or of one for each core. Rayon's global pool would have none in the child of a `fork`.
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

/// Locks a mutex even if it is poisoned, since a panic becomes an exception in Python, which may go on.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
