//! The structure of a PTX module: its entry points, functions and variables.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::body::{self, Function, Items, Symbol};
use crate::declaration::Declaration;
use crate::limits::{Decoded, MAX_SYMBOLS};
use crate::tokens::{Cursor, tokenize};
use crate::variables::{Variable, initialiser};
use crate::{Kernel, Memory, SyntaxError, header};

const MAX_CONSTANT_BYTES: u64 = 64 << 10;
/// Constants are aligned to this, with a gap before each so that an overrun does not land in the next.
const CONSTANT_ALIGNMENT: u64 = 256;
/// Functions have addresses, for the tables that name them, but no memory is there.
const FIRST_FUNCTION: u64 = 0x6f00_0000_0000;

/// A parsed module.
#[derive(Debug)]
pub struct Module {
    kernels: BTreeMap<String, Arc<Kernel>>,
    variables: Arc<Vec<Variable>>,
}

impl Module {
    /// Parses PTX text, and refuses a module that is too large. An instruction that the emulator lacks is an error only
    /// once a thread reaches it.
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let tokens = tokenize(text)?;
        let mut cursor = Cursor::new(&tokens);
        header::check(&mut cursor)?;
        let (mut entries, mut items, mut variables) = (BTreeMap::new(), Items::default(), Vec::new());
        while cursor.peek().is_some() {
            match cursor.take()? {
                ".file" => cursor.skip_line(),
                ".extern" if cursor.accept(".shared") => {
                    let pool = Declaration::parse(&cursor.until(&[";"])?.0)
                        .ok_or_else(|| cursor.error("bad shared variable"))?;
                    items.symbols.insert(pool.name, Symbol::DynamicShared);
                }
                // Another module defines these, so an instruction that uses one is refused.
                ".extern" if matches!(cursor.peek(), Some(".global" | ".const")) => {
                    drop(cursor.until(&[";"])?)
                }
                ".visible" | ".weak" | ".common" | ".extern" => {}
                space @ (".global" | ".const" | ".shared") => {
                    variable(space, &mut cursor, &mut items, &mut variables)?
                }
                kind @ (".entry" | ".func") => {
                    let (name, function) = function(&mut cursor)?;
                    let address = FIRST_FUNCTION + 16 * items.symbols.len() as u64;
                    items.symbols.entry(name).or_insert(Symbol::Function(address));
                    let Some(function) = function else { continue };
                    let known = if kind == ".entry" { &mut entries } else { &mut items.functions };
                    if known.insert(name, function).is_some() {
                        return Err(cursor.error(format!("`{name}` is defined twice")));
                    }
                }
                ".section" | ".pragma" | ".alias" => {
                    if cursor.until(&[";", "{"])?.1 == "{" {
                        skip_braces(&mut cursor)?;
                    }
                }
                other => return Err(cursor.error(format!("unexpected `{other}`"))),
            }
            if items.symbols.len() > MAX_SYMBOLS {
                return Err(cursor.error(format!("more than {MAX_SYMBOLS} kernels, functions and variables")));
            }
        }
        let (variables, mut decoded) = (Arc::new(variables), Decoded::default());
        let decode = |(name, entry): (&str, _)| {
            let kernel =
                Kernel { variables: variables.clone(), ..body::kernel(name, &entry, &items, &mut decoded)? };
            Ok((name.to_owned(), Arc::new(kernel)))
        };
        Ok(Self { kernels: entries.into_iter().map(decode).collect::<Result<_, _>>()?, variables })
    }

    /// The address in `memory` and the size of the global or constant variable called `name`.
    pub fn variable(&self, name: &str, memory: &mut Memory) -> Option<(u64, u64)> {
        let index = self.variables.iter().position(|variable| variable.name == name)?;
        Some((memory.place(&self.variables).addresses[index], self.variables[index].size))
    }

    /// Frees the module's variables in `memory`.
    pub fn unload(&self, memory: &mut Memory) {
        memory.evict(&self.variables);
    }

    /// The entry point called `name`.
    pub fn kernel(&self, name: &str) -> Option<&Arc<Kernel>> {
        self.kernels.get(name)
    }
}

/// Reads what follows the name of a space. A variable whose initial value the emulator cannot compute is left
/// out, so that only an instruction that uses it is refused.
fn variable<'a>(
    space: &str,
    cursor: &mut Cursor<'a>,
    items: &mut Items<'a>,
    variables: &mut Vec<Variable>,
) -> Result<(), SyntaxError> {
    let (tokens, end) = cursor.until(&["=", ";"])?;
    let mut declaration =
        Declaration::parse(&tokens).ok_or_else(|| cursor.error(format!("bad `{space}` variable")))?;
    let values = if end == "=" { cursor.until(&[";"])?.0 } else { Vec::new() };
    let constant = (space == ".const").then(|| {
        let end = variables.iter().rev().find_map(|last| Some(last.constant? + last.size));
        (end.unwrap_or(0) + 1).next_multiple_of(CONSTANT_ALIGNMENT)
    });
    let symbol = match space {
        ".shared" => Symbol::Shared(declaration.size()),
        _ => constant.map_or(Symbol::Global(variables.len()), Symbol::Constant),
    };
    // First, since a variable may hold its own address.
    if items.symbols.insert(declaration.name, symbol).is_some() {
        return Err(cursor.error(format!("`{}` is defined twice", declaration.name)));
    }
    match initialiser(&mut declaration, &values, items) {
        None => _ = items.symbols.remove(declaration.name),
        Some(_) if space == ".shared" => {}
        Some(_) if constant.is_some() && declaration.size() > MAX_CONSTANT_BYTES => {
            return Err(cursor.error(format!("more than {MAX_CONSTANT_BYTES} bytes of constant memory")));
        }
        Some(initial) => variables.push(Variable {
            name: declaration.name.to_owned(),
            size: declaration.size(),
            constant,
            initial,
        }),
    }
    Ok(())
}

/// Skips to the end of the braces that have just opened.
fn skip_braces(cursor: &mut Cursor<'_>) -> Result<(), SyntaxError> {
    let mut depth = 1_usize;
    while depth > 0 {
        depth = if cursor.until(&["{", "}"])?.1 == "{" { depth + 1 } else { depth - 1 };
    }
    cursor.accept(";");
    Ok(())
}

/// Its name, and the rest unless it is only declared.
fn function<'a>(cursor: &mut Cursor<'a>) -> Result<(&'a str, Option<Function<'a>>), SyntaxError> {
    let list = Declaration::parse_list;
    let (results, name, parameters) = (list(cursor)?, cursor.take()?, list(cursor)?);
    let (directives, end) = cursor.until(&["{", ";"])?;
    if end == ";" {
        return Ok((name, None));
    }
    let body = cursor.clone();
    skip_braces(cursor)?;
    Ok((name, Some(Function { results, parameters, directives, bytes: body.bytes_before(cursor), body })))
}
