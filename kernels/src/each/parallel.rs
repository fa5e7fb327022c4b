//! The twins that share a slice among rayon's threads.

use rayon::prelude::*;

use super::op::{Brev, Ctz, Op};
use super::run;
use crate::simd::Level;
use crate::slices::as_uninit_mut;
use crate::{Error, Word, shape};

/// One task's share: enough work to outweigh waking a thread.
pub const TASK_BYTES: usize = 1 << 20;

/// [`brev_each`](crate::brev_each) on rayon's threads. Up to 1 MiB, it stays on the calling thread.
///
/// ```
/// let mut words = vec![1_u32; 1 << 20];
/// bitrev::par_brev_each(&mut words);
/// assert!(words.iter().all(|&word| word == 1 << 31));
/// ```
pub fn par_brev_each<T: Word>(data: &mut [T]) {
    in_place::<Brev, T>(data);
}

/// [`ctz_each`](crate::ctz_each) on rayon's threads. Up to 1 MiB, it stays on the calling thread.
///
/// ```
/// let mut words = vec![24_u32; 1 << 20];
/// bitrev::par_ctz_each(&mut words);
/// assert!(words.iter().all(|&count| count == 3));
/// ```
pub fn par_ctz_each<T: Word>(data: &mut [T]) {
    in_place::<Ctz, T>(data);
}

/// [`brev_each_into`](crate::brev_each_into) on rayon's threads. Up to 1 MiB, it stays on the calling thread.
///
/// # Errors
///
/// [`Error::LengthMismatch`] if the slices differ in length.
///
/// ```
/// let mut reversed = vec![0; 1 << 20];
/// bitrev::par_brev_each_into(&vec![1_u32; 1 << 20], &mut reversed)?;
/// assert!(reversed.iter().all(|&word| word == 1 << 31));
/// # Ok::<(), bitrev::Error>(())
/// ```
pub fn par_brev_each_into<T: Word>(source: &[T], destination: &mut [T]) -> Result<(), Error> {
    into::<Brev, T>(source, destination)
}

/// [`ctz_each_into`](crate::ctz_each_into) on rayon's threads. Up to 1 MiB, it stays on the calling thread.
///
/// # Errors
///
/// [`Error::LengthMismatch`] if the slices differ in length.
///
/// ```
/// let mut counts = vec![0; 1 << 20];
/// bitrev::par_ctz_each_into(&vec![24_u32; 1 << 20], &mut counts)?;
/// assert!(counts.iter().all(|&count| count == 3));
/// # Ok::<(), bitrev::Error>(())
/// ```
pub fn par_ctz_each_into<T: Word>(source: &[T], destination: &mut [T]) -> Result<(), Error> {
    into::<Ctz, T>(source, destination)
}

fn in_place<O: Op, T: Word>(data: &mut [T]) {
    let level = Level::best();
    // Even one task would start rayon's global pool.
    if size_of_val(data) <= TASK_BYTES {
        return run::in_place::<O, T>(level, data);
    }
    data.par_chunks_mut(task_len::<T>()).for_each(|part| run::in_place::<O, T>(level, part));
}

fn into<O: Op, T: Word>(source: &[T], destination: &mut [T]) -> Result<(), Error> {
    shape::same_len(source.len(), destination.len())?;
    let (level, whole_bytes) = (Level::best(), size_of_val(source));
    if whole_bytes <= TASK_BYTES {
        return run::into::<O, T>(level, source, destination);
    }
    // SAFETY: only results are written.
    let destination = unsafe { as_uninit_mut(destination) };
    let parts = source.par_chunks(task_len::<T>()).zip(destination.par_chunks_mut(task_len::<T>()));
    parts.for_each(|(from, to)| run::part_into::<O, T>(level, from, to, whole_bytes));
    Ok(())
}

fn task_len<T>() -> usize {
    TASK_BYTES / size_of::<T>()
}
