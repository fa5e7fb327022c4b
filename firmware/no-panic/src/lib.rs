//! The images in `bin/` hold every function of `bitrev` but `brev_low` and its `soft` twins, which panic by design.
//! The panic handler needs a symbol that nothing defines, so they link only if no path leads there. They are never
//! run, and are two because one would not fit an MSP430.

#![no_std]
#![cfg_attr(target_arch = "msp430", feature(asm_experimental_arch))]

#[cfg(target_arch = "msp430")]
core::arch::global_asm!(include_str!("../../src/board/msp430_abi.s"));

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn bitrev_can_panic() -> !;
    }
    bitrev_can_panic()
}

/// Makes the linker keep each function, compiled for any arguments.
#[macro_export]
macro_rules! keep {
    ($($function:expr),+ $(,)?) => {
        $(core::hint::black_box($function as *const ());)+
    };
}
