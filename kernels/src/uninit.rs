//! The `_into` functions for a destination that needs no zeroing first, such as a `Vec`'s spare capacity.
//!
//! Each has the speed, the stack use and the errors of the function of its name at the crate's root, and gives the
//! destination, initialised. For bitmaps there is
//! [`positions_into_uninit`](crate::Bitmap::positions_into_uninit).
//!
//! ```
//! let mut reordered = Vec::with_capacity(4);
//! let written = bitrev::uninit::permute_into(b"abcd", &mut reordered.spare_capacity_mut()[..4])?.len();
//! // SAFETY: that many have been written.
//! unsafe { reordered.set_len(written) };
//! assert_eq!(reordered, b"acbd");
//! # Ok::<(), bitrev::Error>(())
//! ```

use core::mem::MaybeUninit;

use crate::each::internals::{Brev, Ctz, into_uninit};
use crate::simd::Level;
use crate::slices::{as_uninit, assume_init_mut};
use crate::{Error, Word};

/// Declares functions, each of which writes its whole destination unless it fails.
macro_rules! writers {
    ($($name:ident<T: $bound:ident>($source:ident, $destination:ident $(, $len:ident)?) = $write:expr;)+) => {$(
        #[doc = concat!("[`", stringify!($name), "`](crate::", stringify!($name), "), for an uninitialised destination.")]
        ///
        /// # Errors
        ///
        /// As for that function.
        #[inline]
        pub fn $name<'a, T: $bound>(
            $source: &[T],
            $destination: &'a mut [MaybeUninit<T>],
            $($len: usize,)?
        ) -> Result<&'a mut [T], Error> {
            $write?;
            // SAFETY: every element now holds one of the source, or a result for one.
            Ok(unsafe { assume_init_mut($destination) })
        }
    )+};
}

writers! {
    brev_each_into<T: Word>(source, destination) = into_uninit::<Brev, T>(Level::best(), source, destination);
    ctz_each_into<T: Word>(source, destination) = into_uninit::<Ctz, T>(Level::best(), source, destination);
    permute_into<T: Copy>(source, destination) = crate::permute_into(as_uninit(source), destination);
    permute_rows_into<T: Copy>(source, destination, width) =
        crate::permute_rows_into(as_uninit(source), destination, width);
    permute_chunks_into<T: Copy>(source, destination, chunk_len) =
        crate::permute_chunks_into(as_uninit(source), destination, chunk_len);
}
