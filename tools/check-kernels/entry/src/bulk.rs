//! Each thread checks the bulk functions on words of its own.

use bitrev_check_kernels::bulk::{self as contract, Trial, Trials, WORDS};
use bitrev_conformance::{Int, bulk};
use bitrev_device::{kernel, thread};

#[inline(always)]
fn run<W: Int>(Trial { words, scratch, positions, view, shape, passed }: &mut Trial<W>) {
    let (offset, len, viewed) = (view[0] as usize, view[1] as usize, WORDS / size_of::<W>());
    passed[0] = bulk::lsb_first(&words[..viewed], offset, len, positions).is_ok().into();
    passed[1] = bulk::msb_first(&words[..viewed], offset, len, positions).is_ok().into();
    passed[2] = bulk::range(&words[..viewed], offset, len, &mut scratch[..viewed]).is_ok().into();
    let (len, parts) = (shape[0] as usize, shape[1] as usize);
    passed[3] = bulk::destinations(&words[..len], parts, &mut scratch[..len]).is_ok().into();
    passed[4] = bulk::all_others(&words[..len], parts, &mut scratch[..len]).is_ok().into();
}

macro_rules! bulk_kernels {
    ($($name:ident $word:ty),+) => {$(
        kernel! {
            fn $name(trials: Trials<$word>) {
                // SAFETY: the launcher passes a trial for each thread.
                run(unsafe { &mut *trials.trials.add(thread() as usize) });
            }
        }
    )+};
}

bulk_kernels!(bulk_u8 u8, bulk_i8 i8, bulk_u16 u16, bulk_i16 i16, bulk_u32 u32, bulk_i32 i32, bulk_u64 u64,
    bulk_i64 i64, bulk_u128 u128, bulk_i128 i128, bulk_usize usize, bulk_isize isize);
