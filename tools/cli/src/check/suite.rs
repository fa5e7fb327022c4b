//! Runs the conformance suite on a backend.

use anyhow::Result;
use bitrev_abi::Kernel;
use bitrev_check_kernels::conformance::{self as abi, SelfCheck};
use bitrev_conformance::opencl::{self, LaneOp};
use bitrev_conformance::scalar::{Case, Op};
use bitrev_conformance::vectors::{self, Reversal};
use bitrev_conformance::{Int, Outcome, for_each_int, for_each_opencl_form};
use bitrev_emulator::Problem;
use cust::error::CudaError;
use cust::memory::DeviceBuffer;

use super::backend::Backend;
use super::bulk;
use super::report::{Report, Verdict};
use crate::device::{Device, pointer};
use crate::operation::Element;

/// Odd, and long enough for several tiles and segments.
const SEEDED_BYTES: usize = 100_003;

pub fn run(backend: Backend<'_>, report: &mut Report) -> Result<()> {
    let mut add = |operation: &str, outcome: Outcome| {
        report.add(
            backend.name(),
            operation,
            outcome.map(u64::from).map_err(|mismatch| mismatch.to_string()),
        );
    };
    add("brev, 32-bit vectors", reversal_vectors::<u32>(backend)?);
    add("brev, 64-bit vectors", reversal_vectors::<u64>(backend)?);
    for op in Op::ALL {
        let row = if op.name().starts_with("soft::") { "soft::*" } else { op.name() };
        for outcome in for_each_int!(T => scalar::<T>(backend, op)?) {
            add(row, outcome);
        }
    }
    for op in LaneOp::ALL {
        for outcome in for_each_opencl_form!(T, N => lanes::<T, N>(backend, op)?).into_iter().flatten() {
            add(op.name(), outcome);
        }
    }
    let mut bytes = vec![0; SEEDED_BYTES];
    fastrand::Rng::with_seed(1).fill(&mut bytes);
    bulk::run(&[backend], &bytes, None, report)
}

fn reversal_vectors<T: Element + Reversal>(backend: Backend<'_>) -> Result<Outcome> {
    let cases: Vec<_> = vectors::cases::<T>().map(|[input, _]| Case { input, bits: 0 }).collect();
    let mut results = backend.scalar(Op::Brev, &cases)?.into_iter();
    Ok(vectors::check(|_| results.next().flatten().unwrap_or_default()))
}

fn scalar<T: Element + Int>(backend: Backend<'_>, op: Op) -> Result<Outcome> {
    let mut results = backend.scalar::<T>(op, &op.cases().collect::<Vec<_>>())?.into_iter();
    Ok(op.check(|_| results.next().flatten()))
}

fn lanes<T: Element + Int, const N: usize>(backend: Backend<'_>, op: LaneOp) -> Result<Outcome> {
    let mut results = backend.lanes::<T, N>(op, &opencl::cases().collect::<Vec<_>>())?.into_iter();
    Ok(op.check::<T, N>(|lanes| lanes.map(|_| results.next().unwrap_or_default())))
}

/// Runs the two kernels that compare on the device and trap on a mismatch.
pub fn self_checks(device: &Device, report: &mut Report) -> Result<()> {
    let checks: [(_, fn(_) -> _); 2] = [
        ("self-check, 32-bit", |device| self_check(device, abi::check_brev_32)),
        ("self-check, 64-bit", |device| self_check(device, abi::check_brev_64)),
    ];
    for (operation, check) in checks {
        match check(device) {
            Ok(verdict) => report.add(&device.name, operation, verdict),
            Err(error) if is_trap(&error) => {
                report.add(
                    &device.name,
                    operation,
                    Err("the kernel trapped, and nothing more can run".to_owned()),
                );
                break;
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

fn self_check<T: Element + Reversal>(device: &Device, kernel: Kernel<SelfCheck<T>>) -> Result<Verdict> {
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

fn is_trap(error: &anyhow::Error) -> bool {
    match bitrev_driver::fault() {
        Some(fault) => fault.problem == Problem::Trap,
        // GPUs report a trap as either.
        None => matches!(error.downcast_ref(), Some(CudaError::LaunchFailed | CudaError::IllegalInstruction)),
    }
}
