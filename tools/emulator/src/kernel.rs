//! An entry point, decoded.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::instruction::{Action, Instruction, Preset};
use crate::variables::Variable;

/// What a kernel may use on every GPU.
pub const MAX_SHARED_BYTES: u64 = 48 * 1024;
pub const MAX_BLOCK_THREADS: u64 = 1024;
/// Also the distance between parameters' addresses.
pub const MAX_PARAMETER_BYTES: u64 = 32 * 1024;
const SHARED_ALIGNMENT: u64 = 128;

/// An entry point, ready to run.
#[derive(Debug, Default)]
pub struct Kernel {
    pub(crate) name: String,
    pub(crate) parameter_sizes: Vec<usize>,
    pub(crate) code: Vec<Instruction>,
    /// What each register holds when a thread starts. Literals and special registers are registers too.
    pub(crate) registers: Vec<Preset>,
    /// The addresses of each shared variable.
    pub(crate) shared: Vec<Range<u64>>,
    /// The addresses of each local variable, in every call.
    pub(crate) local: Vec<Range<u64>>,
    /// Those of its module.
    pub(crate) variables: Arc<Vec<Variable>>,
    /// The most threads that a block may have, if the kernel says.
    pub(crate) max_threads: Option<u64>,
    /// Whether any thread of any launch has executed each instruction.
    pub(crate) reached: Vec<AtomicBool>,
}

impl Kernel {
    /// The bytes of each parameter.
    pub fn parameter_sizes(&self) -> &[usize] {
        &self.parameter_sizes
    }

    /// The line of each instruction, and whether a launch has executed it. Traps are left out, with the exits
    /// that follow them.
    pub fn coverage(&self) -> impl Iterator<Item = (usize, bool)> {
        let is_trap = |at: usize| self.code.get(at).is_some_and(|code| matches!(code.action, Action::Trap));
        // The last one is not in the text.
        (0..self.code.len() - 1)
            .filter(move |&at| !is_trap(at))
            .filter(move |&at| !(matches!(self.code[at].action, Action::Exit) && is_trap(at.wrapping_sub(1))))
            .map(|at| (self.code[at].line, self.reached[at].load(Ordering::Relaxed)))
    }

    /// Where the next shared variable would lie; at a launch, the dynamic one.
    pub(crate) fn shared_end(&self) -> u64 {
        self.shared.last().map_or(0, |last| last.end.next_multiple_of(SHARED_ALIGNMENT))
    }
}
