//! Finds set bits, and lists them in shared memory.
//!
//! The loops are `asm!`. From Rust, LLVM makes them half as long again, and moves their parts apart. They go from the
//! highest bit down, because that one takes a single instruction to find.

#![allow(named_asm_labels, reason = "PTX keeps a label within its braces")]

use crate::compiler::ptx;

/// The position of the highest set bit of `word`, which is not zero.
#[inline(always)]
pub fn highest_one(word: u32) -> u32 {
    let position: u32;
    // SAFETY: only arithmetic.
    unsafe { ptx!("bfind.u32 {}, {};", out(reg32) position, in(reg32) word, options(pure, nomem, nostack)) };
    position
}

/// Shifts `mask` up, and sets its lowest bit if `word` is not zero.
#[inline(always)]
pub fn push_occupancy(mask: u32, word: u32) -> u32 {
    let pushed: u32;
    // SAFETY: only arithmetic.
    unsafe {
        ptx!("{{ .reg .b32 bit; min.u32 bit, {}, 1; mad.lo.u32 {}, {}, 2, bit; }}",
            in(reg32) word, out(reg32) pushed, in(reg32) mask, options(pure, nomem, nostack));
    }
    pushed
}

/// Where the list keeps the entry that belongs at `address`. With a `swizzle` of [`SWIZZLE`], lanes whose entries lie
/// a power of two apart still meet different banks. An entry stays within its 128 bytes.
#[inline(always)]
pub fn swizzled(address: u32, swizzle: u32) -> u32 {
    let moved: u32;
    // SAFETY: only arithmetic. The table is that of `a ^ (b & c)`.
    unsafe {
        ptx!("lop3.b32 {}, {}, {}, {}, 0x78;", out(reg32) moved, in(reg32) address, in(reg32) address >> 6,
            in(reg32) swizzle, options(pure, nomem, nostack));
    }
    moved
}

/// The bits of an address that choose the bank.
pub const SWIZZLE: u32 = 0x7c;

/// Lists the set bits of `word` as `u16`, each as `first_bit` plus its position. The list ends at the shared address
/// `end` and is [`swizzled`]. Gives its start. No other thread may be using that memory.
#[inline(always)]
pub unsafe fn list_ones(word: u32, first_bit: u32, mut end: u32) -> u32 {
    // SAFETY: the caller's promise.
    unsafe {
        ptx!(
            "{{ .reg .pred more; .reg .b32 bit, other;",
            "setp.ne.b32 more, {word}, 0;",
            "@!more bra done;",
            "next:",
            "bfind.u32 bit, {word};",
            "shl.b32 other, 1, bit;",
            "xor.b32 {word}, {word}, other;",
            "add.u32 bit, bit, {first_bit};",
            "sub.u32 {end}, {end}, 2;",
            "shr.u32 other, {end}, 6;",
            "lop3.b32 other, {end}, other, {swizzle}, 0x78;",
            "st.shared.u16 [other], bit;",
            "setp.ne.b32 more, {word}, 0;",
            "@more bra next;",
            "done: }}",
            word = inout(reg32) word => _,
            end = inout(reg32) end,
            first_bit = in(reg32) first_bit,
            swizzle = in(reg32) SWIZZLE,
            options(nostack),
        );
    }
    end
}

/// Like [`list_ones`] for up to 32 words at the shared address `words`, and not swizzled. `occupied` has a bit for each
/// of them that is not zero. One loop takes them all, so a lane with few set bits in one word does not wait for others.
#[inline(always)]
pub unsafe fn list_ones_of_words(words: u32, occupied: u32, first_bit: u32, end: u32) {
    // SAFETY: the caller's promise.
    unsafe {
        ptx!(
            "{{ .reg .pred more, spent; .reg .b32 word, start, bit, other;",
            "setp.ne.b32 spent, {occupied}, 0;",
            "@!spent bra done;",
            "mov.b32 word, 0; mov.b32 start, 0;",
            "next:",
            "bfind.u32 bit, {occupied};",
            "shl.b32 other, 1, bit;",
            "@spent xor.b32 {occupied}, {occupied}, other;",
            "mad.lo.u32 other, bit, 4, {words};",
            "@spent ld.shared.b32 word, [other];",
            "@spent mad.lo.u32 start, bit, 32, {first_bit};",
            "bfind.u32 bit, word;",
            "shl.b32 other, 1, bit;",
            "xor.b32 word, word, other;",
            "add.u32 bit, bit, start;",
            "sub.u32 {end}, {end}, 2;",
            "st.shared.u16 [{end}], bit;",
            "setp.eq.b32 spent, word, 0;",
            "setp.ne.or.b32 more, {occupied}, 0, !spent;",
            "@more bra next;",
            "done: }}",
            occupied = inout(reg32) occupied => _,
            end = inout(reg32) end => _,
            words = in(reg32) words,
            first_bit = in(reg32) first_bit,
            options(nostack),
        );
    }
}
