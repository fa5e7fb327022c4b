//! The path to a real driver, against a `libcuda.so.1` that these tests build.

#[path = "../support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use cust::sys;
use support::{Finished, bitrev, finish};

/// A folder whose `libcuda.so.1` is made by `make`.
fn driver_folder(name: &str, make: impl FnOnce(&Path)) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(&folder).unwrap();
    make(&folder.join("libcuda.so.1"));
    folder
}

fn build_fake(name: &str) -> PathBuf {
    driver_folder(name, |library| {
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/forwarding/fake_libcuda.rs");
        let arguments = ["--edition=2024", "--crate-type=cdylib", "-Dwarnings", "--cfg", name, source, "-o"];
        finish(Command::new("rustc").args(arguments).arg(library)).assert(0, "");
    })
}

static FAKE: LazyLock<PathBuf> = LazyLock::new(|| build_fake("complete"));

fn with_driver(folder: &Path, device: &str, failure: &str, arguments: &[&str]) -> Finished {
    finish(bitrev(device).args(arguments).env("LD_LIBRARY_PATH", folder).env("FAKE_FAILURE", failure))
}

/// A value that differs by position, and fills all of its type.
fn argument<T: Copy>(position: usize, sent: &mut Vec<u64>) -> T {
    let value = (0x1122_3344_5566_7700 + position as u64) & (u64::MAX >> (64 - 8 * size_of::<T>()));
    sent.push(value);
    // SAFETY: the parameters are integers and pointers of at most eight bytes, and the host is little-endian.
    unsafe { std::mem::transmute_copy(&value) }
}

/// Calls through cust's own declarations, which come from NVIDIA's header. Each `_` is one `argument`.
macro_rules! call_all {
    ($($name:ident($($slot:tt)*))+) => {$({
        #[allow(unused_mut, reason = "one function has no parameter")]
        let mut sent = Vec::<u64>::new();
        // SAFETY: in echo mode the library only prints its arguments.
        let status = unsafe { sys::$name($(call_all!(@ $slot sent)),*) };
        println!("sent {} {sent:?}", stringify!($name));
        assert_eq!(status as u32, u32::from(stringify!($name) != "cuInit"));
    })+};
    (@ _ $sent:ident) => { argument($sent.len(), &mut $sent) };
    (@ $value:tt $sent:ident) => {{
        $sent.push($value as u64);
        $value
    }};
}

#[test]
fn every_symbol_forwards_its_arguments_and_status() {
    const STATUS: sys::CUresult = sys::CUresult::CUDA_ERROR_NOT_READY;
    const ATTRIBUTE: sys::CUdevice_attribute = sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_WARP_SIZE;
    const MODE: sys::CUstreamCaptureMode = sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED;
    if env::var_os("FAKE_ECHO").is_some() {
        assert_eq!(bitrev_driver::backend(), Ok(bitrev_driver::Backend::Cuda));
        println!("\nready");
        call_all! {
            cuInit(_) cuGetErrorString(STATUS _) cuDeviceGet(_ _) cuDeviceGetName(_ _ _)
            cuDeviceGetAttribute(_ ATTRIBUTE _)
            cuDevicePrimaryCtxRetain(_ _) cuDevicePrimaryCtxRelease_v2(_) cuDevicePrimaryCtxSetFlags_v2(_ _)
            cuCtxCreate_v2(_ _ _) cuCtxDestroy_v2(_) cuCtxGetCurrent(_) cuCtxSetCurrent(_)
            cuCtxPushCurrent_v2(_) cuCtxPopCurrent_v2(_) cuCtxGetDevice(_) cuCtxSynchronize()
            cuModuleLoadDataEx(_ _ _ _ _) cuModuleUnload(_) cuModuleGetFunction(_ _ _)
            cuLaunchKernel(_ _ _ _ _ _ _ _ _ _ _)
            cuStreamCreate(_ _) cuStreamCreateWithPriority(_ _ _) cuStreamWaitEvent(_ _ _)
            cuStreamSynchronize(_) cuStreamDestroy_v2(_) cuStreamBeginCapture_v2(_ MODE) cuStreamEndCapture(_ _)
            cuGraphInstantiateWithFlags(_ _ _) cuGraphLaunch(_ _) cuGraphExecDestroy(_) cuGraphDestroy(_)
            cuMemAlloc_v2(_ _) cuMemFree_v2(_) cuPointerGetAttributes(_ _ _ _)
            cuMemcpyHtoD_v2(_ _ _) cuMemcpyDtoH_v2(_ _ _)
            cuMemcpyHtoDAsync_v2(_ _ _ _) cuMemcpyDtoHAsync_v2(_ _ _ _)
            cuMemcpyDtoDAsync_v2(_ _ _ _) cuMemsetD8_v2(_ _ _) cuMemsetD8Async(_ _ _ _)
            cuEventCreate(_ _) cuEventRecord(_ _) cuEventSynchronize(_) cuEventElapsedTime(_ _ _)
            cuEventDestroy_v2(_)
        }
        return;
    }
    let child = finish(
        Command::new(env::current_exe().unwrap())
            .args(["--nocapture", "every_symbol"])
            .envs([("FAKE_ECHO", "1"), ("BITREV_DEVICE", "cuda")])
            .env("LD_LIBRARY_PATH", &*FAKE),
    );
    child.assert(0, "ready");
    let calls = |prefix| {
        child
            .stdout
            .split_once("ready")
            .unwrap()
            .1
            .lines()
            .filter_map(move |line: &str| line.strip_prefix(prefix))
    };
    assert_eq!(calls("got ").collect::<Vec<_>>(), calls("sent ").collect::<Vec<_>>());
    assert_eq!(
        calls("got ").map(|call| call.split(' ').next().unwrap()).collect::<Vec<_>>(),
        bitrev_driver::SYMBOLS
    );
}

