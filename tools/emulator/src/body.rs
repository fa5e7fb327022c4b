//! The declarations and statements of an entry point. Each function that it calls is decoded in place.

use std::collections::BTreeMap;
use std::mem;
use std::sync::atomic::AtomicBool;

use crate::declaration::Declaration;
use crate::decode::{Statement, relax_guesses, split_operands};
use crate::instruction::{Action, Instruction, Preset, Space};
use crate::kernel::{MAX_PARAMETER_BYTES, MAX_SHARED_BYTES};
use crate::limits::{Decoded, MAX_BRACE_DEPTH, MAX_CALL_DEPTH, MAX_REGISTERS};
use crate::scope::{RETURN, Scope};
use crate::tokens::{Cursor, integer};
use crate::{Kernel, Problem, SyntaxError};

const MAX_LOCAL_BYTES: u64 = 512 << 10;
/// Local variables are aligned to this, with a gap after each so that an overrun does not land in the next.
const LOCAL_ALIGNMENT: u64 = 16;

/// An entry point or a function, not yet decoded.
pub struct Function<'a> {
    pub results: Vec<Declaration<'a>>,
    pub parameters: Vec<Declaration<'a>>,
    pub directives: Vec<&'a str>,
    /// Just inside the opening brace.
    pub body: Cursor<'a>,
    /// The length of the body's text, without spaces and comments.
    pub bytes: usize,
}

/// What a body can name in its module.
#[derive(Default)]
pub struct Items<'a> {
    pub functions: BTreeMap<&'a str, Function<'a>>,
    pub symbols: BTreeMap<&'a str, Symbol>,
}

/// A name of the module that has an address.
#[derive(Clone, Copy)]
pub enum Symbol {
    /// Its place among the module's variables.
    Global(usize),
    Constant(u64),
    Function(u64),
    /// Its size. It takes room only in the kernels that use it.
    Shared(u64),
    DynamicShared,
}

struct Builder<'a, 'b> {
    items: &'b Items<'a>,
    decoded: &'b mut Decoded,
    kernel: Kernel,
    scope: Scope<'a>,
    /// The functions that are being decoded.
    callers: Vec<&'a str>,
    /// The bytes of the current function's local variables.
    frame_bytes: u64,
    /// The address of each shared variable, by its name and the line that declares it, if a function does.
    /// All calls of a function have the same ones.
    shared: BTreeMap<(&'a str, Option<usize>), u64>,
}

pub fn kernel<'a>(
    name: &str,
    entry: &Function<'a>,
    items: &Items<'a>,
    decoded: &mut Decoded,
) -> Result<Kernel, SyntaxError> {
    let (mut kernel, mut scope) = (Kernel { name: name.to_owned(), ..Kernel::default() }, Scope::default());
    for (parameter, index) in entry.parameters.iter().zip(0..) {
        let (name, size) = (parameter.name, parameter.size());
        if size > MAX_PARAMETER_BYTES {
            return Err(entry.body.error("bad parameter"));
        }
        scope.declare_preset(name, Preset::Literal(Space::Parameter.window() + index * MAX_PARAMETER_BYTES));
        kernel.parameter_sizes.push(size as usize);
    }
    if let Some(at) = entry.directives.iter().position(|word| matches!(*word, ".maxntid" | ".reqntid")) {
        let extents = entry.directives[at + 1..].iter().filter(|&&word| word != ",");
        kernel.max_threads = Some(extents.map_while(|word| integer(&[word])).fold(1, u64::saturating_mul));
    }
    let mut builder = Builder {
        items,
        decoded,
        kernel,
        scope,
        callers: Vec::new(),
        frame_bytes: 0,
        shared: BTreeMap::new(),
    };
    builder.body(entry, |_| Action::Exit)?;
    let Builder { mut kernel, scope, .. } = builder;
    relax_guesses(&mut kernel.code);
    kernel.registers = scope.into_registers();
    kernel.reached.resize_with(kernel.code.len(), AtomicBool::default);
    Ok(kernel)
}

