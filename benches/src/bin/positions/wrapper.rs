//! Iterators around ours and Arrow's, as a query engine writes them: in a module apart from their users, and with
//! no inline attribute. A large `next` inside would keep them out of line.

use std::ops::Range;

use arrow_buffer::bit_iterator::{BitIndexIterator, BitSliceIterator};
use bitrev::{Ones, Runs, Zeros};

macro_rules! wrappers {
    ($($name:ident($inner:ty) -> $item:ty;)+) => {$(
        /// The inner iterator, and how many items it has left.
        pub struct $name<'a>(pub $inner, pub usize);

        impl Iterator for $name<'_> {
            type Item = $item;

            fn next(&mut self) -> Option<$item> {
                if self.1 == 0 {
                    return None;
                }
                let item = self.0.next().expect("the count is right");
                self.1 -= 1;
                Some(item)
            }
        }
    )+};
}

wrappers! {
    AroundOnes(Ones<'a>) -> usize;
    AroundZeros(Zeros<'a>) -> usize;
    AroundRuns(Runs<'a>) -> Range<usize>;
    AroundArrowOnes(BitIndexIterator<'a>) -> usize;
    AroundArrowRuns(BitSliceIterator<'a>) -> (usize, usize);
}
