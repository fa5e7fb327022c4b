//! The permutation as a user writes it with `bitrev::gpu::Tiles`.

use bitrev::gpu::Tiles;
use bitrev_check_kernels::tiles::{self as contract, Permutation};
use bitrev_device::{Unit, Vector, block_index, kernel, shared_memory, sync_block, thread, trap, unroll};

/// Writes `element(index)` for each index below `2^bits` to its reversed place in `destination`.
#[inline(always)]
pub unsafe fn permute<U: Unit, const N: usize>(
    destination: *mut [U; N],
    bits: u32,
    element: impl Fn(usize) -> [U; N],
) {
    let Ok(tiles) = Tiles::<[U; N]>::new(bits) else { trap() };
    let (block, thread) = (block_index()[0], thread());
    let address = |slot: usize, unit: usize| shared_memory() + (slot * N + unit) as u32 * U::BYTES;
    // SAFETY: the launch has the geometry of these tiles, and the destination has `2^bits` elements.
    unsafe {
        tiles.load(block, thread, |index, slot| {
            let units = element(index);
            unroll!(unit in N => { units[unit].store_shared(address(slot, unit)) });
        });
        sync_block();
        tiles.store(block, thread, |index, slot| {
            unroll!(unit in N => { (*destination.add(index))[unit] = U::load_shared(address(slot, unit)) });
        });
    }
}

macro_rules! tiles_kernels {
    ($($name:ident $element:ty: $units:ty),+) => {$(
        kernel! {
            fn $name(source: *const $element, destination: *mut $element, bits: u32) as Permutation<$element> {
                // SAFETY: the launcher passes `2^bits` elements in both buffers.
                unsafe { permute(destination.cast(), bits, |index| *source.add(index).cast::<$units>()) }
            }
        }
    )+};
}

tiles_kernels!(tiles_4 u32: [u32; 1], tiles_8 u64: [u64; 1], tiles_16 u128: [Vector; 1],
    tiles_32 [u128; 2]: [Vector; 2]);
