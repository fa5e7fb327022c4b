//! WebAssembly's stack has no guard page, and is often small. No call may take more than 4 KiB of it.

#![cfg(target_family = "wasm")]

use std::hint::black_box;

use bitrev::Bitmap;

const MAX_BYTES: usize = 4 << 10;
const PAINTED_BYTES: usize = 64 << 10;
const PAINT: u8 = 0xa5;

/// Paints the stack below the caller's frame, and gives the lowest address of that.
#[inline(never)]
fn paint() -> usize {
    black_box(&mut [PAINT; PAINTED_BYTES]).as_ptr().expose_provenance()
}

/// The bytes of stack that a call takes.
#[inline(never)]
fn measure(call: &mut dyn FnMut()) -> usize {
    let lowest = paint();
    black_box(call)();
    // SAFETY: the stack lies in the module's one memory, all of which is readable.
    let is_paint =
        |offset| unsafe { std::ptr::with_exposed_provenance::<u8>(lowest + offset).read_volatile() } == PAINT;
    PAINTED_BYTES - (0..PAINTED_BYTES).take_while(|&offset| is_paint(offset)).count()
}

fn check<T>(name: &str, mut call: impl FnMut() -> T) {
    let used = measure(&mut || drop(black_box(call())));
    assert!(used <= MAX_BYTES, "{name} takes {used} bytes");
}

fn permutations<const SIZE: usize>() {
    for bytes in [1 << 8, 1 << 14, 1 << 17, 1 << 23] {
        let len = usize::div_ceil(bytes, SIZE).next_power_of_two();
        let (source, mut data) = (vec![0; len * SIZE], vec![0_u8; len * SIZE]);
        let name = |function| format!("{function} of {len} times {SIZE} bytes");
        check(&name("permute_rows"), || bitrev::permute_rows(&mut data, SIZE));
        check(&name("permute_rows_into"), || bitrev::permute_rows_into(&source, &mut data, SIZE));
        let (source, data) = (source.as_chunks::<SIZE>().0, data.as_chunks_mut::<SIZE>().0);
        check(&name("permute"), || bitrev::permute(data));
        check(&name("permute_into"), || bitrev::permute_into(source, data));
        check(&name("permute_chunks"), || bitrev::permute_chunks(data, len.div_ceil(2)));
    }
}

#[test]
fn permutations_of_every_kind() {
    permutations::<1>();
    permutations::<4>();
    permutations::<8>();
    permutations::<12>();
    permutations::<32>();
    permutations::<8192>();
}

#[test]
fn bitmaps_and_buffers() {
    let (mut words, values, mut output) = (vec![0x1234_5678_u32; 1000], vec![1_u32; 31_990], vec![0; 31_990]);
    check("brev_each", || bitrev::brev_each(&mut words));
    check("brev_range", || bitrev::brev_range(&mut words, 3, 31_990));
    let bitmap = Bitmap::new(&words, 3, 31_990).unwrap();
    check("positions_into", || bitmap.positions_into(&mut output));
    check("filter_into", || bitmap.filter_into(&values, &mut output));
    check("the iterators", || (bitmap.ones().sum::<usize>(), bitmap.zeros().nth(999), bitmap.runs().count()));
}

#[test]
fn the_paint_shows_a_large_frame() {
    assert!(measure(&mut || _ = black_box(&mut [0_u8; 2 * MAX_BYTES])) > MAX_BYTES);
}
