//! Counts the bulk functions beside the plain loops that they replace.

#![no_std]
#![no_main]

use core::mem::MaybeUninit;
use core::slice;

use bitrev_firmware::count::{Buffer, Comparison, with_second_caller};
use bitrev_firmware::peers;

const BYTES: usize = 1024;
type Data = Buffer<{ BYTES / 4 + 1 }>;
type Signal = [[i16; 2]; BYTES / 4];

/// Runs from each of `offsets`.
fn measure(data: &mut Data, comparison: &Comparison<*mut u8, ()>, offsets: &[usize]) {
    comparison.announce(offsets.len());
    for &offset in offsets {
        comparison.run(data.at(offset), comparison.len as u32);
        data.assert_unchanged(BYTES / 4 + 1);
    }
}

/// A probe whose body gets the buffer as a slice of the run-time length, or as a `Signal`.
macro_rules! probe {
    (|$data:ident: [$element:ty]| $body:expr) => {{
        extern "C" fn probe<const CALLER: u8>(start: *mut u8, len: u32) {
            // SAFETY: the buffer holds `len` elements.
            let $data: &mut [$element] = unsafe { slice::from_raw_parts_mut(start.cast(), len as usize) };
            _ = $body;
        }
        with_second_caller(probe::<0>, probe::<1>)
    }};
    (|$data:ident: Signal| $body:expr) => {{
        extern "C" fn probe<const CALLER: u8>(start: *mut u8, _: u32) {
            // SAFETY: the buffer holds a `Signal`.
            let $data: &mut Signal = unsafe { &mut *start.cast() };
            $body;
        }
        with_second_caller(probe::<0>, probe::<1>)
    }};
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let mut memory = MaybeUninit::uninit();
    let data = Data::fill(&mut memory);

    let by_core = probe!(|signal: Signal| peers::permute_by_reverse_bits(signal));
    for (operation, ours) in [
        ("permute_array", probe!(|signal: Signal| bitrev::permute_array(signal))),
        ("permute", probe!(|signal: [[i16; 2]]| bitrev::permute(signal))),
    ] {
        let probes = [ours, by_core];
        measure(
            data,
            &Comparison { operation, subject: "[i16; 2]", len: BYTES / 4, peer: "core", probes },
            &[0, 2],
        );
    }

    let probes = [
        probe!(|signal: [[i16; 2]]| bitrev::permute_rows(signal.as_flattened_mut(), 2)),
        probe!(|signal: [[i16; 2]]| bitrev::permute(signal)),
    ];
    let (operation, subject) = ("permute_rows", "rows of 2 i16");
    measure(data, &Comparison { operation, subject, len: BYTES / 4, peer: "permute", probes }, &[0, 2]);

    for (peer, theirs) in [
        ("core", probe!(|bytes: [u8]| peers::reverse_bytes_by_core(bytes))),
        ("table", probe!(|bytes: [u8]| peers::reverse_bytes_by_table(bytes))),
    ] {
        let probes = [probe!(|bytes: [u8]| bitrev::brev_each(bytes)), theirs];
        for len in [16, BYTES] {
            measure(data, &Comparison { operation: "brev_each", subject: "u8", len, peer, probes }, &[0, 1]);
        }
    }
    bitrev_firmware::finish()
}
