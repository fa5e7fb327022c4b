//! Launches the kernel in `kernel/`, from the PTX file named on the command line, and checks it bit by bit.
//!
//! `cargo xtask test examples` builds the PTX with rustc's backend and runs this.

use anyhow::{Context as _, Result, ensure};
use bitrev_driver as _;
use cust::prelude::*;

const LOG_LEN: u32 = 10;
const THREADS: u32 = 128;

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("usage: own-kernel-host KERNEL.ptx")?;
    let ptx = std::fs::read_to_string(&path).with_context(|| format!("cannot read {path}"))?;
    let _context = cust::quick_init()?;
    let module = Module::from_ptx(ptx, &[])?;
    let stream = Stream::new(StreamFlags::DEFAULT, None)?;

    let mut random = fastrand::Rng::with_seed(1);
    let masks: Vec<[u64; 2]> =
        (0..1 << LOG_LEN).map(|index| [random.u64(..) << (index % 64), random.u64(..)]).collect();
    let weights: Vec<u32> = (0..64).map(|_| random.u32(..1000)).collect();
    let (device_masks, device_weights) =
        (DeviceBuffer::from_slice(&masks)?, DeviceBuffer::from_slice(&weights)?);
    // Filled with wrong values, so that a kernel that does nothing fails.
    let results = DeviceBuffer::from_slice(&vec![[u32::MAX; 3]; masks.len()])?;

    // SAFETY: the arguments match the kernel's parameters, and the buffers outlive the wait.
    unsafe {
        launch!(module.analyse<<<(1 << LOG_LEN) / THREADS, THREADS, 0, stream>>>(
            device_masks.as_device_ptr(), device_weights.as_device_ptr(), results.as_device_ptr(), LOG_LEN
        ))?;
    }
    stream.synchronize()?;

    for ((index, mask), actual) in (0_u32..).zip(&masks).zip(results.as_host_vec()?) {
        let is_set = |bit: usize| bit < 128 && mask[bit / 64] >> (bit % 64) & 1 == 1;
        let run_from = |start: usize| (start..).take_while(|&bit| is_set(bit)).count();
        let expected = [
            (0..64).filter(|&bit| is_set(bit)).map(|bit| weights[bit]).sum(),
            (0..LOG_LEN).fold(0, |reversed, bit| (reversed << 1) | (index >> bit & 1)),
            (0..128).rev().max_by_key(|&start| run_from(start)).unwrap_or(0) as u32,
        ];
        ensure!(actual == expected, "thread {index}: expected {expected:?}, actual {actual:?}");
    }
    println!("own kernel: {} threads right on {}", masks.len(), Device::get_device(0)?.name()?);
    Ok(())
}
