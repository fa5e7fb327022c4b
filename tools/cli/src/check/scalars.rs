//! Computes the conformance suite's results on either processor. Outputs arrive filled with wrong values, so that
//! a kernel that does nothing cannot pass.

use anyhow::Result;
use bitrev_check_kernels::conformance::{self as abi, Lanes, Scalars};
use bitrev_conformance::Int;
use bitrev_conformance::opencl::LaneOp;
use bitrev_conformance::scalar::{Case, Op};
use cust::memory::{DeviceBuffer, DeviceCopy};

use crate::device::{Processor, pointer};

impl Processor<'_> {
    pub fn scalar<T: DeviceCopy + Int>(self, op: Op, cases: &[Case<T>]) -> Result<Vec<Option<T>>> {
        let Self::Device(device) = self else { return Ok(cases.iter().map(|&case| op.call(case)).collect()) };
        let (inputs, bits): (Vec<_>, Vec<_>) = cases.iter().map(|case| (case.input, case.bits)).unzip();
        let (results, present): (Vec<_>, Vec<_>) = cases
            .iter()
            .map(|&case| op.expected(case))
            .map(|right| (T::from_bits(!right.unwrap_or_default().to_bits()), u8::from(right.is_none())))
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

    pub fn lanes<T: DeviceCopy + Int, const N: usize>(
        self,
        op: LaneOp,
        vectors: &[[T; N]],
    ) -> Result<Vec<T>> {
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
}
