//! A block's shared memory, which reports races.
//!
//! Two accesses by different threads are ordered only by a barrier of both between them, or by a handoff. That
//! the emulator happens to run a warp in step orders nothing.

use std::array;
use std::ops::Range;

use crate::handoffs::{Handoffs, Step};
use crate::instruction::Touch;
use crate::kernel::MAX_BLOCK_THREADS;
use crate::{Problem, WARP, lanes_of};

const SPACE: &str = "shared";
const MAX_WARPS: usize = MAX_BLOCK_THREADS as usize / WARP;

/// Who made an access, and when. Time counts on from block to block, and starts at 1.
#[derive(Clone, Copy, Default)]
struct Stamp {
    thread: u16,
    time: u32,
}

impl Stamp {
    fn warp(self) -> usize {
        usize::from(self.thread) / WARP
    }
}

/// Accesses that do not race with each other. If barriers leave any of them racing with a later access, they
/// leave one of these three: the last, the last by another thread, and the last by another warp.
#[derive(Clone, Copy, Default)]
struct Witnesses([Stamp; 3]);

impl Witnesses {
    #[inline(always)]
    fn add(&mut self, by: Stamp) {
        let [last, other_thread, other_warp] = &mut self.0;
        if by.thread != last.thread {
            *other_thread = *last;
        }
        if by.warp() != last.warp() {
            *other_warp = *last;
        }
        *last = by;
    }
}

#[derive(Clone, Copy, Default)]
struct Byte {
    value: u8,
    /// The time of the last write of either kind.
    written: u32,
    write: Stamp,
    reads: Witnesses,
}

/// What puts the accesses of a block's threads in order.
#[derive(Default)]
struct Clock {
    handoffs: Handoffs,
    block_start: u32,
    block_barrier: u32,
    /// The time of the last barrier of each whole warp.
    warp_barriers: [u32; MAX_WARPS],
    /// For each thread and each lane of its warp, the time of the last barrier of part of the warp that orders
    /// the two. Empty until the first.
    team_barriers: Vec<[u32; WARP]>,
}

impl Clock {
    /// `earlier` are accesses that conflict with that of `by`.
    #[inline(always)]
    fn check(&self, by: Stamp, earlier: &[Stamp], are_atomic: bool, address: u64) -> Result<(), Problem> {
        let races = |&&other: &&Stamp| {
            other.time >= self.block_barrier
                && other.thread != by.thread
                && (other.warp() != by.warp() || other.time >= self.warp_barriers[by.warp() % MAX_WARPS])
                && !self.orders_otherwise(other, are_atomic, by)
        };
        earlier
            .iter()
            .find(races)
            .map_or(Ok(()), |other| Err(Problem::Race { address, other_thread: other.thread }))
    }

    #[cold]
    fn orders_otherwise(&self, earlier: Stamp, is_atomic: bool, later: Stamp) -> bool {
        let teammates =
            self.team_barriers.get(usize::from(later.thread)).filter(|_| earlier.warp() == later.warp());
        teammates.is_some_and(|times| earlier.time < times[usize::from(earlier.thread) % WARP])
            || self.handoffs.orders(earlier.warp(), earlier.time, is_atomic, later.warp())
    }
}

pub struct SharedMemory<'a> {
    variables: &'a [Range<u64>],
    bytes: Vec<Byte>,
    /// The atomic reads and the atomic writes of each byte. Empty until the first.
    atomics: Vec<[Witnesses; 2]>,
    clock: Clock,
}

impl<'a> SharedMemory<'a> {
    pub fn new(variables: &'a [Range<u64>]) -> Self {
        let len = variables.last().map_or(0, |last| last.end as usize);
        Self { variables, bytes: vec![Byte::default(); len], atomics: Vec::new(), clock: Clock::default() }
    }

    pub fn start_block(&mut self) {
        self.pass_barrier();
        self.clock.block_start = self.clock.block_barrier;
        self.clock.handoffs.forget();
    }

    pub fn pass_barrier(&mut self) {
        self.clock.block_barrier = self.clock.handoffs.tick();
    }

    /// Orders the lanes of `team` after each other, and after all that any of them was ordered after.
    pub fn pass_warp_barrier(&mut self, first_thread: usize, team: u32) {
        let now = self.clock.handoffs.tick();
        if team == u32::MAX {
            self.clock.warp_barriers[first_thread / WARP] = now;
            return;
        }
        self.clock.team_barriers.resize(MAX_WARPS * WARP, [0; WARP]);
        let rows = &mut self.clock.team_barriers[first_thread..][..WARP];
        let inherited = |other: usize| lanes_of(team).map(|lane| rows[lane][other]).max().unwrap_or(0);
        let joined = array::from_fn(|other| if team >> other & 1 == 1 { now } else { inherited(other) });
        lanes_of(team).for_each(|lane| rows[lane] = joined);
    }

    pub fn note(&mut self, thread: usize, step: Step) {
        self.clock.handoffs.note(thread / WARP, step);
    }

    #[inline(always)]
    pub fn read(
        &mut self,
        thread: usize,
        touch: Touch,
        address: u64,
        values: &mut [u8],
    ) -> Result<(), Problem> {
        let (by, span) = self.begin(thread, touch, address, values.len())?;
        for ((byte, value), address) in self.bytes[span].iter_mut().zip(values).zip(address..) {
            if byte.written < self.clock.block_start {
                return Err(Problem::Unwritten { space: SPACE, address });
            }
            self.clock.check(by, &[byte.write], false, address)?;
            if !touch.is_atomic() {
                byte.reads.add(by);
            }
            *value = byte.value;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn write(&mut self, thread: usize, touch: Touch, address: u64, values: &[u8]) -> Result<(), Problem> {
        let (by, span) = self.begin(thread, touch, address, values.len())?;
        for ((byte, &value), address) in self.bytes[span].iter_mut().zip(values).zip(address..) {
            self.clock.check(by, &[byte.write], false, address)?;
            self.clock.check(by, &byte.reads.0, false, address)?;
            if !touch.is_atomic() {
                byte.write = by;
            }
            (byte.written, byte.value) = (by.time, value);
        }
        Ok(())
    }

    /// Checks an access against the bounds and against earlier atomics. Gives its stamp and its bytes.
    #[inline(always)]
    fn begin(
        &mut self,
        thread: usize,
        touch: Touch,
        address: u64,
        size: usize,
    ) -> Result<(Stamp, Range<usize>), Problem> {
        if !self
            .variables
            .iter()
            .any(|variable| variable.start <= address && address + size as u64 <= variable.end)
        {
            return Err(Problem::OutOfBounds { space: SPACE, address, size });
        }
        let by = Stamp { thread: thread as u16, time: self.clock.handoffs.now };
        let span = address as usize..address as usize + size;
        if touch.is_atomic() || !self.atomics.is_empty() {
            self.meet_atomics(by, touch, span.clone())?;
        }
        Ok((by, span))
    }

    #[cold]
    fn meet_atomics(&mut self, by: Stamp, touch: Touch, span: Range<usize>) -> Result<(), Problem> {
        self.atomics.resize(self.bytes.len(), Default::default());
        for address in span {
            for (kind, witnesses) in
                [Touch::AtomicRead, Touch::AtomicWrite].into_iter().zip(&mut self.atomics[address])
            {
                if touch == kind {
                    witnesses.add(by);
                } else if touch.conflicts_with(kind) {
                    self.clock.check(by, &witnesses.0, true, address as u64)?;
                }
            }
        }
        Ok(())
    }
}
