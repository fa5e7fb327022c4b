//! The bulk functions against the oracle, with no buffer of their own, so that a microcontroller or a GPU thread
//! can run the checks. A mismatch gives the index at fault as its input.

use core::mem::MaybeUninit;

use bitrev::{BitOrder, Bitmap, Error, Ones, Position, lanes, small_stack, uninit};

use crate::scalar::{Case, Op};
use crate::{Int, Mismatch, Outcome, compare, oracle};

#[inline(always)]
fn holds(index: usize, claim: bool) -> Result<(), Mismatch> {
    compare(index, Some(1), Some(claim.into()))
}

#[inline(always)]
fn accepted<T>(result: Result<T, Error>) -> Result<T, Mismatch> {
    result.map_err(|_| Mismatch { type_name: "Error", input: 0, bits: None, expected: Some(0), actual: None })
}

fn as_uninit<T: Int>(values: &mut [T]) -> &mut [MaybeUninit<T>] {
    // SAFETY: the layout is the same, and the functions under test write only integers.
    unsafe { &mut *(core::ptr::from_mut(values) as *mut [MaybeUninit<T>]) }
}

/// Every method of a view, least significant bit first. `output` has room for `len` positions.
pub fn lsb_first<W: Int, P: Int + Position>(
    words: &[W],
    offset: usize,
    len: usize,
    output: &mut [P],
) -> Outcome {
    let view = accepted(Bitmap::from_words(words).and_then(|all| all.slice(offset..offset + len)))?;
    methods(view, |position| oracle::bit(words, offset + position, false), output)
}

/// The same, most significant bit first.
pub fn msb_first<W: Int, P: Int + Position>(
    words: &[W],
    offset: usize,
    len: usize,
    output: &mut [P],
) -> Outcome {
    let view = accepted(Bitmap::new(words, offset, len))?.msb_first();
    methods(view, |position| oracle::bit(words, offset + position, true), output)
}

fn methods<W: Int, O: BitOrder, P: Int + Position>(
    view: Bitmap<W, O>,
    bit: impl Fn(usize) -> bool,
    output: &mut [P],
) -> Outcome {
    let written = accepted(view.positions_into_uninit(as_uninit(output)))?;
    let (mut runs, mut run, mut count, mut was_set) = (view.runs(), 0..0, 0, false);
    let (mut last_one, mut last_zero) = (None, None);
    for position in 0..view.len() {
        let is_set = bit(position);
        holds(position, view.get(position) == Some(is_set))?;
        let last = if is_set { last_one.replace(position) } else { last_zero.replace(position) };
        let after = last.map_or(0, |last| last + 1);
        compare(position, Some(position), if is_set { view.next_one(after) } else { view.next_zero(after) })?;
        compare(position, last_one, view.prev_one(position))?;
        compare(position, last_zero, view.prev_zero(position))?;
        if is_set {
            compare(
                position,
                Some(position),
                written.get(count).map(|position| position.to_bits() as usize),
            )?;
            count += 1;
        }
        if is_set && !was_set {
            run = runs.next().unwrap_or_default();
            compare(position, Some(position), Some(run.start))?;
        }
        holds(position, run.contains(&position) == is_set)?;
        was_set = is_set;
    }
    let len = view.len();
    holds(len, runs.next().is_none() && run.end <= len && written.len() == count)?;
    holds(len, view.count_ones() == count && view.count_zeros() == len - count)?;
    compare(len, None, view.next_one(last_one.map_or(0, |last| last + 1)))?;
    compare(len, None, view.next_zero(last_zero.map_or(0, |last| last + 1)))?;
    filter(view, &bit)?;
    Ok(iterator(view.ones(), len, &bit, output)? + iterator(view.zeros(), len, &bit, output)?)
}

/// Filters the first bits of a view, with each position as its own value.
fn filter<W: Int, O: BitOrder>(view: Bitmap<W, O>, bit: impl Fn(usize) -> bool) -> Result<(), Mismatch> {
    const MOST: usize = 70;
    let (len, mut values, mut kept) = (view.len().min(MOST), [0_u8; MOST], [0; MOST]);
    values.iter_mut().zip(0..).for_each(|(value, position)| *value = position);
    let count = accepted(accepted(view.slice(0..len))?.filter_into(&values[..len], &mut kept))?;
    let mut expected = (0..len).filter(|&position| bit(position));
    for (index, &value) in kept[..count].iter().enumerate() {
        compare(index, expected.next(), Some(value.into()))?;
    }
    compare(count, expected.next(), None)
}

