//! A barrier to the optimiser that costs no instruction.

/// Hides how `x` was computed. LLVM would recognise bit tricks and put `core`'s slower code back, and would keep
/// more addresses and counters than a small core has registers.
#[inline(always)]
pub(crate) fn opaque<T: Register>(x: T) -> T {
    x.opaque()
}

pub(crate) trait Register: Sized {
    #[inline(always)]
    fn opaque(self) -> Self {
        self
    }
}

macro_rules! register {
    ($($type:ty),+ => $class:ident if $fits:meta) => {$(
        impl Register for $type {
            #[cfg($fits)]
            #[inline(always)]
            #[allow(clippy::pointers_in_nomem_asm_block, reason = "nothing is accessed")]
            fn opaque(mut self) -> Self {
                // SAFETY: there is no instruction.
                unsafe {
                    core::arch::asm!("/* {} */", inout($class) self, options(pure, nomem, nostack, preserves_flags));
                }
                self
            }
        }
    )+};
}

register!(u8 => reg if mcu = "avr");
register!(u32 => reg if any(mcu = "arm_baseline", mcu = "arm_mainline", mcu = "riscv32"));
register!(usize, *mut u8 => reg if all(mcu, not(mcu = "avr")));
