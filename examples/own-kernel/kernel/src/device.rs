//! What a kernel needs from its compiler. This serves both rustc's NVPTX backend and Rust-CUDA; a real project would
//! keep one.

use core::arch::{asm, global_asm};

/// Declares an entry point.
macro_rules! kernel {
    ($(#[$doc:meta])* unsafe fn $name:ident($($parameter:ident: $kind:ty),+ $(,)?) $body:block) => {
        $(#[$doc])*
        #[cfg(feature = "rust-cuda")]
        #[cuda_std::kernel]
        pub unsafe fn $name($($parameter: $kind),+) $body

        $(#[$doc])*
        #[cfg(not(feature = "rust-cuda"))]
        #[unsafe(no_mangle)]
        pub unsafe extern "ptx-kernel" fn $name($($parameter: $kind),+) $body
    };
}
pub(crate) use kernel;

// As intrinsics, the compiler knows that threads must reach these together.
unsafe extern "C" {
    #[link_name = "llvm.nvvm.read.ptx.sreg.ctaid.x"]
    pub safe fn block() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.tid.x"]
    pub safe fn thread() -> u32;
    #[link_name = "llvm.nvvm.barrier0"]
    pub fn sync_threads();
    #[link_name = "llvm.nvvm.vote.ballot.sync"]
    pub fn ballot(lanes: u32, vote: bool) -> u32;
    #[link_name = "llvm.nvvm.shfl.sync.idx.i32"]
    pub fn shuffle(lanes: u32, value: u32, from_lane: u32, last_lane: u32) -> u32;
}

/// Gives what the counter held before.
#[inline(always)]
pub unsafe fn atomic_add(counter: *mut u32, value: u32) -> u32 {
    let before;
    unsafe { asm!("atom.add.u32 {}, [{}], {};", out(reg32) before, in(reg64) counter, in(reg32) value) };
    before
}

// The launch gives its size.
global_asm!(".extern .shared .align 16 .b8 shared_words[];");

/// The block's shared memory. Through a Rust pointer, rustc's backend would not know that space from the global one,
/// and each load from there would wait for the store here before it.
pub mod shared {
    use super::asm;

    #[inline(always)]
    pub unsafe fn get(slot: u32) -> u32 {
        let value;
        unsafe { asm!("ld.shared.u32 {}, [{}];", out(reg32) value, in(reg32) address(slot)) };
        value
    }

    #[inline(always)]
    pub unsafe fn set(slot: u32, value: u32) {
        unsafe { asm!("st.shared.u32 [{}], {};", in(reg32) address(slot), in(reg32) value) };
    }

    #[inline(always)]
    fn address(slot: u32) -> u32 {
        let start: u32;
        unsafe { asm!("mov.u32 {}, shared_words;", out(reg32) start, options(pure, nomem)) };
        start + 4 * slot
    }
}

/// Under Rust-CUDA, `cuda_std` has the handler.
#[cfg(not(feature = "rust-cuda"))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe { asm!("trap;", options(noreturn)) }
}
