//! Permutes a column and filters it by a mask, in cudarc's slices, on its stream and from a worker thread.
//!
//! `cargo run -p cudarc-filter` builds with no CUDA toolkit, and needs a GPU to run.

use anyhow::{Result, ensure};
use bitrev_cuda::raw::{Kernels, Slice, Stream};
use cudarc::driver::{CudaContext, CudaSlice, CudaStream, DevicePtr, DevicePtrMut, SyncOnDrop};

const LOG_ROWS: u32 = 14;
const ROWS: usize = 1 << LOG_ROWS;

/// Keep the guard until the work is enqueued: cudarc then orders later uses on other streams after it.
fn to_read<'a, T>(slice: &'a CudaSlice<T>, stream: &'a CudaStream) -> (Slice<T>, SyncOnDrop<'a>) {
    let (address, guard) = slice.device_ptr(stream);
    (Slice::new(address, slice.len()), guard)
}

fn to_write<'a, T>(slice: &'a mut CudaSlice<T>, stream: &'a CudaStream) -> (Slice<T>, SyncOnDrop<'a>) {
    let len = slice.len();
    let (address, guard) = slice.device_ptr_mut(stream);
    (Slice::new(address, len), guard)
}

fn main() -> Result<()> {
    // This makes the context current, so the kernels load in it.
    let context = CudaContext::new(0)?;
    let (kernels, stream) = (Kernels::load()?, context.new_stream()?);
    let queue = Stream::new(stream.cu_stream().cast());

    let mut random = fastrand::Rng::with_seed(1);
    let values: Vec<u64> = (0..ROWS).map(|_| random.u64(..)).collect();
    let bits: Vec<u8> = (0..ROWS / 8).map(|_| random.u8(..) & random.u8(..)).collect();
    let (mut column, mask) = (stream.clone_htod(&values)?, stream.clone_htod(&bits)?);
    let (mut kept, mut count) = (stream.alloc_zeros::<u64>(ROWS)?, stream.alloc_zeros::<u64>(1)?);
    let mut scratch = stream.alloc_zeros::<u64>(Kernels::positions_scratch_len(ROWS))?;
    {
        let (column, mask) = (to_write(&mut column, &stream), to_read(&mask, &stream));
        let (kept, count) = (to_write(&mut kept, &stream), to_write(&mut count, &stream));
        let scratch = to_write(&mut scratch, &stream);
        // SAFETY: the slices belong to the kernels' context, and cudarc frees them only after this stream's work.
        let enqueue = || unsafe {
            kernels.permute(queue, column.0)?;
            kernels.filter_into(queue, mask.0, 0, column.0, kept.0, count.0, scratch.0)
        };
        // The worker has no context of its own, and needs none.
        std::thread::scope(|scope| scope.spawn(enqueue).join()).expect("the worker panicked")?;
    }
    let (column, kept, count) =
        (stream.clone_dtoh(&column)?, stream.clone_dtoh(&kept)?, stream.clone_dtoh(&count)?);
    stream.synchronize()?;

    let reordered = (0..ROWS).map(|row| values[row.reverse_bits() >> (usize::BITS - LOG_ROWS)]);
    ensure!(reordered.eq(column.iter().copied()), "the column is in the wrong order");
    let selected = (0..ROWS).filter(|row| bits[row / 8] >> (row % 8) & 1 == 1).map(|row| column[row]);
    ensure!(selected.eq(kept[..count[0] as usize].iter().copied()), "the wrong rows are selected");
    println!("cudarc: permuted {ROWS} rows and selected {} on {}", count[0], context.name()?);
    Ok(())
}
