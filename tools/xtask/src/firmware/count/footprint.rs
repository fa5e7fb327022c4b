//! What a function costs in memory, with all that it refers to.

use std::collections::HashSet;

use anyhow::{Context, Result};
use object::{Architecture, File, Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionKind};

#[derive(Clone, Copy, Default)]
pub struct Footprint {
    /// Bytes of code and tables.
    pub flash: u64,
    /// Bytes of tables.
    pub tables: u64,
    /// Bytes of tables that take RAM as well.
    pub ram: u64,
}

impl Footprint {
    /// That of the function to which `pointer` points in the linked `image`. Follows the relocations in `object`,
    /// where each function has a section of its own. The sizes of what other crates define come from `image`.
    pub fn of(pointer: u64, object: &File<'_>, image: &File<'_>) -> Result<Self> {
        // An AVR's code is addressed in words.
        let address = if image.architecture() == Architecture::Avr { 2 * pointer } else { pointer };
        let mut functions =
            image.symbols().filter(|symbol| symbol.address() == address && symbol.size() != 0);
        let function = functions.find_map(|symbol| object.symbol_by_name(symbol.name().ok()?));
        let mut pending = vec![function.with_context(|| format!("no function at {address:#x}"))?];
        let (mut footprint, mut seen) = (Self::default(), HashSet::new());
        while let Some(symbol) = pending.pop() {
            let Some(index) = symbol.section_index() else {
                let name = symbol.name()?;
                let linked = image.symbol_by_name(name).with_context(|| format!("no symbol {name}"))?;
                if let Some(index) = linked.section_index().filter(|_| seen.insert(name)) {
                    let section = image.section_by_index(index)?;
                    footprint.add(
                        linked.size(),
                        linked.kind() == object::SymbolKind::Data,
                        in_ram(image, &section),
                    );
                }
                continue;
            };
            let section = object.section_by_index(index)?;
            if seen.insert(section.name()?) {
                // `.rodata.cst32` pools the 32-byte constants of all functions.
                let pooled = section.name()?.strip_prefix(".rodata.cst").and_then(|bytes| bytes.parse().ok());
                footprint.add(
                    pooled.unwrap_or(section.size()),
                    section.kind() != SectionKind::Text,
                    in_ram(object, &section),
                );
                for (_, relocation) in section.relocations() {
                    if let RelocationTarget::Symbol(target) = relocation.target() {
                        pending.push(object.symbol_by_index(target)?);
                    }
                }
            }
        }
        Ok(footprint)
    }

    fn add(&mut self, bytes: u64, is_table: bool, in_ram: bool) {
        self.flash += bytes;
        self.tables += if is_table { bytes } else { 0 };
        self.ram += if in_ram { bytes } else { 0 };
    }
}

fn in_ram(file: &File<'_>, section: &object::Section<'_, '_>) -> bool {
    match section.kind() {
        SectionKind::Data | SectionKind::UninitializedData => true,
        // An AVR copies constants into RAM.
        _ => {
            file.architecture() == Architecture::Avr
                && section.name().is_ok_and(|name| name.starts_with(".rodata"))
        }
    }
}
