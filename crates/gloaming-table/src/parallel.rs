//! Work on all threads, or on this one if the `threads` feature is off.

#[cfg(feature = "threads")]
use rayon::prelude::*;

/// `work` on each item, with the results in order. It is spread only if that `is_worthwhile`.
pub(crate) fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    is_worthwhile: bool,
    work: impl Fn(T) -> R + Sync + Send,
) -> Vec<R> {
    if is_worthwhile {
        #[cfg(feature = "threads")]
        return Vec::from_iter(items).into_par_iter().map(work).collect();
    }
    items.into_iter().map(work).collect()
}

/// Runs `elsewhere` while this thread, which holds the input or the output, runs `here`.
#[cfg(feature = "threads")]
pub(crate) fn overlap<A: Send, B>(
    elsewhere: impl FnOnce() -> A + Send,
    here: impl FnOnce() -> B,
) -> (A, B) {
    let mut first = None;
    let second = rayon::in_place_scope(|scope| {
        scope.spawn(|_| first = Some(elsewhere()));
        here()
    });
    (first.expect("a scope waits for its work"), second)
}

#[cfg(not(feature = "threads"))]
pub(crate) fn overlap<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
    (first(), second())
}
