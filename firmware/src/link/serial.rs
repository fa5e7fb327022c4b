//! Reports byte by byte, on the processors that have no semihosting.

use crate::board;

#[defmt::global_logger]
struct Logger;

static mut ENCODER: defmt::Encoder = defmt::Encoder::new();

fn with_encoder(action: impl FnOnce(&mut defmt::Encoder)) {
    let encoder = &raw mut ENCODER;
    // SAFETY: interrupts are never enabled, and no action logs.
    action(unsafe { &mut *encoder });
}

fn send(bytes: &[u8]) {
    bytes.iter().copied().for_each(board::send);
}

// SAFETY: with one core and no interrupts, frames cannot interleave.
unsafe impl defmt::Logger for Logger {
    fn acquire() {
        with_encoder(|encoder| encoder.start_frame(send));
    }
    unsafe fn write(bytes: &[u8]) {
        with_encoder(|encoder| encoder.write(bytes, send));
    }
    unsafe fn release() {
        with_encoder(|encoder| encoder.end_frame(send));
    }
    unsafe fn flush() {}
}

/// Stops the processor. There is no exit status: the last message tells the outcome.
pub fn exit(_success: bool) -> ! {
    board::halt()
}
