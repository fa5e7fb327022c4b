//! The `par_` twins, which share the tiles among rayon's threads.

use core::iter;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::api::{
    permute, permute_chunks, permute_chunks_into, permute_into, permute_rows, permute_rows_into,
};
use super::checked::TILES_DO_NOT_SUIT;
use super::tiled::class::class;
use super::tiled::job::{Job, Share};
use super::tiled::tuning::{TASK_BYTES, TASKS_PER_THREAD};
use super::tiled::{run, slabs};
use crate::simd::Level;
use crate::{Error, shape};

/// [`permute`] on rayon's thread pool. Data under 512 KiB stays on the calling thread. Each thread needs
/// [as much stack](crate#stack) as that function does.
///
/// # Errors
///
/// As [`permute`].
///
/// ```
/// let mut data: Vec<u32> = (0..1 << 20).collect();
/// bitrev::par_permute(&mut data)?;
/// assert_eq!(data[..3], [0, 1 << 19, 1 << 18]);
/// # Ok::<(), bitrev::Error>(())
/// ```
pub fn par_permute<T: Send>(data: &mut [T]) -> Result<(), Error> {
    let bits = shape::log_len(data.len())?;
    let Some(tasks) = Tasks::in_place(data, bits) else { return permute(data) };
    // SAFETY: the length is `2^bits`, the job is in place on elements of `T`, and `T` is `Send`.
    unsafe { tasks.run(Job::in_place(data, 1, bits), elements::<T, true>) };
    Ok(())
}

/// [`permute_into`] on rayon's thread pool. Data under 512 KiB stays on the calling thread. Each thread needs
/// [as much stack](crate#stack) as that function does.
///
/// # Errors
///
/// As [`permute_into`].
///
/// ```
/// let source: Vec<u32> = (0..1 << 20).collect();
/// let mut reordered = vec![0; source.len()];
/// bitrev::par_permute_into(&source, &mut reordered)?;
/// assert_eq!(reordered[..3], [0, 1 << 19, 1 << 18]);
/// # Ok::<(), bitrev::Error>(())
/// ```
pub fn par_permute_into<T: Copy + Send + Sync>(source: &[T], destination: &mut [T]) -> Result<(), Error> {
    shape::same_len(source.len(), destination.len())?;
    let bits = shape::log_len(source.len())?;
    let Some(tasks) = Tasks::for_data(source) else { return permute_into(source, destination) };
    // SAFETY: both lengths are `2^bits`, the job copies elements of `T`, and `T` is `Send` and `Sync`.
    unsafe { tasks.run(Job::copy(source, destination, 1, bits), elements::<T, false>) };
    Ok(())
}

/// [`permute_rows`] on rayon's thread pool. Data under 512 KiB stays on the calling thread. Each thread needs
/// [as much stack](crate#stack) as that function does.
///
/// # Errors
///
/// As [`permute_rows`].
///
/// ```
/// let mut matrix: Vec<u32> = (0..3 << 16).collect();
/// bitrev::par_permute_rows(&mut matrix, 3)?;
/// assert_eq!(matrix[2..4], [2, 3 << 15]);
/// # Ok::<(), bitrev::Error>(())
/// ```
pub fn par_permute_rows<T: Send>(data: &mut [T], width: usize) -> Result<(), Error> {
    let bits = shape::log_rows(data.len(), width)?;
    let Some(tasks) = Tasks::in_place(data, bits) else { return permute_rows(data, width) };
    // SAFETY: the length is `width * 2^bits`, the job is in place, and `T` is `Send`.
    unsafe { tasks.run(Job::in_place(data, width, bits), rows::<T>) };
    Ok(())
}

