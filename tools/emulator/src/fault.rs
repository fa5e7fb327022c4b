//! What the emulator reports.

use thiserror::Error;

/// Text that is not a PTX module.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("PTX line {line}: {message}")]
pub struct SyntaxError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong there.
    pub message: String,
}

/// What a thread did wrong, and where.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("kernel {kernel}, block {block:?}, thread {thread:?}, PTX line {line}: {problem}")]
pub struct Fault {
    /// The entry point.
    pub kernel: String,
    /// The block's index.
    pub block: [u32; 3],
    /// The thread's index in its block.
    pub thread: [u32; 3],
    /// The line of the instruction, from 1.
    pub line: usize,
    /// What went wrong.
    pub problem: Problem,
}

/// A kind of fault.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum Problem {
    #[error("{size}-byte access at {space} address {address:#x} is out of bounds")]
    OutOfBounds { space: &'static str, address: u64, size: usize },
    #[error("{size}-byte access at {space} address {address:#x} is misaligned")]
    Misaligned { space: &'static str, address: u64, size: usize },
    #[error("read of {space} address {address:#x}, which was never written")]
    Unwritten { space: &'static str, address: u64 },
    #[error("race with thread {other_thread} on shared address {address:#x}")]
    Race { address: u64, other_thread: u16 },
    #[error("race with block {other_block:?} on global address {address:#x}")]
    BlockRace { address: u64, other_block: [u32; 3] },
    #[error("only part of the block reaches this barrier")]
    PartialBarrier,
    #[error("a thread that this warp operation names does not take part")]
    PartialWarp,
    #[error("trap")]
    Trap,
    #[error("the emulator does not know `{0}`{note}", note = floating_point_note(.0))]
    UnknownInstruction(String),
    #[error("the emulator decodes each call in place, and this one gives the kernel too much local memory")]
    TooManyCalls,
    #[error("undefined result: {0}")]
    Undefined(&'static str),
    #[error("the block is still running after {0} instructions")]
    Endless(u64),
}

impl Problem {
    /// Whether this is a limit of the emulator, and no fault of the kernel's.
    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::UnknownInstruction(_) | Self::TooManyCalls)
    }
}

fn floating_point_note(instruction: &str) -> &'static str {
    let is_float =
        |word| matches!(word, "f16" | "f16x2" | "bf16" | "bf16x2" | "tf32" | "f32" | "f32x2" | "f64");
    let is_literal = |operand: &str| operand.starts_with("0f") || operand.starts_with("0d");
    let (opcode, operands) = instruction.split_once(' ').unwrap_or((instruction, ""));
    if opcode.split('.').any(is_float) || operands.split(',').any(is_literal) {
        ": it has no floating point"
    } else {
        ""
    }
}

/// A problem, and the lane of the current warp that has it.
pub(crate) struct LaneProblem(pub usize, pub Problem);
