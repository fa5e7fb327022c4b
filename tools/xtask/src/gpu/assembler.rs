//! Splits PTX, and the machine code that `ptxas` makes of it, into kernels.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use regex::Regex;
use xshell::{Shell, cmd};

use crate::install;

/// The text of each entry point, by name.
pub fn entries(ptx: &str) -> BTreeMap<&str, &str> {
    let entry = Regex::new(r"(?ms)\.entry (\w+)\(.*?^\}").expect("the pattern is valid");
    entry.captures_iter(ptx).map(|found| found.extract()).map(|(text, [name])| (name, text)).collect()
}

/// A module in machine code.
pub struct Machine {
    /// The opcodes of each kernel, without padding.
    pub kernels: BTreeMap<String, Vec<String>>,
    /// The registers that a thread of each needs.
    pub registers: BTreeMap<String, u32>,
}

impl Machine {
    /// Assembles for `architecture`. A spill or any other use of local memory is an error.
    pub fn assemble(sh: &Shell, ptx: &str, architecture: &str) -> Result<Self> {
        let (ptxas, nvdisasm) = (install::cuda(sh, "ptxas")?, install::cuda(sh, "nvdisasm")?);
        let folder = sh.create_temp_dir()?;
        let (source, binary) = (folder.path().join("module.ptx"), folder.path().join("module.cubin"));
        sh.write_file(&source, ptx)?;
        let assembled = cmd!(
            sh,
            "{ptxas} -v -arch={architecture} --warn-on-spills --warn-on-local-memory-usage --warning-as-error"
        )
        .arg(&source)
        .arg("-o")
        .arg(&binary)
        .quiet()
        .ignore_status()
        .output()?;
        let said = String::from_utf8_lossy(&assembled.stderr);
        ensure!(assembled.status.success(), "the PTX does not assemble cleanly for {architecture}:\n{said}");
        let listing = cmd!(sh, "{nvdisasm} --print-code {binary}").quiet().read()?;

        let instruction = Regex::new(r"/\*[0-9a-f]{4,}\*/\s+(?:@!?\w+ )?([A-Z][\w.]*)")?;
        let kernels: BTreeMap<_, _> = listing
            .split("\n.text.")
            .skip(1)
            .filter_map(|section| section.split_once(':'))
            .map(|(name, code)| {
                let opcodes = instruction.captures_iter(code).map(|found| found[1].to_owned());
                (name.to_owned(), opcodes.filter(|opcode| opcode != "NOP").collect())
            })
            .collect();
        ensure!(kernels.len() >= entries(ptx).len(), "kernels are missing from the {architecture} listing");
        let usage = Regex::new(r"(?s)entry function '(\w+)'.*?Used (\d+) registers")?;
        let registers = usage.captures_iter(&said).map(|found| Ok((found[1].to_owned(), found[2].parse()?)));
        Ok(Self { kernels, registers: registers.collect::<Result<_>>()? })
    }

    /// The opcodes of one kernel, without padding.
    pub fn opcodes(&self, kernel: &str) -> Result<&[String]> {
        Ok(self.kernels.get(kernel).with_context(|| format!("the module has no kernel {kernel}"))?)
    }
}
