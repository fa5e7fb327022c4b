//! Permutes a column and finds the rows that a mask selects, in cudarc's slices and on its stream.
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
    let (mut rows, mut count) = (stream.alloc_zeros::<u32>(ROWS)?, stream.alloc_zeros::<u64>(1)?);
    let mut scratch = stream.alloc_zeros::<u64>(Kernels::positions_scratch_len(ROWS))?;
    {
        let (column, mask) = (to_write(&mut column, &stream), to_read(&mask, &stream));
        let (rows, count) = (to_write(&mut rows, &stream), to_write(&mut count, &stream));
        let scratch = to_write(&mut scratch, &stream);
        // SAFETY: the slices belong to the current context, and cudarc frees them only after this stream's work.
        unsafe {
            kernels.permute(queue, column.0)?;
            kernels.positions_into(queue, mask.0, 0, ROWS, rows.0, count.0, scratch.0)?;
        }
    }
    let (column, rows, count) =
        (stream.clone_dtoh(&column)?, stream.clone_dtoh(&rows)?, stream.clone_dtoh(&count)?);
    stream.synchronize()?;

    let reordered = (0..ROWS).map(|row| values[row.reverse_bits() >> (usize::BITS - LOG_ROWS)]);
    ensure!(reordered.eq(column), "the column is in the wrong order");
    let selected = (0..ROWS as u32).filter(|row| bits[*row as usize / 8] >> (row % 8) & 1 == 1);
    ensure!(selected.eq(rows[..count[0] as usize].iter().copied()), "the wrong rows are selected");
    println!("cudarc: permuted {ROWS} rows and selected {} on {}", count[0], context.name()?);
    Ok(())
}
