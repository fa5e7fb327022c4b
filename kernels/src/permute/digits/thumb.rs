//! Swaps groups of elements of two words in the eight low registers, where LLVM makes no use of `ldm` and `stm`. See
//! the Armv6-M Architecture Reference Manual.

use core::arch::naked_asm;

/// Whether a `T` is two aligned words.
pub const fn suits<T>() -> bool {
    size_of::<T>() == 8 && align_of::<T>() >= 4
}

/// Swaps element `i` of a run of eight with element `brev_low(i, 3)` of another.
///
/// # Safety
///
/// `T` [`suits`], and the runs are apart.
#[unsafe(naked)]
pub unsafe extern "C" fn swap_runs<T>(ours: *mut T, theirs: *mut T, _: usize, _: usize) {
    naked_asm!(
        // Two neighbours of `ours` go to a column and to the one four further on.
        "push {{r4-r7, lr}}",
        ".irp column, 0, 2, 1, 3",
        "  ldm r0!, {{r4-r7}}",
        "  subs r0, #16",
        "  ldr r2, [r1, #8 * \\column]",
        "  ldr r3, [r1, #8 * \\column + 4]",
        "  str r4, [r1, #8 * \\column]",
        "  str r5, [r1, #8 * \\column + 4]",
        "  ldr r4, [r1, #8 * \\column + 32]",
        "  ldr r5, [r1, #8 * \\column + 36]",
        "  str r6, [r1, #8 * \\column + 32]",
        "  str r7, [r1, #8 * \\column + 36]",
        "  stm r0!, {{r2-r5}}",
        ".endr",
        "pop {{r4-r7, pc}}",
    )
}

/// Swaps each row of a square with the same column of another.
///
/// # Safety
///
/// `T` [`suits`]. From each pointer, rows of four elements lie 0, `one`, `two` and `one + two` bytes on. The squares are
/// apart.
#[unsafe(naked)]
pub unsafe extern "C" fn swap_squares<T>(ours: *mut T, theirs: *mut T, one: usize, two: usize) {
    naked_asm!(
        // r0 reads `ours` and r2 writes it. r1 takes rows 0 and 1 of `theirs`, and r7 rows 2 and 3. After an element,
        // r12 is one row down, and lr one row up and a column on. Row 2 of `ours` waits on the stack.
        "push {{r4-r7, lr}}",
        "adds r7, r1, r3",
        "adds r3, r0",
        "push {{r3}}",
        "negs r3, r2",
        "mov lr, r3",
        "subs r2, #8",
        "mov r12, r2",
        ".irp row, 0, 1, 2, 3",
        "  mov r2, r0",
        "  .irp theirs, r1, r7",
        "    .irp step, r12, lr",
        "      ldm r0!, {{r3, r4}}",
        "      ldr r5, [\\theirs]",
        "      ldr r6, [\\theirs, #4]",
        "      stm r2!, {{r5, r6}}",
        "      stm \\theirs!, {{r3, r4}}",
        "      add \\theirs, \\step",
        "    .endr",
        "  .endr",
        "  .if \\row == 1",
        "    pop {{r0}}",
        "  .elseif \\row != 3",
        "    add r0, r12; subs r0, #24",
        "  .endif",
        ".endr",
        "pop {{r4-r7, pc}}",
    )
}
