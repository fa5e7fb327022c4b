//! `bitrev::gpu`, with loops in place of the threads.

use bitrev::Error;
use bitrev::gpu::{Tiles, swizzle};
use bitrev_conformance::{for_each_int, oracle};

/// The turns that shared memory takes for a warp's elements, if it serves at most 128 bytes in each.
fn turns(size: usize, slots: &[usize]) -> usize {
    let access = (1 << size.trailing_zeros()).min(16);
    let in_one_group = |group: &[usize]| {
        let mut words: Vec<_> = group.iter().map(|slot| slot * size / 4).collect();
        words.sort();
        words.dedup();
        (0..32).map(|bank| words.iter().filter(|&word| word % 32 == bank).count()).max().unwrap()
    };
    slots.chunks((128 / access).min(32)).map(in_one_group).max().unwrap()
}

#[test]
fn swizzle_is_one_to_one_on_every_range() {
    for_each_int!(T in [(), u8, u16, [u8; 3], u32, u64, [u32; 3], u128, [u128; 2], [u128; 4], [u128; 8], [u8; 1000]] => {
        for bits in 0..=14 {
            let mut slots: Vec<_> = (0..1 << bits).map(|index| swizzle::<T>(index, bits)).collect();
            slots.sort();
            assert!(slots.into_iter().eq(0..1 << bits), "{} bytes, {bits} bits", size_of::<T>());
        }
        // It only exchanges elements within a line, however long the range.
        for bits in [31, 32, 33, u32::MAX] {
            assert_eq!(swizzle::<T>(swizzle::<T>(0x7654_3210, bits), bits), 0x7654_3210);
        }
    });
}

#[test]
fn swizzle_has_no_conflict_in_either_order() {
    for_each_int!(T in [u8, u16, u32, u64, [u32; 3], u128, [u64; 3], [u128; 2]] => for bits in 5..=15 {
        let most = if size_of::<T>() == 32 { 2 } else { 1 };
        for first in (0..1 << bits).step_by(32) {
            for order in [|index, _| index, oracle::permuted_index] {
                let slot = |index| swizzle::<T>(order(index, 1 << bits) as u32, bits) as usize;
                let slots: Vec<_> = (first..first + 32).map(slot).collect();
                assert!(turns(size_of::<T>(), &slots) <= most, "{} bytes, {bits} bits: {slots:?}", size_of::<T>());
            }
        }
    });
}

/// Each thread's calls, as (index, slot).
fn calls<T>(tiles: Tiles<T>, block: u32, is_store: bool) -> Vec<Vec<(usize, usize)>> {
    let of_thread = |thread| {
        let mut calls = Vec::new();
        let note = |index, slot| calls.push((index, slot));
        if is_store {
            tiles.store(block, thread, note)
        } else {
            tiles.load(block, thread, note)
        }
        calls
    };
    (0..Tiles::<T>::THREADS).map(of_thread).collect()
}

/// Checks that a block permutes what it loads, and gives those indices.
fn check_block<T>(bits: u32, block: u32) -> Vec<usize> {
    let (tiles, case) =
        (Tiles::<T>::new(bits).unwrap(), format!("{} bytes, {bits} bits, block {block}", size_of::<T>()));
    let mut shared = vec![None; Tiles::<T>::SHARED_LEN];
    let [loads, stores] = [false, true].map(|is_store| calls(tiles, block, is_store).concat());
    for &(index, slot) in &loads {
        assert_eq!(shared[slot].replace(index), None, "{case}: slot {slot}");
    }
    for &(index, slot) in &stores {
        assert_eq!(shared[slot], Some(oracle::brev_low(index, bits)), "{case}: index {index}");
    }
    let [loaded, stored] = [loads, stores].map(|mut calls| {
        calls.sort();
        calls.into_iter().map(|(index, _)| index).collect::<Vec<_>>()
    });
    assert!(loaded == stored, "{case}");
    loaded
}

