//! The portable path: one pass over the words, from both ends.

use crate::Word;

/// Reverses a range, which the words hold.
#[inline]
pub(super) fn mirror<W: Word>(words: &mut [W], offset: usize, len: usize) {
    let (width, end) = (W::WIDTH as usize, offset + len);
    let Some(words @ &mut [first, ..]) = words.get_mut(offset / width..end.div_ceil(width)) else { return };
    let (before, after, last) =
        ((offset % width) as u32, (end.wrapping_neg() % width) as u32, words[words.len() - 1]);

    // Reversing whole words leaves the range `after` bits from the start, where it should be `before`.
    if before >= after {
        reverse_and_shift(words.iter_mut(), |word, lower| {
            word.shift_up(before - after).or(lower.shift_down(W::WIDTH - (before - after)))
        });
    } else {
        reverse_and_shift(words.iter_mut().rev(), |word, higher| {
            word.shift_down(after - before).or(higher.shift_up(W::WIDTH - (after - before)))
        });
    }

    if let Some(word) = words.first_mut() {
        *word = word
            .shift_down(before)
            .shift_up(before)
            .or(first.shift_up(W::WIDTH - before).shift_down(W::WIDTH - before));
    }
    if let Some(word) = words.last_mut() {
        *word = word
            .shift_up(after)
            .shift_down(after)
            .or(last.shift_down(W::WIDTH - after).shift_up(W::WIDTH - after));
    }
}

/// Reverses the words as one string, and then replaces each with `join` of it and the word before it.
#[cfg_attr(not(unoptimised), inline(always))]
fn reverse_and_shift<'a, W: Word>(
    mut words: impl DoubleEndedIterator<Item = &'a mut W>,
    join: impl Fn(W, W) -> W,
) {
    // The reversed word that goes before the front, and the back word that still waits for the one before it.
    let (mut previous, mut waiting) = (W::from_count(0), None::<(&mut W, W)>);
    while let Some(front) = words.next() {
        let (back, for_back) = (words.next_back(), front.brev());
        let for_front = back.as_ref().map_or(for_back, |back| back.brev());
        if let Some((place, word)) = waiting {
            *place = join(word, for_back);
        }
        *front = join(for_front, previous);
        (previous, waiting) = (for_front, back.map(|back| (back, for_back)));
    }
    if let Some((place, word)) = waiting {
        *place = join(word, previous);
    }
}
