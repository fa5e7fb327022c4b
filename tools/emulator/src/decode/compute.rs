//! Decodes the instructions from registers to registers.

use super::Operands;
use crate::instruction::{Action, Operation, Preset, Register, Space, Type};
use crate::scope::Scope;
use crate::tokens::integer;

impl<'a> Scope<'a> {
    pub(super) fn computation(&mut self, words: &[&str], operands: Operands<'a, '_>) -> Option<Action> {
        Some(match (words, operands) {
            (["mov", "b128"], [to, from]) => {
                let pairs = self.halves(to, Self::result)?.into_iter().zip(self.halves(from, Self::source)?);
                Action::Steps(
                    pairs.map(|(to, from)| self.compute(Operation::Move, Type::B64, to, &[from])).collect(),
                )
            }
            (["mov", kind], [whole, parts @ ["{", ..]]) => {
                let parts = self.list(parts, Self::source)?;
                Action::Pack { part: part_of(kind, parts.len())?, whole: self.result(whole)?, parts }
            }
            (["mov", kind], [parts @ ["{", ..], whole]) => {
                let parts = self.list(parts, Self::result)?;
                Action::Unpack { part: part_of(kind, parts.len())?, whole: self.source(whole)?, parts }
            }
            (["add" | "sub" | "addc" | "subc", "cc", _] | ["addc" | "subc", _], [result, a, b]) => {
                carry(words, self.result(result)?, self.sources(&[a, b])?)?
            }
            (
                ["mad" | "madc", half @ ("lo" | "hi"), "cc", kind] | ["madc", half @ ("lo" | "hi"), kind],
                [result, a, b, c],
            ) => {
                let ([a, b, c], product) = (self.sources(&[a, b, c])?, self.temporary());
                let multiply = self.step(&["mul", half, kind], product, &[a, b])?;
                Action::Steps(vec![multiply, carry(words, self.result(result)?, [product, c])?])
            }
            (["setp", order, rest @ ..], [results, a, b, other @ ..]) => {
                let (result, complement) = self.result_pair(results)?;
                self.comparison(order, rest, &[a, b], other, result, complement)?
            }
            (["set", order, join @ .., "u32" | "s32", kind], [result, a, b, other @ ..]) => {
                let (holds, result) = (self.temporary(), self.result(result)?);
                let compare =
                    self.comparison(order, &[join, &[kind]].concat(), &[a, b], other, holds, None)?;
                let [ones, zero] = [u64::MAX, 0].map(|value| self.preset(Preset::Literal(value)));
                Action::Steps(vec![compare, self.step(&["selp", "b32"], result, &[ones, zero, holds])?])
            }
            (["lop3", "b32"], [result, a, b, c, table]) => {
                let (result, sources) = (self.result(result)?, self.sources(&[a, b, c])?);
                self.compute(
                    Operation::Logic { table: integer(table)?.try_into().ok()? },
                    Type::B32,
                    result,
                    &sources,
                )
            }
            (_, [result, sources @ ..]) => {
                let sources = sources.iter().map(|source| self.source(source)).collect::<Option<Vec<_>>>()?;
                let result = self.result(result)?;
                self.composition(words, result, &sources)?
            }
            _ => return None,
        })
    }

    /// An instruction with plain operands, as the simpler ones that define it.
    fn composition(&mut self, words: &[&str], result: Register, sources: &[Register]) -> Option<Action> {
        let zero = self.preset(Preset::Literal(0));
        Some(Action::Steps(match (words, sources) {
            ([name @ ("mad" | "mad24"), "hi", "sat", "s32"], &[a, b, c]) => {
                let product = self.temporary();
                vec![
                    self.step(&[name, "hi", "s32"], product, &[a, b, zero])?,
                    self.step(&["add", "sat", "s32"], result, &[product, c])?,
                ]
            }
            (["slct", kind, "s32"], &[a, b, c]) => {
                let holds = self.temporary();
                vec![
                    self.compute(order("ge")?, Type::parse("s32")?, holds, &[c, zero]),
                    self.step(&["selp", kind], result, &[a, b, holds])?,
                ]
            }
            ([name @ ("min" | "max"), "relu", kind] | [name @ ("min" | "max"), kind, "relu"], _) => vec![
                self.composition(&[name, kind], result, sources)?,
                self.composition(&["max", kind], result, &[result, zero])?,
            ],
            ([name @ ("add" | "min" | "max"), kind @ ("u16x2" | "s16x2")], &[a, b]) => {
                let (kind, [a_low, a_high, b_low, b_high]) = (&kind[..3], [(); 4].map(|()| self.temporary()));
                let part = Type::parse(kind)?;
                vec![
                    Action::Unpack { part, whole: a, parts: vec![a_low, a_high] },
                    Action::Unpack { part, whole: b, parts: vec![b_low, b_high] },
                    self.step(&[name, kind], a_low, &[a_low, b_low])?,
                    self.step(&[name, kind], a_high, &[a_high, b_high])?,
                    Action::Pack { part, whole: result, parts: vec![a_low, a_high] },
                ]
            }
            _ => return self.step(words, result, sources),
        }))
    }

