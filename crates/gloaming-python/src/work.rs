//! Running Rust without the interpreter lock, so that Ctrl-C can stop it.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use gloaming::Progress;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::settings::failure;

/// How often Python is asked whether a signal has come.
const PATIENCE: Duration = Duration::from_millis(50);
/// Small work ends sooner than a sleeping thread wakes, so it is waited for awake.
const WAKEFUL: Duration = Duration::from_micros(150);

/// Runs `work` on the pool, while this thread watches for signals.
pub(crate) fn run<T: Send>(
    py: Python,
    work: impl FnOnce(Progress) -> Result<T, gloaming::Error> + Send,
) -> PyResult<T> {
    let (pool, is_cancelled) = (pool()?, AtomicBool::new(false));
    let carry_on = |_| {
        if is_cancelled.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    py.detach(|| {
        pool.in_place_scope(|scope| {
            let (sender, receiver) = channel();
            scope.spawn(move |_| drop(sender.send(work(Progress::new(&carry_on)))));
            let outcome = wait(&receiver);
            is_cancelled.store(true, Ordering::Relaxed);
            outcome?.map_err(failure)
        })
    })
}

fn wait<T>(receiver: &Receiver<T>) -> PyResult<T> {
    let began = Instant::now();
    while began.elapsed() < WAKEFUL {
        if let Ok(outcome) = receiver.try_recv() {
            return Ok(outcome);
        }
        std::thread::yield_now();
    }
    loop {
        match receiver.recv_timeout(PATIENCE) {
            Ok(outcome) => return Ok(outcome),
            #[allow(
                clippy::redundant_closure_for_method_calls,
                reason = "its lifetime is not general"
            )]
            Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
            Err(stopped) => return Err(PyRuntimeError::new_err(stopped.to_string())),
        }
    }
}

/// This process's threads. A child that `multiprocessing` forks has none of its parent's, and would
/// wait for them for ever.
fn pool() -> PyResult<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let (mut known, process) =
        (POOL.lock().unwrap_or_else(PoisonError::into_inner), std::process::id());
    if let Some((_, pool)) = known.filter(|&(owner, _)| owner == process) {
        return Ok(pool);
    }
    // joblib tells its workers how many threads they may use by OpenMP's variable. Zero is every core.
    let limit = |name| std::env::var(name).ok()?.parse().ok();
    let threads = limit("RAYON_NUM_THREADS").or_else(|| limit("OMP_NUM_THREADS")).unwrap_or(0);
    let pool = ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(|why| PyRuntimeError::new_err(why.to_string()))?;
    Ok(known.insert((process, Box::leak(Box::new(pool)))).1)
}
