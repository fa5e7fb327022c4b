//! Runs a warp's loads and stores.

use crate::fault::LaneProblem;
use crate::instruction::{Access, Register, Space, Touch, Type};
use crate::kernel::MAX_PARAMETER_BYTES;
use crate::warp::{Block, Warp};
use crate::{Lanes, Problem, Traffic, lanes_of};

/// Where one lane's access goes.
#[derive(Clone, Copy)]
pub struct Place {
    pub lane: usize,
    pub space: Space,
    pub address: u64,
}

/// Where the accesses of one instruction have gone.
#[derive(Default)]
pub struct Spaces {
    addresses: Lanes,
    in_global: u32,
    in_shared: u32,
}

impl Spaces {
    #[inline(always)]
    pub fn add(&mut self, Place { lane, space, address }: Place) {
        self.addresses[lane] = address;
        self.in_global |= u32::from(space == Space::Global) << lane;
        self.in_shared |= u32::from(space == Space::Shared) << lane;
    }

    #[inline(always)]
    pub fn record(&self, traffic: &mut Traffic, touch: Touch, size: usize) {
        for (space, mask) in [(Space::Global, self.in_global), (Space::Shared, self.in_shared)] {
            if mask != 0 {
                traffic.record(space, touch.writes(), &self.addresses, mask, size);
            }
        }
    }
}

impl Warp<'_> {
    pub fn access(&mut self, block: &mut Block<'_>, access: &Access, mask: u32) -> Result<(), LaneProblem> {
        // Most of the emulator's time is spent here, so the size is a constant.
        match access.size() {
            1 => self.access_of::<1>(block, access, mask),
            2 => self.access_of::<2>(block, access, mask),
            4 => self.access_of::<4>(block, access, mask),
            8 => self.access_of::<8>(block, access, mask),
            _ => self.access_of::<16>(block, access, mask),
        }
    }

    fn access_of<const SIZE: usize>(
        &mut self,
        block: &mut Block<'_>,
        access: &Access,
        mask: u32,
    ) -> Result<(), LaneProblem> {
        let (Access { touch, kind, values, .. }, mut spaces) = (access, Spaces::default());
        for lane in lanes_of(mask) {
            let blame = |problem| LaneProblem(lane, problem);
            let place = self.place(access, lane, SIZE).map_err(blame)?;
            if touch.writes() {
                let bytes = self.gather(*kind, values, lane).to_le_bytes();
                self.write(block, Touch::Write, place, &bytes[..SIZE]).map_err(blame)?;
            } else {
                let mut bytes = [0; 16];
                self.read(block, Touch::Read, place, &mut bytes[..SIZE]).map_err(blame)?;
                self.scatter(*kind, values, lane, u128::from_le_bytes(bytes));
            }
            spaces.add(place);
        }
        spaces.record(&mut block.traffic, *touch, SIZE);
        Ok(())
    }

    #[inline(always)]
    pub fn place(&self, access: &Access, lane: usize, size: usize) -> Result<Place, Problem> {
        let (space, address) =
            access.space.resolve(self.registers[access.base][lane].wrapping_add(access.offset));
        if !address.is_multiple_of(size as u64) {
            return Err(Problem::Misaligned { space: space.name(), address, size });
        }
        Ok(Place { lane, space, address })
    }

    /// A lane's registers as they lie in memory.
    #[inline(always)]
    pub fn gather(&self, kind: Type, registers: &[Register], lane: usize) -> u128 {
        let parts = registers.iter().rev().map(|&register| kind.truncate(self.registers[register][lane]));
        parts.fold(0, |whole, part| (whole << (8 * kind.bytes())) | u128::from(part))
    }

    #[inline(always)]
    pub fn scatter(&mut self, kind: Type, registers: &[Register], lane: usize, mut whole: u128) {
        for &register in registers {
            self.registers[register][lane] = kind.extend(whole as u64);
            whole >>= 8 * kind.bytes();
        }
    }

    #[inline(always)]
    pub fn read(
        &mut self,
        block: &mut Block<'_>,
        touch: Touch,
        Place { lane, space, address }: Place,
        bytes: &mut [u8],
    ) -> Result<(), Problem> {
        match space {
            Space::Global | Space::Generic => {
                block.global.read(address, bytes)?;
                block.claim(touch, address, bytes.len())
            }
            Space::Shared => block.shared.read(self.first_thread + lane, touch, address, bytes),
            Space::Constant => {
                let outside = Problem::OutOfBounds { space: space.name(), address, size: bytes.len() };
                block.global.read(block.variables.constant(address, bytes.len()).ok_or(outside)?, bytes)
            }
            Space::Local => self.local.read(lane, address, bytes),
            Space::Parameter => {
                let (index, start) =
                    ((address / MAX_PARAMETER_BYTES) as usize, (address % MAX_PARAMETER_BYTES) as usize);
                let found = block
                    .parameters
                    .get(index)
                    .and_then(|parameter| parameter.get(start..start + bytes.len()));
                let outside = Problem::OutOfBounds { space: space.name(), address, size: bytes.len() };
                found.map(|found| bytes.copy_from_slice(found)).ok_or(outside)
            }
        }
    }

    #[inline(always)]
    pub fn write(
        &mut self,
        block: &mut Block<'_>,
        touch: Touch,
        Place { lane, space, address }: Place,
        bytes: &[u8],
    ) -> Result<(), Problem> {
        match space {
            Space::Global | Space::Generic => {
                block.global.write(address, bytes)?;
                block.claim(touch, address, bytes.len())
            }
            Space::Shared => block.shared.write(self.first_thread + lane, touch, address, bytes),
            Space::Local => self.local.write(lane, address, bytes),
            Space::Constant => Err(Problem::Undefined("a store to constant memory")),
            Space::Parameter => Err(Problem::Undefined("a store to a kernel's parameter")),
        }
    }
}

impl Block<'_> {
    /// Checks an access to global memory against those of the other blocks.
    #[inline(always)]
    fn claim(&mut self, touch: Touch, address: u64, size: usize) -> Result<(), Problem> {
        let race = |run| Problem::BlockRace { address, other_block: (self.index_of)(run) };
        self.owners.touch(touch, address, size).map_err(race)
    }
}
