//! Resolves the names of a function: registers, variables and labels.

use std::collections::HashMap;
use std::{iter, mem};

use crate::instruction::{Action, Instruction, Preset, Register};
use crate::limits::Decoded;
use crate::tokens::integer;
use crate::{SyntaxError, WARP};

/// The label of a function's end. No label in the text can be spelled so.
pub const RETURN: &str = "<return>";

/// The registers of a kernel and of all that it calls.
#[derive(Default)]
pub struct Scope<'a> {
    registers: Vec<Preset>,
    by_preset: HashMap<Preset, Register>,
    /// The upper 64 bits of each 128-bit register.
    upper_halves: HashMap<Register, Register>,
    names: Names<'a>,
}

/// The names of one function.
pub struct Names<'a> {
    /// The function's own come first.
    braces: Vec<Braces<'a>>,
    current: usize,
    /// Each branch, the braces that it is in, and the label or list that it names.
    jumps: Vec<(usize, usize, &'a str)>,
}

/// What is declared in one pair of braces. It hides what the outer ones declare.
#[derive(Default)]
struct Braces<'a> {
    outer: Option<usize>,
    by_name: HashMap<&'a str, Register>,
    /// Declarations such as `%r<10>`.
    families: HashMap<&'a str, u64>,
    labels: HashMap<&'a str, usize>,
    target_lists: HashMap<&'a str, Vec<&'a str>>,
}

impl Default for Names<'_> {
    fn default() -> Self {
        Self { braces: vec![Braces::default()], current: 0, jumps: Vec::new() }
    }
}

impl<'a> Names<'a> {
    fn innermost(&mut self) -> &mut Braces<'a> {
        &mut self.braces[self.current]
    }

    /// Searches outwards from the braces numbered `start`.
    fn find<'s, T>(&'s self, start: usize, search: impl Fn(&'s Braces<'a>) -> Option<T>) -> Option<T> {
        iter::successors(Some(start), |&at| self.braces[at].outer).find_map(|at| search(&self.braces[at]))
    }
}

