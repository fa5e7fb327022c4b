//! mspdebug's simulated MSP430, reporting on its console.

use core::arch::{asm, global_asm, naked_asm};

const CONSOLE: *mut u8 = 0xff as _;

global_asm!(
    ".section .reset, \"a\"",
    ".short reset",
    ".section .text.reset, \"ax\"",
    ".global reset",
    "reset: mov #stack_top, r1",
    "mov #bss_start, r12",
    "jmp 2f",
    "1: clr.b 0(r12)",
    "inc r12",
    "2: cmp #bss_end, r12",
    "jne 1b",
    "call #main",
    include_str!("msp430_abi.s"),
);

/// The console takes only lines of text, so each byte goes as a line of two hexadecimal digits.
pub fn send(byte: u8) {
    let digit = |nibble: u8| b"0123456789abcdef"[usize::from(nibble)];
    for character in [b'>', digit(byte >> 4), digit(byte & 15), b'\n'] {
        // SAFETY: the simulator has its console at this address.
        unsafe { CONSOLE.write_volatile(character) };
    }
}

#[unsafe(naked)]
pub extern "C" fn halt() -> ! {
    naked_asm!("1: jmp 1b")
}

/// Executes an undefined instruction, at which the simulator stops.
pub fn fault() -> ! {
    // SAFETY: nothing runs after it.
    unsafe { asm!(".short 0", options(noreturn)) }
}
