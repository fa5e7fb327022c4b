//! The element types, and memory for them at a chosen alignment.

use fearless_simd::{Level, dispatch};
use phastft::algorithms::bravo::{bit_rev_bravo_f32, bit_rev_bravo_f64};

const PAGE_BYTES: usize = 4096;

pub type Phastft<T> = fn(Level, &mut [T]);

pub trait Element: Copy + PartialEq + Send + Sync {
    /// phastft takes only `f32` and `f64`.
    const PHASTFT: Option<Phastft<Self>> = None;

    fn numbered(index: usize) -> Self;
}

macro_rules! float {
    ($float:ty, $function:ident) => {
        impl Element for $float {
            const PHASTFT: Option<Phastft<Self>> = Some(
                |level, data| dispatch!(level, simd => $function(simd, data, data.len().ilog2() as usize)),
            );

            fn numbered(index: usize) -> Self {
                index as Self
            }
        }
    };
}

float!(f32, bit_rev_bravo_f32);
float!(f64, bit_rev_bravo_f64);

impl<const N: usize> Element for [u64; N] {
    fn numbered(index: usize) -> Self {
        [index as u64; N]
    }
}

/// Numbered elements that start a given number of bytes into a page.
pub struct Memory<T> {
    _words: Vec<u64>,
    start: *mut T,
    len: usize,
}

impl<T: Element> Memory<T> {
    pub fn new(len: usize, offset: usize) -> Self {
        let offset = offset.next_multiple_of(align_of::<T>());
        let mut words = vec![0_u64; (len * size_of::<T>() + PAGE_BYTES + offset).div_ceil(8)];
        let first = words.as_mut_ptr().cast::<u8>();
        let start = first.wrapping_add(first.align_offset(PAGE_BYTES) + offset).cast();
        let mut memory = Self { _words: words, start, len };
        memory.elements().iter_mut().enumerate().for_each(|(index, element)| *element = T::numbered(index));
        memory
    }

    pub fn elements(&mut self) -> &mut [T] {
        // SAFETY: the elements are aligned and lie in the words, and any bits are valid floats and integers.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.len) }
    }
}

/// What the contenders of one race work on. Those in place use only `data`.
pub struct Slices<'a, T> {
    pub data: &'a mut [T],
    pub spare: &'a mut [T],
}

impl<T: Copy> Slices<'_, T> {
    pub fn memcpy(&mut self) {
        self.spare.copy_from_slice(self.data);
    }
}
