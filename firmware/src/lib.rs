//! What every image needs on every board: start-up, a defmt logger, and an end that the host can see.
//!
//! A run passes if it prints `finished` or `all tests passed!`, and fails at its first error-level message.

#![no_std]
#![cfg_attr(target_pointer_width = "16", feature(asm_experimental_arch))]

#[cfg_attr(target_arch = "arm", path = "board/cortex_m.rs")]
#[cfg_attr(target_arch = "avr", path = "board/avr.rs")]
#[cfg_attr(target_arch = "msp430", path = "board/msp430.rs")]
#[cfg_attr(target_arch = "riscv32", path = "board/riscv.rs")]
mod board;
pub mod count;
#[cfg_attr(target_pointer_width = "16", path = "link/serial.rs")]
#[cfg_attr(target_pointer_width = "32", path = "link/debugger.rs")]
mod link;
pub mod peers;
pub mod suite;
pub mod views;

pub use board::fault;
pub use link::exit;

/// Ends a run that is not a test suite.
pub fn finish() -> ! {
    defmt::println!("finished");
    exit(true)
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    match info.location() {
        Some(place) => defmt::panic!("in {=str}, line {=u32}", place.file(), place.line()),
        None => defmt::panic!(),
    }
}

#[defmt::panic_handler]
fn reported_panic() -> ! {
    exit(false)
}