/// [`permute_chunks`] on rayon's thread pool. Data under 512 KiB stays on the calling thread. Each thread needs
/// [as much stack](crate#stack) as that function does.
///
/// # Errors
///
/// As [`permute_chunks`].
///
/// ```
/// let mut batch: Vec<u32> = (0..1 << 20).collect();
/// bitrev::par_permute_chunks(&mut batch, 4)?;
/// assert_eq!(batch[..8], [0, 2, 1, 3, 4, 6, 5, 7]);
/// # Ok::<(), bitrev::Error>(())
/// ```
pub fn par_permute_chunks<T: Send>(data: &mut [T], chunk_len: usize) -> Result<(), Error> {
    let bits = shape::log_chunk_len(data.len(), chunk_len)?;
    let Some(tasks) = Tasks::in_place(data, bits) else { return permute_chunks(data, chunk_len) };
    // SAFETY: `2^bits` divides the length, the job is in place on elements of `T`, and `T` is `Send`.
    unsafe { tasks.run(Job::in_place(data, 1, bits), elements::<T, true>) };
    Ok(())
}

/// [`permute_rows_into`] on rayon's thread pool. Data under 512 KiB stays on the calling thread. Each thread needs
/// [as much stack](crate#stack) as that function does.
///
/// # Errors
///
/// As [`permute_rows_into`].
///
/// ```
/// let source: Vec<u32> = (0..1 << 20).collect();
/// let mut reordered = vec![0; source.len()];
/// bitrev::par_permute_rows_into(&source, &mut reordered, 2)?;
/// assert_eq!(reordered[..3], [0, 1, 1 << 19]);
/// # Ok::<(), bitrev::Error>(())
/// ```
pub fn par_permute_rows_into<T: Copy + Send + Sync>(
    source: &[T],
    destination: &mut [T],
    width: usize,
) -> Result<(), Error> {
    shape::same_len(source.len(), destination.len())?;
    let bits = shape::log_rows(source.len(), width)?;
    let Some(tasks) = Tasks::for_data(source) else { return permute_rows_into(source, destination, width) };
    // SAFETY: both lengths are `width * 2^bits`, the job copies, and `T` is `Send` and `Sync`.
    unsafe { tasks.run(Job::copy(source, destination, width, bits), rows::<T>) };
    Ok(())
}

/// [`permute_chunks_into`] on rayon's thread pool. Data under 512 KiB stays on the calling thread. Each thread needs
/// [as much stack](crate#stack) as that function does.
///
/// # Errors
///
/// As [`permute_chunks_into`].
///
/// ```
/// let source: Vec<u32> = (0..1 << 20).collect();
/// let mut reordered = vec![0; source.len()];
/// bitrev::par_permute_chunks_into(&source, &mut reordered, 4)?;
/// assert_eq!(reordered[..8], [0, 2, 1, 3, 4, 6, 5, 7]);
/// # Ok::<(), bitrev::Error>(())
/// ```
pub fn par_permute_chunks_into<T: Copy + Send + Sync>(
    source: &[T],
    destination: &mut [T],
    chunk_len: usize,
) -> Result<(), Error> {
    shape::same_len(source.len(), destination.len())?;
    let bits = shape::log_chunk_len(source.len(), chunk_len)?;
    let Some(tasks) = Tasks::for_data(source) else {
        return permute_chunks_into(source, destination, chunk_len);
    };
    // SAFETY: `2^bits` divides both lengths, the job copies elements of `T`, and `T` is `Send` and `Sync`.
    unsafe { tasks.run(Job::copy(source, destination, 1, bits), elements::<T, false>) };
    Ok(())
}

/// A division of work into `2^bits` tasks.
struct Tasks {
    bits: u32,
}

impl Tasks {
    /// For permutations of `2^bits` items. Up to two stay where they are.
    fn in_place<T>(data: &[T], bits: u32) -> Option<Self> {
        if bits > 1 { Self::for_data(data) } else { None }
    }

    /// `None` if the data is too small to divide. Otherwise this starts rayon's global pool.
    fn for_data<T>(data: &[T]) -> Option<Self> {
        let most = size_of_val(data) / TASK_BYTES;
        (most > 1).then(|| Self { bits: most.min(rayon::current_num_threads() * TASKS_PER_THREAD).ilog2() })
    }

