//! Instantiates every public function of `bitrev` for every `Word`, so that all of it shows in the LLVM IR.

use core::hint::black_box as used;
use core::mem::MaybeUninit;

use bitrev::{BitOrder, Bitmap, Error, Word, gpu, lanes, small_stack, soft, uninit};

fn generic<T: Word>(x: T, bits: u32, data: &mut [T], source: &[T], array: &mut [T; 64]) -> Result<(), Error> {
    used((bitrev::brev(x), bitrev::brev_low(x, bits), bitrev::checked_brev_low(x, bits)));
    used((bitrev::ctz(x), bitrev::clz(x), bitrev::popc(x), bitrev::ffs(x)));
    used((bitrev::popc_below(x, bits), bitrev::nth_one(x, bits), gpu::swizzle::<T>(bits, bits)));
    used((lanes::brev([x; 19]), lanes::ctz([x; 19])));

    let tiles = gpu::Tiles::<T>::new(bits)?;
    tiles.load(tiles.blocks(), bits, |index, slot| _ = used((index, slot)));
    tiles.store(bits, bits, |index, slot| _ = used((index, slot)));

    bitrev::brev_each(data);
    bitrev::ctz_each(data);
    bitrev::brev_each_into(source, data)?;
    bitrev::ctz_each_into(source, data)?;

    bitrev::permute(data)?;
    bitrev::permute_into(source, data)?;
    bitrev::permute_rows(data, bits as usize)?;
    bitrev::permute_chunks(data, bits as usize)?;
    bitrev::permute_rows_into(source, data, bits as usize)?;
    bitrev::permute_chunks_into(source, data, bits as usize)?;
    bitrev::permute_digits(data, &[bits as usize, source.len()])?;
    bitrev::permute_array(array);
    small_stack::permute(data)?;
    small_stack::permute_into(source, data)?;
    small_stack::permute_rows(data, bits as usize)?;
    small_stack::permute_chunks(data, bits as usize)?;
    small_stack::permute_rows_into(source, data, bits as usize)?;
    small_stack::permute_chunks_into(source, data, bits as usize)?;
    iterate(bitrev::swap_pairs(data.len())?);

    let fresh = &mut [MaybeUninit::uninit(); 4];
    uninit::brev_each_into(source, fresh)?;
    uninit::ctz_each_into(source, fresh)?;
    uninit::permute_into(source, fresh)?;
    uninit::permute_rows_into(source, fresh, bits as usize)?;
    uninit::permute_chunks_into(source, fresh, bits as usize)?;

    bitrev::brev_range(data, bits as usize, source.len())?;
    methods(Bitmap::new(source, bits as usize, data.len())?, data.len())?;
    methods(Bitmap::from_array(array), data.len())?;
    methods(Bitmap::from_words(source)?.msb_first(), data.len())
}

fn methods<T: Word, O: BitOrder>(bitmap: Bitmap<T, O>, at: usize) -> Result<(), Error> {
    used((bitmap.count_ones(), bitmap.count_zeros(), bitmap.get(at), bitmap.slice(1..at)?.is_empty()));
    used((bitmap.next_one(at), bitmap.next_zero(at), bitmap.prev_one(at), bitmap.prev_zero(at)));
    used((bitmap.len(), bitmap.positions_into_uninit(&mut [MaybeUninit::<u32>::uninit()])?));
    used(bitmap.next_zero_run(at, at));
    iterate(bitmap.ones());
    iterate(bitmap.zeros());
    iterate(bitmap.runs());
    used((bitmap.ones().fill(1, &mut [0_i32])?, bitmap.zeros().fill(1, &mut [0_i64])?));
    used((bitmap.positions_into(&mut [0_u16])?, bitmap.positions_into(&mut [0_u32])?));
    used((bitmap.positions_into(&mut [0_u64])?, bitmap.positions_into(&mut [0_usize])?));
    used((
        bitmap.filter_into(&[0_u8], &mut [0])?,
        bitmap.filter_into_uninit(&[0_u128], &mut [MaybeUninit::uninit()])?,
    ));
    Ok(())
}

/// The methods that an iterator is likely to override.
fn iterate(mut items: impl Iterator + Clone) {
    used((items.next(), items.size_hint(), items.nth(3), items.clone().count(), items.clone().last()));
    items.for_each(|item| drop(used(item)));
}

macro_rules! soft {
    ($($($unary:ident)+, $($binary:ident)+;)+) => {$(
        $(used(soft::$unary(1));)+
        $(used(soft::$binary(1, 1));)+
    )+};
}

#[unsafe(no_mangle)]
fn every_function() {
    macro_rules! instantiate {
        ($($word:ty)+) => { $(used(generic::<$word> as fn(_, _, _, _, _) -> _);)+ };
    }
    instantiate!(u8 i8 u16 i16 u32 i32 u64 i64 u128 i128 usize isize);
    soft! {
        brev_u8 ctz_u8 clz_u8 popc_u8 ffs_u8, brev_low_u8 popc_below_u8 nth_one_u8;
        brev_u16 ctz_u16 clz_u16 popc_u16 ffs_u16, brev_low_u16 popc_below_u16 nth_one_u16;
        brev_u32 ctz_u32 clz_u32 popc_u32 ffs_u32, brev_low_u32 popc_below_u32 nth_one_u32;
        brev_u64 ctz_u64 clz_u64 popc_u64 ffs_u64, brev_low_u64 popc_below_u64 nth_one_u64;
        brev_u128 ctz_u128 clz_u128 popc_u128 ffs_u128, brev_low_u128 popc_below_u128 nth_one_u128;
        brev_usize ctz_usize clz_usize popc_usize ffs_usize, brev_low_usize popc_below_usize nth_one_usize;
    }
}
