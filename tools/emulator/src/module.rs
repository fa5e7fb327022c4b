//! The structure of a PTX module: entry points, their parameters, declarations and statements.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::decode::{Scope, Statement};
use crate::instruction::{Action, Instruction, Preset, Type};
use crate::tokens::{Cursor, integer, tokenize};
use crate::{SyntaxError, header};

/// What a kernel may declare on every GPU.
pub(crate) const MAX_SHARED_BYTES: u64 = 48 * 1024;
pub(crate) const SHARED_ALIGNMENT: u64 = 128;
const MAX_PARAMETER_BYTES: u64 = 4096;

/// A parsed module.
#[derive(Debug)]
pub struct Module {
    kernels: BTreeMap<String, Arc<Kernel>>,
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
    /// The most threads that a block may have, if the kernel says.
    pub(crate) max_threads: Option<u64>,
    /// Whether any thread of any launch has executed each instruction.
    pub(crate) reached: Vec<AtomicBool>,
}

impl Kernel {
    /// The bytes of each parameter.
    pub fn parameter_sizes(&self) -> &[usize] {
        &self.parameter_sizes
    }

    /// The line of each instruction, and whether a launch has executed it. Traps are left out, with the exits
    /// that follow them.
    pub fn coverage(&self) -> impl Iterator<Item = (usize, bool)> {
        let is_trap = |at: usize| self.code.get(at).is_some_and(|code| matches!(code.action, Action::Trap));
        // The last one is not in the text.
        (0..self.code.len() - 1)
            .filter(move |&at| !is_trap(at))
            .filter(move |&at| !(matches!(self.code[at].action, Action::Exit) && is_trap(at.wrapping_sub(1))))
            .map(|at| (self.code[at].line, self.reached[at].load(Ordering::Relaxed)))
    }

    /// Where the next shared variable would lie; at a launch, the dynamic one.
    pub(crate) fn shared_end(&self) -> u64 {
        self.shared.last().map_or(0, |last| last.end.next_multiple_of(SHARED_ALIGNMENT))
    }
}

impl Module {
    /// Parses PTX text. An instruction that the emulator lacks is an error only once a thread reaches it.
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let tokens = tokenize(text)?;
        let mut cursor = Cursor::new(&tokens);
        header::check(&mut cursor)?;
        let (mut kernels, mut dynamic) = (BTreeMap::new(), Vec::new());
        while cursor.peek().is_some() {
            match cursor.take()? {
                ".file" => cursor.skip_line(),
                ".extern" if cursor.accept(".shared") => match *cursor.until(&[";"])?.0 {
                    [.., name, "[", "]"] => dynamic.push(name),
                    _ => return Err(cursor.error("bad shared variable")),
                },
                ".visible" | ".weak" | ".extern" => {}
                ".entry" => {
                    let kernel = Arc::new(entry(&mut cursor, &dynamic)?);
                    if let Some(earlier) = kernels.insert(kernel.name.clone(), kernel) {
                        return Err(cursor.error(format!("`{}` is defined twice", earlier.name)));
                    }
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

    /// Every entry point, by name.
    pub fn kernels(&self) -> impl Iterator<Item = (&str, &Kernel)> {
        self.kernels.iter().map(|(name, kernel)| (&**name, &**kernel))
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

/// `dynamic` names the module's variables that lie in dynamic shared memory.
fn entry<'a>(cursor: &mut Cursor<'a>, dynamic: &[&'a str]) -> Result<Kernel, SyntaxError> {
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
    for name in dynamic {
        scope.declare_preset(name, Preset::DynamicShared);
    }
    let directives = cursor.until(&["{"])?.0;
    if let Some(at) = directives.iter().position(|word| matches!(*word, ".maxntid" | ".reqntid")) {
        let extents =
            directives[at + 1..].iter().filter(|&&word| word != ",").map_while(|word| integer(&[word]));
        kernel.max_threads = Some(extents.fold(1, u64::saturating_mul));
    }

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
                let start = kernel.shared_end();
                if start + size > MAX_SHARED_BYTES {
                    return Err(cursor.error(format!("more than {MAX_SHARED_BYTES} bytes of shared memory")));
                }
                scope.declare_preset(name, Preset::Literal(start));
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
    kernel.reached.resize_with(kernel.code.len(), AtomicBool::default);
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
