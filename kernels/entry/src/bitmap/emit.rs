//! The second pass.

use core::marker::PhantomData;

use bitrev_abi::WARP_THREADS;
use bitrev_abi::bitmap::{self as contract, Emit, Filter, SHARE_BYTES};
use bitrev_device::{Byte, Half, Unit, Vector, global, grid_thread, highest_one, kernel, lane, sync_warp};

use super::decode::Decoder;
use super::drain::drain;
use super::sink::{Positions, Sink, Values, Words};
use super::tree::{Leaf, ones_before};

#[inline(always)]
unsafe fn emit(Emit { segments, tree, output, capacity, total }: &Emit, sink: impl Sink) {
    let warp = grid_thread() as u32 / WARP_THREADS;
    let (share, element_bytes) = (warp % (1 << sink.share_bits()), u64::from(sink.element_bytes()));
    // Backwards, because the end of the bitmap is what the first pass left in the cache.
    let Some(index) = (segments.count - 1).checked_sub(warp >> sink.share_bits()) else { return };
    // SAFETY: the launcher passes the view and the tree that `bitmap_count` had. Writes stop at the capacity. All
    // conditions but the one for the total are the same for the whole warp.
    unsafe {
        let leaf = Leaf(u64::load(global(tree[0].add(index as usize))));
        let ones = leaf.ones();
        let busy_bits = match sink.share_bits() {
            0 => 0,
            bits => highest_one((ones * element_bytes / SHARE_BYTES).clamp(1, 1 << bits) as u32),
        };
        if (ones == 0 && warp != 0) || share >> busy_bits != 0 {
            return;
        }
        let (mut decoder, before) = (Decoder::new(segments, index, leaf), ones_before(index, tree));
        if warp == 0 && lane() == 0 {
            (before + ones).store(global(*total));
        }

        let mut address = global(*output).wrapping_add(before * element_bytes);
        let mut left = capacity.saturating_sub(before).min(ones);
        while left != 0 {
            let piece = decoder.next_piece();
            let len = left.min(piece.len.into()) as u32;
            sync_warp();
            drain(&sink, &piece, (share * len) >> busy_bits..((share + 1) * len) >> busy_bits, address);
            sync_warp();
            (address, left) = (address + u64::from(len) * element_bytes, left - u64::from(len));
        }
    }
}

macro_rules! emit_kernels {
    ($($name:ident($arguments:ident: $kind:ty) => $emit:expr, $sink:expr;)+) => {$(
        kernel! {
            fn $name($arguments: $kind) {
                // SAFETY: the launcher's promise.
                unsafe { emit($emit, $sink) }
            }
        }
    )+};
}

emit_kernels! {
    bitmap_positions_u32(arguments: Emit) => &arguments, Positions::<u32>(PhantomData);
    bitmap_positions_u64(arguments: Emit) => &arguments, Positions::<u64>(PhantomData);
    bitmap_filter_u32(filter: Filter) => &filter.emit, Words(global(filter.values));
    bitmap_filter_by_1(filter: Filter) => &filter.emit, Values::<Byte>(&filter, PhantomData);
    bitmap_filter_by_2(filter: Filter) => &filter.emit, Values::<Half>(&filter, PhantomData);
    bitmap_filter_by_4(filter: Filter) => &filter.emit, Values::<u32>(&filter, PhantomData);
    bitmap_filter_by_8(filter: Filter) => &filter.emit, Values::<u64>(&filter, PhantomData);
    bitmap_filter_by_16(filter: Filter) => &filter.emit, Values::<Vector>(&filter, PhantomData);
}
