//! Counts `permute_array` beside a table of pairs, and `permute` beside `permute_array`, at each usual length.

#![no_std]
#![no_main]

use core::mem::MaybeUninit;

use bitrev_firmware::count::{Buffer, Comparison, Probe};
use bitrev_firmware::peers::{FourSwaps, permute_by_table, table_len, table_of_pairs};

const LONGEST: usize = if cfg!(target_pointer_width = "16") { 256 } else { 4096 };
type Signal = Buffer<{ 2 * LONGEST + 1 }>;

extern "C" fn permute_array<E, const N: usize>(data: *mut u8, _: u32) {
    // SAFETY: the buffer holds `N` elements.
    bitrev::permute_array::<E, N>(unsafe { &mut *data.cast() });
}

extern "C" fn permute<E>(data: *mut u8, len: u32) {
    // SAFETY: the buffer holds `len` elements.
    _ = bitrev::permute::<E>(unsafe { core::slice::from_raw_parts_mut(data.cast(), len as usize) });
}

/// `probes` are `permute`, `permute_array` and the table's.
#[inline(never)]
fn measure(
    signal: &mut Signal,
    subject: &'static str,
    offset: usize,
    len: usize,
    probes: [Probe<*mut u8, ()>; 3],
) {
    let [slice, array, table] = probes;
    for (operation, peer, probes) in
        [("permute_array", "table", [array, table]), ("permute", "permute_array", [slice, array])]
    {
        let comparison = Comparison { operation, subject, len, peer, probes };
        comparison.announce(1);
        comparison.run(signal.at(offset), len as u32);
    }
}

macro_rules! lengths {
    ($signal:ident, $($len:literal)+) => {$(
        lengths!($signal, $len, "[i16; 2]", 0, [i16; 2], [u16; 2]);
        lengths!($signal, $len, "[i16; 2] off a word", 2, [i16; 2], [u16; 2]);
        lengths!($signal, $len, "u32", 0, u32, [u32; 1]);
        lengths!($signal, $len, "[i32; 2]", 0, [i32; 2], [u32; 2]);
        lengths!($signal, $len, "[f32; 2]", 0, [f32; 2], [u32; 2]);
    )+};
    ($signal:ident, $len:literal, $subject:literal, $offset:literal, $element:ty, $lanes:ty) => {{
        extern "C" fn by_table(data: *mut u8, _: u32) {
            static TABLE: [FourSwaps; table_len($len)] = table_of_pairs($len, size_of::<$lanes>());
            // SAFETY: the buffer holds the elements that the table is made for.
            unsafe { permute_by_table(data.cast::<$lanes>(), &TABLE) };
        }
        measure($signal, $subject, $offset, $len, [permute::<$element>, permute_array::<$element, $len>, by_table]);
        $signal.assert_unchanged($len * size_of::<$element>() / 4 + 1);
    }};
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let mut memory = MaybeUninit::uninit();
    let signal = Signal::fill(&mut memory);
    lengths!(signal, 64 128 256);
    #[cfg(target_pointer_width = "32")]
    lengths!(signal, 512 1024 2048 4096);
    bitrev_firmware::finish()
}
