//! Does jobs on all cores.

use std::num::NonZero;
use std::sync::Mutex;
use std::thread;

use anyhow::Result;
use xshell::Shell;

use crate::project;

/// Does a job for each item on all cores, and keeps the results in order. Starts no job after one has failed.
pub fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    job: impl Fn(&Shell, &T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let queue = Mutex::new(items.iter().enumerate());
    let next = || queue.lock().expect("nothing panics with the lock").next();
    let work = || -> Result<Vec<(usize, R)>> {
        let sh = project::shell()?;
        let results = std::iter::from_fn(next).map(|(index, item)| Ok((index, job(&sh, item)?)));
        results.collect::<Result<_>>().inspect_err(|_| while next().is_some() {})
    };
    let mut results = Vec::new();
    thread::scope(|scope| -> Result<()> {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        for worker in (0..cores).map(|_| scope.spawn(work)).collect::<Vec<_>>() {
            results.extend(worker.join().expect("a job panicked")?);
        }
        Ok(())
    })?;
    results.sort_by_key(|&(index, _)| index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
