//! Any 32-bit RISC-V in machine mode.

#[unsafe(export_name = "ExceptionHandler")]
extern "C" fn exception(_: &riscv_rt::TrapFrame) -> ! {
    defmt::panic!("fault at {=usize:#x}", riscv::register::mepc::read())
}

/// Executes an undefined instruction.
pub fn fault() -> ! {
    // SAFETY: the instruction traps, and the handler does not return.
    unsafe { core::arch::asm!("unimp", options(noreturn)) }
}