/// Takes positions in turn by each method, until the two ends meet.
fn iterator<W: Int, O: BitOrder, const SET: bool, P: Int + Position>(
    mut actual: Ones<W, O, SET>,
    len: usize,
    bit: impl Fn(usize) -> bool,
    output: &mut [P],
) -> Outcome {
    let mut expected = (0..len).filter(|&position| bit(position) == SET);
    let tally =
        |(count, sum): (usize, usize), position| (count + 1, sum.wrapping_mul(3).wrapping_add(position));
    let totals = expected.clone().fold((0, 0), tally);
    holds(len, actual.clone().fold((0, 0), tally) == totals && actual.clone().count() == totals.0)?;
    for turn in 0..=len {
        let next = expected.next();
        compare(turn, next, actual.next())?;
        compare(turn, expected.next_back(), actual.next_back())?;
        compare(turn, expected.nth(turn * 5 % 37), actual.nth(turn * 5 % 37))?;
        let room = (turn % 7).min(output.len());
        let filled = accepted(actual.fill(P::from_bits(100), &mut output[..room]))?;
        for (index, position) in output[..room].iter().enumerate() {
            let position = (index < filled).then(|| (position.to_bits() as usize).wrapping_sub(100));
            compare(turn, expected.next(), position)?;
        }
        if next.is_none() {
            break;
        }
    }
    Ok(1)
}

/// `next_zero_run` in both orders, for some lengths and starts.
pub fn zero_runs<W: Int>(words: &[W], offset: usize, len: usize) -> Outcome {
    let view = accepted(Bitmap::new(words, offset, len))?;
    for (from, wanted) in [(0, 1), (0, 3), (5, 2), (len / 2, 9), (1, 40), (0, len), (len, 0), (len, 1)] {
        let expected = |msb_first| {
            let is_clear = |position| !oracle::bit(words, offset + position, msb_first);
            (from..=len).find(|&start| start + wanted <= len && (start..start + wanted).all(is_clear))
        };
        compare(wanted, expected(false), view.next_zero_run(from, wanted))?;
        compare(wanted, expected(true), view.msb_first().next_zero_run(from, wanted))?;
    }
    Ok(1)
}

/// `brev_range`, on a copy of `words` in `scratch`, which is as long.
pub fn range<W: Int>(words: &[W], offset: usize, len: usize, scratch: &mut [W]) -> Outcome {
    for (to, &word) in scratch.iter_mut().zip(words) {
        *to = word;
    }
    accepted(bitrev::brev_range(scratch, offset, len))?;
    for index in 0..words.len() * W::BITS as usize {
        holds(index, oracle::bit(scratch, index, false) == oracle::mirrored_bit(words, offset, len, index))?;
    }
    Ok(1)
}

/// Each function that writes a destination, and then its twin in place. `source` has `parts` times a power of two
/// elements, and `scratch` as many.
pub fn destinations<W: Int>(source: &[W], parts: usize, scratch: &mut [W]) -> Outcome {
    let len = source.len() / parts;
    let mirror = |index: usize| oracle::permuted_index(index, len);
    macro_rules! check {
        ($into:expr, $in_place:expr, |$index:ident| $once:expr, $twice:expr) => {
            each_is(accepted($into)?, |$index| $once)?;
            accepted($in_place)?;
            each_is(scratch, |$index| $twice)?;
        };
    }
    check!(
        uninit::permute_rows_into(source, as_uninit(scratch), parts),
        bitrev::permute_rows(scratch, parts),
        |index| source[mirror(index / parts) * parts + index % parts],
        source[index]
    );
    check!(
        uninit::permute_chunks_into(source, as_uninit(scratch), len),
        bitrev::permute_chunks(scratch, len),
        |index| source[index / len * len + mirror(index % len)],
        source[index]
    );
    check!(
        uninit::permute_into(&source[..len], as_uninit(&mut scratch[..len])),
        small_stack::permute(&mut scratch[..len]),
        |index| source[mirror(index)],
        source[index]
    );
    each_is(accepted(uninit::brev_each_into(source, as_uninit(scratch)))?, |index| {
        oracle::brev(source[index])
    })?;
    bitrev::brev_each(scratch);
    bitrev::ctz_each(scratch);
    each_is(scratch, |index| oracle::ctz_lane(source[index]))?;
    bitrev::brev_each(scratch);
    each_is(accepted(uninit::ctz_each_into(source, as_uninit(scratch)))?, |index| {
        oracle::ctz_lane(source[index])
    })?;
    Ok(1)
}

