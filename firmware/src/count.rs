//! Calls a function of `bitrev` and its peer between marks, at which `cargo xtask count` reads the emulator's count
//! of executed instructions.

use core::arch::{asm, naked_asm};
use core::hint::black_box;
use core::mem::MaybeUninit;

/// A function whose instructions and flash bytes are counted.
pub type Probe<T, R> = extern "C" fn(T, u32) -> R;

/// Gives the first probe, and keeps the second, which has the same code. A function with one caller is always inlined,
/// which would hide what a build for size makes of it.
pub fn with_second_caller<T, R>(probe: Probe<T, R>, twin: Probe<T, R>) -> Probe<T, R> {
    black_box(twin);
    probe
}

/// One row of the counts.
pub struct Comparison<T, R> {
    /// The function of `bitrev`.
    pub operation: &'static str,
    /// What it works on.
    pub subject: &'static str,
    /// How many elements or bits that has, or 0 for a scalar.
    pub len: usize,
    /// What it is compared with.
    pub peer: &'static str,
    /// `bitrev`'s, then the peer's.
    pub probes: [Probe<T, R>; 2],
}

impl<T: Copy, R> Comparison<T, R> {
    /// Says that this many calls of [`run`](Self::run) follow.
    pub fn announce(&self, inputs: usize) {
        announce(
            [self.operation, self.subject, self.peer],
            self.len,
            inputs,
            self.probes.map(|p| p as usize),
        );
    }

    /// Counts a function that is one return instruction, then each probe, and gives the probes' results.
    pub fn run(&self, input: T, number: u32) -> [R; 2] {
        let call = |address: *const ()| {
            // SAFETY: on these targets the caller removes the arguments, so any may be passed to a function that
            // ignores them. `MaybeUninit<R>` is returned as `R` is, and may be left unwritten.
            let probe: Probe<T, MaybeUninit<R>> = unsafe { core::mem::transmute(black_box(address)) };
            between_marks(probe, input, number)
        };
        call(only_return as _);
        // SAFETY: a probe returns a value.
        self.probes.map(|probe| unsafe { MaybeUninit::<R>::assume_init(call(probe as _)) })
    }
}

#[inline(never)]
fn announce([operation, subject, peer]: [&str; 3], len: usize, inputs: usize, [ours, theirs]: [usize; 2]) {
    defmt::println!(
        "{=str}|{=str}|{=usize}|{=str}|{=usize}|{=usize}|{=usize}",
        operation,
        subject,
        len,
        peer,
        inputs,
        ours,
        theirs
    );
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn mark() {
    // SAFETY: it does nothing, but keeps the calls.
    unsafe { asm!("nop") };
}

#[unsafe(naked)]
extern "C" fn only_return() {
    #[cfg(target_arch = "arm")]
    naked_asm!("bx lr");
    #[cfg(not(target_arch = "arm"))]
    naked_asm!("ret");
}

/// All three calls take the same instructions here, so the first one gives what to subtract.
#[inline(never)]
fn between_marks<T, R>(probe: Probe<T, MaybeUninit<R>>, input: T, number: u32) -> MaybeUninit<R> {
    mark();
    let result = probe(input, number);
    mark();
    result
}

/// Data for operations that undo themselves, so that the peer's call must undo `bitrev`'s.
#[repr(align(4))]
pub struct Buffer<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Buffer<WORDS> {
    /// Odd, so that the words differ, as do their low halves.
    const STEP: u32 = 0x9e37_79b1;

    /// Fills it with different words.
    #[inline(always)]
    pub fn fill(memory: &mut MaybeUninit<Self>) -> &mut Self {
        let (words, mut word) = (memory.as_mut_ptr().cast::<u32>(), 0_u32);
        for index in 0..WORDS {
            word = word.wrapping_add(Self::STEP);
            // SAFETY: the index is within the buffer.
            unsafe { words.add(index).write(word) };
        }
        // SAFETY: every word is written.
        unsafe { memory.assume_init_mut() }
    }

    /// The address this many bytes from the start, which is on a word.
    pub fn at(&mut self, offset: usize) -> *mut u8 {
        self.0.as_mut_ptr().cast::<u8>().wrapping_add(offset)
    }

    /// Panics unless this many words are as they began.
    pub fn assert_unchanged(&self, words: usize) {
        let mut expected = 0_u32;
        for &word in &self.0[..words] {
            expected = expected.wrapping_add(Self::STEP);
            defmt::assert!(word == expected, "wrong result: the peer did not undo what bitrev did");
        }
    }
}
