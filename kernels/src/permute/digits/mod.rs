//! Digit reversal, the order that an FFT of mixed radix leaves.
//!
//! With powers of two it only moves the bits of an index. Reversing the bits within each digit, and then all of them,
//! reverses the digits:
//!
//! ```text
//! radices 4, 8, 8      a1 a0 | b2 b1 b0 | c2 c1 c0
//! within each digit    a0 a1 | b0 b1 b2 | c0 c1 c2
//! all                  c2 c1 c0 | b2 b1 b0 | a1 a0
//! ```
//!
//! Each step undoes itself, so it is one pass of swaps. So is the whole, if the radices read the same both ways.
//! `exchange` describes such a pass, and `pass` runs it, a `group` of elements at a time. With AVX2, cached data takes
//! `tiled::digit_squares` instead.

mod exchange;
mod group;
mod pass;
#[cfg(mcu = "arm_baseline")]
mod thumb;

use super::checked;
use crate::Error;
use exchange::{past_digit, rolled};

/// Puts `data` in digit-reversed order, as an FFT of mixed radix needs.
///
/// An index is read as digits with these radices, most significant first, and its element moves to the index that has
/// the same digits in the opposite order. The reversed list undoes it. With every radix 2, this is
/// [`permute`](crate::permute()). Elements of any type are moved, never cloned or dropped.
///
/// CMSIS-DSP's `arm_cfft_f32` needs 8s, after a 2 or a 4 where the length calls for one: `[2, 8, 8, 8]` for 1,024 points.
///
/// On a desktop it takes [a buffer on the stack](crate#stack).
///
/// # Errors
///
/// [`Error::Radix`] for the first radix that is not a power of two, and [`Error::RadixProduct`] unless their product is
/// the length.
///
/// ```
/// let mut data = [0, 1, 2, 3, 4, 5, 6, 7];
/// bitrev::permute_digits(&mut data, &[2, 4])?;
/// assert_eq!(data, [0, 4, 1, 5, 2, 6, 3, 7]);
/// bitrev::permute_digits(&mut data, &[4, 2])?;
/// assert_eq!(data, [0, 1, 2, 3, 4, 5, 6, 7]);
/// # Ok::<(), bitrev::Error>(())
/// ```
#[doc(alias("digitrevorder", "digit_reverse", "arm_bitreversal_32"))]
pub fn permute_digits<T>(data: &mut [T], radices: &[usize]) -> Result<(), Error> {
    let len = data.len();
    let Digits { bits, is_palindrome } = Digits::check(len, radices)?;
    if size_of::<T>() == 0 || bits < 2 {
        return Ok(());
    }
    // SAFETY: the radices are powers of two whose product is the length, which is `2^bits` and at least 4.
    unsafe {
        if_target!(operating_system { if_target!(x86_vectors {
            if super::tiled::digit_squares::try_run(data, radices, is_palindrome) {
                return Ok(());
            }
        }); });
        if cfg!(not(mcu)) {
            // This way the second pass has the vectors and the tiles of `permute`.
            if radices.iter().any(|&radix| radix > 2) {
                pass::run(data, radices, 0, 1);
            }
            checked::in_place::<T, true>(data, bits as u32);
        } else if is_palindrome {
            pass::run(data, radices, bits - 1, -1);
        } else {
            pass::run(data, radices, 0, 1);
            // All bits as one digit. `permute` would add its own code to the flash.
            pass::run(data, &[len], 0, 1);
        }
    }
    Ok(())
}

/// What the checks find out about a list of radices.
struct Digits {
    /// The bits of an index.
    bits: isize,
    is_palindrome: bool,
}

impl Digits {
    #[cfg_attr(not(any(unoptimised, debug_assertions)), inline(always))]
    fn check(len: usize, radices: &[usize]) -> Result<Self, Error> {
        let (mut bits, mut differences) = (0, 0);
        for (index, (&radix, &opposite)) in radices.iter().zip(radices.iter().rev()).enumerate() {
            // Not `is_power_of_two`, which Rust-CUDA miscompiles.
            if radix == 0 || radix & (radix - 1) != 0 {
                return Err(Error::Radix { index, radix });
            }
            if bits < usize::BITS as isize {
                bits = past_digit(bits, 1, radix);
            }
            differences = rolled(differences | (radix ^ opposite));
        }
        match 1_usize.checked_shl(bits as u32) {
            Some(product) if product == len => Ok(Self { bits, is_palindrome: differences == 0 }),
            product => Err(Error::RadixProduct { len, product: product.unwrap_or(usize::MAX) }),
        }
    }
}
