//! The name and shape in the declaration of a variable or a parameter.

use crate::SyntaxError;
use crate::memory::MAX_ALLOCATION_BYTES;
use crate::tokens::{Cursor, integer};

const MAX_DIMENSIONS: usize = 16;

pub struct Declaration<'a> {
    pub name: &'a str,
    pub element_bytes: u64,
    /// The length of each dimension, a vector's last. One that is left out is 0.
    pub extents: Vec<u64>,
}

impl<'a> Declaration<'a> {
    /// Reads a declaration such as `.align 4 .b8 name[16]`.
    pub fn parse(mut tokens: &[&'a str]) -> Option<Self> {
        let mut extents = Vec::new();
        loop {
            let extent;
            (tokens, extent) = match *tokens {
                [ref before @ .., "[", "]"] => (before, 0),
                [ref before @ .., "[", extent, "]"] => (before, integer(&[extent])?),
                _ => break,
            };
            extents.insert(0, extent);
            if extents.len() > MAX_DIMENSIONS {
                return None;
            }
        }
        let (name, attributes) = tokens.split_last()?;
        let mut words = attributes.iter().flat_map(|token| token.split('.').skip(1));
        extents.extend(words.clone().find_map(|word| word.strip_prefix('v')?.parse::<u64>().ok()));
        let element_bytes = words.find_map(bytes_of)?;
        let most = extents.iter().try_fold(element_bytes, |size, &extent| size.checked_mul(extent.max(1)))?;
        (most <= MAX_ALLOCATION_BYTES).then_some(Self { name, element_bytes, extents })
    }

    /// Reads parameters in parentheses, if any follow.
    pub fn parse_list(cursor: &mut Cursor<'a>) -> Result<Vec<Self>, SyntaxError> {
        let tokens = if cursor.accept("(") { cursor.until(&[")"])?.0 } else { Vec::new() };
        let declarations = tokens.split(|&token| token == ",").filter(|tokens| !tokens.is_empty());
        declarations.map(Self::parse).collect::<Option<_>>().ok_or_else(|| cursor.error("bad parameter"))
    }

    pub fn size(&self) -> u64 {
        self.element_bytes * self.extents.iter().product::<u64>()
    }
}

/// Types that the emulator cannot compute with have a size too, so that only their use is refused.
fn bytes_of(kind: &str) -> Option<u64> {
    Some(match kind {
        "b8" | "u8" | "s8" | "pred" => 1,
        "b16" | "u16" | "s16" | "f16" => 2,
        "b32" | "u32" | "s32" | "f32" | "f16x2" => 4,
        "b64" | "u64" | "s64" | "f64" | "texref" | "samplerref" | "surfref" => 8,
        "b128" => 16,
        _ => return None,
    })
}
