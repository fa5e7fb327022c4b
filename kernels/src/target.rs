//! Names for the kinds of target that have code of their own.

/// `if_target!(KIND { .. } else { .. })` keeps the items or statements of one arm, as `#[cfg]` would.
macro_rules! if_target {
    // Kernels and boot loaders build with soft floats. LLVM then cannot compile vector code, whatever features are
    // switched on. On x86 only the operating system tells. Miri cannot run `asm!`.
    (x86_vectors $($arms:tt)+) => {
        if_target!(@where all(
            target_arch = "x86_64",
            target_pointer_width = "64",
            target_feature = "sse2",
            not(any(target_os = "none", target_os = "uefi", miri, bitrev_level = "portable")),
        ), $($arms)+);
    };
    (neon_vectors $($arms:tt)+) => {
        if_target!(@where all(
            target_arch = "aarch64",
            target_pointer_width = "64",
            target_endian = "little",
            target_feature = "neon",
            not(any(target_abi = "softfloat", miri, bitrev_level = "portable")),
        ), $($arms)+);
    };
    // Only the permutation uses these. Unoptimised, they would be slower than none, and take more stack.
    (wasm_vectors $($arms:tt)+) => {
        if_target!(@where all(
            target_arch = "wasm32",
            target_feature = "simd128",
            not(any(unoptimised, miri, bitrev_level = "portable")),
        ), $($arms)+);
    };
    (vectors $then:tt $(else $otherwise:tt)?) => {
        if_target!(x86_vectors $then else { if_target!(neon_vectors $then $(else $otherwise)?); });
    };
    // Small cores, and bare ones that forbid unaligned accesses. There `mem::swap` goes through the stack, or by bytes.
    (swaps_by_lanes $($arms:tt)+) => {
        if_target!(@where any(
            mcu,
            all(target_os = "none", any(target_arch = "arm", target_arch = "aarch64", target_arch = "riscv64")),
        ), $($arms)+);
    };
    // Only here may the permutation put a buffer on the stack.
    (operating_system $($arms:tt)+) => {
        if_target!(@where any(unix, windows, target_family = "wasm", feature = "rayon"), $($arms)+);
    };

    (@where $condition:meta, $then:tt $(else $otherwise:tt)?) => {
        #[cfg($condition)]
        if_target!(@keep $then);
        $(
            #[cfg(not($condition))]
            if_target!(@keep $otherwise);
        )?
    };
    (@keep { $($code:tt)* }) => { $($code)* };
}

if_target!(vectors {
    /// Whether the bulk jobs have vector code.
    pub(crate) const VECTORS: bool = true;
} else {
    pub(crate) const VECTORS: bool = false;
});
