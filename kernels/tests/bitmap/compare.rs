//! Compares every method of a view with the oracle.

use std::collections::VecDeque;
use std::mem::MaybeUninit;
use std::ops::Range;

use bitrev::internals::bitmap::{count_ones, fill, nth, positions_into};
use bitrev::{BitOrder, Bitmap, Error, Ones, Position};
use bitrev_conformance::{Int, oracle};
use fastrand::Rng;

use crate::support::{Edge, Guarded, paths};

/// Elements after the positions, which must stay as they are.
const SPARE: usize = 70;

fn runs_of(positions: &[usize]) -> Vec<Range<usize>> {
    positions.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[run.len() - 1] + 1).collect()
}

fn as_uninit<P: Int>(values: &mut [P]) -> &mut [MaybeUninit<P>] {
    // SAFETY: the layout is the same, and the functions under test write only integers.
    unsafe { &mut *(std::ptr::from_mut(values) as *mut [MaybeUninit<P>]) }
}

/// Checks one view, in both bit orders, with positions of type `P`.
pub fn check_view<W: Int, P: Int + Position>(words: &[W], offset: usize, len: usize) {
    let bitmap = Bitmap::new(words, offset, len).unwrap();
    let bits = |msb_first| {
        (offset..offset + len).map(|index| oracle::bit(words, index, msb_first)).collect::<Vec<_>>()
    };
    let context = format!("{len} bits from {offset} of {} {}, as {}", words.len(), W::NAME, P::NAME);
    check_methods::<W, _, P>(bitmap, &bits(false), &context);
    check_methods::<W, _, P>(bitmap.msb_first(), &bits(true), &format!("{context}, msb first"));
}

fn check_methods<W: Int, O: BitOrder, P: Int + Position>(bitmap: Bitmap<W, O>, bits: &[bool], context: &str) {
    let len = bits.len();
    let (ones, zeros): (Vec<usize>, Vec<usize>) = (0..len).partition(|&position| bits[position]);
    assert_eq!((bitmap.len(), bitmap.is_empty()), (len, len == 0), "{context}");
    assert_eq!((bitmap.count_ones(), bitmap.count_zeros()), (ones.len(), zeros.len()), "{context}");
    for path in paths() {
        assert_eq!(count_ones(|| path, bitmap), ones.len(), "{context}, {path:?}");
    }
    let mut runs = bitmap.runs();
    assert_eq!(runs.by_ref().collect::<Vec<_>>(), runs_of(&ones), "{context}");
    assert_eq!(runs.next(), None, "{context}: not fused");
    for from in [0, 1, len / 3, len / 2, len.saturating_sub(1), len, len + 1, usize::MAX] {
        let after = |all: &[usize]| all.iter().copied().find(|&position| position >= from);
        let before = |all: &[usize]| all.iter().copied().rfind(|&position| position <= from);
        assert_eq!(
            [bitmap.next_one(from), bitmap.next_zero(from), bitmap.prev_one(from), bitmap.prev_zero(from)],
            [after(&ones), after(&zeros), before(&ones), before(&zeros)],
            "{context}, from {from}"
        );
        assert_eq!(bitmap.get(from), bits.get(from).copied(), "{context}, at {from}");
    }
    let part = ones
        .iter()
        .filter_map(|position| position.checked_sub(len / 3))
        .filter(|&position| position < len / 2);
    assert!(bitmap.slice(len / 3..len / 3 + len / 2).unwrap().into_iter().eq(part), "{context}");
    check_iterator::<W, O, true, P>(bitmap.ones(), &ones, context);
    check_iterator::<W, O, false, P>(bitmap.zeros(), &zeros, &format!("{context}, zeros"));
    check_positions::<W, O, P>(bitmap, &ones, context);
}

