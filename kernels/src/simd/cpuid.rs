//! What an x86-64 processor and its operating system support. Numbers: Intel 64 and IA-32 Architectures Software
//! Developer's Manual, volume 2, under CPUID.
//!
//! No crate does this for us, so that `rustc` alone can build the library.

use core::arch::x86_64::{__cpuid_count, _xgetbv};

/// The registers that the operating system must save, as bits of XCR0.
const YMM_STATE: u64 = 0b110;
const ZMM_STATE: u64 = 0b1110_0110;

/// The words that list features.
#[derive(Clone, Copy, Default)]
pub(super) struct Features {
    leaf_1_ecx: u32,
    leaf_7_ebx: u32,
    leaf_7_ecx: u32,
    saved_state: u64,
}

impl Features {
    pub(super) fn read() -> Self {
        const OSXSAVE: u32 = 1 << 27;
        // An enclave must not ask.
        if cfg!(target_env = "sgx") {
            return Self::default();
        }
        // SAFETY: every x86-64 processor has `cpuid`, and it says whether `xgetbv` may be used.
        unsafe {
            let leaf_1_ecx = __cpuid_count(1, 0).ecx;
            let leaf_7 = (__cpuid_count(0, 0).eax >= 7).then(|| __cpuid_count(7, 0));
            let (leaf_7_ebx, leaf_7_ecx) = leaf_7.map_or((0, 0), |leaf| (leaf.ebx, leaf.ecx));
            Self {
                leaf_1_ecx,
                leaf_7_ebx,
                leaf_7_ecx,
                saved_state: if leaf_1_ecx & OSXSAVE == 0 { 0 } else { _xgetbv(0) },
            }
        }
    }

    /// Takes the names of `target_feature`, and knows only those of our units.
    #[inline]
    pub(super) fn has(self, feature: &str) -> bool {
        let (word, bit, state) = match feature {
            "ssse3" => (self.leaf_1_ecx, 9, 0),
            "popcnt" => (self.leaf_1_ecx, 23, 0),
            "bmi1" => (self.leaf_7_ebx, 3, 0),
            "avx2" => (self.leaf_7_ebx, 5, YMM_STATE),
            "bmi2" => (self.leaf_7_ebx, 8, 0),
            "avx512f" => (self.leaf_7_ebx, 16, ZMM_STATE),
            "avx512cd" => (self.leaf_7_ebx, 28, ZMM_STATE),
            "avx512bw" => (self.leaf_7_ebx, 30, ZMM_STATE),
            "avx512vl" => (self.leaf_7_ebx, 31, ZMM_STATE),
            "avx512vbmi" => (self.leaf_7_ecx, 1, ZMM_STATE),
            "avx512vbmi2" => (self.leaf_7_ecx, 6, ZMM_STATE),
            "gfni" => (self.leaf_7_ecx, 8, 0),
            "avx512bitalg" => (self.leaf_7_ecx, 12, ZMM_STATE),
            "avx512vpopcntdq" => (self.leaf_7_ecx, 14, ZMM_STATE),
            _ => return false,
        };
        word >> bit & 1 != 0 && self.saved_state & state == state
    }
}
