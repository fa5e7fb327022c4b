//! Code that `cargo xtask` compiles or inspects and nothing runs. It uses `bitrev` as a user's crate would.

#![cfg(any(target_arch = "nvptx64", target_os = "none"))]
#![no_std]
#![cfg_attr(target_arch = "nvptx64", feature(abi_ptx, stdarch_nvptx))]

#[cfg(target_arch = "nvptx64")]
mod counted;
#[cfg(feature = "every-function")]
mod every_function;

#[cfg(target_arch = "nvptx64")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    // SAFETY: a trap ends the launch.
    unsafe { core::arch::nvptx::trap() }
}

#[cfg(feature = "faulty")]
mod faulty {
    #[unsafe(no_mangle)]
    fn direct_count(x: u64) -> u32 {
        x.trailing_zeros()
    }

    #[unsafe(no_mangle)]
    fn wide_swap(x: u128) -> u128 {
        x.swap_bytes()
    }

    #[unsafe(no_mangle)]
    fn wide_shift(x: u128, bits: u32) -> u128 {
        x >> bits
    }

    #[inline(never)]
    #[unsafe(no_mangle)]
    fn hidden_count(len: usize) -> bool {
        len.is_power_of_two()
    }
}
