//! A tile: some rows of a matrix, and a run of columns in them.
//!
//! Rows and columns come in *bands*. A band of columns is the elements of one vector lane, or a single element. The
//! same numbers make a band of rows, which lie evenly spread over the matrix because they are mirrored.
//!
//! A vector that straddles two cache lines costs twice as much, and `Vec`s seldom start on a line. So tiles start at
//! the first band that does. The last tile then runs past the end of the rows, and wraps round to their start:
//!
//! ```text
//! lines    ---------|-----------|-----------|--
//! bands     0  1  2  3  4  5  6  7  8  9 10 11
//! tiles     c  c  c  a  a  a  a  b  b  b  b  c
//! ```

use core::ops::Range;

use super::block::opaque;
use super::tuning::MAX_PREFETCHED_RUN;
use crate::simd::prefetch::{self, LINE_BYTES};

#[derive(Clone, Copy)]
pub(super) struct Tile<'a> {
    /// The matrix's first byte.
    pub origin: *mut u8,
    /// The offset of the first row of each band.
    pub bands: &'a [usize],
    /// The rows of a band.
    pub band_len: usize,
    /// The bytes from one of a band's rows to the next.
    pub row_step: usize,
    /// The offset in a row of the first column. It may lie past the end.
    pub column: usize,
    /// The bytes of each of the tile's rows.
    pub len: usize,
    /// The bytes of a matrix's row, after which the columns wrap round.
    pub end: usize,
}

impl Tile<'_> {
    /// Only these of its bands of rows.
    #[inline]
    pub fn strip(&self, bands: Range<usize>) -> Self {
        Self { bands: &self.bands[bands], ..*self }
    }

    /// Only these bytes of each row.
    #[inline]
    pub fn columns(&self, bytes: Range<usize>) -> Self {
        Self { column: self.column + bytes.start, len: bytes.len(), ..*self }
    }

    /// The bytes of each row that make whole cache lines, from the first line that starts in it. Those of the next tile
    /// follow on, and those of the last wrap round. The matrix's rows must be whole lines long.
    #[inline]
    pub fn whole_lines(&self) -> Range<usize> {
        let start = self.origin.addr() + self.bands[0];
        let to_line = |column: usize| (start + column).wrapping_neg() % LINE_BYTES;
        to_line(self.column)..self.len + to_line(self.column + self.len)
    }

    /// Starts to fetch these bands of rows, counted in the order of their addresses. On 512 MiB that order gains 20%.
    #[inline(never)]
    pub fn prefetch(&self, bands: Range<usize>) {
        let bits = self.bands.len().ilog2();
        for band in bands.map(|band| self.bands[mirror_byte(band, bits)]) {
            for row in 0..self.band_len {
                let start = self.origin.wrapping_add(band + row * self.row_step + self.column);
                prefetch_run(start, self.len.min(MAX_PREFETCHED_RUN));
            }
        }
    }
}

/// Starts to fetch the lines of `len` bytes, which need not be valid.
#[inline(always)]
pub(super) fn prefetch_run(start: *const u8, len: usize) {
    for line in 0..len.div_ceil(LINE_BYTES) {
        prefetch::far(opaque(start.wrapping_add(line * LINE_BYTES).cast_mut()));
    }
    // An unaligned run reaches into one more.
    prefetch::far(start.wrapping_add(len - 1));
}

/// The mirror image of the lowest `bits` bits, at most 8. x86 has no instruction for it.
#[inline(always)]
pub(super) const fn mirror_byte(index: usize, bits: u32) -> usize {
    const MIRRORED: &[u8; 256] = &{
        let (mut table, mut byte) = ([0; 256], 0);
        while byte < table.len() {
            table[byte] = (byte as u8).reverse_bits();
            byte += 1;
        }
        table
    };
    MIRRORED[index as u8 as usize] as usize >> (u8::BITS - bits)
}