    /// `words` follow the order in the opcode: perhaps how to join the `other` predicate, and the type.
    fn comparison(
        &mut self,
        order_name: &str,
        words: &[&str],
        values: &[&[&'a str]; 2],
        other: Operands<'a, '_>,
        result: Register,
        complement: Option<Register>,
    ) -> Option<Action> {
        let (order, values) = (order(order_name)?, self.sources(values)?);
        let (join, kind, (other, negated)) = match (words, other) {
            ([kind], []) if complement.is_none() => {
                return Some(self.compute(order, Type::parse(kind)?, result, &values));
            }
            ([kind], []) => ("or", kind, (self.preset(Preset::Literal(0)), false)),
            ([join, kind], [other]) => (*join, kind, self.predicate(other)?),
            _ => return None,
        };
        // The truth tables of `lop3`'s first two operands.
        let (first, second) = (0xf0_u8, if negated { !0xcc } else { 0xcc });
        let (holds, copy) = (self.temporary(), self.temporary());
        let mut steps = vec![
            self.compute(order, Type::parse(kind)?, holds, &values),
            self.compute(Operation::Move, Type::B32, copy, &[other]),
        ];
        for (result, first) in [(result, first)].into_iter().chain(complement.zip(Some(!first))) {
            let table = match join {
                "and" => first & second,
                "or" => first | second,
                "xor" => first ^ second,
                _ => return None,
            };
            steps.push(self.compute(Operation::Logic { table }, Type::B32, result, &[holds, copy]));
        }
        Some(Action::Steps(steps))
    }

    /// The one operation that an opcode names.
    pub(super) fn step(&mut self, words: &[&str], result: Register, sources: &[Register]) -> Option<Action> {
        let ((operation, arity), kind) = match words {
            ["isspacep", space] => ((Operation::IsIn(Space::parse(space)?), 1), &"u64"),
            ["prmt", kind, mode] => ((Operation::PermuteInMode(permute_selectors(mode)?), 3), kind),
            [name @ .., kind] => (operation(name)?, kind),
            [] => return None,
        };
        (sources.len() == arity).then_some(self.compute(operation, Type::parse(kind)?, result, sources))
    }

    /// The sources that are not given are zero.
    fn compute(&mut self, operation: Operation, kind: Type, result: Register, given: &[Register]) -> Action {
        let zero = self.preset(Preset::Literal(0));
        let sources = std::array::from_fn(|index| given.get(index).copied().unwrap_or(zero));
        Action::Compute { operation, kind, result, sources }
    }
}

fn carry(words: &[&str], result: Register, sources: [Register; 2]) -> Option<Action> {
    Some(Action::Carry {
        subtract: words[0].starts_with("sub"),
        carry_in: words[0].ends_with('c'),
        carry_out: words.contains(&"cc"),
        kind: Type::parse(words.last()?)?,
        result,
        sources,
    })
}

fn part_of(whole: &str, parts: usize) -> Option<Type> {
    let bits = Type::parse(whole)?.bits / parts as u32;
    (matches!(parts, 2 | 4) && bits >= 8).then_some(Type { bits, signed: false })
}

fn order(name: &str) -> Option<Operation> {
    let (less, equal, greater) = match name {
        "eq" => (false, true, false),
        "ne" => (true, false, true),
        "lt" | "lo" => (true, false, false),
        "le" | "ls" => (true, true, false),
        "gt" | "hi" => (false, false, true),
        "ge" | "hs" => (false, true, true),
        _ => return None,
    };
    Some(Operation::Compare { less, equal, greater })
}

/// The selectors that each value of a mode's two control bits stands for.
fn permute_selectors(mode: &str) -> Option<[u16; 4]> {
    Some(match mode {
        "f4e" => [0x3210, 0x4321, 0x5432, 0x6543],
        "b4e" => [0x5670, 0x6701, 0x7012, 0x0123],
        "rc8" => [0x0000, 0x1111, 0x2222, 0x3333],
        "ecl" => [0x3210, 0x3211, 0x3222, 0x3333],
        "ecr" => [0x0000, 0x1110, 0x2210, 0x3210],
        "rc16" => [0x1010, 0x3232, 0x1010, 0x3232],
        _ => return None,
    })
}

/// The operation that an opcode names, without its final type, and how many sources it takes.
fn operation(name: &[&str]) -> Option<(Operation, usize)> {
    use Operation::*;
    Some(match *name {
        ["mov"] => (Move, 1),
        ["cvt", to] => (Convert { to: Type::parse(to)? }, 1),
        ["add"] => (Add, 2),
        ["sub"] => (Subtract, 2),
        ["mul", "lo" | "wide"] => (MultiplyAdd, 2),
        ["mad", "lo" | "wide"] => (MultiplyAdd, 3),
        ["mul", "hi"] => (MultiplyHigh, 2),
        ["mad", "hi"] => (MultiplyHigh, 3),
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
        ["cnot"] => (order("eq")?, 1),
        ["abs"] => (Distance, 1),
        ["sad"] => (Distance, 3),
        ["add", "sat"] => (AddSaturating, 2),
        ["sub", "sat"] => (SubtractSaturating, 2),
        ["cvt", "sat", to] => (Saturate { to: Type::parse(to)? }, 1),
        ["mul24", half @ ("lo" | "hi")] => (Multiply24 { high: half == "hi" }, 2),
        ["mad24", half @ ("lo" | "hi")] => (Multiply24 { high: half == "hi" }, 3),
        ["dp4a", first @ ("u32" | "s32")] => {
            (Dot { first: Type { bits: 8, ..Type::parse(first)? }, high: false }, 3)
        }
        ["dp2a", half @ ("lo" | "hi"), first @ ("u32" | "s32")] => {
            (Dot { first: Type { bits: 16, ..Type::parse(first)? }, high: half == "hi" }, 3)
        }
        ["fns"] => (FindNth, 3),
        ["bmsk", mode @ ("wrap" | "clamp")] => (Mask { clamp: mode == "clamp" }, 2),
        ["szext", mode @ ("wrap" | "clamp")] => (ExtendLow { clamp: mode == "clamp" }, 2),
        _ => return None,
    })
}
