//! Computes results on the CPU or the device. Outputs arrive filled with wrong values, so that a kernel that
//! does nothing cannot pass.

use anyhow::Result;
use bitrev::Bitmap;
use bitrev_check_kernels::conformance::{self as abi, Lanes, Scalars};
use bitrev_conformance::Int;
use bitrev_conformance::opencl::LaneOp;
use bitrev_conformance::scalar::{Case, Op};
use bitrev_cuda::Kernels;
use cust::memory::{CopyDestination, DeviceBuffer};

use crate::device::{Device, pointer};
use crate::operation::{Element, Operation};

#[derive(Clone, Copy)]
pub enum Backend<'a> {
    Cpu,
    Device(&'a Device),
}

/// `len` bits from bit `offset`.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub bytes: &'a [u8],
    pub offset: usize,
    pub len: usize,
}

impl<'a> Backend<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::Cpu => "CPU",
            Self::Device(device) => &device.name,
        }
    }

    pub fn scalar<T: Element + Int>(self, op: Op, cases: &[Case<T>]) -> Result<Vec<Option<T>>> {
        let Self::Device(device) = self else { return Ok(cases.iter().map(|&case| op.call(case)).collect()) };
        let (inputs, bits): (Vec<_>, Vec<_>) = cases.iter().map(|case| (case.input, case.bits)).unzip();
        let (results, present): (Vec<_>, Vec<_>) = cases
            .iter()
            .map(|&case| op.expected(case))
            .map(|right| (complement(right.unwrap_or_default()), u8::from(right.is_none())))
            .unzip();
        let (inputs, bits) = (DeviceBuffer::from_slice(&inputs)?, DeviceBuffer::from_slice(&bits)?);
        let (results, present) = (DeviceBuffer::from_slice(&results)?, DeviceBuffer::from_slice(&present)?);
        macro_rules! launch {
            ($kernel:expr) => {{
                let (inputs, bits, len) = (pointer(&inputs), pointer(&bits), cases.len() as u64);
                let (results, present) = (pointer(&results), pointer(&present));
                // SAFETY: every buffer has one element per case, and outlives the wait.
                unsafe { device.launch($kernel, Scalars { inputs, bits, results, present, len, op })? }
            }};
        }
        match size_of::<T>() {
            1 => launch!(abi::check_scalar_u8),
            2 => launch!(abi::check_scalar_u16),
            4 => launch!(abi::check_scalar_u32),
            8 => launch!(abi::check_scalar_u64),
            _ => launch!(abi::check_scalar_u128),
        }
        device.stream.synchronize()?;
        let answers = results.as_host_vec()?.into_iter().zip(present.as_host_vec()?);
        Ok(answers.map(|(result, present)| (present != 0).then_some(result)).collect())
    }

    pub fn lanes<T: Element + Int, const N: usize>(self, op: LaneOp, vectors: &[[T; N]]) -> Result<Vec<T>> {
        let Self::Device(device) = self else {
            return Ok(vectors.iter().flat_map(|&lanes| op.call(lanes)).collect());
        };
        let inputs = DeviceBuffer::from_slice(vectors.as_flattened())?;
        // No count is all ones, and few reversals are.
        let results = DeviceBuffer::from_slice(&vec![T::from_bits(u128::MAX); inputs.len()])?;
        macro_rules! launch {
            ($kernel:expr) => {{
                let (inputs, results, vectors) = (pointer(&inputs), pointer(&results), vectors.len() as u64);
                // SAFETY: both buffers hold all lanes, and outlive the wait.
                unsafe { device.launch($kernel, Lanes { inputs, results, vectors, lanes: N as u32, op })? }
            }};
        }
        match size_of::<T>() {
            1 => launch!(abi::check_lanes_u8),
            2 => launch!(abi::check_lanes_u16),
            4 => launch!(abi::check_lanes_u32),
            _ => launch!(abi::check_lanes_u64),
        }
        device.stream.synchronize()?;
        Ok(results.as_host_vec()?)
    }

    pub fn map<T: Element>(
        self,
        operation: impl Operation<T>,
        source: &[T],
        destination: &mut [T],
    ) -> Result<()> {
        let Self::Device(device) = self else { return operation.on_cpu(source, destination) };
        let (from, mut to) = (DeviceBuffer::from_slice(source)?, DeviceBuffer::from_slice(destination)?);
        // SAFETY: the buffers outlive the wait.
        unsafe { operation.on_device(device, &from, &mut to)? };
        device.stream.synchronize()?;
        Ok(to.copy_to(destination)?)
    }

    pub fn count_ones(self, View { bytes, offset, len }: View<'_>) -> Result<u64> {
        let Self::Device(Device { kernels, stream, .. }) = self else {
            return Ok(Bitmap::new(bytes, offset, len)?.count_ones() as u64);
        };
        let (words, mut count) = (DeviceBuffer::from_slice(bytes)?, DeviceBuffer::from_slice(&[u64::MAX])?);
        // SAFETY: the buffers outlive the wait.
        unsafe { kernels.count_ones(stream, &words, offset, len, &mut count)? };
        stream.synchronize()?;
        Ok(count.as_host_vec()?[0])
    }

    /// Gives the count.
    pub fn positions<P>(self, View { bytes, offset, len }: View<'_>, output: &mut [P]) -> Result<u64>
    where
        P: Element + bitrev::Position + bitrev_cuda::Position,
    {
        let Self::Device(Device { kernels, stream, .. }) = self else {
            return Ok(Bitmap::new(bytes, offset, len)?.positions_into(output)? as u64);
        };
        let (words, mut count) = (DeviceBuffer::from_slice(bytes)?, DeviceBuffer::from_slice(&[u64::MAX])?);
        let mut positions = DeviceBuffer::from_slice(output)?;
        let mut scratch = DeviceBuffer::from_slice(&vec![u64::MAX; Kernels::positions_scratch_len(len)])?;
        // SAFETY: the buffers outlive the wait.
        unsafe {
            kernels.positions_into(stream, &words, offset, len, &mut positions, &mut count, &mut scratch)?
        };
        stream.synchronize()?;
        positions.copy_to(output)?;
        Ok(count.as_host_vec()?[0])
    }
}

/// `value` with every bit flipped.
pub fn complement<T: Element>(mut value: T) -> T {
    bytemuck::bytes_of_mut(&mut value).iter_mut().for_each(|byte| *byte = !*byte);
    value
}
