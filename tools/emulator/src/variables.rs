//! A module's variables in global and constant memory, and their initial values.

use std::ops::Range;
use std::sync::Arc;

use crate::Memory;
use crate::body::{Items, Symbol};
use crate::declaration::Declaration;
use crate::instruction::Space;
use crate::tokens::integer;

/// Both kinds lie in global memory, where the host can reach them.
#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub size: u64,
    /// Its address in the constant space, if it is a constant.
    pub constant: Option<u64>,
    /// What these leave out is zero.
    pub initial: Vec<Element>,
}

#[derive(Debug)]
pub struct Element {
    offset: u64,
    bytes: usize,
    value: Value,
}

#[derive(Debug)]
struct Value {
    /// The global variable whose address is added.
    base: Option<usize>,
    number: u64,
    /// Which bits of the sum to take. Compilers spell a pointer byte by byte so.
    mask: u64,
}

/// The elements of an initialiser, or `None` if the emulator cannot compute one. Fills in a first extent that was
/// left out.
pub fn initialiser(
    declaration: &mut Declaration<'_>,
    tokens: &[&str],
    items: &Items<'_>,
) -> Option<Vec<Element>> {
    let (mut elements, bytes) = (Vec::new(), declaration.element_bytes);
    let extents = &mut declaration.extents;
    let is_open = extents.first() == Some(&0);
    // The index in each dimension that the braces have opened.
    let mut indices: Vec<u64> = Vec::new();
    for piece in tokens.split_inclusive(|token| matches!(*token, "{" | "}" | ",")) {
        let (expression, end) = match piece {
            [expression @ .., end @ ("{" | "}" | ",")] => (expression, *end),
            expression => (expression, ""),
        };
        if !expression.is_empty() {
            if is_open {
                extents[0] = indices.first()? + 1;
            }
            if indices.len() != extents.len()
                || indices.iter().zip(&*extents).any(|(index, extent)| index >= extent)
            {
                return None;
            }
            let index =
                indices.iter().zip(&*extents).fold(0, |outer, (index, extent)| outer * extent + index);
            let value = value(expression, items).filter(|_| bytes <= 8)?;
            elements.push(Element { offset: index * bytes, bytes: bytes as usize, value });
        }
        match end {
            "{" => indices.push(0),
            "}" => _ = indices.pop()?,
            "," => *indices.last_mut()? += 1,
            _ => {}
        }
    }
    Some(elements)
}

fn value(tokens: &[&str], items: &Items<'_>) -> Option<Value> {
    let (mask, tokens) = match *tokens {
        [mask, "(", ref inner @ .., ")"] if mask != "generic" => {
            (integer(&[mask]).filter(|&mask| mask != 0)?, inner)
        }
        _ => (u64::MAX, tokens),
    };
    if let Some(number) = integer(tokens).or_else(|| float_bits(tokens)) {
        return Some(Value { base: None, number, mask });
    }
    let (is_generic, name, offset) = match *tokens {
        ["generic", "(", name, ")", ref offset @ ..] => (true, name, offset),
        [name, ref offset @ ..] => (false, name, offset),
        [] => return None,
    };
    let offset = if offset.is_empty() { 0 } else { integer(offset.strip_prefix(&["+"]).unwrap_or(offset))? };
    let (base, address) = match *items.symbols.get(name)? {
        Symbol::Global(index) => (Some(index), 0),
        Symbol::Constant(address) if is_generic => (None, Space::Constant.window() + address),
        Symbol::Constant(address) | Symbol::Function(address) => (None, address),
        Symbol::Shared(_) | Symbol::DynamicShared => return None,
    };
    Some(Value { base, number: address.wrapping_add(offset), mask })
}

/// A floating-point literal that is spelled by its bits.
fn float_bits(tokens: &[&str]) -> Option<u64> {
    let ("0f" | "0F" | "0d" | "0D", digits) = tokens.first()?.split_at_checked(2)? else { return None };
    u64::from_str_radix(digits, 16).ok().filter(|_| tokens.len() == 1)
}

/// Where the variables of one module lie in one memory.
#[derive(Default)]
pub struct Placement {
    pub addresses: Vec<u64>,
    /// The constant addresses of each constant, ascending, and its global address.
    constants: Vec<(Range<u64>, u64)>,
    /// Kept so that no later module can be mistaken for this one.
    variables: Arc<Vec<Variable>>,
}

impl Placement {
    /// The global address of `size` bytes of constant memory.
    pub fn constant(&self, address: u64, size: usize) -> Option<u64> {
        let (span, start) =
            self.constants.get(self.constants.partition_point(|(span, _)| span.end <= address))?;
        (span.start <= address && address + size as u64 <= span.end).then(|| start + address - span.start)
    }
}

impl Memory {
    /// Allocates and initialises a module's variables, the first time. They then keep their values from launch to
    /// launch.
    pub(crate) fn place(&mut self, variables: &Arc<Vec<Variable>>) -> Arc<Placement> {
        if variables.is_empty() {
            return Arc::default();
        }
        if let Some(placed) = self.placements.iter().find(|placed| Arc::ptr_eq(&placed.variables, variables))
        {
            return placed.clone();
        }
        let addresses: Vec<_> =
            variables.iter().map(|variable| self.reserve(variable.size, Some(|_| 0))).collect();
        let mut constants = Vec::new();
        for (variable, &start) in variables.iter().zip(&addresses) {
            constants.extend(variable.constant.map(|address| (address..address + variable.size, start)));
            for Element { offset, bytes, value: Value { base, number, mask } } in &variable.initial {
                let sum = base.map_or(0, |index| addresses[index]).wrapping_add(*number);
                let value = ((sum & mask) >> mask.trailing_zeros()).to_le_bytes();
                self.write(start + offset, &value[..*bytes]).expect("an initialiser keeps to its extents");
            }
        }
        let placed = Arc::new(Placement { addresses, constants, variables: variables.clone() });
        self.placements.push(placed.clone());
        placed
    }

    pub(crate) fn evict(&mut self, variables: &Arc<Vec<Variable>>) {
        if let Some(at) = self.placements.iter().position(|placed| Arc::ptr_eq(&placed.variables, variables))
        {
            self.placements.swap_remove(at).addresses.iter().for_each(|&address| _ = self.free(address));
        }
    }
}
