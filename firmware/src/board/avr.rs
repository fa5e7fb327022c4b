//! The ATmega1280, reporting on USART0. avr-libc starts it.

use core::arch::asm;

const UCSR0A: *mut u8 = 0xc0 as _;
const UCSR0B: *mut u8 = 0xc1 as _;
const UDR0: *mut u8 = 0xc6 as _;
const DATA_REGISTER_EMPTY: u8 = 1 << 5;
const TRANSMITTER_ENABLE: u8 = 1 << 3;

pub fn send(byte: u8) {
    // SAFETY: these are the USART's registers, and nothing else uses it.
    unsafe {
        UCSR0B.write_volatile(TRANSMITTER_ENABLE);
        while UCSR0A.read_volatile() & DATA_REGISTER_EMPTY == 0 {}
        UDR0.write_volatile(byte);
    }
}

pub fn halt() -> ! {
    // SAFETY: an endless loop touches nothing.
    unsafe { asm!("1: rjmp 1b", options(noreturn)) }
}

/// Takes an interrupt that has no handler: the nearest that an AVR comes to a fault.
pub fn fault() -> ! {
    // SAFETY: the vector leads to `unexpected_interrupt`, which does not return.
    unsafe { asm!("jmp __bad_interrupt", options(noreturn)) }
}

#[unsafe(export_name = "__vector_default")]
extern "C" fn unexpected_interrupt() -> ! {
    defmt::panic!("fault: unexpected interrupt")
}
