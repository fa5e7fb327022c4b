//! Runs the 32 threads of a warp.

use std::array;
use std::sync::atomic::Ordering;

use crate::arithmetic::{carry, compute, shuffle_source};
use crate::fault::LaneProblem;
use crate::instruction::{Access, Action, Collective, Operation, Register, Space, Touch, Type};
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

pub struct Warp {
    pub registers: Vec<Lanes>,
    pub first_thread: usize,
    /// The lanes that are threads of the block.
    pub threads: u32,
    /// Threads at a barrier, or at a warp operation that others have yet to reach.
    pub waiting: Groups,
    ready: Groups,
    exited: u32,
    carries: u32,
    barriers: u32,
}

impl Warp {
    pub fn new(registers: usize, first_thread: usize, block_threads: usize) -> Self {
        Self {
            registers: vec![[0; WARP]; registers],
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
            Action::LoadParameter { kind, ref results, index, offset } => {
                let size = kind.bytes() * results.len();
                let bytes = block.parameters[index].get(offset as usize..).and_then(|rest| rest.get(..size));
                let outside =
                    || first_of(mask, Problem::OutOfBounds { space: "parameter", address: offset, size });
                for (&result, part) in results.iter().zip(bytes.ok_or_else(outside)?.chunks(kind.bytes())) {
                    self.set(result, mask, [from_bytes(kind, part); WARP]);
                }
            }
            Action::Access(ref access) => match access.kind.bytes() * access.values.len() {
                1 => self.access::<1>(block, access, mask)?,
                2 => self.access::<2>(block, access, mask)?,
                4 => self.access::<4>(block, access, mask)?,
                8 => self.access::<8>(block, access, mask)?,
                _ => self.access::<16>(block, access, mask)?,
            },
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

    /// An access of `SIZE` bytes per thread. Most of the emulator's time is spent here, so the size is a constant.
    fn access<const SIZE: usize>(
        &mut self,
        block: &mut Block<'_>,
        access: &Access,
        mask: u32,
    ) -> Result<(), LaneProblem> {
        let Access { touch, space, kind, base, offset, ref values } = *access;
        let (name, address_mask) =
            if space == Space::Shared { ("shared", u32::MAX.into()) } else { ("global", u64::MAX) };
        let addresses = self.registers[base].map(|base| base.wrapping_add(offset) & address_mask);
        let places = (0..).step_by(8 * kind.bytes());
        for lane in lanes_of(mask) {
            let (address, blame) = (addresses[lane], |problem| LaneProblem(lane, problem));
            if !address.is_multiple_of(SIZE as u64) {
                return Err(blame(Problem::Misaligned { space: name, address, size: SIZE }));
            }
            let stamp = block.shared.stamp(self.first_thread + lane, self.barriers);
            let mut bytes = [0; 16];
            match space {
                _ if touch == Touch::Write => {}
                Space::Global => block.global.read(address, &mut bytes[..SIZE]).map_err(blame)?,
                Space::Shared => block.shared.read(stamp, address, &mut bytes[..SIZE]).map_err(blame)?,
            }
            // What a plain store adds to is zero.
            let mut whole = u128::from_le_bytes(bytes);
            for (&register, place) in values.iter().zip(places.clone()) {
                let register = &mut self.registers[register][lane];
                match touch {
                    Touch::Read => *register = kind.extend((whole >> place) as u64),
                    _ => whole += u128::from(kind.truncate(*register)) << (place as u32),
                }
            }
            let bytes = &whole.to_le_bytes()[..SIZE];
            match space {
                _ if touch == Touch::Read => {}
                Space::Global => block.global.write(address, bytes).map_err(blame)?,
                Space::Shared => block.shared.write(stamp, address, bytes).map_err(blame)?,
            }
            if space == Space::Global {
                let race = |run| blame(Problem::BlockRace { address, other_block: (block.index_of)(run) });
                block.owners.touch(block.run, touch, address, SIZE).map_err(race)?;
            }
        }
        block.traffic.record(space, touch != Touch::Read, &addresses, mask, SIZE);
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

fn from_bytes(kind: Type, bytes: &[u8]) -> u64 {
    kind.extend(bytes.iter().rev().fold(0, |value, &byte| (value << 8) | u64::from(byte)))
}