impl<'a> Builder<'a, '_> {
    /// Decodes a body, and ends it with one more instruction.
    fn body(
        &mut self,
        function: &Function<'a>,
        last: impl FnOnce(&Self) -> Action,
    ) -> Result<(), SyntaxError> {
        let (mut cursor, mut open_braces) = (function.body.clone(), 1);
        self.decoded.add_text(function.bytes).map_err(|message| cursor.error(message))?;
        while open_braces > 0 {
            self.check_limits(open_braces).map_err(|message| cursor.error(message))?;
            match cursor.take()? {
                "{" => {
                    self.scope.open_braces();
                    open_braces += 1;
                }
                "}" => {
                    self.scope.close_braces();
                    open_braces -= 1;
                }
                ";" => {}
                ".loc" => cursor.skip_line(),
                ".reg" => self.scope.declare_registers(&cursor.until(&[";"])?.0),
                space @ (".shared" | ".local" | ".param") => self.declare(space == ".shared", &mut cursor)?,
                label if cursor.accept(":") => {
                    if cursor.accept(".branchtargets") {
                        self.scope.declare_targets(label, cursor.until(&[";"])?.0);
                    } else {
                        self.scope.declare_label(label, self.kernel.code.len());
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
                    let operands = &cursor.until(&[";"])?.0;
                    operands.iter().try_for_each(|name| self.import(name, &cursor))?;
                    self.statement(Statement { line, guard, opcode, operands })?;
                }
            }
        }
        self.scope.declare_label(RETURN, self.kernel.code.len());
        self.kernel.code.push(Instruction { line: cursor.line, guard: None, action: last(self) });
        self.scope.resolve_branches(&mut self.kernel.code, self.decoded)
    }

    /// Counts one more statement.
    fn check_limits(&mut self, open_braces: usize) -> Result<(), String> {
        if self.callers.len() > MAX_CALL_DEPTH {
            Err(format!("calls are nested more than {MAX_CALL_DEPTH} deep"))
        } else if open_braces > MAX_BRACE_DEPTH {
            Err(format!("braces are nested more than {MAX_BRACE_DEPTH} deep"))
        } else if self.scope.register_count() > MAX_REGISTERS {
            Err(format!("`{}` and its calls have more than {MAX_REGISTERS} registers", self.kernel.name))
        } else {
            self.decoded.add_statements(1)
        }
    }

    fn declare(&mut self, is_shared: bool, cursor: &mut Cursor<'a>) -> Result<(), SyntaxError> {
        let space = if is_shared { Space::Shared } else { Space::Local }.name();
        let variable = Declaration::parse(&cursor.until(&[";"])?.0)
            .ok_or_else(|| cursor.error(format!("bad {space} variable")))?;
        let address = match is_shared {
            true => self.place_shared((variable.name, Some(cursor.line)), variable.size(), cursor)?,
            false => self.place_local(variable.size(), cursor)?,
        };
        self.scope.declare_preset(variable.name, Preset::Literal(address));
        Ok(())
    }

    /// Declares `name` if it means a symbol of the module here.
    fn import(&mut self, name: &'a str, cursor: &Cursor<'a>) -> Result<(), SyntaxError> {
        let preset = match self.items.symbols.get(name).filter(|_| self.scope.named(name).is_none()) {
            None => return Ok(()),
            Some(&Symbol::Global(index)) => Preset::Global(index),
            Some(&(Symbol::Constant(address) | Symbol::Function(address))) => Preset::Literal(address),
            Some(&Symbol::Shared(size)) => Preset::Literal(self.place_shared((name, None), size, cursor)?),
            Some(Symbol::DynamicShared) => Preset::DynamicShared,
        };
        self.scope.declare_preset(name, preset);
        Ok(())
    }

    fn place_shared(
        &mut self,
        key: (&'a str, Option<usize>),
        size: u64,
        cursor: &Cursor<'a>,
    ) -> Result<u64, SyntaxError> {
        if let Some(&address) = self.shared.get(&key) {
            return Ok(address);
        }
        let start = self.kernel.shared_end();
        if start + size > MAX_SHARED_BYTES {
            return Err(cursor.error(format!("more than {MAX_SHARED_BYTES} bytes of shared memory")));
        }
        self.kernel.shared.push(start..start + size);
        self.shared.insert(key, start);
        Ok(start)
    }

    fn place_local(&mut self, size: u64, cursor: &Cursor<'a>) -> Result<u64, SyntaxError> {
        self.frame_bytes += size;
        if self.frame_bytes > MAX_LOCAL_BYTES {
            return Err(cursor.error(format!("more than {MAX_LOCAL_BYTES} bytes of local memory")));
        }
        let start = self.local_end();
        self.kernel.local.push(start..start + size);
        Ok(start)
    }

    fn local_end(&self) -> u64 {
        self.kernel.local.last().map_or(0, |last| (last.end + 1).next_multiple_of(LOCAL_ALIGNMENT))
    }

    fn statement(&mut self, statement: Statement<'a, '_>) -> Result<(), SyntaxError> {
        let at = self.kernel.code.len();
        let statement = match statement.opcode {
            "ret" | "ret.uni" if !self.callers.is_empty() => {
                Statement { opcode: "bra", operands: &[RETURN], ..statement }
            }
            _ => statement,
        };
        let instruction = self.scope.decode(&statement, at);
        let (guard, call) = (
            instruction.guard,
            self.call(&statement).filter(|_| instruction.guard.is_some() == statement.guard.is_some()),
        );
        self.kernel.code.push(instruction);
        let Some((name, bindings)) = call else { return Ok(()) };
        if self.local_end() > MAX_LOCAL_BYTES {
            self.kernel.code[at].action = Action::Refuse(Problem::TooManyCalls);
            return Ok(());
        }

        let (caller, frame_start) = (self.scope.enter(), self.local_end());
        bindings
            .into_iter()
            .for_each(|(name, address)| self.scope.declare_preset(name, Preset::Literal(address)));
        let caller_bytes = mem::take(&mut self.frame_bytes);
        self.callers.push(name);
        self.body(&self.items.functions[name], |builder| Action::Forget(frame_start..builder.local_end()))?;
        self.callers.pop();
        self.frame_bytes = caller_bytes;
        self.scope.leave(caller);
        // The call itself becomes a branch: past the function for the threads that do not make it, or into it.
        let target = if guard.is_some() { self.kernel.code.len() } else { at + 1 };
        self.kernel.code[at].guard = guard.map(|(predicate, wanted)| (predicate, !wanted));
        self.kernel.code[at].action = Action::Branch { selector: None, targets: vec![target] };
        Ok(())
    }

    /// The function that a statement calls, and the address of each of its results and parameters. `None` for any
    /// other statement, and for a call that is indirect, recursive, or to a function that is only declared.
    fn call(&self, statement: &Statement<'a, '_>) -> Option<(&'a str, Vec<(&'a str, u64)>)> {
        if !matches!(statement.opcode, "call" | "call.uni") {
            return None;
        }
        let (results, name, arguments): (&[_], _, &[_]) = match *split_operands(statement.operands) {
            [["(", results @ .., ")"], &[name], ["(", arguments @ .., ")"]] => (results, name, arguments),
            [["(", results @ .., ")"], &[name]] => (results, name, &[]),
            [&[name], ["(", arguments @ .., ")"]] => (&[], name, arguments),
            [&[name]] => (&[], name, &[]),
            _ => return None,
        };
        let function = self.items.functions.get(name).filter(|_| !self.callers.contains(&name))?;
        let formal = function.results.iter().chain(&function.parameters);
        let actual: Vec<_> = results.iter().chain(arguments).filter(|&&token| token != ",").collect();
        let bind = |(formal, actual): (&Declaration<'a>, &&&str)| {
            let (name, size) = (formal.name, formal.size());
            let address = self.scope.literal(actual)?;
            let at = self.kernel.local.binary_search_by_key(&address, |variable| variable.start).ok()?;
            (self.kernel.local[at].end - address == size).then_some((name, address))
        };
        let bindings = formal.zip(&actual).map(bind).collect::<Option<_>>()?;
        (function.results.len() + function.parameters.len() == actual.len()).then_some((name, bindings))
    }
}
