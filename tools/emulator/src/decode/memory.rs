//! Decodes loads, stores, atomics, fences and conversions of addresses.

use super::Operands;
use crate::instruction::{
    Access, Action, Atomic, Change, Combine, Instruction, Order, Preset, Register, Space, Touch, Type, Update,
};
use crate::scope::{Resolve, Scope};
use crate::tokens::integer;

/// The words of an opcode, which the compilers give in different orders.
struct Qualifiers<'w> {
    space: Space,
    is_atomic: bool,
    order: Order,
    count: usize,
    /// Those that are left: an atomic's operation, and the type.
    rest: Vec<&'w str>,
}

impl<'w> Qualifiers<'w> {
    fn parse(words: &[&'w str]) -> Self {
        let order = Order { acquire: false, release: false, spans_blocks: true };
        let mut parsed = Self { space: Space::Generic, is_atomic: false, order, count: 1, rest: Vec::new() };
        for &word in words {
            match word {
                // The manual gives `volatile` the meaning of `relaxed.sys`.
                "volatile" | "relaxed" => parsed.is_atomic = true,
                "acquire" | "release" | "acq_rel" | "sc" => {
                    parsed.is_atomic = true;
                    (parsed.order.acquire, parsed.order.release) = (word != "release", word != "acquire");
                }
                // Each block is a cluster of its own.
                "cta" | "cluster" => parsed.order.spans_blocks = false,
                "gpu" | "gl" | "sys" | "weak" | "mmio" => {}
                // Hints to caches.
                "nc" | "ca" | "cg" | "cs" | "lu" | "cv" | "wb" | "wt" => {}
                _ if word.starts_with("L1::") || word.starts_with("L2::") => {}
                "v2" => parsed.count = 2,
                "v4" => parsed.count = 4,
                _ => match Space::parse(word) {
                    Some(space) => parsed.space = space,
                    None => parsed.rest.push(word),
                },
            }
        }
        parsed
    }
}

impl<'a> Scope<'a> {
    pub(super) fn memory_operation(
        &mut self,
        name: &str,
        words: &[&str],
        operands: Operands<'a, '_>,
    ) -> Option<Action> {
        let Qualifiers { space, is_atomic, order, count, rest } = Qualifiers::parse(words);
        let (touch, address, values) = match (name, &*rest, operands) {
            ("fence", [], []) => {
                return Some(Action::Fence(if is_atomic { order } else { order.both_ways() }));
            }
            ("membar", [], []) => return Some(Action::Fence(order.both_ways())),
            ("ld" | "ldu", [_], [values, address]) => (Touch::Read, address, values),
            ("st", [_], [address, values])
            | ("red", [_, _], [address, values])
            | ("atom", ["cas", _], [_, address, _, values])
            | ("atom", [_, _], [_, address, values]) => (Touch::Write, address, values),
            _ => return None,
        };
        let shape = (count, *rest.last()?);
        let (kind, values) =
            self.values(shape, values, if touch == Touch::Read { Self::result } else { Self::source })?;
        let update = match *rest {
            [_] => None,
            [operation, _] if count == 1 => {
                let change = match (name, operation, operands) {
                    ("atom", "exch", _) => Change::Exchange,
                    ("atom", "cas", [_, _, expected, _]) => {
                        Change::IfEqual(self.values(shape, expected, Self::source)?.1)
                    }
                    _ if values.len() == 1 => Change::Combine(Combine::parse(operation)?),
                    _ => return None,
                };
                let results = if name == "atom" {
                    self.values(shape, operands[0], Self::result)?.1
                } else {
                    Vec::new()
                };
                Some(Update { change, results })
            }
            _ => return None,
        };
        let (base, offset) = split_address(address)?;
        let access = Access { touch, space, kind, base: self.source(&[base])?, offset, values };
        Some(match is_atomic || update.is_some() {
            true => Action::Atomic(Box::new(Atomic { access, order, update })),
            false => Action::Access(access),
        })
    }

    /// The registers that an access moves, and their type. `shape` is how many it should have, of which type.
    fn values(
        &mut self,
        shape: (usize, &str),
        tokens: &[&'a str],
        resolve: Resolve<'a>,
    ) -> Option<(Type, Vec<Register>)> {
        if shape == (1, "b128") {
            return Some((Type::B64, self.halves(tokens, resolve)?.to_vec()));
        }
        let (kind, values) = (Type::parse(shape.1)?, self.list(tokens, resolve)?);
        (values.len() == shape.0 && shape.0 * kind.bytes() <= 16).then_some((kind, values))
    }

    /// `words` follow `cvta`.
    pub(super) fn address_conversion(
        &mut self,
        words: &[&str],
        operands: Operands<'a, '_>,
    ) -> Option<Action> {
        let (["to", space, "u64"] | [space, "u64"], [result, address]) = (words, operands) else {
            return None;
        };
        let window = match Space::parse(space)? {
            // The address of a kernel's parameter is generic already.
            Space::Parameter => 0,
            space if words[0] == "to" => space.window().wrapping_neg(),
            space => space.window(),
        };
        let (result, address) = (self.result(result)?, self.source(address)?);
        if window == 0 {
            return self.step(&["mov", "u64"], result, &[address]);
        }
        let window = self.preset(Preset::Literal(window));
        self.step(&["add", "u64"], result, &[address, window])
    }
}

/// Compilers start a compare-and-swap loop with a plain load, as a guess that the swap then checks. That is no
/// race, so this makes each such load as atomic as its swap.
pub fn relax_guesses(code: &mut [Instruction]) {
    let mut last_load = None;
    for at in 0..code.len() {
        match &code[at].action {
            Action::Access(access) => {
                last_load = (access.touch == Touch::Read).then_some((at, access.clone()))
            }
            Action::Atomic(swap) => {
                let place = |access: &Access| (access.base, access.offset, access.size());
                if let Some((load_at, access)) = last_load.take()
                    && matches!(swap.update, Some(Update { change: Change::IfEqual(_), .. }))
                    && place(&access) == place(&swap.access)
                {
                    let order = Order { acquire: false, release: false, ..swap.order };
                    code[load_at].action = Action::Atomic(Box::new(Atomic { access, order, update: None }));
                }
            }
            Action::Branch { .. } | Action::Barrier(_) | Action::Exit => last_load = None,
            _ => {}
        }
    }
}

fn split_address<'a>(tokens: &[&'a str]) -> Option<(&'a str, u64)> {
    match *tokens {
        ["[", base, "]"] => Some((base, 0)),
        ["[", base, "+", ref offset @ .., "]"] => Some((base, integer(offset)?)),
        _ => None,
    }
}