#[test]
fn auto_takes_a_working_driver_and_its_wrong_results_are_caught() {
    let finished = with_driver(&FAKE, "auto", "", &["check"]);
    finished.assert(1, "0 passed, 15 failed");
    assert!(finished.stdout.contains("brev_each on fake: ") && finished.stderr.is_empty());
}

#[test]
fn bench_times_a_gpu_with_events_and_checks_its_results() {
    let finished = with_driver(&FAKE, "cuda", "", &["bench", "--mib", "1"]);
    finished.assert(1, "fake: 1 MiB");
    let row = &finished.rows("count_ones")[1];
    assert!(
        row.starts_with("count_ones 2^23 bits, 50% set 2.000 2.000 100% MISMATCH: expected a count"),
        "{row}"
    );
}

#[test]
fn driver_errors_name_their_cause_and_never_fall_back() {
    let failures = [
        ("cuInit:34", "stub library"),
        ("cuInit:803", "do not match"),
        ("cuDevicePrimaryCtxRetain:46", "busy or unavailable"),
        ("cuModuleLoadDataEx:222", "too old for this PTX"),
        ("cuMemAlloc_v2:2", "out of memory"),
        ("cuLaunchKernel:400", "another context"),
        ("cuLaunchKernel:701", "the GPU allows\nthe launch was of `check_scalar_u32`"),
    ];
    for (failure, cause) in failures {
        let finished = with_driver(&FAKE, "auto", failure, &["check"]);
        finished.assert(2, &failure.replace(':', " gave error "));
        finished.assert(2, cause);
        assert!(!finished.stderr.contains("emulator"), "{}", finished.stderr);
    }
}

#[test]
fn a_fault_on_a_gpu_is_a_wrong_result() {
    for command in [&["check"][..], &["bench", "--mib", "1"]] {
        with_driver(&FAKE, "auto", "cuStreamSynchronize:700", command).assert(1, "illegal address");
    }
}

#[test]
fn wrong_parameters_are_found_before_any_launch_on_a_gpu() {
    let file = tempfile::NamedTempFile::new().unwrap();
    // The fake has every kernel, and takes a target that the emulator does not know.
    let both = [bitrev_cuda::PTX, bitrev_check_kernels::PTX].concat().replace("sm_75", "sm_999");
    let stale =
        both.replace("count_param_0[64]", "count_param_0[4096]").replace(".entry tiles_4(", ".func f(");
    fs::write(&file, stale).unwrap();
    // A launch would end the command with status 2.
    let run = |command| {
        with_driver(&FAKE, "cuda", "cuLaunchKernel:1", &[command, "--ptx", file.path().to_str().unwrap()])
    };
    let (checked, message) =
        (run("check"), "`bitmap_count` takes parameters of [4096] bytes, but its contract has [64]");
    checked.assert(1, message);
    checked.assert(1, "the text does not declare the parameters of `tiles_4`");
    run("bench").assert(1, message);
}

#[test]
fn the_gpus_age_is_blamed_only_if_it_is_old() {
    let mut command = bitrev("cuda");
    command.arg("check").env("LD_LIBRARY_PATH", &*FAKE).env("FAKE_FAILURE", "cuModuleLoadDataEx:218");
    assert!(!finish(&mut command).stderr.contains("sm_"));
    finish(command.env("FAKE_OLD_GPU", "1"))
        .assert(2, "this GPU is sm_68, and the kernels need sm_75 or later");
}

#[test]
fn without_a_device_auto_says_that_it_falls_back_and_cuda_fails() {
    let note = "the CUDA driver finds no device; kernels run on the emulator, not on a GPU";
    with_driver(&FAKE, "auto", "cuInit:100", &["check"]).assert(0, note);
    with_driver(&FAKE, "cuda", "cuInit:100", &["check"]).assert(2, "error: the CUDA driver finds no device");
}

#[test]
fn a_broken_library_is_an_error() {
    let garbage = driver_folder("garbage", |library| fs::write(library, [b'x'; 4096]).unwrap());
    with_driver(&garbage, "auto", "", &["check"]).assert(2, "the CUDA driver is broken");
    with_driver(&build_fake("incomplete"), "auto", "", &["check"])
        .assert(2, "undefined symbol: cuLaunchKernel");
}

#[test]
fn without_a_driver_auto_says_that_it_falls_back_and_cuda_fails() {
    // A machine's own driver cannot be hidden from the loader, so the fake takes over the loader's part.
    let preload = build_fake("absent").join("libcuda.so.1");
    let without_driver = |device| finish(bitrev(device).arg("check").env("LD_PRELOAD", &preload));
    without_driver("auto").assert(0, "note: no CUDA driver is installed");
    without_driver("cuda").assert(2, "error: no CUDA driver is installed");
}
