//! A warp's shared memory, which turns each thread's run of positions into coalesced writes.

use bitrev::ctz;
use bitrev_abi::WARP_THREADS;
use bitrev_abi::bitmap::STAGING_BYTES;
use bitrev_device::{Half, Unit, Vector, lane, shared_memory, sync_warp, thread, unroll};

/// A type that positions are written in.
pub trait Position: Unit {
    fn new(origin: u64, bit: u32) -> Self;
}

impl Position for u32 {
    #[inline(always)]
    fn new(origin: u64, bit: u32) -> Self {
        (origin as u32).wrapping_add(bit)
    }
}

impl Position for u64 {
    #[inline(always)]
    fn new(origin: u64, bit: u32) -> Self {
        origin.wrapping_add(bit.into())
    }
}

#[derive(Clone, Copy)]
pub struct Staging(u32);

impl Staging {
    #[inline(always)]
    pub fn of_warp() -> Self {
        Self(shared_memory() + thread() / WARP_THREADS * STAGING_BYTES)
    }

    /// Without the XOR, all threads would write to one bank when every bit is set. It stays within 128 bytes.
    #[inline(always)]
    fn swizzled(address: u32) -> u32 {
        address ^ ((address >> 6) & 0x7c)
    }

    /// Stages the set bits of a vector, numbered from `first_bit`, from a rank that is this thread's own.
    #[inline(always)]
    pub unsafe fn fill(self, Vector(words): Vector, first_bit: u32, rank: u32) {
        let mut address = self.0 + rank * Half::BYTES;
        unroll!(index in 4 => {
            let mut word = words[index];
            while word != 0 {
                // SAFETY: the caller's promise.
                unsafe { Half(first_bit + index as u32 * u32::BITS + ctz(word)).store_shared(Self::swizzled(address)) };
                word &= word - 1;
                address += Half::BYTES;
            }
        });
    }

    /// Writes the first `len` staged positions, plus `origin`. The whole warp must make this call.
    #[inline(always)]
    pub unsafe fn drain<P: Position>(self, output: u64, len: u32, origin: u64) {
        // A short first write puts all later ones on whole sectors.
        let lead = output as u32 / P::BYTES % WARP_THREADS;
        let mut rank = lane().wrapping_sub(lead);
        // SAFETY: the ranks are staged, and the caller's output holds `len` positions.
        unsafe {
            let write = |rank: u32| {
                let Half(bit) = Half::load_shared(Self::swizzled(self.0 + rank * Half::BYTES));
                P::new(origin, bit).store(output + u64::from(rank) * u64::from(P::BYTES));
            };
            sync_warp();
            if rank < len {
                write(rank);
            }
            rank = rank.wrapping_add(WARP_THREADS);
            while rank < len {
                write(rank);
                rank += WARP_THREADS;
            }
            sync_warp();
        }
    }
}
