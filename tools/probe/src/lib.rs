//! Code that `cargo xtask` compiles or inspects and nothing runs. It uses `bitrev` as a user's crate would.

#![cfg(any(target_arch = "nvptx64", target_os = "none"))]
#![no_std]
#![cfg_attr(all(target_arch = "nvptx64", feature = "peers"), feature(abi_ptx, stdarch_nvptx))]

#[cfg(all(target_arch = "nvptx64", feature = "peers"))]
mod counted;
#[cfg(feature = "every-function")]
mod every_function;
#[cfg(all(target_arch = "nvptx64", feature = "peers"))]
mod renamed;

#[cfg(feature = "permute")]
#[unsafe(no_mangle)]
fn permute_words(words: &mut [u32]) -> bool {
    bitrev::permute(words).is_ok()
}

#[cfg(feature = "faulty")]
mod faulty {
    #[unsafe(no_mangle)]
    fn direct_count(x: u64) -> u32 {
        x.trailing_zeros()
    }

    #[unsafe(no_mangle)]
    fn constant_count() -> u32 {
        size_of::<u32>().leading_zeros()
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
