//! Runs the 32 threads of a warp.

use std::sync::atomic::Ordering;
use std::{array, mem};

use crate::arithmetic::{carry, compute, undefined};
use crate::fault::LaneProblem;
use crate::instruction::{Action, Register};
use crate::local::LocalMemory;
use crate::owners::Owners;
use crate::schedule::{Group, Groups};
use crate::shared::SharedMemory;
use crate::variables::Placement;
use crate::{Kernel, Lanes, Memory, Problem, Traffic, WARP, lanes_of, mask_of};

/// Threads yield after this many atomics that change nothing, so that a loop that waits on a flag or a lock ends.
const MAX_POLLS: u32 = 256;

/// What the warps of a block have in common.
pub struct Block<'a> {
    /// The index in the grid of the block that runs after so many others.
    pub index_of: &'a dyn Fn(u64) -> [u32; 3],
    pub owners: Owners,
    pub kernel: &'a Kernel,
    pub parameters: &'a [Vec<u8>],
    pub global: &'a mut Memory,
    pub variables: &'a Placement,
    pub shared: SharedMemory<'a>,
    pub traffic: Traffic,
    pub steps: u64,
    pub step_limit: u64,
}

/// A problem, and the instruction that has it.
pub struct Stop(pub usize, pub LaneProblem);

pub struct Warp<'a> {
    pub local: LocalMemory<'a>,
    pub registers: Vec<Lanes>,
    pub first_thread: usize,
    /// The lanes that are threads of the block.
    pub threads: u32,
    /// Threads at a barrier, or at a warp operation that others have yet to reach.
    pub waiting: Groups,
    pub ready: Groups,
    pub exited: u32,
    carries: u32,
    /// Threads that let the others run first, because they seem to wait for them.
    yielded: Groups,
    /// How many atomics in a row have changed nothing.
    polls: u32,
}

impl<'a> Warp<'a> {
    pub fn new(kernel: &'a Kernel, first_thread: usize, block_threads: usize) -> Self {
        Self {
            registers: vec![[0; WARP]; kernel.registers.len()],
            local: LocalMemory::new(&kernel.local),
            first_thread,
            threads: u32::MAX >> (WARP - WARP.min(block_threads - first_thread)),
            waiting: Groups::default(),
            ready: Groups::default(),
            exited: 0,
            carries: 0,
            yielded: Groups::default(),
            polls: 0,
        }
    }

    /// Puts all threads at instruction `at`.
    pub fn resume(&mut self, at: usize) {
        (self.waiting, self.exited, self.polls) = (Groups::default(), 0, 0);
        self.ready.add(at, self.threads);
    }

    /// Runs until every thread has exited, waits at a block barrier, or has yielded and is `ready` again.
    pub fn run(&mut self, block: &mut Block<'_>) -> Result<(), Stop> {
        loop {
            while let Some(group) = self.ready.pop_lowest() {
                self.step(block, group)?;
            }
            // Threads that have exited are no longer waited for.
            if !self.meet(block)? {
                break;
            }
        }
        self.ready = mem::take(&mut self.yielded);
        let is_meeting = |group: &&Group| matches!(block.kernel.code[group.at].action, Action::Meet(_));
        match self.waiting.all().iter().find(is_meeting) {
            Some(group) if !self.is_ready() => {
                Err(Stop(group.at, first_of(group.mask, Problem::PartialWarp)))
            }
            _ => Ok(()),
        }
    }

    pub fn is_ready(&self) -> bool {
        !self.ready.all().is_empty()
    }

