//! Swaps whole squares in the eight low registers, where LLVM would spill and make no use of `ldm` and `stm`. See
//! the Armv6-M Architecture Reference Manual.
//!
//! Each routine takes `ours` a row at a time, and with it a column of `mirror`.

use core::arch::naked_asm;

/// [`Pair::swap_all`](super::pair::Pair::swap_all) for elements of one word.
///
/// # Safety
///
/// The arguments are the fields of a valid `Pair` of different squares, whose elements are aligned words.
#[unsafe(naked)]
pub unsafe extern "C" fn swap_words(ours: *mut u8, mirror: *mut u8, pitch: usize) {
    naked_asm!(
        // r2 is two rows down, r12 one row down, and lr one row up and a column on.
        "push {{r4-r7, lr}}",
        "mov r12, r2",
        "movs r3, #4",
        "subs r3, r2",
        "mov lr, r3",
        "lsls r2, #1",
        ".irp row, 0, 2, 1, 3",
        "  ldm r0!, {{r4-r7}}",
        "  subs r0, #16",
        "  ldr r3, [r1]",
        "  str r4, [r1]",
        "  ldr r4, [r1, r2]",
        "  str r5, [r1, r2]",
        "  add r1, r12",
        "  ldr r5, [r1]",
        "  str r6, [r1]",
        "  ldr r6, [r1, r2]",
        "  str r7, [r1, r2]",
        "  stm r0!, {{r3-r6}}",
        "  .if \\row == 2",
        "    add r1, lr; add r0, lr; subs r0, #20",
        "  .elseif \\row != 3",
        "    add r1, lr; add r0, r2; subs r0, #16",
        "  .endif",
        ".endr",
        "pop {{r4-r7, pc}}",
    )
}

/// [`swap_words`] for elements of two words.
///
/// # Safety
///
/// As for that function, with elements of two aligned words.
#[unsafe(naked)]
pub unsafe extern "C" fn swap_word_pairs(ours: *mut u8, mirror: *mut u8, pitch: usize) {
    naked_asm!(
        // r0 reads `ours` and r2 writes it. r1 takes rows 0 and 1 of `mirror`, and r7 rows 2 and 3. After an
        // element, r12 is one row down, and lr one row up and a column on.
        "push {{r4-r7, lr}}",
        "adds r7, r1, r2",
        "adds r7, r2",
        "negs r3, r2",
        "mov lr, r3",
        "subs r2, #8",
        "mov r12, r2",
        ".irp row, 0, 2, 1, 3",
        "  mov r2, r0",
        "  .irp step, r12, lr",
        "    .irp mirror, r1, r7",
        "      ldm r0!, {{r3, r4}}",
        "      ldr r5, [\\mirror]",
        "      ldr r6, [\\mirror, #4]",
        "      stm r2!, {{r5, r6}}",
        "      stm \\mirror!, {{r3, r4}}",
        "      add \\mirror, \\step",
        "    .endr",
        "  .endr",
        "  .if \\row == 2",
        "    add r0, lr; subs r0, #32",
        "  .elseif \\row != 3",
        "    add r0, r12; add r0, r12; subs r0, #16",
        "  .endif",
        ".endr",
        "pop {{r4-r7, pc}}",
    )
}

/// [`swap_words`] for elements of two halfwords.
///
/// # Safety
///
/// As for that function, with elements of two aligned halfwords.
#[unsafe(naked)]
pub unsafe extern "C" fn swap_halfword_pairs(ours: *mut u8, mirror: *mut u8, pitch: usize) {
    naked_asm!(
        // r1, r3, r4 and r5 are the rows of `mirror`.
        "push {{r4-r7, lr}}",
        "adds r3, r1, r2",
        "adds r4, r3, r2",
        "adds r5, r4, r2",
        ".irp column, 0, 2, 1, 3",
        "  .irp lane, 0, 2",
        "    .set .Loffset, \\lane",
        "    .irp mirror, r1, r4, r3, r5",
        "      ldrh r6, [r0, #.Loffset]",
        "      ldrh r7, [\\mirror, #4 * \\column + \\lane]",
        "      strh r7, [r0, #.Loffset]",
        "      strh r6, [\\mirror, #4 * \\column + \\lane]",
        "      .set .Loffset, .Loffset + 4",
        "    .endr",
        "  .endr",
        "  .if \\column != 3",
        "    adds r0, r2",
        "  .endif",
        ".endr",
        "pop {{r4-r7, pc}}",
    )
}
