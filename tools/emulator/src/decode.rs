//! Turns statements into instructions, resolving the names in them.

use crate::instruction::{
    Access, Action, Collective, Instruction, Operation, Preset, Shuffle, Space, Touch, Type,
};
use crate::scope::Scope;
use crate::tokens::integer;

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
        let unknown = || Action::Unknown(format!("{opcode} {}", operands.concat()).trim_end().to_owned());
        Instruction { line, guard: guard.flatten(), action: action.unwrap_or_else(unknown) }
    }

    fn action(&mut self, at: usize, opcode: &'a str, operands: &[&[&'a str]]) -> Option<Action> {
        let words: Vec<_> = opcode.split('.').collect();
        Some(match (words.as_slice(), operands) {
            (["ret" | "exit"] | ["ret", "uni"], []) => Action::Exit,
            (["trap"], []) => Action::Trap,
            (["bar" | "barrier", "sync"] | ["barrier", "sync", "aligned"], [["0"]]) => Action::Barrier,
            (["bra"] | ["bra", "uni"], [[label]]) => self.branch(at, None, label),
            (["brx", "idx"], [selector, [list]]) => {
                let selector = self.source(selector)?;
                self.branch(at, Some(selector), list)
            }
            (["bar", "warp", "sync"], [members]) => {
                Action::Collective { members: self.source(members)?, collective: Collective::Sync }
            }
            (["vote", "sync", "ballot", "b32"], [result, vote, members]) => Action::Collective {
                members: self.source(members)?,
                collective: Collective::Ballot { result: self.result(result)?, vote: self.source(vote)? },
            },
            (["shfl", "sync", mode, "b32"], [result, value, lane, limits, members]) => Action::Collective {
                members: self.source(members)?,
                collective: Collective::Shuffle {
                    mode: shuffle_mode(mode)?,
                    result: self.result(result)?,
                    value: self.source(value)?,
                    lane: self.source(lane)?,
                    limits: self.source(limits)?,
                },
            },
            (["ld", rest @ ..], [values, address]) => {
                Action::Access(self.access(Touch::Read, rest, address, values)?)
            }
            (["st", rest @ ..], [address, values]) => {
                Action::Access(self.access(Touch::Write, rest, address, values)?)
            }
            (["red", "add", kind] | ["red", "global", "add", kind], [address, value]) => {
                Action::Access(self.access(Touch::AtomicAdd, &["global", kind], address, value)?)
            }
            (["cvta", to @ .., space @ ("shared" | "local"), "u64"], [result, address])
                if matches!(to, [] | ["to"]) =>
            {
                let window = if *space == "shared" { Space::Shared } else { Space::Local }.window();
                let window =
                    self.preset(Preset::Literal(if to.is_empty() { window } else { window.wrapping_neg() }));
                let (kind, sources) = (Type::parse("u64")?, [self.source(address)?, window, window, window]);
                Action::Compute { operation: Operation::Add, kind, result: self.result(result)?, sources }
            }
            (["mov", kind], [whole, parts @ ["{", ..]]) => {
                let parts = self.list(parts, Self::source)?;
                Action::Pack { part: part_of(kind, parts.len())?, whole: self.result(whole)?, parts }
            }
            (["mov", kind], [parts @ ["{", ..], whole]) => {
                let parts = self.list(parts, Self::result)?;
                Action::Unpack { part: part_of(kind, parts.len())?, whole: self.source(whole)?, parts }
            }
            (
                [name @ ("add" | "sub" | "addc" | "subc"), "cc", kind] | [name @ ("addc" | "subc"), kind],
                [result, a, b],
            ) => Action::Carry {
                subtract: name.starts_with("sub"),
                carry_in: name.ends_with('c'),
                carry_out: words[1] == "cc",
                kind: Type::parse(kind)?,
                result: self.result(result)?,
                sources: [self.source(a)?, self.source(b)?],
            },
            ([name @ .., kind], [result, operands @ ..]) => {
                let (operation, arity) = operation(name)?;
                let mut sources = [self.preset(Preset::Literal(0)); 4];
                for (source, operand) in sources.iter_mut().zip(operands) {
                    *source = self.source(operand)?;
                }
                let (kind, result) = (Type::parse(kind)?, self.result(result)?);
                (operands.len() == arity).then_some(Action::Compute { operation, kind, result, sources })?
            }
            _ => return None,
        })
    }

    fn access(
        &mut self,
        touch: Touch,
        words: &[&str],
        address: &[&'a str],
        values: &[&'a str],
    ) -> Option<Access> {
        let (space, shape) = match words.strip_prefix(&["volatile"]).unwrap_or(words) {
            ["shared", shape @ ..] => (Space::Shared, shape),
            ["local", shape @ ..] => (Space::Local, shape),
            ["param", shape @ ..] => (Space::Parameter, shape),
            ["global", "nc", shape @ ..] | ["global", shape @ ..] => (Space::Global, shape),
            shape => (Space::Generic, shape),
        };
        let ((base, offset), (count, kind)) = (split_address(address)?, vector_shape(shape)?);
        let values = self.list(values, if touch == Touch::Read { Self::result } else { Self::source })?;
        let base = self.source(&[base]).filter(|_| values.len() == count)?;
        Some(Access { touch, space, kind, base, offset, values })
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

fn split_address<'a>(tokens: &[&'a str]) -> Option<(&'a str, u64)> {
    match *tokens {
        ["[", base, "]"] => Some((base, 0)),
        ["[", base, "+", ref offset @ .., "]"] => Some((base, integer(offset)?)),
        _ => None,
    }
}

/// How many values an access moves, and their type.
fn vector_shape(words: &[&str]) -> Option<(usize, Type)> {
    let (count, kind) = match words {
        [kind] => (1, Type::parse(kind)?),
        ["v2", kind] => (2, Type::parse(kind)?),
        ["v4", kind] => (4, Type::parse(kind)?),
        _ => return None,
    };
    (count * kind.bytes() <= 16).then_some((count, kind))
}

fn part_of(whole: &str, parts: usize) -> Option<Type> {
    let bits = Type::parse(whole)?.bits / parts as u32;
    (matches!(parts, 2 | 4) && bits >= 8).then_some(Type { bits, signed: false })
}

fn shuffle_mode(name: &str) -> Option<Shuffle> {
    match name {
        "up" => Some(Shuffle::Up),
        "down" => Some(Shuffle::Down),
        "bfly" => Some(Shuffle::Butterfly),
        "idx" => Some(Shuffle::Index),
        _ => None,
    }
}

/// The operation that an opcode names, without its final type, and how many sources it takes.
fn operation(name: &[&str]) -> Option<(Operation, usize)> {
    use Operation::*;
    Some(match *name {
        ["mov"] | ["cvta", "global"] | ["cvta", "to", "global"] => (Move, 1),
        ["cvt", to] => (Convert { to: Type::parse(to)? }, 1),
        ["add"] => (Add, 2),
        ["sub"] => (Subtract, 2),
        ["mul", "lo" | "wide"] => (MultiplyAdd, 2),
        ["mad", "lo" | "wide"] => (MultiplyAdd, 3),
        ["mul", "hi"] => (MultiplyHigh, 2),
        ["div"] => (Divide, 2),
        ["rem"] => (Remainder, 2),
        ["min"] => (Min, 2),
        ["max"] => (Max, 2),
        ["neg"] => (Negate, 1),
        ["not"] => (Not, 1),
        ["and"] => (And, 2),
        ["or"] => (Or, 2),
        ["xor"] => (Xor, 2),
        ["shl"] => (ShiftLeft, 2),
        ["shr"] => (ShiftRight, 2),
        ["shf", side @ ("l" | "r"), mode @ ("wrap" | "clamp")] => {
            (Funnel { left: side == "l", clamp: mode == "clamp" }, 3)
        }
        ["bfe"] => (Extract, 3),
        ["bfi"] => (Insert, 4),
        ["bfind"] => (FindTop { as_shift: false }, 1),
        ["bfind", "shiftamt"] => (FindTop { as_shift: true }, 1),
        ["brev"] => (Reverse, 1),
        ["clz"] => (LeadingZeros, 1),
        ["popc"] => (CountOnes, 1),
        ["prmt"] => (Permute, 3),
        ["selp"] => (Select, 3),
        ["setp", order @ ("eq" | "ne" | "lt" | "le" | "gt" | "ge")] => {
            let less = matches!(order, "ne" | "lt" | "le");
            let equal = matches!(order, "eq" | "le" | "ge");
            (Compare { less, equal, greater: matches!(order, "ne" | "gt" | "ge") }, 2)
        }
        _ => return None,
    })
}
