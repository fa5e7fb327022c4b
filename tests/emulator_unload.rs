//! Only the emulator is sure to refuse a stale handle. The test has its process to itself, because a module that
//! another test loaded could reuse the handle.

mod support;

use bitrev_cuda::internals::Module;
use bitrev_cuda::{Error, PTX};
use support::Gpu;

#[test]
fn dropping_a_module_unloads_it_and_a_refused_launch_is_an_error() {
    let (gpu, module) = (Gpu::emulator(), Module::load(PTX).unwrap());
    let kernel = module.function("bitrev_brev_each_u8").unwrap();
    // SAFETY: the buffers are empty, and the emulator checks the handle.
    let launch = || unsafe { kernel.launch(&gpu.stream, 1, 32, [0, 0, 0]) };
    assert_eq!(launch(), Ok(()));
    drop(module);
    assert!(
        matches!(launch(), Err(Error::Driver { call: "cuLaunchKernel", code: 400, .. })),
        "{:?}",
        launch()
    );
}