    /// Each thread takes tasks from one counter. Rayon's iterators would recurse, and take a stack of their own.
    ///
    /// # Safety
    ///
    /// `method` takes the job, whose elements may be moved, and whose source read, on any thread.
    unsafe fn run(self, job: Job, method: unsafe fn(Level, Job)) {
        struct Shared<'a>(Job<'a>, AtomicU32);
        // SAFETY: no share writes what another touches, and the caller vouches for the elements.
        unsafe impl Sync for Shared<'_> {}

        let (shared, bits) = (&Shared(job, AtomicU32::new(0)), self.bits);
        let work = move || {
            let Shared(job, next) = shared;
            for index in
                iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|index| index >> bits == 0)
            {
                // SAFETY: the caller's condition; each share runs once.
                unsafe { method(Level::best(), job.only(Share { index, bits })) }
            }
        };
        rayon::scope(|scope| {
            for _ in 1..rayon::current_num_threads().min(1 << bits) {
                scope.spawn(move |_| work());
            }
            work();
        });
    }
}

/// Does one share of a job.
///
/// # Safety
///
/// The job's items are elements of `T`, and it is in place if and only if `SWAP`.
unsafe fn elements<T, const SWAP: bool>(level: Level, job: Job) {
    // SAFETY: the caller's conditions.
    unsafe {
        if TILES_DO_NOT_SUIT { slabs::run::<T>(&job) } else { run::elements::<T, SWAP>(|| level, job, None) }
    }
}

/// Does one share of a job.
///
/// # Safety
///
/// The job's items are rows of `T`.
unsafe fn rows<T>(level: Level, job: Job) {
    // SAFETY: the caller's condition.
    unsafe {
        if TILES_DO_NOT_SUIT {
            slabs::run::<T>(&job)
        } else {
            run::planned(level, class::<T>(job.size), &job)
        }
    }
}

#[test]
fn no_share_has_much_of_the_work() {
    extern crate std;
    const LEN: u32 = 1 << 21;
    const BITS: u32 = 5;
    for row_bits in 2..=LEN.ilog2() {
        let mut data: std::vec::Vec<u32> = (0..LEN).collect();
        let (width, mut seen, mut moved) = (data.len() >> row_bits, data.clone(), 0);
        for index in 0..1 << BITS {
            // SAFETY: the job has the data's shape.
            unsafe {
                let job = Job::in_place(&mut data, width, row_bits).only(Share { index, bits: BITS });
                rows::<u32>(Level::best(), job);
            }
            let before = moved;
            // Whole blocks compare far faster than their elements.
            for (now, seen) in data.chunks(128).zip(seen.chunks_mut(128)).filter(|(now, seen)| now != seen) {
                moved += now.iter().zip(&*seen).filter(|(now, seen)| now != seen).count();
                seen.copy_from_slice(now);
            }
            assert!(moved - before <= data.len() >> (BITS - 1), "share {index} of 2^{row_bits} rows");
        }
        assert!(moved >= data.len() / 2);
    }
}

#[test]
fn the_shares_make_up_the_job_on_every_level() {
    extern crate std;
    let source: std::vec::Vec<u32> = (0..3 << 16).collect();
    for level in Level::all().filter_map(|(_, level)| level) {
        for (width, bits) in [(1, 16), (2, 14), (3, 16), (4, 9), (24, 13), (3 << 12, 4)] {
            let (mut in_place, mut copied) = (source.clone(), std::vec![0; source.len()]);
            for share in (0..8).map(|index| Share { index, bits: 3 }) {
                // SAFETY: `width * 2^bits` divides the lengths.
                unsafe {
                    rows::<u32>(level, Job::in_place(&mut in_place, width, bits).only(share));
                    rows::<u32>(level, Job::copy(&source, &mut copied, width, bits).only(share));
                }
            }
            let origin = |index: usize| {
                let (row, rows) = (index / width, 1 << bits);
                (row / rows * rows + crate::brev_low(row % rows, bits)) * width + index % width
            };
            assert!(
                copied.iter().enumerate().all(|(index, &x)| x as usize == origin(index)),
                "{level:?}, {width}"
            );
            assert!(in_place == copied, "{level:?}, rows of {width}");
        }
    }
}
