//! Reports the stack that each function takes, with all that it calls.

#![no_std]
#![no_main]

use core::any::type_name;
use core::hint::black_box;
use core::mem::MaybeUninit;

use bitrev::{BitOrder, Bitmap, Word, gpu, lanes, uninit};

const PAINT: u32 = 0x5ac3_a53c;
const PAINTED_WORDS: usize = 2048;
/// Left alone for the calls that paint and read, which an unoptimised build does not inline.
const SPARED_WORDS: usize = 64;

/// Paints the unused stack, calls `job`, and reports how far down the paint is gone.
#[inline(never)]
fn measure(call: &str, subject: &str, job: &mut dyn FnMut()) {
    let top: *mut u32;
    // SAFETY: no interrupt is enabled, so nothing else uses the memory below the stack pointer.
    let bytes = unsafe {
        #[cfg(target_arch = "arm")]
        core::arch::asm!("mov {}, sp", out(reg) top);
        #[cfg(target_arch = "riscv32")]
        core::arch::asm!("mv {}, sp", out(reg) top);
        // Only linted there.
        #[cfg(target_pointer_width = "16")]
        {
            top = black_box(core::ptr::null_mut());
        }
        for depth in SPARED_WORDS..=PAINTED_WORDS {
            top.wrapping_sub(depth).write_volatile(PAINT);
        }
        job();
        let mut depth = PAINTED_WORDS;
        while depth > SPARED_WORDS && top.wrapping_sub(depth).read_volatile() == PAINT {
            depth -= 1;
        }
        4 * depth
    };
    defmt::println!("{=usize}|{=str} on {=str}", bytes, call, subject);
}

macro_rules! measure {
    ($subject:ty: $($call:expr),+ $(,)?) => {
        $(measure(stringify!($call), type_name::<$subject>(), &mut || _ = black_box($call));)+
    };
}

fn permutations<T: Copy>(element: T) {
    let (source, data, fresh) = (&[element; 256], &mut [element; 256], &mut [MaybeUninit::uninit(); 256]);
    measure!(T:
        bitrev::permute_array(data),
        bitrev::permute(data),
        bitrev::permute(&mut data[1..129]),
        bitrev::permute(&mut data[..8]),
        bitrev::permute_rows(data, 2),
        bitrev::permute_rows(&mut data[..192], 3),
        bitrev::permute_chunks(data, 64),
        bitrev::permute_digits(data, &[4, 8, 8]),
        bitrev::permute_digits(data, &[2, 64, 2]),
        bitrev::permute_into(source, data),
        bitrev::permute_rows_into(source, data, 2),
        bitrev::permute_chunks_into(source, data, 64),
        uninit::permute_chunks_into(source, fresh, 64),
        bitrev::swap_pairs(256).map(Iterator::last),
        gpu::swizzle::<T>(5, 8),
        gpu::Tiles::<T>::new(12).map(|tiles| tiles.load(0, 1, |index, slot| _ = black_box((index, slot)))),
    );
}

fn words<W: Word>(zero: W, x: W) {
    let (source, data) = (&[zero, zero, zero, zero, zero, x, x, zero, x], &mut [x; 9]);
    measure!(W:
        bitrev::brev_low(x, 5),
        (bitrev::ctz(x), bitrev::clz(x), bitrev::popc(x), bitrev::ffs(x)),
        (bitrev::popc_below(x, 7), bitrev::nth_one(x, 1), bitrev::nth_one(x, 7)),
        (lanes::brev([x; 4]), lanes::ctz([x; 4])),
        bitrev::brev_each(data),
        bitrev::ctz_each(data),
        bitrev::brev_each_into(source, data),
        bitrev::ctz_each_into(source, data),
        bitrev::brev_range(data, 3, 66),
        bitrev::brev_range(data, 3, 4),
    );
    let view = defmt::unwrap!(Bitmap::new(source, 1, 8 * size_of_val(source) - 2));
    bitmaps(view);
    bitmaps(view.msb_first());
}

fn bitmaps<W: Word, O: BitOrder>(view: Bitmap<W, O>) {
    let positions = &mut [0_u16; 64];
    measure!((W, O):
        view.count_zeros(),
        view.next_one(0),
        view.next_zero(0),
        view.prev_one(usize::MAX),
        view.next_zero_run(2, 8 * 5 * size_of::<W>()),
        view.positions_into(positions),
        view.slice(0..64).and_then(|view| view.filter_into(&[7; 64], positions)),
        view.ones().fill(0, positions),
        view.ones().next(),
        view.ones().next_back(),
        view.ones().nth(3),
        view.ones().count(),
        view.zeros().fold(0, usize::wrapping_add),
        view.runs().next(),
    );
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    permutations(0_u8);
    permutations([0_i16; 2]);
    permutations([0_f32; 2]);
    permutations([0_u8; 37]);
    words(0_u8, 0x5a);
    words(0_u32, 0x5a);
    words(0_u128, 0x5a);
    bitrev_firmware::finish()
}
