//! Which block has touched each byte of global memory in this launch.
//!
//! Only a handoff orders the blocks of a launch. Without one, two of them may share a byte only if both read it,
//! or both access it atomically.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::handoffs::{Handoffs, Step};
use crate::instruction::Touch;

const PAGE_BYTES: usize = 4096;

/// For each kind of touch and each byte, the time of one such touch; 0 if there was none.
type Page = [Option<Box<[u32; PAGE_BYTES]>>; Touch::ALL.len()];

#[derive(Default)]
pub struct Owners {
    pages: Vec<Page>,
    by_number: BTreeMap<u64, usize>,
    /// Most accesses are to the page of the one before.
    last: Option<(u64, usize)>,
    /// The time at which each block started. The last one is running.
    starts: Vec<u32>,
    /// The last of those.
    start: u32,
    /// Whether the running block has taken a handoff.
    has_acquired: bool,
    handoffs: Handoffs,
}

impl Owners {
    pub fn start_block(&mut self) {
        (self.start, self.has_acquired) = (self.handoffs.tick(), false);
        self.starts.push(self.start);
    }

    pub fn note(&mut self, step: Step) {
        let run = self.starts.len() - 1;
        self.handoffs.note(run, step);
        self.has_acquired = self.handoffs.has_acquired(run);
    }

    /// Notes an aligned access. Fails with how many blocks ran before one that it races with.
    #[inline(always)]
    pub fn touch(&mut self, touch: Touch, address: u64, size: usize) -> Result<(), u64> {
        let (index, at) = (self.page(address / PAGE_BYTES as u64), address as usize % PAGE_BYTES);
        let (page, start) = (&mut self.pages[index], self.start);
        let is_foreign = |time: u32| time.wrapping_sub(1) < start.wrapping_sub(1);
        let mut is_contested = self.has_acquired;
        for kind in Touch::ALL {
            if touch.conflicts_with(kind)
                && let Some(times) = &page[kind as usize]
            {
                is_contested |= times[at..][..size].iter().fold(false, |any, &time| any | is_foreign(time));
            }
        }
        if is_contested {
            return self.touch_in_order(touch, index, at..at + size);
        }
        let now = self.handoffs.now;
        for time in &mut page[touch as usize].get_or_insert_with(blank)[at..][..size] {
            *time = if is_foreign(*time) { *time } else { now };
        }
        Ok(())
    }

    /// As `touch`, where handoffs may matter.
    #[cold]
    fn touch_in_order(&mut self, touch: Touch, index: usize, span: Range<usize>) -> Result<(), u64> {
        let Self { pages, starts, handoffs, .. } = self;
        let (page, run) = (&mut pages[index], starts.len() - 1);
        let unordered = |time: u32, kind: Touch| {
            let other = starts.partition_point(|&start| start <= time).checked_sub(1)?;
            (other != run && !handoffs.orders(other, time, kind.is_atomic(), run)).then_some(other as u64)
        };
        for kind in Touch::ALL.into_iter().filter(|&kind| touch.conflicts_with(kind)) {
            let mut times = page[kind as usize].iter().flat_map(|times| &times[span.clone()]);
            times.find_map(|&time| unordered(time, kind)).map_or(Ok(()), Err)?;
        }
        // Another block's touch stays for as long as this block could race with it.
        let times = page[touch as usize].get_or_insert_with(blank)[span].iter_mut();
        times.filter(|time| unordered(**time, touch).is_none()).for_each(|time| *time = handoffs.now);
        Ok(())
    }

    #[inline]
    fn page(&mut self, number: u64) -> usize {
        let index = match self.last {
            Some((last, index)) if last == number => index,
            _ => *self.by_number.entry(number).or_insert_with(|| {
                self.pages.push(Page::default());
                self.pages.len() - 1
            }),
        };
        self.last = Some((number, index));
        index
    }
}

#[cold]
fn blank() -> Box<[u32; PAGE_BYTES]> {
    Box::new([0; PAGE_BYTES])
}
