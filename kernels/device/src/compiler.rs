//! All that differs between rustc's NVPTX backend and Rust-CUDA. On any other target the crate only
//! type-checks.

#[cfg(target_arch = "nvptx64")]
pub(crate) use core::arch::asm as ptx;

/// Stands in for `asm!` off the GPU.
#[cfg(not(target_arch = "nvptx64"))]
macro_rules! no_ptx {
    ($($anything:tt)*) => {
        ::core::unreachable!("GPU code was called on the host")
    };
}
#[cfg(not(target_arch = "nvptx64"))]
pub(crate) use no_ptx as ptx;

macro_rules! coordinates {
    ($($name:ident: $($cuda_std:ident $core:ident),+;)+) => {$(
        /// Along x, y and z.
        #[inline(always)]
        pub fn $name() -> [u32; 3] {
            #[cfg(feature = "rust-cuda")]
            return [$(cuda_std::thread::$cuda_std()),+];
            #[cfg(all(not(feature = "rust-cuda"), target_arch = "nvptx64"))]
            // SAFETY: these only read special registers.
            return unsafe { [$(core::arch::nvptx::$core() as u32),+] };
            #[cfg(all(not(feature = "rust-cuda"), not(target_arch = "nvptx64")))]
            ptx!()
        }
    )+};
}

coordinates! {
    thread_index: thread_idx_x _thread_idx_x, thread_idx_y _thread_idx_y, thread_idx_z _thread_idx_z;
    block_index: block_idx_x _block_idx_x, block_idx_y _block_idx_y, block_idx_z _block_idx_z;
    block_size: block_dim_x _block_dim_x, block_dim_y _block_dim_y, block_dim_z _block_dim_z;
    grid_size: grid_dim_x _grid_dim_x, grid_dim_y _grid_dim_y, grid_dim_z _grid_dim_z;
}

/// Declares LLVM intrinsics. Unlike `asm!` these are convergent: the compiler will not copy one into the arms of
/// a branch.
macro_rules! intrinsics {
    ($($name:ident($($parameter:ident: $kind:ty),*) $(-> $result:ty)? = $link_name:literal;)+) => {
        #[cfg(target_arch = "nvptx64")]
        unsafe extern "C" {
            $(#[link_name = $link_name] pub fn $name($($parameter: $kind),*) $(-> $result)?;)+
        }
        $(#[cfg(not(target_arch = "nvptx64"))] pub unsafe fn $name($($parameter: $kind),*) $(-> $result)? { ptx!() })+
    };
}

intrinsics! {
    barrier() = "llvm.nvvm.barrier0";
    warp_barrier(members: u32) = "llvm.nvvm.bar.warp.sync";
    shuffle_index(members: u32, value: u32, lane: u32, limit: u32) -> u32 = "llvm.nvvm.shfl.sync.idx.i32";
    shuffle_up(members: u32, value: u32, lanes: u32, limit: u32) -> u32 = "llvm.nvvm.shfl.sync.up.i32";
    shuffle_across(members: u32, value: u32, bits: u32, limit: u32) -> u32 = "llvm.nvvm.shfl.sync.bfly.i32";
}

// PTX allows this declaration only outside a function.
#[cfg(target_arch = "nvptx64")]
core::arch::global_asm!(".extern .shared .align 128 .b8 shared_memory[];");

/// The address of the block's shared memory, which has as many bytes as the kernel's geometry says.
#[inline(always)]
pub fn shared_memory() -> u32 {
    let address: u32;
    // SAFETY: only reads an address.
    unsafe { ptx!("mov.u32 {}, shared_memory;", out(reg32) address, options(pure, nomem, nostack)) };
    address
}

/// Ends the launch with an error.
#[inline(always)]
pub fn trap() -> ! {
    // SAFETY: the instruction never returns.
    unsafe { ptx!("trap;", options(noreturn, nostack)) }
}

/// Under Rust-CUDA, `cuda_std` has the handler.
#[cfg(all(target_arch = "nvptx64", not(feature = "rust-cuda")))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    trap()
}
