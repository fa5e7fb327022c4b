//! Why a bulk function refused its arguments.

use core::fmt;

/// Arguments that do not fit together.
///
/// An error leaves every slice as it was, except that `positions_into` and `filter_into` may have filled a short output.
///
/// ```
/// let error = bitrev::brev_each_into(&[1_u8, 2, 3], &mut [0; 2]).unwrap_err();
/// assert!(matches!(error, bitrev::Error::LengthMismatch { source_len: 3, destination_len: 2, .. }));
/// assert_eq!(error.to_string(), "the source has 3 elements but the destination has 2");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// The source and the destination differ in length.
    #[non_exhaustive]
    LengthMismatch {
        /// Elements in the source.
        source_len: usize,
        /// Elements in the destination.
        destination_len: usize,
    },
    /// The number of elements or rows to permute is not a power of two.
    #[non_exhaustive]
    NotPowerOfTwo {
        /// The length, the number of rows or the chunk length.
        len: usize,
    },
    /// The row width is zero, or does not divide the length.
    #[non_exhaustive]
    RowWidth {
        /// Elements in the data.
        len: usize,
        /// Elements asked for in each row.
        width: usize,
    },
    /// The chunk length is zero, or does not divide the length.
    #[non_exhaustive]
    ChunkLen {
        /// Elements in the data.
        len: usize,
        /// Elements asked for in each chunk.
        chunk_len: usize,
    },
    /// A radix is not a power of two.
    #[non_exhaustive]
    Radix {
        /// Its place in the list.
        index: usize,
        /// The radix.
        radix: usize,
    },
    /// The product of the radices is not the length.
    #[non_exhaustive]
    RadixProduct {
        /// Elements in the data.
        len: usize,
        /// The product, or `usize::MAX` if it is larger.
        product: usize,
    },
    /// A bitmap view reaches past the end of its words.
    #[non_exhaustive]
    ViewOutOfBounds {
        /// The first bit of the view.
        offset: usize,
        /// Bits in the view.
        len: usize,
        /// Bits in the words, or `usize::MAX` if there are more.
        available: usize,
    },
    /// The output cannot hold an element for each set bit.
    #[non_exhaustive]
    OutputTooShort {
        /// Set bits in the view.
        needed: usize,
        /// Elements in the output.
        capacity: usize,
    },
    /// The view's last position, plus the base, does not fit the position type.
    #[non_exhaustive]
    PositionOverflow {
        /// Bits in the view.
        len: usize,
        /// Width of the position type.
        position_bits: u32,
        /// Whether that type is signed.
        signed: bool,
        /// What was to be added to each position; 0 if that was negative.
        base: u64,
    },
    /// A range reaches past the end of a bitmap view, or ends before it starts.
    #[non_exhaustive]
    SliceOutOfBounds {
        /// The start of the range.
        start: usize,
        /// Its end.
        end: usize,
        /// Bits in the view.
        len: usize,
    },
    /// The words have more bits than a `usize` can count.
    #[non_exhaustive]
    TooManyBits {
        /// Bytes in the words.
        bytes: usize,
    },
    /// A bitmap does not have one bit for each of the values that it is to filter.
    #[non_exhaustive]
    ValuesLen {
        /// Bits in the view.
        len: usize,
        /// Values given.
        values_len: usize,
    },
    /// No launch can permute so many elements.
    #[non_exhaustive]
    GridTooLarge {
        /// There were to be `2^bits` elements.
        bits: u32,
        /// The most for this element type.
        max_bits: u32,
    },
}

impl fmt::Display for Error {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::LengthMismatch { source_len, destination_len } => {
                write!(f, "the source has {source_len} elements but the destination has {destination_len}")
            }
            Self::NotPowerOfTwo { len } => write!(f, "cannot permute {len} items: not a power of two"),
            Self::RowWidth { len, width } => write!(f, "cannot split {len} elements into rows of {width}"),
            Self::ChunkLen { len, chunk_len } => {
                write!(f, "cannot split {len} elements into chunks of {chunk_len}")
            }
            Self::Radix { index, radix } => {
                write!(f, "radix {radix}, at index {index}, is not a power of two")
            }
            Self::RadixProduct { len, product } => {
                let bound = if product == usize::MAX { "over " } else { "" };
                write!(f, "the radices multiply to {bound}{product} but the data has {len} elements")
            }
            Self::ViewOutOfBounds { offset, len, available } => {
                write!(f, "{len} bits from bit {offset} do not fit in a bitmap of {available} bits")
            }
            Self::OutputTooShort { needed, capacity } => {
                write!(f, "the bitmap has {needed} set bits but the output holds {capacity}")
            }
            Self::PositionOverflow { len, position_bits, signed, base } => {
                write!(f, "positions in a view of {len} bits")?;
                if base != 0 {
                    write!(f, ", plus {base},")?;
                }
                write!(f, " do not fit a {}{position_bits}-bit integer", if signed { "signed " } else { "" })
            }
            Self::SliceOutOfBounds { start, end, len } => {
                write!(f, "cannot take bits {start}..{end} of a view of {len} bits")
            }
            Self::TooManyBits { bytes } => write!(f, "cannot count the bits of {bytes} bytes in a usize"),
            Self::ValuesLen { len, values_len } => {
                write!(f, "cannot filter {values_len} values by a view of {len} bits")
            }
            Self::GridTooLarge { bits, max_bits } => {
                write!(f, "cannot permute 2^{bits} elements in one launch: the most is 2^{max_bits}")
            }
        }
    }
}

impl core::error::Error for Error {}