fn check_iterator<W: Int, O: BitOrder, const SET: bool, P: Int + Position>(
    all: Ones<W, O, SET>,
    expected: &[usize],
    context: &str,
) {
    assert!(all.clone().eq(expected.iter().copied()), "{context}");
    assert!(all.clone().rev().eq(expected.iter().copied().rev()), "{context}, backwards");
    let mut random = Rng::with_seed(expected.len() as u64);
    // Every way to take positions goes on from where any other has stopped.
    for path in paths() {
        let (mut rest, mut left) = (all.clone(), VecDeque::from(expected.to_vec()));
        let context = format!("{context}, {path:?}");
        let mut steps_to_whole_checks = random.usize(..8);
        while !left.is_empty() {
            let longest = [3, 100, expected.len() / 2 + 1][random.usize(..3)];
            let amount = random.usize(..=longest);
            match random.u8(..6) {
                0 => (0..amount.min(70)).for_each(|_| assert_eq!(rest.next(), left.pop_front(), "{context}")),
                1 => (0..amount.min(70))
                    .for_each(|_| assert_eq!(rest.next_back(), left.pop_back(), "{context}")),
                2 => {
                    left.drain(..amount.min(left.len()));
                    assert_eq!(nth(|| path, &mut rest, amount), left.pop_front(), "{context}, nth({amount})");
                }
                _ => {
                    let (blank, count) = (P::from_bits(u128::MAX / 3), amount.min(left.len()));
                    let base = if P::BITS > 16 { random.usize(..1000) } else { 0 };
                    let mut batch = vec![blank; amount + SPARE];
                    let mut wanted: Vec<P> =
                        left.drain(..count).map(|at| P::from_bits((base + at) as u128)).collect();
                    wanted.resize(batch.len(), blank);
                    let filled =
                        fill(|| path, &mut rest, P::from_bits(base as u128), as_uninit(&mut batch[..amount]));
                    assert_eq!((filled, batch), (Ok(count), wanted), "{context}, a batch of {amount}");
                }
            }
            let (least, most) = rest.size_hint();
            assert!((least..=most.unwrap()).contains(&left.len()), "{context}");
            if steps_to_whole_checks == 0 {
                let mut folded = Vec::new();
                rest.clone().for_each(|position| folded.push(position));
                assert!(left == folded && rest.clone().count() == left.len(), "{context}");
                assert_eq!(
                    [rest.clone().min(), rest.clone().max()],
                    [left.front().copied(), left.back().copied()]
                );
            }
            steps_to_whole_checks = steps_to_whole_checks.wrapping_sub(1);
        }
        assert_eq!(
            [rest.next_back(), rest.next(), rest.nth(9), rest.next_back()],
            [None; 4],
            "{context}: not fused"
        );
    }
}

/// Checks `positions_into` with an output that is too long, just right and too short.
fn check_positions<W: Int, O: BitOrder, P: Int + Position>(
    bitmap: Bitmap<W, O>,
    expected: &[usize],
    context: &str,
) {
    let count = expected.len();
    let blank = vec![P::from_bits(u128::MAX / 3); count + SPARE];
    let mut expected: Vec<P> = expected.iter().map(|&position| P::from_bits(position as u128)).collect();
    expected.extend(&blank[..SPARE]);
    let mut memory = Guarded::new(size_of_val(&blank[..]));
    for path in paths() {
        let context = format!("{context}, as {} on {path:?}", P::NAME);
        for (edge, capacity) in [(Edge::Start, count + SPARE), (Edge::End, count)] {
            let output = memory.place(edge, &blank[..capacity]);
            assert_eq!(
                positions_into(|| path, bitmap, as_uninit(output)).map(|written| written.len()),
                Ok(count),
                "{context}"
            );
            assert_eq!(output, &expected[..capacity], "{context}");
        }
        for room in [count / 2, count.saturating_sub(1)].into_iter().filter(|&room| room < count) {
            let error = positions_into(|| path, bitmap, as_uninit(memory.place(Edge::End, &blank[..room])))
                .unwrap_err();
            assert!(
                matches!(error, Error::OutputTooShort { needed, capacity, .. } if (needed, capacity) == (count, room)),
                "{context}: {error}"
            );
        }
    }
}
