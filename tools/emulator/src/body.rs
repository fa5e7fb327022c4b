//! The declarations and statements of an entry point. Each function that it calls is decoded in place.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use crate::decode::{Statement, split_operands};
use crate::instruction::{Action, Instruction, Preset, Space, Type};
use crate::kernel::{MAX_PARAMETER_BYTES, MAX_SHARED_BYTES};
use crate::scope::{RETURN, Scope};
use crate::tokens::{Cursor, integer};
use crate::{Kernel, SyntaxError};

const MAX_LOCAL_BYTES: u64 = 512 << 10;
/// A kernel that calls expand past this is refused, since nested ones can multiply without bound.
const MAX_INSTRUCTIONS: usize = 1 << 20;
/// Local variables are aligned to this, with a gap after each so that an overrun does not land in the next.
const LOCAL_ALIGNMENT: u64 = 16;

/// A name, and a size in bytes.
type Variable<'a> = (&'a str, u64);

/// An entry point or a function, not yet decoded.
pub struct Function<'a> {
    pub results: Vec<Variable<'a>>,
    pub parameters: Vec<Variable<'a>>,
    pub directives: Vec<&'a str>,
    /// Just inside the opening brace.
    pub body: Cursor<'a>,
}

/// What a body can name in its module.
#[derive(Default)]
pub struct Items<'a> {
    pub functions: BTreeMap<&'a str, Function<'a>>,
    pub dynamic_shared: Vec<&'a str>,
}

struct Builder<'a, 'b> {
    items: &'b Items<'a>,
    kernel: Kernel,
    scope: Scope<'a>,
    /// The functions that are being decoded.
    callers: Vec<&'a str>,
}

pub fn kernel<'a>(name: &str, entry: &Function<'a>, items: &Items<'a>) -> Result<Kernel, SyntaxError> {
    let (mut kernel, mut scope) = (Kernel { name: name.to_owned(), ..Kernel::default() }, Scope::default());
    for (&(name, size), index) in entry.parameters.iter().zip(0..) {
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
    let mut builder = Builder { items, kernel, scope, callers: Vec::new() };
    builder.body(entry.body.clone(), |_| Action::Exit)?;
    let Builder { mut kernel, scope, .. } = builder;
    kernel.registers = scope.into_registers();
    kernel.reached.resize_with(kernel.code.len(), AtomicBool::default);
    Ok(kernel)
}

impl<'a> Builder<'a, '_> {
    /// Decodes a body, and ends it with one more instruction.
    fn body(
        &mut self,
        mut cursor: Cursor<'a>,
        last: impl FnOnce(&Self) -> Action,
    ) -> Result<(), SyntaxError> {
        for name in &self.items.dynamic_shared {
            self.scope.declare_preset(name, Preset::DynamicShared);
        }
        let mut depth = 1_usize;
        while depth > 0 {
            match cursor.take()? {
                "{" => depth += 1,
                "}" => depth -= 1,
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
                    self.statement(Statement { line, guard, opcode, operands: &cursor.until(&[";"])?.0 })?;
                }
            }
        }
        self.scope.declare_label(RETURN, self.kernel.code.len());
        self.kernel.code.push(Instruction { line: cursor.line, guard: None, action: last(self) });
        self.scope.resolve_branches(&mut self.kernel.code)
    }

    fn declare(&mut self, is_shared: bool, cursor: &mut Cursor<'a>) -> Result<(), SyntaxError> {
        let (space, start, limit) = match is_shared {
            true => (Space::Shared.name(), self.kernel.shared_end(), MAX_SHARED_BYTES),
            false => (Space::Local.name(), self.local_end(), MAX_LOCAL_BYTES),
        };
        let (name, size) = variable(&cursor.until(&[";"])?.0)
            .ok_or_else(|| cursor.error(format!("bad {space} variable")))?;
        if start + size > limit {
            return Err(cursor.error(format!("more than {limit} bytes of {space} memory")));
        }
        self.scope.declare_preset(name, Preset::Literal(start));
        (if is_shared { &mut self.kernel.shared } else { &mut self.kernel.local }).push(start..start + size);
        Ok(())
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
        if at > MAX_INSTRUCTIONS {
            let message = format!("calls expand a kernel past {MAX_INSTRUCTIONS} instructions");
            return Err(self.items.functions[name].body.error(message));
        }

        let (caller, frame_start) = (self.scope.enter(), self.local_end());
        bindings
            .into_iter()
            .for_each(|(name, address)| self.scope.declare_preset(name, Preset::Literal(address)));
        self.callers.push(name);
        self.body(self.items.functions[name].body.clone(), |builder| {
            Action::Forget(frame_start..builder.local_end())
        })?;
        self.callers.pop();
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
        let formal = [&function.results[..], &function.parameters].concat();
        let actual: Vec<_> = results.iter().chain(arguments).filter(|&&token| token != ",").collect();
        let bind = |(&(name, size), actual): (&Variable<'a>, &&&str)| {
            let address = self.scope.literal(actual)?;
            self.kernel.local.contains(&(address..address.saturating_add(size))).then_some((name, address))
        };
        let bindings = formal.iter().zip(&actual).map(bind).collect::<Option<_>>()?;
        (formal.len() == actual.len()).then_some((name, bindings))
    }
}

/// The name and size in a declaration such as `.align 4 .b8 name[16]`.
pub fn variable<'a>(declaration: &[&'a str]) -> Option<Variable<'a>> {
    let (name, count) = match *declaration {
        [.., name, "[", count, "]"] => (name, u32::try_from(integer(&[count])?).ok()?),
        [.., name] => (name, 1),
        [] => return None,
    };
    // Floating-point variables are declared by size alone.
    let kind = declaration.iter().find_map(|word| Type::parse(&word.strip_prefix('.')?.replace('f', "b")))?;
    Some((name, kind.bytes() as u64 * u64::from(count)))
}
