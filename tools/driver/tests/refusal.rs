//! A kernel that the emulator refuses fails its own launch and nothing else. A fault spoils the device for the whole
//! process, so there is one test.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;
use std::thread;

use bitrev_emulator::Problem;

type Handle = *mut c_void;

unsafe extern "C" {
    fn cuCtxCreate_v2(context: &mut Handle, flags: u32, device: i32) -> u32;
    safe fn cuCtxSynchronize() -> u32;
    fn cuModuleLoadDataEx(
        module: &mut Handle,
        image: *const c_char,
        count: u32,
        options: *mut u32,
        values: *mut Handle,
    ) -> u32;
    fn cuModuleUnload(module: Handle) -> u32;
    fn cuModuleGetFunction(function: &mut Handle, module: Handle, name: *const c_char) -> u32;
    fn cuLaunchKernel(
        function: Handle,
        grid_x: u32,
        grid_y: u32,
        grid_z: u32,
        block_x: u32,
        block_y: u32,
        block_z: u32,
        shared_bytes: u32,
        stream: Handle,
        parameters: *mut Handle,
        extra: *mut Handle,
    ) -> u32;
}

const LAUNCH_FAILED: u32 = 719;
const NOT_SUPPORTED: u32 = 801;
const PTX: &CStr = c".version 7.0 .target sm_75 .address_size 64
    .global .u32 launches;
    .entry count() { red.global.add.u32 [launches], 1; }
    .entry halve() { .reg .f32 %f; mul.f32 %f, %f, 0f3F000000; }
    .entry fail() { trap; }";

/// Loads `PTX` in a new context.
fn load() -> Handle {
    let (mut context, mut module) = (null_mut(), null_mut());
    // SAFETY: the image is a C string, and there are no options.
    unsafe {
        assert_eq!(cuCtxCreate_v2(&mut context, 0, 0), 0);
        assert_eq!(cuModuleLoadDataEx(&mut module, PTX.as_ptr(), 0, null_mut(), null_mut()), 0);
    }
    module
}

/// The statuses of a launch and of the wait for it.
fn launch(module: Handle, name: &CStr) -> [u32; 2] {
    let mut function = null_mut();
    // SAFETY: the name is a C string, and no kernel has a parameter.
    unsafe {
        assert_eq!(cuModuleGetFunction(&mut function, module, name.as_ptr()), 0);
        [
            cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, null_mut(), null_mut(), null_mut()),
            cuCtxSynchronize(),
        ]
    }
}

#[test]
fn a_refusal_passes_and_a_fault_stays() {
    bitrev_driver::insist_on_emulator();
    let module = load();
    assert_eq!(launch(module, c"halve"), [NOT_SUPPORTED, 0]);
    let reason = bitrev_driver::fault().unwrap().to_string();
    assert!(reason.starts_with("kernel halve") && reason.ends_with("it has no floating point"), "{reason}");

    let other_test = thread::spawn(|| {
        let (module, fault) = (load(), bitrev_driver::fault());
        assert_eq!((fault, launch(module, c"count")), (None, [0, 0]));
        // SAFETY: the module is not used again.
        assert_eq!(unsafe { cuModuleUnload(module) }, 0);
    });
    other_test.join().unwrap();
    assert_eq!((launch(module, c"count"), bitrev_driver::fault()), ([0, 0], None));

    assert_eq!(launch(module, c"fail"), [0, LAUNCH_FAILED]);
    assert_eq!((cuCtxSynchronize(), bitrev_driver::fault().unwrap().problem), (LAUNCH_FAILED, Problem::Trap));
}