/// Every public function that the other checks leave out, with the arguments of [`destinations`].
pub fn all_others<W: Int>(source: &[W], parts: usize, scratch: &mut [W]) -> Outcome {
    let len = source.len() / parts;
    let mirror = |index: usize| oracle::permuted_index(index, len);
    for (index, &input) in source.iter().enumerate() {
        let case = Case { input, bits: (index * 11) as u32 % (W::BITS + 1) };
        Op::ALL.iter().try_for_each(|op| compare(input, op.expected(case), op.call(case)))?;
    }
    let mut array: [W; 8] = core::array::from_fn(|index| source[index % source.len()]);
    let (before, reversed, counted) = (array, lanes::brev(array), lanes::ctz(array));
    let (whole, ones) = (Bitmap::from_array(&before), before.map(oracle::popc));
    holds(0, whole.len() == 8 * W::BITS as usize && whole.count_ones() == ones.iter().sum::<u32>() as usize)?;
    let (first, mut positions) = (accepted(whole.slice(0..parts - 1))?, [0_u32; 8]);
    holds(0, first.is_empty() == (parts == 1))?;
    let count = accepted(accepted(whole.slice(0..8))?.positions_into(&mut positions))?;
    let set = (0..8).filter(|&position| oracle::bit(&before, position, false));
    holds(count, set.eq(positions[..count].iter().map(|&position| position as usize)))?;
    let kept = accepted(accepted(whole.slice(0..8))?.filter_into_uninit(&before, as_uninit(&mut array)))?;
    holds(count, kept.len() == count)?;
    each_is(kept, |index| before[positions[index] as usize])?;
    array = before;
    // The reversals of a warp's indices lie in 32 different banks.
    let bank =
        |lane| bitrev::gpu::swizzle::<u32>(oracle::permuted_index(32 * parts + lane, 1024) as u32, 10) % 32;
    holds(0, (0..32).fold(0, |banks, lane| banks | (1 << bank(lane))) == u32::MAX)?;
    bitrev::permute_array(&mut array);
    each_is(&array, |index| before[oracle::permuted_index(index, 8)])?;
    each_is(&reversed, |index| oracle::brev(before[index]))?;
    each_is(&counted, |index| oracle::ctz_lane(before[index]))?;

    accepted(small_stack::permute_rows_into(source, scratch, parts))?;
    accepted(small_stack::permute_rows(scratch, parts))?;
    each_is(scratch, |index| source[index])?;
    accepted(small_stack::permute_chunks_into(source, scratch, len))?;
    accepted(small_stack::permute_chunks(scratch, len))?;
    each_is(scratch, |index| source[index])?;
    accepted(small_stack::permute_into(&source[..len], &mut scratch[..len]))?;
    accepted(bitrev::permute(&mut scratch[..len]))?;
    for (low, high) in accepted(bitrev::swap_pairs(len))? {
        (scratch[low], scratch[high]) = (scratch[high], scratch[low]);
    }
    each_is(&scratch[..len], |index| source[mirror(index)])?;
    accepted(bitrev::permute_rows_into(source, scratch, parts))?;
    each_is(scratch, |index| source[mirror(index / parts) * parts + index % parts])?;
    accepted(bitrev::permute_chunks_into(source, scratch, len))?;
    each_is(scratch, |index| source[index / len * len + mirror(index % len)])?;
    accepted(bitrev::permute_into(&source[source.len() - len..], &mut scratch[..len]))?;
    each_is(&scratch[..len], |index| source[source.len() - len + mirror(index)])?;
    let radices = [len.min(2), len / len.min(2)];
    accepted(bitrev::permute_digits(&mut scratch[..len], &radices))?;
    each_is(&scratch[..len], |index| {
        source[source.len() - len + mirror(index % radices[0] * radices[1] + index / radices[0])]
    })?;
    zero_runs(&before, 8 * W::BITS as usize - 60 - parts, 60)?;
    accepted(bitrev::brev_each_into(source, scratch))?;
    each_is(scratch, |index| oracle::brev(source[index]))?;
    accepted(bitrev::ctz_each_into(source, scratch))?;
    each_is(scratch, |index| oracle::ctz_lane(source[index])).map(|()| 1)
}

fn each_is<W: Int>(actual: &[W], expected: impl Fn(usize) -> W) -> Result<(), Mismatch> {
    (0..actual.len()).try_for_each(|index| holds(index, actual[index] == expected(index)))
}
