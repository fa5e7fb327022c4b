//! Runs every function of `bitrev` in GPU threads, on the emulator.

use std::array;
use std::mem::offset_of;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bitrev_abi::{Kernel, WARP_THREADS};
use bitrev_check_kernels::bulk::{self, BITS, CHECKS, Trial, Trials};
use bitrev_emulator::{Launch, Memory, Module, read_module};
use fastrand::Rng;
use xshell::Shell;

use super::compile::{self, Build};

/// Checks the module in `file`, or else one that rustc's backend builds.
pub fn run(sh: &Shell, file: Option<&Path>) -> Result<()> {
    let text = match file {
        Some(file) => read_module(file).with_context(|| format!("cannot read {}", file.display()))?,
        None => compile::ptx(sh, "bitrev-check-entry", "bulk", Build::Shipped)?,
    };
    let module = Module::parse(&text)?;
    macro_rules! on_kernels {
        ($($name:ident)+) => { [$(trials(&module, bulk::$name)?),+] };
    }
    let passed = on_kernels!(bulk_u8 bulk_i8 bulk_u16 bulk_i16 bulk_u32 bulk_i32 bulk_u64 bulk_i64 bulk_u128 bulk_i128
        bulk_usize bulk_isize);
    println!("the functions of bitrev pass {} checks in emulated GPU threads", passed.iter().sum::<usize>());
    Ok(())
}

/// Launches one kernel, and gives how many checks passed.
fn trials<W: Copy>(module: &Module, kernel: Kernel<Trials<W>>) -> Result<usize> {
    let (name, mut random) = (kernel.name, Rng::with_seed(size_of::<W>() as u64));
    let mut bytes = vec![0; WARP_THREADS as usize * size_of::<Trial<W>>()];
    for (thread, trial) in bytes.chunks_mut(size_of::<Trial<W>>()).enumerate() {
        // From half the bits to almost none, or to almost all.
        let (rounds, inversion) = (thread % 8, [0, u8::MAX][thread / 8 % 2]);
        trial[..offset_of!(Trial<W>, scratch)]
            .fill_with(|| (0..=rounds).fold(u8::MAX, |bits, _| bits & random.u8(..)) ^ inversion);
        let offset = random.u32(..=[0, 70, BITS as u32][thread % 3]);
        let len = if thread % 5 == 0 { BITS as u32 - offset } else { random.u32(..=BITS as u32 - offset) };
        let parts = random.u32(1..=3);
        let numbers = [offset, len, parts << random.u32(..=4), parts].map(u32::to_le_bytes);
        trial[offset_of!(Trial<W>, view)..offset_of!(Trial<W>, passed)]
            .copy_from_slice(numbers.as_flattened());
    }

    let mut memory = Memory::default();
    let address = memory.allocate(bytes.len() as u64).context("out of memory")?;
    memory.write(address, &bytes)?;
    let launch = Launch::new([1; 3], [WARP_THREADS, 1, 1], vec![address.to_le_bytes().to_vec()]);
    let body = module.kernel(name).with_context(|| format!("the module lacks {name}"))?;
    launch.run(body, &mut memory)?;
    memory.read(address, &mut bytes)?;

    for (thread, trial) in bytes.chunks(size_of::<Trial<W>>()).enumerate() {
        let passed: [u8; CHECKS.len()] =
            array::from_fn(|check| trial[offset_of!(Trial<W>, passed) + 4 * check]);
        for (check, passed) in CHECKS.iter().zip(passed) {
            ensure!(passed == 1, "{name}, thread {thread}: a wrong result from {check}");
        }
    }
    Ok(WARP_THREADS as usize * CHECKS.len())
}
