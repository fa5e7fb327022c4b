//! Which block has touched each byte of global memory in this launch.
//!
//! Nothing orders the blocks of a launch, so two of them may share a byte only if both read it, or both update
//! it atomically.

use std::collections::BTreeMap;

use crate::instruction::Touch;

const PAGE_BYTES: usize = 4096;
const TOUCH_BITS: u32 = 3;

/// For each byte, the first block to touch it, and below that a bit for each kind of touch; 0 if none has.
#[derive(Default)]
pub struct Owners {
    pages: Vec<Box<[u32; PAGE_BYTES]>>,
    by_number: BTreeMap<u64, usize>,
    /// Most accesses are to the page of the one before.
    last: Option<(u64, usize)>,
}

impl Owners {
    /// Notes an aligned access by the `run`th block to run. Fails with the run of a block that it races with.
    #[inline]
    pub fn touch(&mut self, run: u64, touch: Touch, address: u64, size: usize) -> Result<(), u64> {
        let (own, kind) = ((run as u32) << TOUCH_BITS, 1 << touch as u32);
        for mark in &mut self.page(address / PAGE_BYTES as u64)[address as usize % PAGE_BYTES..][..size] {
            let kinds = *mark % (1 << TOUCH_BITS);
            if kinds == 0 || *mark - kinds == own {
                *mark |= own | kind;
            } else if kinds != kind || touch == Touch::Write {
                return Err((*mark >> TOUCH_BITS).into());
            }
        }
        Ok(())
    }

    #[inline]
    fn page(&mut self, number: u64) -> &mut [u32; PAGE_BYTES] {
        let index = match self.last {
            Some((last, index)) if last == number => index,
            _ => *self.by_number.entry(number).or_insert_with(|| {
                self.pages.push(Box::new([0; PAGE_BYTES]));
                self.pages.len() - 1
            }),
        };
        self.last = Some((number, index));
        &mut self.pages[index]
    }
}
