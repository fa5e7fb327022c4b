//! The structure of a PTX module: entry points, their parameters, declarations and statements.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use crate::SyntaxError;
use crate::decode::{Scope, Statement};
use crate::instruction::{Instruction, Preset, Type};
use crate::tokens::{Cursor, integer, tokenize};

/// What a kernel may declare on every GPU.
const MAX_SHARED_BYTES: u64 = 48 * 1024;
const MAX_PARAMETER_BYTES: u64 = 4096;

/// A parsed module.
#[derive(Debug)]
pub struct Module {
    kernels: HashMap<String, Arc<Kernel>>,
}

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
}

impl Kernel {
    /// The bytes of each parameter.
    pub fn parameter_sizes(&self) -> &[usize] {
        &self.parameter_sizes
    }
}

impl Module {
    /// Parses PTX text. An instruction that the emulator lacks is an error only once a thread reaches it.
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let tokens = tokenize(text)?;
        let mut cursor = Cursor::new(&tokens);
        if !cursor.accept(".version") {
            return Err(cursor.error("a PTX module starts with `.version`"));
        }
        cursor.take()?;
        let mut kernels = HashMap::new();
        while cursor.peek().is_some() {
            match cursor.take()? {
                ".target" | ".address_size" | ".file" => cursor.skip_line(),
                ".visible" | ".weak" | ".extern" => {}
                ".entry" => {
                    let kernel = entry(&mut cursor)?;
                    kernels.insert(kernel.name.clone(), Arc::new(kernel));
                }
                ".func" | ".global" | ".const" | ".shared" | ".section" | ".pragma" => {
                    skip_item(&mut cursor)?
                }
                other => return Err(cursor.error(format!("unexpected `{other}`"))),
            }
        }
        Ok(Self { kernels })
    }

    /// The entry point called `name`.
    pub fn kernel(&self, name: &str) -> Option<&Arc<Kernel>> {
        self.kernels.get(name)
    }
}

/// Skips to the end of a declaration or a body in braces.
fn skip_item(cursor: &mut Cursor<'_>) -> Result<(), SyntaxError> {
    let mut depth = usize::from(cursor.until(&[";", "{"])?.1 == "{");
    while depth > 0 {
        depth = if cursor.until(&["{", "}"])?.1 == "{" { depth + 1 } else { depth - 1 };
    }
    cursor.accept(";");
    Ok(())
}

fn entry(cursor: &mut Cursor<'_>) -> Result<Kernel, SyntaxError> {
    let mut kernel = Kernel { name: cursor.take()?.to_owned(), ..Kernel::default() };
    let mut scope = Scope::default();
    if !cursor.accept("(") {
        return Err(cursor.error("an entry point needs a parameter list"));
    }
    let parameters = cursor.until(&[")"])?.0;
    for declaration in parameters.split(|&token| token == ",").filter(|tokens| !tokens.is_empty()) {
        let (name, size) = variable(declaration)
            .filter(|&(_, size)| size <= MAX_PARAMETER_BYTES)
            .ok_or_else(|| cursor.error("bad parameter"))?;
        scope.declare_parameter(name, kernel.parameter_sizes.len());
        kernel.parameter_sizes.push(size as usize);
    }
    cursor.until(&["{"])?;

    let mut depth = 1_usize;
    while depth > 0 {
        match cursor.take()? {
            "{" => depth += 1,
            "}" => depth -= 1,
            ";" => {}
            ".loc" => cursor.skip_line(),
            ".reg" => scope.declare_registers(&cursor.until(&[";"])?.0),
            ".shared" => {
                let declaration = cursor.until(&[";"])?.0;
                let (name, size) =
                    variable(&declaration).ok_or_else(|| cursor.error("bad shared variable"))?;
                let start = kernel.shared.last().map_or(0, |last| last.end.next_multiple_of(128));
                if start + size > MAX_SHARED_BYTES {
                    return Err(cursor.error(format!("more than {MAX_SHARED_BYTES} bytes of shared memory")));
                }
                scope.declare_address(name, start);
                kernel.shared.push(start..start + size);
            }
            label if cursor.accept(":") => {
                if cursor.accept(".branchtargets") {
                    scope.declare_targets(label, cursor.until(&[";"])?.0);
                } else {
                    scope.declare_label(label, kernel.code.len());
                }
            }
            // An instruction that uses what these declare is refused.
            directive if directive.starts_with('.') => drop(cursor.until(&[";"])?),
            first => {
                let line = cursor.line;
                let (guard, opcode) = match first {
                    "@" => (Some((cursor.accept("!"), cursor.take()?)), cursor.take()?),
                    opcode => (None, opcode),
                };
                let operands = cursor.until(&[";"])?.0;
                kernel.code.push(scope.decode(&Statement { line, guard, opcode, operands: &operands }));
            }
        }
    }
    kernel.code.push(scope.decode(&Statement {
        line: cursor.line,
        guard: None,
        opcode: "ret",
        operands: &[],
    }));
    kernel.registers = scope.finish(&mut kernel.code)?;
    Ok(kernel)
}

/// The name and size in a declaration such as `.align 4 .b8 name[16]`.
fn variable<'a>(declaration: &[&'a str]) -> Option<(&'a str, u64)> {
    let (name, count) = match *declaration {
        [.., name, "[", count, "]"] => (name, u32::try_from(integer(&[count])?).ok()?),
        [.., name] => (name, 1),
        [] => return None,
    };
    // Floating-point variables are declared by size alone.
    let kind = declaration.iter().find_map(|word| Type::parse(&word.strip_prefix('.')?.replace('f', "b")))?;
    Some((name, kind.bytes() as u64 * u64::from(count)))
}
