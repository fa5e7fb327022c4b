//! Turns statements into instructions, resolving the names in them.

use std::collections::HashMap;

use crate::SyntaxError;
use crate::instruction::{
    Access, Action, Collective, Instruction, Operation, Preset, Register, Shuffle, Space, Touch, Type,
};
use crate::tokens::integer;

pub struct Statement<'a, 'b> {
    pub line: usize,
    /// Whether the predicate is negated, and its name.
    pub guard: Option<(bool, &'a str)>,
    pub opcode: &'a str,
    pub operands: &'b [&'a str],
}

/// The names of one kernel. Inner braces do not hide outer names: a later declaration replaces an earlier
/// one.
#[derive(Default)]
pub struct Scope<'a> {
    registers: Vec<Preset>,
    by_preset: HashMap<Preset, Register>,
    by_name: HashMap<&'a str, Register>,
    /// Declarations such as `%r<10>`.
    families: HashMap<&'a str, u64>,
    parameters: HashMap<&'a str, usize>,
    labels: HashMap<&'a str, usize>,
    target_lists: HashMap<&'a str, Vec<&'a str>>,
    /// A branch holds an index into this until all labels are known.
    jumps: Vec<&'a str>,
}

impl<'a> Scope<'a> {
    pub fn declare_parameter(&mut self, name: &'a str, index: usize) {
        self.parameters.insert(name, index);
    }

    pub fn declare_label(&mut self, name: &'a str, instruction: usize) {
        self.labels.insert(name, instruction);
    }

    pub fn declare_targets(&mut self, name: &'a str, mut list: Vec<&'a str>) {
        list.retain(|&token| token != ",");
        self.target_lists.insert(name, list);
    }

    pub fn declare_preset(&mut self, name: &'a str, preset: Preset) {
        let register = self.preset(preset);
        self.by_name.insert(name, register);
    }

