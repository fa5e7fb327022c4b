//! Turns statements into instructions, resolving the names in them.

mod collective;
mod compute;
mod memory;

pub use memory::relax_guesses;

use crate::Problem;
use crate::instruction::{Action, Instruction};
use crate::scope::Scope;

/// The tokens of each operand.
type Operands<'a, 'b> = &'b [&'b [&'a str]];

#[derive(Clone, Copy)]
pub struct Statement<'a, 'b> {
    pub line: usize,
    /// Whether the predicate is negated, and its name.
    pub guard: Option<(bool, &'a str)>,
    pub opcode: &'a str,
    pub operands: &'b [&'a str],
}

impl<'a> Scope<'a> {
    /// `at` is the place that the instruction will have.
    pub fn decode(&mut self, statement: &Statement<'a, '_>, at: usize) -> Instruction {
        let Statement { line, guard, opcode, operands } = *statement;
        let guard = guard.map(|(negated, name)| Some((self.source(&[name])?, !negated)));
        let action = self.action(at, opcode, &split_operands(operands)).filter(|_| guard != Some(None));
        let unknown = || {
            Action::Refuse(Problem::UnknownInstruction(
                format!("{opcode} {}", operands.concat()).trim_end().to_owned(),
            ))
        };
        Instruction { line, guard: guard.flatten(), action: action.unwrap_or_else(unknown) }
    }

    fn action(&mut self, at: usize, opcode: &'a str, operands: Operands<'a, '_>) -> Option<Action> {
        let words: Vec<_> = opcode.split('.').collect();
        Some(match (words.as_slice(), operands) {
            (["ret" | "exit"] | ["ret", "uni"], []) => Action::Exit,
            (["trap"], []) => Action::Trap,
            (["bra"] | ["bra", "uni"], [[label]]) => self.branch(at, None, label),
            (["brx", "idx"], [selector, [list]]) => {
                let selector = self.source(selector)?;
                self.branch(at, Some(selector), list)
            }
            (["bar", "warp", ..] | ["activemask" | "vote" | "shfl" | "match" | "redux", ..], _) => {
                self.meeting(&words, operands)?
            }
            (["bar" | "barrier", rest @ ..], _) => self.barrier(rest, operands)?,
            ([name @ ("ld" | "ldu" | "st" | "atom" | "red" | "fence" | "membar"), rest @ ..], _) => {
                self.memory_operation(name, rest, operands)?
            }
            (["cvta", rest @ ..], _) => self.address_conversion(rest, operands)?,
            // These change only how long a kernel takes.
            (["nanosleep", "u32"] | ["prefetch" | "prefetchu", ..], [_]) => Action::Steps(Vec::new()),
            _ => self.computation(&words, operands)?,
        })
    }
}

/// Splits at the commas outside braces and parentheses.
pub fn split_operands<'a, 'b>(tokens: &'b [&'a str]) -> Vec<&'b [&'a str]> {
    let mut in_braces = false;
    let is_separator = |&token: &&str| {
        in_braces = matches!(token, "{" | "(") || (in_braces && !matches!(token, "}" | ")"));
        token == "," && !in_braces
    };
    tokens.split(is_separator).filter(|_| !tokens.is_empty()).collect()
}