    fn step(&mut self, block: &mut Block<'_>, Group { at, mask: present }: Group) -> Result<(), Stop> {
        let instruction = &block.kernel.code[at];
        let mask = present
            & instruction.guard.map_or(u32::MAX, |(predicate, wanted)| self.lanes_where(predicate, wanted));
        block.steps += 1;
        block.traffic.instructions += 1;
        if block.steps > block.step_limit {
            return Err(Stop(at, first_of(present, Problem::Endless(block.step_limit))));
        }
        self.ready.add(at + 1, present & !mask);
        if mask == 0 {
            return Ok(());
        }
        block.kernel.reached[at].store(true, Ordering::Relaxed);
        match &instruction.action {
            Action::Exit => self.exited |= mask,
            Action::Barrier(_) => self.waiting.add(at, mask),
            Action::Meet(meeting) => self.arrive(block, Group { at, mask }, meeting)?,
            Action::Atomic(atomic) => {
                let progress = self.atomic(block, atomic, mask).map_err(|problem| Stop(at, problem))?;
                self.polls = if progress { 0 } else { self.polls % MAX_POLLS + 1 };
                (if self.polls == MAX_POLLS { &mut self.yielded } else { &mut self.ready }).add(at + 1, mask);
            }
            Action::Branch { selector: None, targets } => self.ready.add(targets[0], mask),
            Action::Branch { selector: Some(selector), targets } => {
                for lane in lanes_of(mask) {
                    let target = targets.get(self.registers[*selector][lane] as u32 as usize);
                    let past_end =
                        LaneProblem(lane, Problem::Undefined("branch index past the end of its list"));
                    self.ready.add(*target.ok_or(Stop(at, past_end))?, 1 << lane);
                }
            }
            action => {
                self.execute(block, action, mask).map_err(|problem| Stop(at, problem))?;
                self.ready.add(at + 1, mask);
            }
        }
        Ok(())
    }

    fn execute(&mut self, block: &mut Block<'_>, action: &Action, mask: u32) -> Result<(), LaneProblem> {
        match *action {
            Action::Compute { operation, kind, result, sources } => {
                let sources = sources.map(|source| &self.registers[source]);
                if let Some((lane, cause)) = undefined(operation, kind, sources[1], mask) {
                    return Err(LaneProblem(lane, Problem::Undefined(cause)));
                }
                self.set(result, mask, compute(operation, kind, sources));
            }
            Action::Carry { subtract, carry_in, carry_out, kind, result, sources } => {
                for lane in lanes_of(mask) {
                    let [a, b] = sources.map(|source| self.registers[source][lane]);
                    let (value, out) = carry(subtract, kind, a, b, carry_in && self.carries >> lane & 1 == 1);
                    self.registers[result][lane] = value;
                    if carry_out {
                        self.carries = (self.carries & !(1 << lane)) | (u32::from(out) << lane);
                    }
                }
            }
            Action::Pack { part, whole, ref parts } => {
                let join = |lane: usize| {
                    parts
                        .iter()
                        .rev()
                        .fold(0, |sum, &from| (sum << part.bits) | part.truncate(self.registers[from][lane]))
                };
                self.set(whole, mask, array::from_fn(join));
            }
            Action::Unpack { part, whole, ref parts } => {
                let whole = self.registers[whole];
                for (&to, place) in parts.iter().zip(0..) {
                    self.set(to, mask, whole.map(|value| value >> (place * part.bits)));
                }
            }
            Action::Steps(ref steps) => steps.iter().try_for_each(|step| self.execute(block, step, mask))?,
            Action::Access(ref access) => self.access(block, access, mask)?,
            Action::Fence(order) => self.fence(block, order),
            Action::Forget(ref frame) => lanes_of(mask).for_each(|lane| self.local.forget(lane, frame)),
            Action::Trap => return Err(first_of(mask, Problem::Trap)),
            Action::Refuse(ref reason) => return Err(first_of(mask, reason.clone())),
            Action::Exit
            | Action::Barrier(_)
            | Action::Meet(_)
            | Action::Atomic(_)
            | Action::Branch { .. } => {
                unreachable!("`step` handles control flow")
            }
        }
        Ok(())
    }

    pub fn lanes_where(&self, predicate: Register, wanted: bool) -> u32 {
        let values = &self.registers[predicate];
        let holds = mask_of(|lane| values[lane] & 1 == 1);
        if wanted { holds } else { !holds }
    }

    pub fn set(&mut self, register: Register, mask: u32, values: Lanes) {
        let register = &mut self.registers[register];
        if mask == u32::MAX {
            *register = values;
        } else {
            lanes_of(mask).for_each(|lane| register[lane] = values[lane]);
        }
    }
}

pub fn first_of(mask: u32, problem: Problem) -> LaneProblem {
    LaneProblem(mask.trailing_zeros() as usize, problem)
}
