//! Calls each operation of `bitrev` and its twin in `core` between marks, at which `cargo xtask count` reads the
//! emulator's count of executed instructions.
//!
//! Each message names an operation and says on how many inputs it is about to run. An input takes three timed
//! calls: a function that is one return instruction, `bitrev`'s, and `core`'s.

#![no_std]
#![no_main]
#![cfg_attr(target_pointer_width = "16", feature(asm_experimental_arch))]

use core::arch::{asm, naked_asm};
use core::hint::black_box;
use core::mem::MaybeUninit;

use bitrev_conformance::{Int, compare};

type Probe<T, R> = extern "C" fn(T, u32) -> R;

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn mark() {
    // SAFETY: it does nothing, but keeps the calls.
    unsafe { asm!("nop") };
}

#[unsafe(naked)]
extern "C" fn only_return() {
    #[cfg(target_arch = "arm")]
    naked_asm!("bx lr");
    #[cfg(not(target_arch = "arm"))]
    naked_asm!("ret");
}

/// All three calls take the same instructions here, so the first one gives what to subtract.
#[inline(never)]
fn timed<T, R>(probe: Probe<T, MaybeUninit<R>>, input: T, bits: u32) -> MaybeUninit<R> {
    mark();
    let result = probe(input, bits);
    mark();
    result
}

/// `bitrev`'s result and `core`'s.
fn time_both<T: Copy, R>(probes: [Probe<T, R>; 2], input: T, bits: u32) -> [R; 2] {
    let call = |address: *const ()| {
        // SAFETY: on these targets the caller removes the arguments, so any may be passed to a function that
        // ignores them. `MaybeUninit<R>` is returned as `R` is, and may be left unwritten.
        let probe: Probe<T, MaybeUninit<R>> = unsafe { core::mem::transmute(black_box(address)) };
        timed(probe, input, bits)
    };
    call(only_return as _);
    // SAFETY: a probe returns a value.
    probes.map(|probe| unsafe { MaybeUninit::<R>::assume_init(call(probe as _)) })
}

/// Runs on a dense and a sparse value with each count of trailing zeros, or of leading zeros if `from_top`.
#[inline(never)]
fn measure<T: Int, R: Int>(name: &str, probes: [Probe<T, R>; 2], from_top: bool) {
    defmt::println!("{=str} {=u32}", name, 2 * (T::BITS + 1));
    let dense = T::from_bits(0xdead_beef_cafe_babe_8123_4567_89ab_cdef);
    for mut input in [dense, T::from_bits(if from_top { 1 << (T::BITS - 1) } else { 1 })] {
        for bits in 0..=T::BITS {
            let [ours, cores] = time_both(probes, input, bits);
            if let Err(mismatch) = compare(ours, Some(cores), Some(ours)) {
                defmt::panic!("wrong result at step {=u32}: {:#x}", bits, mismatch);
            }
            input = if from_top { input.drop_low_bit() } else { input.push_low_bit(false) };
        }
    }
}

/// The name `NAME` and the functions `bitrev.NAME` and `core.NAME`, whose sizes are read from the symbol table.
macro_rules! probes {
    ($name:expr, |$x:ident: $input:ty, $bits:pat_param| -> $result:ty, $ours:expr, $cores:expr) => {{
        #[unsafe(export_name = concat!("bitrev.", $name))]
        extern "C" fn ours($x: $input, $bits: u32) -> $result {
            $ours
        }
        #[unsafe(export_name = concat!("core.", $name))]
        extern "C" fn cores($x: $input, $bits: u32) -> $result {
            $cores
        }
        ($name, [ours as Probe<$input, $result>, cores])
    }};
}

macro_rules! scalars {
    ($($word:ty),+) => {
        $(scalars!(brev $word, |x, _| -> $word, bitrev::brev(x), x.reverse_bits());)+
        $(scalars!(ctz $word, |x, _| -> u32, bitrev::ctz(x), x.trailing_zeros());)+
        $(scalars!(clz $word, |x, _| -> u32, bitrev::clz(x), x.leading_zeros());)+
        $(scalars!(popc $word, |x, _| -> u32, bitrev::popc(x), x.count_ones());)+
        $(scalars!(ffs $word, |x, _| -> u32, bitrev::ffs(x), if x == 0 { 0 } else { x.trailing_zeros() + 1 });)+
        $(scalars!(
            checked_brev_low $word, |x, bits| -> $word,
            bitrev::checked_brev_low(x, bits).unwrap_or(0),
            <$word>::BITS.checked_sub(bits).map(|unused| x.reverse_bits().unbounded_shr(unused)).unwrap_or(0)
        );)+
    };
    ($op:ident $word:ty, |$x:ident, $bits:pat_param| -> $result:ty, $ours:expr, $cores:expr) => {
        let (name, probes) =
            probes!(concat!(stringify!($op), "_", stringify!($word)), |$x: $word, $bits| -> $result, $ours, $cores);
        measure(name, probes, matches!(stringify!($op), "clz"));
    };
}

#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
struct Complex {
    re: i16,
    im: i16,
}

const POINTS: usize = 256;
type Signal = [Complex; POINTS];

/// What firmware writes without this crate.
#[inline(always)]
fn permute_by_reverse_bits(data: &mut Signal) {
    for i in 0..POINTS {
        let j = i.reverse_bits() >> (usize::BITS - POINTS.ilog2());
        if i < j {
            data.swap(i, j);
        }
    }
}

/// Runs at both alignments that the element type allows.
fn measure_permutation((name, probes): (&str, [Probe<*mut Signal, ()>; 2])) {
    #[repr(align(4))]
    struct Aligned([i16; 2 * POINTS + 1]);

    defmt::println!("{=str} 2", name);
    let mut buffer = Aligned(core::array::from_fn(|index| index as i16));
    for start in 0..2 {
        time_both(probes, buffer.0[start..].as_mut_ptr().cast(), POINTS as u32);
        let restored = buffer.0.iter().enumerate().all(|(index, &part)| part == index as i16);
        defmt::assert!(restored, "wrong result: the second permutation did not undo the first");
    }
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    scalars!(u8, u16, u32, u64, u128);

    fn signal<'a>(data: *mut Signal) -> &'a mut Signal {
        // SAFETY: `measure_permutation` lends an aligned buffer of this size for the call.
        unsafe { &mut *data }
    }
    measure_permutation(probes!(
        "permute_array_256",
        |data: *mut Signal, _| -> (),
        bitrev::permute_array(signal(data)),
        permute_by_reverse_bits(signal(data))
    ));
    // Here only `core`'s side knows the length when it is compiled.
    measure_permutation(probes!(
        "permute_256",
        |data: *mut Signal, _len| -> (),
        _ = signal(data).get_mut(.._len as usize).map(bitrev::permute),
        permute_by_reverse_bits(signal(data))
    ));
    bitrev_firmware::finish()
}