    pub fn declare_registers(&mut self, declaration: &[&'a str]) {
        for item in declaration.split(|&token| token == ",") {
            match *item {
                [.., family, "<", count, ">"] => {
                    _ = self.families.insert(family, integer(&[count]).unwrap_or(0))
                }
                [.., name] => _ = self.variable(name),
                [] => {}
            }
        }
    }

    /// Resolves the branches, and gives the registers.
    pub fn finish(self, code: &mut [Instruction]) -> Result<Vec<Preset>, SyntaxError> {
        for Instruction { line, action, .. } in code {
            if let Action::Branch { selector, targets } = action {
                let name = self.jumps[targets[0]];
                let list = selector.and_then(|_| self.target_lists.get(name));
                let labels = list.map_or(std::slice::from_ref(&name), Vec::as_slice);
                let resolved =
                    labels.iter().map(|label| self.labels.get(label).copied()).collect::<Option<_>>();
                *targets = resolved
                    .ok_or_else(|| SyntaxError { line: *line, message: format!("no label {name}") })?;
            }
        }
        Ok(self.registers)
    }

    pub fn decode(&mut self, statement: &Statement<'a, '_>) -> Instruction {
        let Statement { line, guard, opcode, operands } = *statement;
        let guard = guard.map(|(negated, name)| Some((self.source(&[name])?, !negated)));
        let action = self.action(opcode, &split_operands(operands)).filter(|_| guard != Some(None));
        let unknown = || Action::Unknown(format!("{opcode} {}", operands.concat()).trim_end().to_owned());
        Instruction { line, guard: guard.flatten(), action: action.unwrap_or_else(unknown) }
    }

    fn action(&mut self, opcode: &'a str, operands: &[&[&'a str]]) -> Option<Action> {
        let words: Vec<_> = opcode.split('.').collect();
        Some(match (words.as_slice(), operands) {
            (["ret" | "exit"] | ["ret", "uni"], []) => Action::Exit,
            (["trap"], []) => Action::Trap,
            (["bar" | "barrier", "sync"] | ["barrier", "sync", "aligned"], [["0"]]) => Action::Barrier,
            (["bra"] | ["bra", "uni"], [[label]]) => self.branch(None, label),
            (["brx", "idx"], [selector, [list]]) => {
                let selector = self.source(selector)?;
                self.branch(Some(selector), list)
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
            (["ld", "param", shape @ ..], [results, address]) => {
                let ((name, offset), (count, kind)) = (split_address(address)?, vector_shape(shape)?);
                let results = self.list(results, Self::result).filter(|results| results.len() == count)?;
                Action::LoadParameter { kind, results, index: *self.parameters.get(name)?, offset }
            }
            (["ld", rest @ ..], [values, address]) => {
                Action::Access(self.access(Touch::Read, rest, address, values)?)
            }
            (["st", rest @ ..], [address, values]) => {
                Action::Access(self.access(Touch::Write, rest, address, values)?)
            }
            (["red", "add", kind] | ["red", "global", "add", kind], [address, value]) => {
                Action::Access(self.access(Touch::AtomicAdd, &[kind], address, value)?)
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

    fn branch(&mut self, selector: Option<Register>, target: &'a str) -> Action {
        self.jumps.push(target);
        Action::Branch { selector, targets: vec![self.jumps.len() - 1] }
    }

    fn access(
        &mut self,
        touch: Touch,
        words: &[&str],
        address: &[&'a str],
        values: &[&'a str],
    ) -> Option<Access> {
        // Only global memory has generic addresses here, since `cvta` is refused for the other spaces.
        let (space, shape) = match words.strip_prefix(&["volatile"]).unwrap_or(words) {
            ["shared", shape @ ..] => (Space::Shared, shape),
            ["global", "nc", shape @ ..] | ["global", shape @ ..] | shape => (Space::Global, shape),
        };
        let ((base, offset), (count, kind)) = (split_address(address)?, vector_shape(shape)?);
        let values = self.list(values, if touch == Touch::Read { Self::result } else { Self::source })?;
        let base = self.source(&[base]).filter(|_| values.len() == count)?;
        Some(Access { touch, space, kind, base, offset, values })
    }

    fn list(&mut self, tokens: &[&'a str], resolve: Resolve<'a>) -> Option<Vec<Register>> {
        let items = if let ["{", inner @ .., "}"] = tokens { inner } else { tokens };
        items.split(|&token| token == ",").map(|item| resolve(self, item)).collect()
    }

    fn result(&mut self, tokens: &[&'a str]) -> Option<Register> {
        let register = if let ["_"] = tokens { self.variable("_") } else { self.source(tokens)? };
        (self.registers[register] == Preset::Nothing).then_some(register)
    }

    fn source(&mut self, tokens: &[&'a str]) -> Option<Register> {
        if let Some(value) = integer(tokens) {
            return Some(self.preset(Preset::Literal(value)));
        }
        let &[name] = tokens else { return None };
        if let Some(&register) = self.by_name.get(name) {
            return Some(register);
        }
        if let Some(special) = special_register(name) {
            return Some(self.preset(special));
        }
        let family = name.trim_end_matches(|character: char| character.is_ascii_digit());
        let declared = name[family.len()..].parse::<u64>().ok()? < *self.families.get(family)?;
        declared.then(|| self.variable(name))
    }

    fn variable(&mut self, name: &'a str) -> Register {
        *self.by_name.entry(name).or_insert_with(|| push(&mut self.registers, Preset::Nothing))
    }

    fn preset(&mut self, preset: Preset) -> Register {
        *self.by_preset.entry(preset).or_insert_with(|| push(&mut self.registers, preset))
    }
}

type Resolve<'a> = fn(&mut Scope<'a>, &[&'a str]) -> Option<Register>;

fn push(registers: &mut Vec<Preset>, preset: Preset) -> Register {
    registers.push(preset);
    registers.len() - 1
}

/// Splits at the commas outside braces.
fn split_operands<'a, 'b>(tokens: &'b [&'a str]) -> Vec<&'b [&'a str]> {
    let mut in_braces = false;
    let is_separator = |&token: &&str| {
        in_braces = token == "{" || (in_braces && token != "}");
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

fn special_register(name: &str) -> Option<Preset> {
    if name == "%laneid" {
        return Some(Preset::Lane);
    }
    let (register, axis) = name.split_once('.')?;
    let axis = ["x", "y", "z"].iter().position(|&name| name == axis)?;
    match register {
        "%tid" => Some(Preset::Thread(axis)),
        "%ntid" => Some(Preset::BlockSize(axis)),
        "%ctaid" => Some(Preset::Block(axis)),
        "%nctaid" => Some(Preset::GridSize(axis)),
        _ => None,
    }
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
