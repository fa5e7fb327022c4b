//! Which accesses fences and atomics put in order.
//!
//! A party, which is a warp or a block, hands its accesses over with a release and then an atomic write. Another
//! takes them with an atomic read of that address and then an acquire. It takes all that any party had handed
//! over by then, which can hide a race but never invents one.

use std::collections::HashMap;

/// Times, or 0 for never.
#[derive(Clone, Copy, Default)]
struct Party {
    released: u32,
    /// The last release that an atomic write has followed.
    published: u32,
    /// The latest signal that it has read.
    seen: u32,
    acquired: u32,
}

/// The four steps of a handoff. Addresses are generic.
#[derive(Clone, Copy)]
pub enum Step {
    Release,
    Write(u64),
    Read(u64),
    Acquire,
}

#[derive(Default)]
pub struct Handoffs {
    /// What accesses are stamped with.
    pub now: u32,
    parties: Vec<Party>,
    /// When each address was last written after a release.
    signals: HashMap<u64, u32>,
}

impl Handoffs {
    /// A time after that of every access so far.
    pub fn tick(&mut self) -> u32 {
        self.now += 1;
        self.now
    }

    pub fn forget(&mut self) {
        *self = Self { now: self.now, ..Self::default() };
    }

    #[inline(always)]
    pub fn note(&mut self, party: usize, step: Step) {
        // Nothing matters before the first release, and most kernels have none.
        if matches!(step, Step::Release) || !self.parties.is_empty() {
            self.take_step(party, step);
        }
    }

    fn take_step(&mut self, party: usize, step: Step) {
        self.parties.resize(self.parties.len().max(party + 1), Party::default());
        let mut own = self.parties[party];
        match step {
            Step::Release => own.released = self.tick(),
            Step::Write(_) if own.released == 0 => {}
            Step::Write(address) => {
                let now = self.tick();
                self.signals.insert(address, now);
                own.published = own.released;
            }
            Step::Read(address) => own.seen = own.seen.max(self.signals.get(&address).copied().unwrap_or(0)),
            Step::Acquire => own.acquired = own.seen,
        }
        self.parties[party] = own;
    }

    pub fn has_acquired(&self, party: usize) -> bool {
        self.parties.get(party).is_some_and(|party| party.acquired > 0)
    }

    /// Whether `taker` has taken the access that `giver` made at `time`. An atomic one needs no release, since it
    /// may be the signal itself.
    pub fn orders(&self, giver: usize, time: u32, is_atomic: bool, taker: usize) -> bool {
        let party = |index: usize| self.parties.get(index).copied().unwrap_or_default();
        time < party(taker).acquired && (is_atomic || time < party(giver).published)
    }
}
