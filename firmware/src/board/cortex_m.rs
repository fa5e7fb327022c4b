//! Any Cortex-M.

use cortex_m_rt::{ExceptionFrame, exception};

#[exception]
unsafe fn HardFault(frame: &ExceptionFrame) -> ! {
    defmt::panic!("fault at {=u32:#x}", frame.pc())
}

/// Executes an undefined instruction.
pub fn fault() -> ! {
    cortex_m::asm::udf()
}
