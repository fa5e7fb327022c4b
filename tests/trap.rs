//! The self-checking kernels trap on a wrong expected value. A trap spoils the context for its whole process,
//! so each case runs in a child.

mod support;

use std::env;
use std::process::Command;

use bitrev_conformance::Int;
use bitrev_conformance::vectors::{Reversal, cases};
use bitrev_cuda::cust::error::CudaError;
use bitrev_cuda::cust::prelude::*;
use support::{Element, Gpu};

const CHILD: &str = "BITREV_TRAP_CASE";

/// The count that the kernel wrote, or the error.
fn self_check<T: Element + Reversal>(gpu: &Gpu, spoiled: Option<usize>) -> Result<u32, CudaError> {
    let mut cases: Vec<_> = cases::<T>().collect();
    if let Some(index) = spoiled {
        cases[index][1] = T::from_bits(cases[index][1].to_bits() ^ (1 << (T::BITS - 1)));
    }
    let (module, stream) = (Module::from_ptx(bitrev_check_kernels::PTX, &[])?, &gpu.stream);
    let kernel = module.get_function(format!("check_brev_{}", <T as Int>::BITS))?;
    let (cases, passed) = (DeviceBuffer::from_slice(&cases)?, DeviceBuffer::from_slice(&[0_u32])?);
    // SAFETY: the arguments match the kernel, and outlive the wait.
    unsafe { launch!(kernel<<<1, 1, 0, stream>>>(cases.as_device_ptr(), passed.as_device_ptr())) }?;
    stream.synchronize()?;
    Ok(passed.as_host_vec()?[0])
}

#[test]
fn a_wrong_expected_value_traps() {
    if let Ok(case) = env::var(CHILD) {
        let (bits, index) = case.split_once(' ').unwrap();
        let (check, count): (fn(_, _) -> _, _) =
            if bits == "32" { (self_check::<u32>, 40) } else { (self_check::<u64>, 70) };
        let gpu = Gpu::open();
        assert_eq!(check(&gpu, None), Ok(count));
        let trapped = check(&gpu, index.parse().ok());
        assert!(
            matches!(trapped, Err(CudaError::LaunchFailed | CudaError::IllegalInstruction)),
            "{trapped:?}"
        );
        assert!(bitrev_driver::fault().is_none_or(|fault| fault.problem == bitrev_emulator::Problem::Trap));
        return println!("trapped");
    }
    for case in ["32 0", "32 39", "64 0", "64 69"] {
        let child =
            Command::new(env::current_exe().unwrap()).arg("--nocapture").env(CHILD, case).output().unwrap();
        assert!(
            child.status.success() && String::from_utf8_lossy(&child.stdout).contains("trapped"),
            "{child:?}"
        );
    }
}