macro_rules! for_each_element {
    ($alias:ident => $body:expr) => {
        for_each_int!($alias in [(), u8, u16, [u8; 3], u32, [u8; 5], [u16; 3], u64, [u32; 3], u128, [u32; 5], [u128; 2],
            [u128; 3], [u8; 100], [u128; 16], [u8; 1500], [u8; 5000], [u8; 24 << 10]] => $body)
    };
}

#[test]
fn the_blocks_permute_every_element_once() {
    for_each_element!(T => {
        assert!(Tiles::<T>::SHARED_LEN * size_of::<T>() <= 48 << 10 && (1..=256).contains(&Tiles::<T>::THREADS));
        for bits in (0..=17).filter(|&bits| Tiles::<T>::new(bits).unwrap().blocks() <= 1024) {
            let blocks = 0..Tiles::<T>::new(bits).unwrap().blocks();
            let mut indices: Vec<_> = blocks.flat_map(|block| check_block::<T>(bits, block)).collect();
            indices.sort();
            assert!(indices.into_iter().eq(0..1 << bits), "{} bytes, {bits} bits", size_of::<T>());
        }
    });
}

#[test]
fn no_tile_of_a_long_permutation_comes_up_twice() {
    for_each_int!(T in [u32, u64] => for bits in 18..=28 {
        let (tiles, mut firsts) = (Tiles::<T>::new(bits).unwrap(), Vec::new());
        (0..tiles.blocks()).for_each(|block| tiles.load(block, 0, |index, _| firsts.push(index)));
        firsts.sort();
        firsts.dedup();
        assert_eq!(firsts.len() * Tiles::<T>::THREADS as usize, 1 << bits);
    });
}

#[test]
fn the_longest_permutations_are_right_and_longer_ones_are_refused() {
    for_each_element!(T => {
        let Err(error @ Error::GridTooLarge { bits: u32::MAX, max_bits, .. }) = Tiles::<T>::new(u32::MAX) else { panic!() };
        assert!(error.to_string().ends_with(&format!("in one launch: the most is 2^{max_bits}")));
        assert!(Tiles::<T>::new(max_bits + 1).is_err());
        let most_blocks = Tiles::<T>::new(max_bits).unwrap().blocks();
        assert!(most_blocks == 1 << 30 || max_bits == usize::BITS);
        for bits in [max_bits - 1, max_bits] {
            let last = Tiles::<T>::new(bits).unwrap().blocks() - 1;
            for block in [0, last / 3, last] {
                assert!(!check_block::<T>(bits, block).is_empty());
            }
        }
    });
}

#[test]
fn nothing_is_done_beyond_the_launch() {
    for bits in [0, 10, 20] {
        let tiles = Tiles::<u32>::new(bits).unwrap();
        for (block, thread) in [(tiles.blocks(), 0), (0, Tiles::<u32>::THREADS), (u32::MAX, u32::MAX)] {
            tiles.load(block, thread, |index, _| panic!("loaded {index}"));
            tiles.store(block, thread, |index, _| panic!("stored {index}"));
        }
    }
}

#[test]
fn warps_move_whole_sectors_with_no_conflict() {
    for_each_int!(T in [u8, u16, u32, u64, [u32; 3], u128, [u128; 2]] => for bits in 5..=15 {
        let (tiles, size) = (Tiles::<T>::new(bits).unwrap(), size_of::<T>());
        for is_store in [false, true] {
            for warp in calls(tiles, tiles.blocks() - 1, is_store).chunks(32) {
                for step in 0..warp[0].len() {
                    let (indices, slots): (Vec<_>, Vec<_>) = warp.iter().map(|calls| calls[step]).unzip();
                    let is_whole = |run: &[usize]| (run[0] * size).is_multiple_of(32) && (run.len() * size).is_multiple_of(32);
                    assert!(indices.chunk_by(|a, b| a + 1 == *b).all(is_whole), "{size} bytes: {indices:?}");
                    assert!(turns(size, &slots) <= if size == 32 { 2 } else { 1 }, "{size} bytes, {bits} bits: {slots:?}");
                }
            }
        }
    });
}