impl<'a> Scope<'a> {
    /// Starts a called function, and gives the caller's names.
    pub fn enter(&mut self) -> Names<'a> {
        mem::take(&mut self.names)
    }

    pub fn leave(&mut self, caller: Names<'a>) {
        self.names = caller;
    }

    pub fn open_braces(&mut self) {
        let outer = mem::replace(&mut self.names.current, self.names.braces.len());
        self.names.braces.push(Braces { outer: Some(outer), ..Braces::default() });
    }

    /// A function's own braces stay current, since its end is a label in them.
    pub fn close_braces(&mut self) {
        self.names.current = self.names.innermost().outer.unwrap_or(self.names.current);
    }

    pub fn register_count(&self) -> usize {
        self.registers.len()
    }

    pub fn into_registers(self) -> Vec<Preset> {
        self.registers
    }

    pub fn declare_label(&mut self, name: &'a str, instruction: usize) {
        self.names.innermost().labels.insert(name, instruction);
    }

    pub fn declare_targets(&mut self, name: &'a str, mut list: Vec<&'a str>) {
        list.retain(|&token| token != ",");
        self.names.innermost().target_lists.insert(name, list);
    }

    pub fn declare_preset(&mut self, name: &'a str, preset: Preset) {
        let register = self.preset(preset);
        self.names.innermost().by_name.insert(name, register);
    }

    pub fn declare_registers(&mut self, declaration: &[&'a str]) {
        for item in declaration.split(|&token| token == ",") {
            match *item {
                [.., family, "<", count, ">"] => {
                    _ = self.names.innermost().families.insert(family, integer(&[count]).unwrap_or(0))
                }
                [.., name] => {
                    let register = self.temporary();
                    self.names.innermost().by_name.insert(name, register);
                }
                [] => {}
            }
        }
    }

    /// A branch at instruction `at`, whose targets are filled in at the end of the function.
    pub fn branch(&mut self, at: usize, selector: Option<Register>, target: &'a str) -> Action {
        self.names.jumps.push((at, self.names.current, target));
        Action::Branch { selector, targets: Vec::new() }
    }

    pub fn resolve_branches(
        &self,
        code: &mut [Instruction],
        decoded: &mut Decoded,
    ) -> Result<(), SyntaxError> {
        for &(at, start, name) in &self.names.jumps {
            if let Instruction { line, action: Action::Branch { selector, targets }, .. } = &mut code[at] {
                let list =
                    selector.and_then(|_| self.names.find(start, |braces| braces.target_lists.get(name)));
                let labels = list.map_or(std::slice::from_ref(&name), Vec::as_slice);
                if let Some(list) = list {
                    decoded
                        .add_statements(list.len())
                        .map_err(|message| SyntaxError { line: *line, message })?;
                }
                let resolved = labels
                    .iter()
                    .map(|label| self.names.find(start, |braces| braces.labels.get(label).copied()))
                    .collect::<Option<_>>();
                *targets = resolved
                    .ok_or_else(|| SyntaxError { line: *line, message: format!("no label {name}") })?;
            }
        }
        Ok(())
    }

    /// The address of a variable.
    pub fn literal(&self, name: &str) -> Option<u64> {
        let Preset::Literal(value) = self.registers
            [self.names.find(self.names.current, |braces| braces.by_name.get(name).copied())?]
        else {
            return None;
        };
        Some(value)
    }

    pub fn list(&mut self, tokens: &[&'a str], resolve: Resolve<'a>) -> Option<Vec<Register>> {
        let items = if let ["{", inner @ .., "}"] = tokens { inner } else { tokens };
        items.split(|&token| token == ",").map(|item| resolve(self, item)).collect()
    }

    pub fn result(&mut self, tokens: &[&'a str]) -> Option<Register> {
        let register = if let ["_"] = tokens { self.temporary() } else { self.source(tokens)? };
        (self.registers[register] == Preset::Nothing).then_some(register)
    }

    /// A result, and the second one in `d|p`.
    pub fn result_pair(&mut self, tokens: &[&'a str]) -> Option<(Register, Option<Register>)> {
        match *tokens {
            [first, "|", second] => Some((self.result(&[first])?, Some(self.result(&[second])?))),
            _ => Some((self.result(tokens)?, None)),
        }
    }

    /// A source, and whether it has a `!`.
    pub fn predicate(&mut self, tokens: &[&'a str]) -> Option<(Register, bool)> {
        let negated = tokens.strip_prefix(&["!"]);
        Some((self.source(negated.unwrap_or(tokens))?, negated.is_some()))
    }

    pub fn sources<const N: usize>(&mut self, operands: &[&[&'a str]; N]) -> Option<[Register; N]> {
        operands.iter().map(|tokens| self.source(tokens)).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// The two halves of a 128-bit register, or two registers in braces.
    pub fn halves(&mut self, tokens: &[&'a str], resolve: Resolve<'a>) -> Option<[Register; 2]> {
        if let ["{", ..] = tokens {
            return self.list(tokens, resolve)?.try_into().ok();
        }
        let lower = self.result(tokens)?;
        Some([
            lower,
            *self.upper_halves.entry(lower).or_insert_with(|| push(&mut self.registers, Preset::Nothing)),
        ])
    }

    /// A register without a name.
    pub fn temporary(&mut self) -> Register {
        push(&mut self.registers, Preset::Nothing)
    }

    pub fn source(&mut self, tokens: &[&'a str]) -> Option<Register> {
        if let Some(value) = integer(tokens) {
            return Some(self.preset(Preset::Literal(value)));
        }
        let &[name] = tokens else { return None };
        self.named(name).or_else(|| Some(self.preset(special_register(name)?)))
    }

    /// What a declared name stands for. The members of a family get their registers when first used.
    pub fn named(&mut self, name: &'a str) -> Option<Register> {
        let family = name.trim_end_matches(|character: char| character.is_ascii_digit());
        let number = name[family.len()..].parse::<u64>().ok();
        let mut at = self.names.current;
        loop {
            let braces = &mut self.names.braces[at];
            if let Some(&register) = braces.by_name.get(name) {
                return Some(register);
            }
            if number.zip(braces.families.get(family)).is_some_and(|(number, &count)| number < count) {
                return Some(
                    *braces.by_name.entry(name).or_insert(push(&mut self.registers, Preset::Nothing)),
                );
            }
            at = braces.outer?;
        }
    }

    pub fn preset(&mut self, preset: Preset) -> Register {
        *self.by_preset.entry(preset).or_insert_with(|| push(&mut self.registers, preset))
    }
}

pub type Resolve<'a> = fn(&mut Scope<'a>, &[&'a str]) -> Option<Register>;

fn push(registers: &mut Vec<Preset>, preset: Preset) -> Register {
    registers.push(preset);
    registers.len() - 1
}

fn special_register(name: &str) -> Option<Preset> {
    let lanes = |below, own, above| Some(Preset::LaneMask { below, own, above });
    match name {
        "%laneid" => Some(Preset::Lane),
        "%warpid" => Some(Preset::Warp),
        "WARP_SZ" => Some(Preset::Literal(WARP as u64)),
        "%dynamic_smem_size" => Some(Preset::DynamicSharedBytes),
        "%lanemask_eq" => lanes(false, true, false),
        "%lanemask_le" => lanes(true, true, false),
        "%lanemask_lt" => lanes(true, false, false),
        "%lanemask_ge" => lanes(false, true, true),
        "%lanemask_gt" => lanes(false, false, true),
        _ => geometry_register(name),
    }
}

fn geometry_register(name: &str) -> Option<Preset> {
    let (register, axis) = name.split_once('.')?;
    let axis = ["x", "y", "z"].iter().position(|&name| name == axis)?;
    match register {
        "%tid" => Some(Preset::Thread(axis)),
        "%ntid" => Some(Preset::BlockSize(axis)),
        "%ctaid" => Some(Preset::Block(axis)),
        "%nctaid" => Some(Preset::GridSize(axis)),
        _ => None,
    }
}
