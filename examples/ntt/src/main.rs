//! Multiplies two polynomials by number-theoretic transform, and checks the product against the schoolbook one.
//!
//! `cargo run -p ntt -- cpu` reorders with `bitrev`, and `cargo run -p ntt -- gpu` with `bitrev-cuda`.

use anyhow::{Result, bail, ensure};
use bitrev_cuda::cust::prelude::*;
use bitrev_cuda::{Kernels, cust};
use bitrev_driver as _;

/// 15 * 2^27 + 1, so that transforms of up to 2^27 points exist.
const PRIME: u64 = 0x7800_0001;
const GENERATOR: u32 = 31;

fn multiply(a: u32, b: u32) -> u32 {
    (u64::from(a) * u64::from(b) % PRIME) as u32
}

fn add(a: u32, b: u32) -> u32 {
    (a + b) % PRIME as u32
}

fn power(base: u32, exponent: u64) -> u32 {
    (0..u64::BITS).rev().fold(1, |result, bit| {
        multiply(multiply(result, result), if exponent >> bit & 1 == 1 { base } else { 1 })
    })
}

/// Puts each chunk of the given length into bit-reversed order.
type Reorder<'a> = &'a dyn Fn(&mut [u32], usize) -> Result<()>;

/// Transforms each chunk of `len` values. `generator` or its inverse gives the direction.
fn transform(batch: &mut [u32], len: usize, generator: u32, reorder: Reorder<'_>) -> Result<()> {
    reorder(batch, len)?;
    for span in (1..=bitrev::ctz(len)).map(|stage| 1 << stage) {
        let root = power(generator, (PRIME - 1) / span as u64);
        for block in batch.chunks_exact_mut(span) {
            let (evens, odds) = block.split_at_mut(span / 2);
            let mut twiddle = 1;
            for (even, odd) in evens.iter_mut().zip(odds) {
                let turned = multiply(*odd, twiddle);
                (*even, *odd) = (add(*even, turned), add(*even, PRIME as u32 - turned));
                twiddle = multiply(twiddle, root);
            }
        }
    }
    Ok(())
}

fn product(a: &[u32], b: &[u32], reorder: Reorder<'_>) -> Result<Vec<u32>> {
    let terms = a.len() + b.len() - 1;
    let len = terms.next_power_of_two();
    // Both factors in one batch, so that one call reorders them.
    let mut batch = vec![0; 2 * len];
    batch[..a.len()].copy_from_slice(a);
    batch[len..][..b.len()].copy_from_slice(b);
    transform(&mut batch, len, GENERATOR, reorder)?;

    let inverse = |value| power(value, PRIME - 2);
    let scale = inverse(len as u32);
    let mut result: Vec<_> =
        (0..len).map(|at| multiply(multiply(batch[at], batch[len + at]), scale)).collect();
    transform(&mut result, len, inverse(GENERATOR), reorder)?;
    result.truncate(terms);
    Ok(result)
}

fn product_on_gpu(a: &[u32], b: &[u32]) -> Result<Vec<u32>> {
    let _context = cust::quick_init()?;
    let (kernels, stream) = (Kernels::load()?, Stream::new(StreamFlags::DEFAULT, None)?);
    // A real prover would keep its data on the GPU and do the butterflies there too.
    product(a, b, &|batch, len| {
        let mut on_device = DeviceBuffer::from_slice(batch)?;
        // SAFETY: the buffer outlives the wait.
        unsafe { kernels.permute_chunks(&stream, &mut on_device, len)? };
        stream.synchronize()?;
        Ok(on_device.copy_to(batch)?)
    })
}

fn main() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let [a, b] = [5000, 4000].map(|terms| (0..terms).map(|_| random.u32(..PRIME as u32)).collect::<Vec<_>>());
    let (fast, place) = match std::env::args().nth(1).as_deref() {
        Some("cpu") => {
            (product(&a, &b, &|batch, len| Ok(bitrev::permute_chunks(batch, len)?))?, "CPU".to_owned())
        }
        Some("gpu") => (product_on_gpu(&a, &b)?, Device::get_device(0)?.name()?),
        _ => bail!("usage: ntt cpu|gpu"),
    };

    let mut schoolbook = vec![0; a.len() + b.len() - 1];
    for (shift, &factor) in a.iter().enumerate() {
        for (sum, &term) in schoolbook[shift..].iter_mut().zip(&b) {
            *sum = add(*sum, multiply(factor, term));
        }
    }
    ensure!(fast == schoolbook, "the products differ");
    println!("ntt: all {} coefficients equal the schoolbook product; reordered on: {place}", fast.len());
    Ok(())
}
