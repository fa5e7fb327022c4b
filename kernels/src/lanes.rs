//! Operations on each lane of a short vector, as in OpenCL. On a GPU, 8- and 16-bit lanes are processed
//! packed in 32-bit registers.

use crate::Word;

/// Reverses the bits of each lane. The lanes keep their order.
///
/// ```
/// assert_eq!(bitrev::lanes::brev([1_u8, 2, 3]), [0x80, 0x40, 0xc0]);
/// ```
#[inline]
#[must_use]
pub fn brev<T: Word, const N: usize>(lanes: [T; N]) -> [T; N] {
    #[cfg(target_arch = "nvptx64")]
    if T::WIDTH < 32 {
        return map_packed(lanes, crate::arch::brev_packed::<T>, T::brev);
    }
    map(lanes, T::brev)
}

/// Counts each lane's trailing zeros, in the lane's own type. A zero lane gives its width.
///
/// ```
/// assert_eq!(bitrev::lanes::ctz([12_i16, 0, -1, i16::MIN]), [2, 16, 0, 15]);
/// ```
#[inline]
#[must_use]
pub fn ctz<T: Word, const N: usize>(lanes: [T; N]) -> [T; N] {
    let count = |lane: T| T::from_count(lane.ctz());
    #[cfg(target_arch = "nvptx64")]
    if T::WIDTH < 32 {
        return map_packed(lanes, crate::arch::ctz_packed::<T>, count);
    }
    map(lanes, count)
}

/// `array::map` is not always inlined, and then puts the lanes in memory.
#[inline(always)]
fn map<T: Word, const N: usize>(mut lanes: [T; N], single: impl Fn(T) -> T) -> [T; N] {
    let unrolled = if cfg!(target_arch = "nvptx64") {
        unroll!(INDEX in 0..16 => {
            if let Some(lane) = lanes.get_mut(INDEX) {
                *lane = single(*lane);
            }
        });
        N.min(16)
    } else {
        0
    };
    for lane in &mut lanes[unrolled..] {
        *lane = single(*lane);
    }
    lanes
}

/// Applies `packed` to each whole 32 bits of narrow lanes, and `single` to the lanes left over.
#[cfg(target_arch = "nvptx64")]
#[inline(always)]
fn map_packed<T: Word, const N: usize>(
    mut lanes: [T; N],
    packed: impl Fn(u32) -> u32,
    single: impl Fn(T) -> T,
) -> [T; N] {
    let mut groups = lanes.chunks_exact_mut(4 / size_of::<T>());
    for group in &mut groups {
        let word = group.as_mut_ptr().cast::<u32>();
        // SAFETY: the group is four bytes of plain integers.
        unsafe { word.write_unaligned(packed(word.read_unaligned())) };
    }
    for lane in groups.into_remainder() {
        *lane = single(*lane);
    }
    lanes
}
