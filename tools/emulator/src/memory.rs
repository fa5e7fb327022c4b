//! Global memory that knows its bounds and which bytes were written.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::Problem;
use crate::variables::Placement;

const SPACE: &str = "global";
const PAGE_BYTES: usize = 4096;
/// Above 2^32, so that an address cut to 32 bits faults.
const FIRST_ADDRESS: u64 = 0x7f00_0000_0000;
/// As CUDA aligns allocations.
const ALIGNMENT: u64 = 256;
/// Between allocations, so that an overrun does not land in the next.
const GAP_BYTES: u64 = 1 << 20;
pub const MAX_ALLOCATION_BYTES: u64 = 1 << 40;

struct Page {
    bytes: [u8; PAGE_BYTES],
    written: [bool; PAGE_BYTES],
}

struct Allocation {
    len: u64,
    /// Only pages that were written exist, so a test can span far more than the machine has.
    pages: BTreeMap<u64, Box<Page>>,
    pattern: Option<fn(u64) -> u8>,
}

/// The device's global memory.
#[derive(Default)]
pub struct Memory {
    allocations: BTreeMap<u64, Allocation>,
    used: u64,
    pub(crate) placements: Vec<Arc<Placement>>,
}

impl Memory {
    /// The address of `len` new, unwritten bytes. Addresses are never reused, so a use after `free` faults.
    pub fn allocate(&mut self, len: u64) -> Option<u64> {
        (len <= MAX_ALLOCATION_BYTES).then(|| self.reserve(len, None))
    }

    pub(crate) fn reserve(&mut self, len: u64, pattern: Option<fn(u64) -> u8>) -> u64 {
        let address = FIRST_ADDRESS + self.used;
        self.used += len.next_multiple_of(ALIGNMENT) + GAP_BYTES;
        self.allocations.insert(address, Allocation { len, pages: BTreeMap::new(), pattern });
        address
    }

    /// Whether `address` was an allocation.
    pub fn free(&mut self, address: u64) -> bool {
        self.allocations.remove(&address).is_some()
    }

    /// Makes the unwritten bytes of the allocation at `address` read as a function of their offset.
    pub fn set_pattern(&mut self, address: u64, pattern: fn(u64) -> u8) -> Result<(), Problem> {
        self.find_mut(address, 0)?.0.pattern = Some(pattern);
        Ok(())
    }

    /// The offset and value of each byte that was written to the allocation at `address`, ascending.
    pub fn written(&self, address: u64) -> Result<impl Iterator<Item = (u64, u8)>, Problem> {
        Ok(self.find(address, 0)?.0.pages.iter().flat_map(|(&start, page)| {
            (start..).zip(page.bytes).zip(page.written).filter_map(|(byte, written)| written.then_some(byte))
        }))
    }

    /// Fills `bytes` from `address`.
    #[inline(always)]
    pub fn read(&self, address: u64, bytes: &mut [u8]) -> Result<(), Problem> {
        let (allocation, offset) = self.find(address, bytes.len())?;
        for (page_start, within, done) in pieces(offset, bytes.len()) {
            let (page, piece) = (allocation.pages.get(&page_start), &mut bytes[done..done + within.len()]);
            if let Some(page) = page.filter(|page| page.written[within.clone()].iter().all(|&is| is)) {
                piece.copy_from_slice(&page.bytes[within]);
                continue;
            }
            for (byte, at) in piece.iter_mut().zip(within) {
                *byte = match (page, allocation.pattern) {
                    (Some(page), _) if page.written[at] => page.bytes[at],
                    (_, Some(pattern)) => pattern(page_start + at as u64),
                    _ => {
                        let address = address - offset + page_start + at as u64;
                        return Err(Problem::Unwritten { space: SPACE, address });
                    }
                };
            }
        }
        Ok(())
    }

    /// Writes `bytes` at `address`.
    #[inline(always)]
    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Problem> {
        let (allocation, offset) = self.find_mut(address, bytes.len())?;
        for (page_start, within, done) in pieces(offset, bytes.len()) {
            let blank = || Box::new(Page { bytes: [0; PAGE_BYTES], written: [false; PAGE_BYTES] });
            let page = allocation.pages.entry(page_start).or_insert_with(blank);
            page.bytes[within.clone()].copy_from_slice(&bytes[done..done + within.len()]);
            page.written[within].fill(true);
        }
        Ok(())
    }

    fn find(&self, address: u64, size: usize) -> Result<(&Allocation, u64), Problem> {
        let below = self.allocations.range(..=address).next_back();
        contain(below.map(|(&start, allocation)| (start, allocation.len, allocation)), address, size)
    }

    fn find_mut(&mut self, address: u64, size: usize) -> Result<(&mut Allocation, u64), Problem> {
        let below = self.allocations.range_mut(..=address).next_back();
        contain(below.map(|(&start, allocation)| (start, allocation.len, allocation)), address, size)
    }
}

fn contain<A>(below: Option<(u64, u64, A)>, address: u64, size: usize) -> Result<(A, u64), Problem> {
    match below {
        Some((start, len, allocation)) if (address - start).saturating_add(size as u64) <= len => {
            Ok((allocation, address - start))
        }
        _ => Err(Problem::OutOfBounds { space: SPACE, address, size }),
    }
}

/// Cuts a span at page ends, into the page's offset, the range within it, and the bytes that came before.
fn pieces(offset: u64, len: usize) -> impl Iterator<Item = (u64, std::ops::Range<usize>, usize)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let (at, before) = (offset + done as u64, done);
        let start = (at % PAGE_BYTES as u64) as usize;
        let size = (len - done).min(PAGE_BYTES - start);
        done += size;
        (size > 0).then_some((at - start as u64, start..start + size, before))
    })
}
