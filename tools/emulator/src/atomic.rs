//! Runs a warp's atomics, its relaxed, acquiring and releasing loads and stores, and its fences.

use crate::access::{Place, Spaces};
use crate::arithmetic::combine;
use crate::fault::LaneProblem;
use crate::handoffs::Step;
use crate::instruction::{Atomic, Change, Order, Space, Touch};
use crate::warp::{Block, Warp};
use crate::{Problem, lanes_of};

impl Warp<'_> {
    /// Runs the lanes one after the other. Says whether any of them made progress: a store, or an update
    /// that changed a value.
    pub fn atomic(&mut self, block: &mut Block<'_>, atomic: &Atomic, mask: u32) -> Result<bool, LaneProblem> {
        let Atomic { ref access, order, .. } = *atomic;
        let (mut spaces, mut progress) = (Spaces::default(), false);
        self.fence(block, Order { acquire: false, ..order });
        for lane in lanes_of(mask) {
            let blame = |problem| LaneProblem(lane, problem);
            let place = self.place(access, lane, access.size()).map_err(blame)?;
            progress |= self.atomic_in_lane(block, atomic, place).map_err(blame)?;
            spaces.add(place);
        }
        self.fence(block, Order { release: false, ..order });
        spaces.record(&mut block.traffic, access.touch, access.size());
        Ok(progress)
    }

    pub fn fence(&self, block: &mut Block<'_>, order: Order) {
        if order.acquire {
            self.note(block, order.spans_blocks, Step::Acquire);
        }
        if order.release {
            self.note(block, order.spans_blocks, Step::Release);
        }
    }

    fn atomic_in_lane(
        &mut self,
        block: &mut Block<'_>,
        atomic: &Atomic,
        place: Place,
    ) -> Result<bool, Problem> {
        let (Atomic { access, order, update }, Place { lane, space, address }) = (atomic, place);
        if update.is_some() && !matches!(space, Space::Global | Space::Shared) {
            return Err(Problem::Undefined("an atomic operation outside global and shared memory"));
        }
        let (kind, size, signal) = (access.kind, access.size(), space.window() + address);
        let spans_blocks = order.spans_blocks && space == Space::Global;
        // To other blocks, an atomic whose scope is its own block is a plain access.
        let (reading, writing) = match spans_blocks || space == Space::Shared {
            true => (Touch::AtomicRead, Touch::AtomicWrite),
            false => (Touch::Read, Touch::Write),
        };
        let (operand, mut bytes) = (self.gather(kind, &access.values, lane), [0; 16]);
        let results = match update {
            Some(update) => Some(&update.results),
            None => (access.touch == Touch::Read).then_some(&access.values),
        };
        if results.is_some() {
            self.read(block, reading, place, &mut bytes[..size])?;
        }
        let old = u128::from_le_bytes(bytes);
        let new = match update.as_ref().map(|update| &update.change) {
            None | Some(Change::Exchange) => operand,
            Some(Change::IfEqual(expected)) if self.gather(kind, expected, lane) == old => operand,
            Some(Change::IfEqual(_)) => old,
            Some(&Change::Combine(how)) => {
                kind.truncate(combine(how, kind, old as u64, operand as u64)).into()
            }
        };
        // `red` gives no result, and so takes no handoff.
        if let Some(results) = results.filter(|results| !results.is_empty()) {
            self.scatter(kind, results, lane, old);
            self.note(block, spans_blocks, Step::Read(signal));
        }
        if access.touch == Touch::Read {
            return Ok(false);
        }
        self.write(block, writing, place, &new.to_le_bytes()[..size])?;
        self.note(block, spans_blocks, Step::Write(signal));
        Ok(update.is_none() || new != old)
    }

    fn note(&self, block: &mut Block<'_>, spans_blocks: bool, step: Step) {
        block.shared.note(self.first_thread, step);
        if spans_blocks {
            block.owners.note(step);
        }
    }
}
