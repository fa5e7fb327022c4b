//! The local memory of a warp's threads, which knows its bounds and which bytes were written.

use std::ops::Range;

use crate::instruction::Space;
use crate::{Problem, WARP};

pub struct LocalMemory<'a> {
    /// Ascending.
    variables: &'a [Range<u64>],
    /// Each lane's byte at each address.
    bytes: Vec<[Option<u8>; WARP]>,
}

impl<'a> LocalMemory<'a> {
    pub fn new(variables: &'a [Range<u64>]) -> Self {
        Self { variables, bytes: vec![[None; WARP]; variables.last().map_or(0, |last| last.end as usize)] }
    }

    pub fn forget(&mut self, lane: usize, addresses: &Range<u64>) {
        let bytes = self.bytes.iter_mut().take(addresses.end as usize).skip(addresses.start as usize);
        bytes.for_each(|byte| byte[lane] = None);
    }

    pub fn start_block(&mut self) {
        self.bytes.fill([None; WARP]);
    }

    pub fn read(&mut self, lane: usize, address: u64, values: &mut [u8]) -> Result<(), Problem> {
        for ((byte, value), address) in self.span(address, values.len())?.iter().zip(values).zip(address..) {
            *value = byte[lane].ok_or(Problem::Unwritten { space: Space::Local.name(), address })?;
        }
        Ok(())
    }

    pub fn write(&mut self, lane: usize, address: u64, values: &[u8]) -> Result<(), Problem> {
        self.span(address, values.len())?
            .iter_mut()
            .zip(values)
            .for_each(|(byte, &value)| byte[lane] = Some(value));
        Ok(())
    }

    fn span(&mut self, address: u64, size: usize) -> Result<&mut [[Option<u8>; WARP]], Problem> {
        match self.variables.get(self.variables.partition_point(|variable| variable.end <= address)) {
            Some(variable) if variable.start <= address && address + size as u64 <= variable.end => {
                Ok(&mut self.bytes[address as usize..][..size])
            }
            _ => Err(Problem::OutOfBounds { space: Space::Local.name(), address, size }),
        }
    }
}
