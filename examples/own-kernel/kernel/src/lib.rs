//! Kernels that use `bitrev`. The calls are the same under rustc's NVPTX backend and under Rust-CUDA; only
//! the way to declare an entry point and to find a thread's index differs. A real project would keep just one
//! of the two.

#![cfg_attr(target_arch = "nvptx64", no_std)]
#![cfg_attr(all(target_arch = "nvptx64", not(feature = "rust-cuda")), feature(abi_ptx, stdarch_nvptx))]

/// The sum of the weights that a mask selects.
pub fn masked_sum(mut mask: u64, weights: &[u32; 64]) -> u32 {
    let mut sum = 0_u32;
    while mask != 0 {
        // Under Rust-CUDA, `mask.trailing_zeros()` would silently empty the kernel.
        sum = sum.wrapping_add(weights[bitrev::ctz(mask) as usize % 64]);
        mask &= mask - 1;
    }
    sum
}

/// Where sample `index` of an FFT of `2^log_len` points goes.
pub fn fft_index(index: u32, log_len: u32) -> u32 {
    // A width that is provably in range leaves no panic path.
    bitrev::brev_low(index, log_len.min(32))
}

/// The first bit of a bitmap's longest run of ones. The bulk functions run in the calling thread.
pub fn longest_run(words: &[u32; 4]) -> u32 {
    let runs = bitrev::Bitmap::new(words, 0, 128).into_iter().flat_map(|bitmap| bitmap.runs());
    runs.fold(0..0, |longest, run| if run.len() > longest.len() { run } else { longest }).start as u32
}

/// One thread's work. `masks` and `results` have `2^log_len` elements.
#[cfg(any(target_arch = "nvptx64", feature = "rust-cuda"))]
#[inline(always)]
unsafe fn work(
    thread: u32,
    masks: *const [u64; 2],
    weights: *const [u32; 64],
    results: *mut [u32; 3],
    log_len: u32,
) {
    if thread >> log_len == 0 {
        // SAFETY: `thread` is within the buffers.
        unsafe {
            let masks = masks.add(thread as usize);
            *results.add(thread as usize) =
                [masked_sum((*masks)[0], &*weights), fft_index(thread, log_len), longest_run(&*masks.cast())];
        }
    }
}

/// # Safety
///
/// `masks` and `results` have `2^log_len` elements.
#[cfg(feature = "rust-cuda")]
#[cuda_std::kernel]
pub unsafe fn analyse(
    masks: *const [u64; 2],
    weights: *const [u32; 64],
    results: *mut [u32; 3],
    log_len: u32,
) {
    // SAFETY: the caller's promise.
    unsafe { work(cuda_std::thread::index_1d(), masks, weights, results, log_len) }
}

#[cfg(all(target_arch = "nvptx64", not(feature = "rust-cuda")))]
mod rustc_backend {
    use core::arch::nvptx::{_block_dim_x, _block_idx_x, _thread_idx_x, trap};

    /// `masks` and `results` have `2^log_len` elements.
    #[unsafe(no_mangle)]
    unsafe extern "ptx-kernel" fn analyse(
        masks: *const [u64; 2],
        weights: *const [u32; 64],
        results: *mut [u32; 3],
        log_len: u32,
    ) {
        // SAFETY: the caller's promise.
        unsafe {
            super::work(
                (_block_idx_x() * _block_dim_x() + _thread_idx_x()) as u32,
                masks,
                weights,
                results,
                log_len,
            )
        }
    }

    #[panic_handler]
    fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
        // SAFETY: a trap ends the launch.
        unsafe { trap() }
    }
}
