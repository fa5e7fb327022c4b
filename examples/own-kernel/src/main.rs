//! A low-degree extension on the GPU, as a STARK prover needs it: from a polynomial's coefficients to its values on a
//! larger coset. It then finds the small values, and checks all of that against the CPU.
//!
//! `cargo xtask own-kernel` compiles the kernels in `kernel/`, and runs this with their PTX file as its argument.

mod reference;

use std::iter;

use anyhow::{Context as _, Result, bail, ensure};
use bitrev::gpu::Tiles;
use bitrev_driver as _;
use cust::prelude::*;
use own_kernel::field::{Factor, GENERATOR, MODULUS};
use own_kernel::{BLOCK_BITS, THREADS};

/// There are `2^BITS` points. It may be from `BLOCK_BITS` to 27.
const BITS: u32 = 16;
const COEFFICIENTS: usize = 15_000;
const SMALL: u32 = MODULUS / 16;
/// After the first launch a block's rows lie apart. With so many stages, each row still has 64 bytes.
const LATER_STAGES: u32 = BLOCK_BITS - 4;

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("usage: own-kernel-host KERNEL.ptx")?;
    let ptx = std::fs::read_to_string(&path).with_context(|| format!("cannot read {path}"))?;
    let _context = cust::quick_init()?;
    let (module, stream) = (Module::from_ptx(ptx, &[])?, Stream::new(StreamFlags::DEFAULT, None)?);

    let mut random = fastrand::Rng::with_seed(1);
    let coefficients: Vec<_> = (0..COEFFICIENTS).map(|_| random.u32(..MODULUS)).collect();
    let points = extend(&module, &stream, &coefficients)?;
    let small = find_small(&module, &stream, &points)?;

    let (actual, expected) = (points.as_host_vec()?, reference::extend(&coefficients, 1 << BITS));
    if let Some(index) = (0..expected.len()).find(|&index| actual[index] != expected[index]) {
        bail!("point {index} is {}, but {} on the CPU", actual[index], expected[index]);
    }
    let expected_small = (0..1 << BITS).filter(|&index| expected[index as usize] < SMALL);
    ensure!(expected_small.eq(small.iter().copied()), "the small values differ from the CPU's");
    println!(
        "{COEFFICIENTS} coefficients extended to 2^{BITS} points, {} of them small, on {}: all match the CPU",
        small.len(),
        Device::get_device(0)?.name()?
    );
    Ok(())
}

/// The polynomial's values at `GENERATOR * root^i`, where `root` has the order `2^BITS`.
fn extend(module: &Module, stream: &Stream, coefficients: &[u32]) -> Result<DeviceBuffer<u32>> {
    let root = power(GENERATOR, (MODULUS - 1) >> BITS);
    let (shifts, twiddles) = (factors(GENERATOR, coefficients.len())?, factors(root, 1 << (BITS - 1))?);
    let (coefficients, points) = (DeviceBuffer::from_slice(coefficients)?, DeviceBuffer::zeroed(1 << BITS)?);

    let (blocks, threads) = (Tiles::<u32>::new(BITS)?.blocks(), Tiles::<u32>::THREADS);
    let shared_bytes = (Tiles::<u32>::SHARED_LEN * size_of::<u32>()) as u32;
    // SAFETY: the arguments are as the kernel describes them, and the buffers outlive the wait below.
    unsafe {
        launch!(module.spread<<<blocks, threads, shared_bytes, stream>>>(
            coefficients.as_device_ptr(), shifts.as_device_ptr(), coefficients.len(), points.as_device_ptr(), BITS
        ))?;
    }

    let (blocks, shared_bytes) = (1_u32 << (BITS - BLOCK_BITS), (size_of::<u32>() as u32) << BLOCK_BITS);
    let mut first = 0;
    while first < BITS {
        let stages = if first == 0 { BLOCK_BITS } else { LATER_STAGES.min(BITS - first) };
        // SAFETY: as above.
        unsafe {
            launch!(module.butterflies<<<blocks, THREADS, shared_bytes, stream>>>(
                points.as_device_ptr(), twiddles.as_device_ptr(), BITS, first, stages
            ))?;
        }
        first += stages;
    }
    stream.synchronize()?;
    Ok(points)
}

/// The indices of the points below `SMALL`, ascending.
fn find_small(module: &Module, stream: &Stream, points: &DeviceBuffer<u32>) -> Result<Vec<u32>> {
    let (found, count) = (DeviceBuffer::<u32>::zeroed(points.len())?, DeviceBuffer::<u32>::zeroed(1)?);
    // SAFETY: there is a thread for each point, and the buffers outlive the wait.
    unsafe {
        launch!(module.find_small<<<points.len() as u32 / THREADS, THREADS, 0, stream>>>(
            points.as_device_ptr(), SMALL, found.as_device_ptr(), count.as_device_ptr()
        ))?;
    }
    stream.synchronize()?;
    let mut found = found.as_host_vec()?;
    found.truncate(count.as_host_vec()?[0] as usize);
    // The warps come in any order.
    found.sort_unstable();
    Ok(found)
}

/// The first `len` powers of `base`, as the kernels' `Factor`s.
fn factors(base: u32, len: usize) -> Result<DeviceBuffer<u32>> {
    let powers = iter::successors(Some(1), |&power| Some(Factor::of(base).times(power)));
    Ok(DeviceBuffer::from_slice(&powers.take(len).map(|power| Factor::of(power).0).collect::<Vec<_>>())?)
}

fn power(base: u32, exponent: u32) -> u32 {
    (0..u32::BITS).rev().fold(1, |result, bit| {
        let square = Factor::of(result).times(result);
        if exponent >> bit & 1 == 1 { Factor::of(base).times(square) } else { square }
    })
}
