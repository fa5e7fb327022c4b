//! Runs a warp's loads, stores and atomic additions.

use crate::fault::LaneProblem;
use crate::instruction::{Access, Space, Touch};
use crate::kernel::MAX_PARAMETER_BYTES;
use crate::warp::{Block, Warp};
use crate::{Problem, lanes_of};

impl Warp<'_> {
    pub fn access(&mut self, block: &mut Block<'_>, access: &Access, mask: u32) -> Result<(), LaneProblem> {
        // Most of the emulator's time is spent here, so the size is a constant.
        match access.kind.bytes() * access.values.len() {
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
        let Access { touch, kind, base, offset, ref values, .. } = *access;
        let (mut addresses, mut in_global, mut in_shared) = (self.registers[base], 0, 0);
        let places = (0_u32..).step_by(8 * kind.bytes());
        for lane in lanes_of(mask) {
            let (space, address) = access.space.resolve(addresses[lane].wrapping_add(offset));
            let blame = |problem| LaneProblem(lane, problem);
            if !address.is_multiple_of(SIZE as u64) {
                return Err(blame(Problem::Misaligned { space: space.name(), address, size: SIZE }));
            }
            let mut bytes = [0; 16];
            if touch != Touch::Write {
                self.read(block, lane, space, address, &mut bytes[..SIZE]).map_err(blame)?;
            }
            // What a plain store adds to is zero.
            let mut whole = u128::from_le_bytes(bytes);
            for (&register, place) in values.iter().zip(places.clone()) {
                let register = &mut self.registers[register][lane];
                match touch {
                    Touch::Read => *register = kind.extend((whole >> place) as u64),
                    _ => whole += u128::from(kind.truncate(*register)) << place,
                }
            }
            if touch != Touch::Read {
                self.write(block, lane, space, address, &whole.to_le_bytes()[..SIZE]).map_err(blame)?;
            }
            addresses[lane] = address;
            in_shared |= u32::from(space == Space::Shared) << lane;
            if space == Space::Global {
                in_global |= 1 << lane;
                let race = |run| blame(Problem::BlockRace { address, other_block: (block.index_of)(run) });
                block.owners.touch(block.run, touch, address, SIZE).map_err(race)?;
            }
        }
        for (space, mask) in [(Space::Global, in_global), (Space::Shared, in_shared)] {
            if mask != 0 {
                block.traffic.record(space, touch != Touch::Read, &addresses, mask, SIZE);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn read(
        &mut self,
        block: &mut Block<'_>,
        lane: usize,
        space: Space,
        address: u64,
        bytes: &mut [u8],
    ) -> Result<(), Problem> {
        match space {
            Space::Global | Space::Generic => block.global.read(address, bytes),
            Space::Shared => {
                block.shared.read(block.shared.stamp(self.first_thread + lane, self.barriers), address, bytes)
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
    fn write(
        &mut self,
        block: &mut Block<'_>,
        lane: usize,
        space: Space,
        address: u64,
        bytes: &[u8],
    ) -> Result<(), Problem> {
        match space {
            Space::Global | Space::Generic => block.global.write(address, bytes),
            Space::Shared => block.shared.write(
                block.shared.stamp(self.first_thread + lane, self.barriers),
                address,
                bytes,
            ),
            Space::Local => self.local.write(lane, address, bytes),
            Space::Parameter => Err(Problem::Undefined("a store to a kernel's parameter")),
        }
    }
}
