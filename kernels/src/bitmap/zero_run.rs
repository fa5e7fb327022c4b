//! Finds room for an allocation.

use super::order::BitOrder;
use super::view::Bitmap;
use crate::Word;

impl<W: Word, O: BitOrder> Bitmap<'_, W, O> {
    /// The first position from `from` on at which `len` clear bits start, all inside the view.
    ///
    /// It skips whole words, and takes time linear in the view whatever `len` is. No bits fit at any position up to the
    /// view's length, so for a `len` of 0 it gives `from` if that is one.
    ///
    /// ```
    /// let pages_in_use = bitrev::Bitmap::from_array(&[0b0001_1001_u8, 0b1111_1100]);
    /// assert_eq!([2, 3, 6].map(|pages| pages_in_use.next_zero_run(0, pages)), [Some(1), Some(5), None]);
    /// ```
    #[must_use]
    #[doc(alias("bitmap_find_next_zero_area", "first_fit"))]
    pub fn next_zero_run(&self, from: usize, len: usize) -> Option<usize> {
        let last_start = self.len.checked_sub(len).filter(|&last_start| from <= last_start)?;
        // The bits from `start` up to `clear_end` are known to be clear, so none is read twice.
        let (mut start, mut clear_end) = (from, from);
        loop {
            let end = start + len;
            // Every run that starts at or before the last set bit of this one holds that bit too.
            let unread = Self { offset: self.offset + clear_end, len: end - clear_end, ..*self };
            let Some(obstacle) = unread.prev_one(usize::MAX) else { return Some(start) };
            start = self.next_zero(clear_end + obstacle + 1).filter(|&start| start <= last_start)?;
            clear_end = end.max(start);
        }
    }
}
