//! The plan by itself, for shapes that are too many or too large to run.

use bitrev::internals::permute::class;
use bitrev::internals::permute::plan::{Method, Shape, plan};
use bitrev::internals::permute::tuning::*;

use crate::support::paths;

#[cfg(not(target_family = "wasm"))]
fn shape(size: usize, bytes: usize, in_place: bool) -> Shape {
    let bits = (bytes / size).ilog2();
    Shape { size, bits, whole_bytes: size << bits, in_place, address: 16, share_bits: 0 }
}

#[test]
#[cfg(not(target_family = "wasm"))]
fn the_method_changes_at_each_threshold() {
    for level in paths() {
        let method = |shape: Shape| plan(level, class::<u8>(shape.size), shape).method;
        assert!(matches!(method(shape(16, CACHED_BYTES, true)), Method::Cached(_)));
        assert!(matches!(method(shape(16, CACHED_BYTES, false)), Method::Direct(_)));
        assert!(
            matches!(method(shape(16, FAR_BYTES / 2, true)), Method::Direct(tiling) if !tiling.prefetches)
        );
        assert!(matches!(method(shape(16, FAR_BYTES, true)), Method::Staged(tiling, _) if tiling.prefetches));
        assert!(matches!(method(shape(MAX_NEAR_STAGED_SIZE, FAR_BYTES / 2, true)), Method::Staged(..)));
        assert!(matches!(method(shape(MAX_FAR_STAGED_SIZE + 1, FAR_BYTES, true)), Method::Direct(_)));
        let shared = Shape { share_bits: 1, ..shape(MAX_SHARED_TILED_SIZE + 1, FAR_BYTES, true) };
        assert_eq!(method(shared), Method::Slabs);
    }
}

#[test]
fn every_tiling_fits_its_matrix_and_the_stack() {
    let sizes = (1..=MAX_STREAMED_SIZE + 1).chain([*GATHERED_SIZES.end(), MAX_SHARED_TILED_SIZE, 1 << 20]);
    for (level, size) in paths().into_iter().flat_map(|level| sizes.clone().map(move |size| (level, size))) {
        for bits in 0..usize::BITS - 22 {
            for (in_place, share_bits) in [(true, 0), (false, 0), (false, 2), (true, 10), (false, 10)] {
                let whole_bytes = FAR_BYTES.max(size << bits);
                let shape = Shape { size, bits, whole_bytes, in_place, address: 16, share_bits };
                // Threads take short permutations whole.
                if share_bits > 0 && size << bits <= CACHED_BYTES {
                    continue;
                }
                let plan = plan(level, class::<u8>(size), shape);
                let (tiling, fits) = match plan.method {
                    Method::Cached(_) | Method::Slabs => continue,
                    Method::Direct(tiling) => (tiling, true),
                    Method::Staged(tiling, staging) => {
                        (tiling, staging.pitch << tiling.row_bits <= BUFFER_BYTES)
                    }
                    Method::Gathered(tiling) => (tiling, size << tiling.row_bits <= MAX_GATHERED_RUN),
                };
                let nested =
                    [tiling.band_bits, tiling.row_bits, tiling.column_bits, tiling.group_bits, bits / 2];
                let listed = tiling.group_bits - tiling.band_bits <= MAX_GROUP_BANDS_BITS;
                assert!(
                    fits && nested.is_sorted() && listed && tiling.spare_bands <= MAX_SPARE_BANDS,
                    "{shape:?}: {plan:?}"
                );
            }
        }
    }
}
