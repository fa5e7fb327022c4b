//! Runs the 32 threads of a warp.

use std::array;
use std::sync::atomic::Ordering;

use crate::arithmetic::{carry, compute, shuffle_source};
use crate::fault::LaneProblem;
use crate::instruction::{Action, Collective, Operation, Register};
use crate::local::LocalMemory;
use crate::owners::Owners;
use crate::schedule::{Group, Groups};
use crate::shared::SharedMemory;
use crate::{Kernel, Lanes, Memory, Problem, Traffic, WARP, lanes_of};

/// What the warps of a block have in common.
pub struct Block<'a> {
    /// How many blocks ran before this one.
    pub run: u64,
    /// The index in the grid of the block of each run.
    pub index_of: &'a dyn Fn(u64) -> [u32; 3],
    pub owners: Owners,
    pub kernel: &'a Kernel,
    pub parameters: &'a [Vec<u8>],
    pub global: &'a mut Memory,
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
    ready: Groups,
    exited: u32,
    carries: u32,
    pub barriers: u32,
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
            barriers: 0,
        }
    }

    /// Puts all threads at instruction `at`.
    pub fn resume(&mut self, at: usize) {
        (self.waiting, self.exited) = (Groups::default(), 0);
        self.ready.add(at, self.threads);
    }

    /// Runs until every thread has exited or waits at a block barrier.
    pub fn run(&mut self, block: &mut Block<'_>) -> Result<(), Stop> {
        loop {
            while let Some(group) = self.ready.pop_lowest() {
                self.step(block, group).map_err(|problem| Stop(group.at, problem))?;
            }
            if !self.finish_collective(block.kernel)? {
                return Ok(());
            }
        }
    }

    fn step(&mut self, block: &mut Block<'_>, Group { at, mask: present }: Group) -> Result<(), LaneProblem> {
        let instruction = &block.kernel.code[at];
        let mask = instruction.guard.map_or(present, |(predicate, wanted)| {
            let holds = self.ballot(predicate);
            present & if wanted { holds } else { !holds }
        });
        block.steps += 1;
        block.traffic.instructions += 1;
        if block.steps > block.step_limit {
            return Err(first_of(present, Problem::Endless(block.step_limit)));
        }
        self.ready.add(at + 1, present & !mask);
        if mask == 0 {
            return Ok(());
        }
        block.kernel.reached[at].store(true, Ordering::Relaxed);
        match &instruction.action {
            Action::Exit => self.exited |= mask,
            Action::Barrier | Action::Collective { .. } => self.waiting.add(at, mask),
            Action::Branch { selector: None, targets } => self.ready.add(targets[0], mask),
            Action::Branch { selector: Some(selector), targets } => {
                for lane in lanes_of(mask) {
                    let target = targets.get(self.registers[*selector][lane] as u32 as usize);
                    let past_end =
                        LaneProblem(lane, Problem::Undefined("branch index past the end of its list"));
                    self.ready.add(*target.ok_or(past_end)?, 1 << lane);
                }
            }
            action => {
                self.execute(block, action, mask)?;
                self.ready.add(at + 1, mask);
            }
        }
        Ok(())
    }

    fn execute(&mut self, block: &mut Block<'_>, action: &Action, mask: u32) -> Result<(), LaneProblem> {
        match *action {
            Action::Compute { operation, kind, result, sources } => {
                let sources = sources.map(|source| &self.registers[source]);
                if matches!(operation, Operation::Divide | Operation::Remainder)
                    && let Some(lane) = lanes_of(mask).find(|&lane| kind.truncate(sources[1][lane]) == 0)
                {
                    return Err(LaneProblem(lane, Problem::Undefined("division by zero")));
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
            Action::Access(ref access) => self.access(block, access, mask)?,
            Action::Forget(ref frame) => lanes_of(mask).for_each(|lane| self.local.forget(lane, frame)),
            Action::Trap => return Err(first_of(mask, Problem::Trap)),
            Action::Unknown(ref text) => {
                return Err(first_of(mask, Problem::UnknownInstruction(text.clone())));
            }
            Action::Exit | Action::Barrier | Action::Collective { .. } | Action::Branch { .. } => {
                unreachable!("`step` handles control flow")
            }
        }
        Ok(())
    }

    /// Once no thread can run: completes a warp operation that all its members have reached, if any is
    /// pending.
    fn finish_collective(&mut self, kernel: &Kernel) -> Result<bool, Stop> {
        let mut incomplete = None;
        for &Group { at, mask } in self.waiting.all() {
            let Action::Collective { members, collective } = kernel.code[at].action else { continue };
            let live = self.threads & !self.exited;
            if lanes_of(mask).any(|lane| self.registers[members][lane] as u32 & live != mask) {
                incomplete = Some(Stop(at, first_of(mask, Problem::PartialWarp)));
                continue;
            }
            self.collective(collective, mask, live).map_err(|problem| Stop(at, problem))?;
            self.waiting.take(at);
            self.ready.add(at + 1, mask);
            return Ok(true);
        }
        incomplete.map_or(Ok(false), Err)
    }

    fn collective(&mut self, collective: Collective, mask: u32, live: u32) -> Result<(), LaneProblem> {
        match collective {
            // A barrier of part of a warp is not credited, so a race across one is reported.
            Collective::Sync => self.barriers = self.barriers.wrapping_add(u32::from(mask == live)),
            Collective::Ballot { result, vote } => {
                self.set(result, mask, [(self.ballot(vote) & mask).into(); WARP])
            }
            Collective::Shuffle { mode, result, value, lane: asked, limits } => {
                let values = self.registers[value];
                for lane in lanes_of(mask) {
                    let source =
                        shuffle_source(mode, lane, self.registers[asked][lane], self.registers[limits][lane]);
                    if mask >> source & 1 == 0 {
                        return Err(LaneProblem(lane, Problem::PartialWarp));
                    }
                    self.registers[result][lane] = values[source];
                }
            }
        }
        Ok(())
    }

    fn ballot(&self, predicate: Register) -> u32 {
        self.registers[predicate]
            .iter()
            .zip(0..)
            .fold(0, |mask, (&value, lane)| mask | ((value as u32 & 1) << lane))
    }

    fn set(&mut self, register: Register, mask: u32, values: Lanes) {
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
