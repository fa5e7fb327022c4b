//! Padding, scaling and permuting in one kernel, and the first two by themselves.

use bitrev_check_kernels::fusion::{self as contract, MODULUS, Pad, Scale, Spread};
use bitrev_device::{Unit, Vector, global, grid_thread, kernel};

use crate::tiles::permute;

#[inline(always)]
fn product(a: u32, b: u32) -> u32 {
    let wide = u64::from(a) * u64::from(b);
    // The modulus times 2 less it is 1 modulo 2^32, so this multiple has the low half of the product.
    let multiple = u64::from((wide as u32).wrapping_mul(2_u32.wrapping_sub(MODULUS))) * u64::from(MODULUS);
    let difference = ((wide >> 32) as u32).wrapping_sub((multiple >> 32) as u32);
    difference.min(difference.wrapping_add(MODULUS))
}

#[inline(always)]
fn own_vector(buffer: *const u32) -> u64 {
    global(buffer) + grid_thread() * u64::from(Vector::BYTES)
}

kernel! {
    fn fused_spread(source: *const u32, factors: *const u32, destination: *mut u32, len: usize, bits: u32) as Spread {
        // SAFETY: the launcher passes buffers of those lengths.
        unsafe {
            permute(destination.cast(), bits, |index| {
                [if index < len { product(*source.add(index), *factors.add(index)) } else { 0 }]
            })
        }
    }
}

kernel! {
    fn apart_pad(pad: Pad) {
        // SAFETY: each access is within the length that the launcher gives for its buffer.
        unsafe {
            let vector = if grid_thread() < pad.vectors { Vector::load(own_vector(pad.source)) } else { Vector::default() };
            if grid_thread() < pad.padded_vectors {
                vector.store(own_vector(pad.destination));
            }
        }
    }
}

kernel! {
    fn apart_scale(scale: Scale) {
        if grid_thread() < scale.vectors {
            // SAFETY: both buffers have that length.
            unsafe {
                let (Vector(x), Vector(y)) = (Vector::load(own_vector(scale.data)), Vector::load(own_vector(scale.factors)));
                let lane = |lane: usize| product(x[lane], y[lane]);
                Vector([lane(0), lane(1), lane(2), lane(3)]).store(own_vector(scale.data));
            }
        }
    }
}
