//! Element-wise kernels. These are public: names and parameters are stable, and any launch shape is right.

use core::mem::transmute_copy;

use bitrev::{Word, lanes};
use bitrev_abi::VECTOR_BYTES;
use bitrev_abi::each::{self as contract, Each, VECTORS_PER_THREAD};
use bitrev_device::{Place, Unit, Vector, kernel};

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
    let skip = if N == 1 { 0 } else { (source as usize).wrapping_sub(destination as usize) % VECTOR_BYTES };
    let margin = if skip == 0 { 0 } else { N };
    let head = len.min((destination as usize).wrapping_neg() % VECTOR_BYTES / size_of::<T>() + margin);
    let vectors = (len - head).saturating_sub(margin) / N;

    let from = source.wrapping_add(head).wrapping_byte_sub(skip).cast::<Vector>();
    let to = destination.wrapping_add(head).cast::<Vector>();
    // SAFETY: the indices are below `vectors`, so every access is aligned and within its slice, and a vector
    // and its lanes are the same plain bytes.
    unsafe {
        let store = |index: usize, vector: Vector| {
            transmute_copy::<_, Vector>(&map_lanes(transmute_copy(&vector))).store(to.add(index))
        };
        if skip == 0 {
            for_each_vector::<_, VECTORS_PER_THREAD>(
                &place,
                vectors,
                |index| Vector::load(from.add(index)),
                store,
            );
        } else {
            let load = |index: usize| (Vector::load(from.add(index)), Vector::load(from.add(index + 1)));
            let store = |index, (low, high): (Vector, Vector)| store(index, low.straddle(high, skip as u32));
            for_each_vector::<_, { VECTORS_PER_THREAD / 2 }>(&place, vectors, load, store);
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

/// Each block takes adjacent vectors, so that its accesses coalesce, and then strides by the grid.
#[inline(always)]
fn for_each_vector<V: Copy + Default, const BATCH: usize>(
    place: &Place,
    vectors: usize,
    load: impl Fn(usize) -> V,
    store: impl Fn(usize, V),
) {
    let step = place.threads_per_block;
    let mut first = place.block * step * BATCH + place.thread;
    while first + (BATCH - 1) * step < vectors {
        let mut loaded = [V::default(); BATCH];
        for (slot, value) in loaded.iter_mut().enumerate() {
            *value = load(first + slot * step);
        }
        for (slot, &value) in loaded.iter().enumerate() {
            store(first + slot * step, value);
        }
        first += place.grid_threads() * BATCH;
    }
    // What is left is less than one batch.
    while first < vectors {
        store(first, load(first));
        first += step;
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
