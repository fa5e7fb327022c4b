//! Runs the conformance suite on a processor.

use anyhow::Result;
use bitrev_abi::Kernel;
use bitrev_check_kernels::conformance::{self as abi, SelfCheck};
use bitrev_conformance::opencl::{self, LaneOp};
use bitrev_conformance::scalar::{Case, Op};
use bitrev_conformance::vectors::{self, Reversal};
use bitrev_conformance::{Int, Outcome, for_each_int, for_each_opencl_form};
use cust::memory::{DeviceBuffer, DeviceCopy};

use super::report::Report;
use crate::device::{Device, Processor, pointer};
use crate::job::Verdict;

pub fn run(processor: Processor<'_>, report: &mut Report) -> Result<()> {
    let mut record = |job, function: &str, check: &dyn Fn() -> Result<Outcome>| {
        let verdict = || Ok(check()?.map(u64::from).map_err(|mismatch| mismatch.to_string()));
        report.record(job, function, processor.name(), verdict)
    };
    record("reversal vectors", "brev, 32-bit vectors", &|| reversal_vectors::<u32>(processor))?;
    record("reversal vectors", "brev, 64-bit vectors", &|| reversal_vectors::<u64>(processor))?;
    for op in Op::ALL {
        let mut record = |check: &dyn Fn() -> Result<Outcome>| record("scalar functions", op.name(), check);
        for_each_int!(T in [u8, u16, u32, u64, u128] => record(&|| scalar::<T>(processor, op))?);
        // On the device these would be the same kernels again.
        if let Processor::Cpu = processor {
            for_each_int!(T in [i8, i16, i32, i64, i128, usize, isize] => record(&|| scalar::<T>(processor, op))?);
        }
    }
    for op in LaneOp::ALL {
        for_each_opencl_form!(T, N => record("vector functions", op.name(), &|| lanes::<T, N>(processor, op))?);
    }
    Ok(())
}

fn reversal_vectors<T: DeviceCopy + Reversal>(processor: Processor<'_>) -> Result<Outcome> {
    let cases: Vec<_> = vectors::cases::<T>().map(|[input, _]| Case { input, bits: 0 }).collect();
    let mut results = processor.scalar(Op::Brev, &cases)?.into_iter();
    Ok(vectors::check(|_| results.next().flatten().unwrap_or_default()))
}

fn scalar<T: DeviceCopy + Int>(processor: Processor<'_>, op: Op) -> Result<Outcome> {
    let mut results = processor.scalar::<T>(op, &op.cases().collect::<Vec<_>>())?.into_iter();
    Ok(op.check(|_| results.next().flatten()))
}

fn lanes<T: DeviceCopy + Int, const N: usize>(processor: Processor<'_>, op: LaneOp) -> Result<Outcome> {
    let mut results = processor.lanes::<T, N>(op, &opencl::cases().collect::<Vec<_>>())?.into_iter();
    Ok(op.check::<T, N>(|lanes| lanes.map(|_| results.next().unwrap_or_default())))
}

/// Runs the two kernels that compare on the device and trap on a mismatch.
pub fn self_checks(device: &Device, report: &mut Report) -> Result<()> {
    let mut record = |function, check: &dyn Fn() -> _| {
        report.record("self-checking kernels", function, &device.name, check)
    };
    record("self-check, 32-bit", &|| self_check(device, abi::check_brev_32))?;
    record("self-check, 64-bit", &|| self_check(device, abi::check_brev_64))
}

fn self_check<T: DeviceCopy + Reversal>(device: &Device, kernel: Kernel<SelfCheck<T>>) -> Result<Verdict> {
    let cases = DeviceBuffer::from_slice(&vectors::cases::<T>().collect::<Vec<_>>())?;
    let passed = DeviceBuffer::from_slice(&[0_u32])?;
    // SAFETY: the kernel reads these cases and writes one count; the buffers outlive the wait.
    unsafe { device.launch(kernel, SelfCheck { cases: pointer(&cases), passed: pointer(&passed) })? };
    device.stream.synchronize()?;
    let passed = passed.as_host_vec()?[0];
    let complete = passed as usize == T::CASES;
    Ok(if complete {
        Ok(passed.into())
    } else {
        Err(format!("cases passed: expected {}, actual {passed}", T::CASES))
    })
}
