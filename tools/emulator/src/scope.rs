//! Resolves the names of a function: registers, variables and labels.

use std::collections::HashMap;
use std::mem;

use crate::SyntaxError;
use crate::instruction::{Action, Instruction, Preset, Register};
use crate::tokens::integer;

/// The label of a function's end. No label in the text can be spelled so.
pub const RETURN: &str = "<return>";

/// The registers of a kernel and of all that it calls.
#[derive(Default)]
pub struct Scope<'a> {
    registers: Vec<Preset>,
    by_preset: HashMap<Preset, Register>,
    names: Names<'a>,
}

/// The names of one function. Inner braces do not hide outer names: a later declaration replaces an earlier one.
#[derive(Default)]
pub struct Names<'a> {
    by_name: HashMap<&'a str, Register>,
    /// Declarations such as `%r<10>`.
    families: HashMap<&'a str, u64>,
    labels: HashMap<&'a str, usize>,
    target_lists: HashMap<&'a str, Vec<&'a str>>,
    /// Each branch, and the label or list that it names.
    jumps: Vec<(usize, &'a str)>,
}

impl<'a> Scope<'a> {
    /// Starts a called function, and gives the caller's names.
    pub fn enter(&mut self) -> Names<'a> {
        mem::take(&mut self.names)
    }

    pub fn leave(&mut self, caller: Names<'a>) {
        self.names = caller;
    }

    pub fn into_registers(self) -> Vec<Preset> {
        self.registers
    }

    pub fn declare_label(&mut self, name: &'a str, instruction: usize) {
        self.names.labels.insert(name, instruction);
    }

    pub fn declare_targets(&mut self, name: &'a str, mut list: Vec<&'a str>) {
        list.retain(|&token| token != ",");
        self.names.target_lists.insert(name, list);
    }

    pub fn declare_preset(&mut self, name: &'a str, preset: Preset) {
        let register = self.preset(preset);
        self.names.by_name.insert(name, register);
    }

    pub fn declare_registers(&mut self, declaration: &[&'a str]) {
        for item in declaration.split(|&token| token == ",") {
            match *item {
                [.., family, "<", count, ">"] => {
                    _ = self.names.families.insert(family, integer(&[count]).unwrap_or(0))
                }
                [.., name] => _ = self.variable(name),
                [] => {}
            }
        }
    }

    /// A branch at instruction `at`, whose targets are filled in at the end of the function.
    pub fn branch(&mut self, at: usize, selector: Option<Register>, target: &'a str) -> Action {
        self.names.jumps.push((at, target));
        Action::Branch { selector, targets: Vec::new() }
    }

    pub fn resolve_branches(&self, code: &mut [Instruction]) -> Result<(), SyntaxError> {
        for &(at, name) in &self.names.jumps {
            if let Instruction { line, action: Action::Branch { selector, targets }, .. } = &mut code[at] {
                let list = selector.and_then(|_| self.names.target_lists.get(name));
                let labels = list.map_or(std::slice::from_ref(&name), Vec::as_slice);
                let resolved =
                    labels.iter().map(|label| self.names.labels.get(label).copied()).collect::<Option<_>>();
                *targets = resolved
                    .ok_or_else(|| SyntaxError { line: *line, message: format!("no label {name}") })?;
            }
        }
        Ok(())
    }

    /// The address of a variable.
    pub fn literal(&self, name: &str) -> Option<u64> {
        let Preset::Literal(value) = self.registers[*self.names.by_name.get(name)?] else { return None };
        Some(value)
    }

    pub fn list(&mut self, tokens: &[&'a str], resolve: Resolve<'a>) -> Option<Vec<Register>> {
        let items = if let ["{", inner @ .., "}"] = tokens { inner } else { tokens };
        items.split(|&token| token == ",").map(|item| resolve(self, item)).collect()
    }

    pub fn result(&mut self, tokens: &[&'a str]) -> Option<Register> {
        let register = if let ["_"] = tokens { self.variable("_") } else { self.source(tokens)? };
        (self.registers[register] == Preset::Nothing).then_some(register)
    }

    pub fn source(&mut self, tokens: &[&'a str]) -> Option<Register> {
        if let Some(value) = integer(tokens) {
            return Some(self.preset(Preset::Literal(value)));
        }
        let &[name] = tokens else { return None };
        if let Some(&register) = self.names.by_name.get(name) {
            return Some(register);
        }
        if let Some(special) = special_register(name) {
            return Some(self.preset(special));
        }
        let family = name.trim_end_matches(|character: char| character.is_ascii_digit());
        let declared = name[family.len()..].parse::<u64>().ok()? < *self.names.families.get(family)?;
        declared.then(|| self.variable(name))
    }

    fn variable(&mut self, name: &'a str) -> Register {
        *self.names.by_name.entry(name).or_insert_with(|| push(&mut self.registers, Preset::Nothing))
    }

    pub fn preset(&mut self, preset: Preset) -> Register {
        *self.by_preset.entry(preset).or_insert_with(|| push(&mut self.registers, preset))
    }
}

type Resolve<'a> = fn(&mut Scope<'a>, &[&'a str]) -> Option<Register>;

fn push(registers: &mut Vec<Preset>, preset: Preset) -> Register {
    registers.push(preset);
    registers.len() - 1
}

fn special_register(name: &str) -> Option<Preset> {
    if name == "%laneid" {
        return Some(Preset::Lane);
    }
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
