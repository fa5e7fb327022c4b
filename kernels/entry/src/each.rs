//! Element-wise kernels. These are public: names and parameters are stable, and any launch shape is right.

use core::mem::transmute_copy;

use bitrev::{Word, lanes};
use bitrev_abi::VECTOR_BYTES;
use bitrev_abi::each::{self as contract, Each, VECTORS_PER_THREAD};
use bitrev_device::{Place, Unit, Vector, global, kernel, unroll};

/// Maps `len` elements. `N` of them fill a vector. The buffers are the same or do not overlap.
#[inline(always)]
unsafe fn each<T: Word, const N: usize>(
    source: *const T,
    destination: *mut T,
    len: usize,
    map_one: impl Fn([T; 1]) -> [T; 1],
    map_lanes: impl Fn([T; N]) -> [T; N],
) {
    const { assert!(size_of::<[T; N]>() == VECTOR_BYTES) };
    let place = Place::here();
    // Stores are aligned. A source that is aligned differently is pieced together from two aligned loads, and
    // an extra vector at each end is left to the scalar loop so that those loads stay inside the slice.
    // The mask tells the compiler that it is whole elements.
    let skip = (source as usize).wrapping_sub(destination as usize) & (VECTOR_BYTES - size_of::<T>());
    let margin = if skip == 0 { 0 } else { N };
    let head = len.min((destination as usize).wrapping_neg() % VECTOR_BYTES / size_of::<T>() + margin);
    let vectors = (len - head).saturating_sub(margin) / N;

    let (from, to) =
        (global(source.wrapping_add(head)) - skip as u64, global(destination.wrapping_add(head)));
    // SAFETY: only vectors below `vectors` are accessed, so every access is aligned and within its slice.
    unsafe {
        let load = |slot: Slot| Vector::load_if(from + slot.offset, slot.at, slot.left);
        let store = |slot: Slot, vector| {
            map_vector(vector, &map_lanes).store_if(to + slot.offset, slot.at, slot.left)
        };
        if skip == 0 {
            for_each_vector::<_, VECTORS_PER_THREAD>(&place, vectors, load, store);
        } else {
            let load =
                |slot: Slot| (load(slot), load(Slot { offset: slot.offset + VECTOR_BYTES as u64, ..slot }));
            let store = |slot, (low, high): (Vector, Vector)| store(slot, low.straddle(high, skip as u32));
            for_each_vector::<_, { VECTORS_PER_THREAD.div_ceil(2) }>(&place, vectors, load, store);
        }
    }

    let mut edge = place.grid_thread();
    while edge < len - vectors * N {
        let index = if edge < head { edge } else { edge + vectors * N };
        // SAFETY: `index` is below `len`.
        unsafe { *destination.add(index) = map_one([*source.add(index)])[0] };
        edge += place.grid_threads();
    }
}

#[inline(always)]
fn map_vector<T: Word, const N: usize>(vector: Vector, map_lanes: impl Fn([T; N]) -> [T; N]) -> Vector {
    // SAFETY: a vector, a `u128` and the lanes are the same plain bytes.
    unsafe {
        if N > 1 {
            return transmute_copy(&map_lanes(transmute_copy(&vector)));
        }
        // Rust-CUDA would transmute four words to one lane through local memory.
        let Vector([a, b, c, d]) = vector;
        let whole = u128::from(a) | (u128::from(b) << 32) | (u128::from(c) << 64) | (u128::from(d) << 96);
        let whole: u128 = transmute_copy(&map_lanes(transmute_copy(&whole)));
        Vector([whole as u32, (whole >> 32) as u32, (whole >> 64) as u32, (whole >> 96) as u32])
    }
}

/// One of a thread's vectors, which exists if `at < left`.
#[derive(Clone, Copy)]
struct Slot {
    /// In bytes, from the first vector of all.
    offset: u64,
    at: i32,
    left: i32,
}

/// Each block takes adjacent vectors, so that its accesses coalesce, and then strides by the grid.
#[inline(always)]
fn for_each_vector<V: Copy + Default, const BATCH: usize>(
    place: &Place,
    vectors: usize,
    load: impl Fn(Slot) -> V,
    store: impl Fn(Slot, V),
) {
    let step = place.threads_per_block;
    let mut first = place.block * step * BATCH + place.thread;
    while first < vectors {
        let left = (vectors - first).min(i32::MAX as usize) as i32;
        let slot = |index: usize| Slot {
            offset: ((first + index * step) * VECTOR_BYTES) as u64,
            at: (index * step) as i32,
            left,
        };
        let mut loaded = [V::default(); BATCH];
        unroll!(index in BATCH => { loaded[index] = load(slot(index)) });
        unroll!(index in BATCH => { store(slot(index), loaded[index]) });
        first += place.grid_threads() * BATCH;
    }
}

macro_rules! each_kernels {
    ($operation:path: $($name:ident $word:ty),+) => {$(
        kernel! {
            fn $name(source: *const $word, destination: *mut $word, len: u64) as Each<$word> {
                const LANES: usize = VECTOR_BYTES / size_of::<$word>();
                // SAFETY: the launcher passes two aligned slices of `len` elements, the same or disjoint.
                unsafe { each::<$word, LANES>(source, destination, len as usize, $operation, $operation) }
            }
        }
    )+};
}

each_kernels!(lanes::brev: bitrev_brev_each_u8 u8, bitrev_brev_each_u16 u16, bitrev_brev_each_u32 u32,
    bitrev_brev_each_u64 u64, bitrev_brev_each_u128 u128);
each_kernels!(lanes::ctz: bitrev_ctz_each_u8 u8, bitrev_ctz_each_u16 u16, bitrev_ctz_each_u32 u32,
    bitrev_ctz_each_u64 u64, bitrev_ctz_each_u128 u128);
