use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

/// Maps `items` on every core, keeping their order. A panic in `map` is passed on.
pub fn parallel_map<T: Sync, R: Send>(items: &[T], map: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let work = || {
        let claim = || {
            let index = next.fetch_add(1, Ordering::Relaxed);
            Some((index, map(items.get(index)?)))
        };
        std::iter::from_fn(claim).collect::<Vec<_>>()
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let mut results: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..cores.min(items.len()))
            .map(|_| scope.spawn(work))
            .collect();
        let results = workers.into_iter().map(|worker| worker.join());
        results
            .flat_map(|result| result.unwrap_or_else(|p| panic::resume_unwind(p)))
            .collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[test]
fn keeps_order() {
    let items: Vec<u32> = (0..1000).collect();
    assert!(
        parallel_map(&items, |n| n * 2)
            .into_iter()
            .eq((0..2000).step_by(2))
    );
}

#[test]
#[should_panic(expected = "item 7")]
fn passes_a_panic_on() {
    parallel_map(&[1, 7, 3], |&n| assert!(n != 7, "item {n}"));
}
