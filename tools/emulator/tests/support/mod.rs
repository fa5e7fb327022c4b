//! Runs a few lines of PTX as a kernel.

#![allow(dead_code, reason = "each test file uses a part")]

use bitrev_emulator::{Fault, Launch, LaunchError, Memory, Module, Traffic};

/// The line of a body's first instruction.
pub const FIRST_LINE: usize = 7;
/// The buffer's size. Its first half starts as zeros, and its second is unwritten.
pub const BUFFER_BYTES: u64 = 8192;

/// In the body, `%t` is the thread, `%buffer` the block's own global buffer, `%first` that of the first block,
/// and `tile` 4 KiB of shared memory.
pub fn module_text(body: &str) -> String {
    format!(
        ".version 7.0\n.target sm_75\n.visible .entry sample(.param .align 8 .b8 buffers[16]) {{\n\
         .reg .pred %p<4>; .reg .b32 %t, %r<8>; .reg .b64 %buffer, %first, %rd<8>;\n\
         .shared .align 16 .b8 tile[4096];\n\
         ld.param.v2.u64 {{%first, %buffer}}, [buffers]; mov.u32 %t, %ctaid.x; setp.eq.u32 %p3, %t, 0; \
         @%p3 mov.u64 %buffer, %first; mov.u32 %t, %tid.x;\n{body}\n}}"
    )
}

/// The traffic and the first half of the first buffer, after two blocks have run.
pub fn run(threads: u32, body: &str) -> Result<(Traffic, Vec<u8>), Fault> {
    run_with("", threads, body)
}

/// Like `run`, with these functions after the kernel.
pub fn run_with(functions: &str, threads: u32, body: &str) -> Result<(Traffic, Vec<u8>), Fault> {
    let module = Module::parse(&(module_text(body) + functions)).unwrap();
    let (mut memory, mut bytes) = (Memory::default(), vec![0; BUFFER_BYTES as usize / 2]);
    let buffers = [(); 2].map(|()| memory.allocate(BUFFER_BYTES).unwrap());
    buffers.iter().for_each(|&buffer| memory.write(buffer, &bytes).unwrap());
    let launch = Launch::new([2, 1, 1], [threads, 1, 1], vec![buffers.map(u64::to_le_bytes).concat()]);
    match (Launch { step_limit: 10_000, ..launch }).run(module.kernel("sample").unwrap(), &mut memory) {
        Ok(traffic) => Ok((traffic, memory.read(buffers[0], &mut bytes).map(|()| bytes).unwrap())),
        Err(LaunchError::Fault(fault)) => Err(*fault),
        Err(invalid) => panic!("{invalid}"),
    }
}

/// What each of 32 threads has in `%r1` after `body`.
pub fn results(body: &str) -> Vec<u32> {
    results_with("", 32, body)
}

/// What each thread of the first block has in `%r1` after `body`.
pub fn results_with(items: &str, threads: u32, body: &str) -> Vec<u32> {
    let body = format!("{body}\nmad.wide.u32 %rd7, %t, 4, %buffer; st.global.u32 [%rd7], %r1;");
    let (_, bytes) = run_with(items, threads, &body).unwrap_or_else(|fault| panic!("{body}: {fault}"));
    bytes.as_chunks().0[..threads as usize].iter().copied().map(u32::from_le_bytes).collect()
}

/// Checks the first thread's `%r1` after each body.
#[track_caller]
pub fn assert_results(cases: &[(&str, u32)]) {
    for &(body, expected) in cases {
        assert_eq!(results(body)[0], expected, "{body}");
    }
}
