//! Counts executed instructions in QEMU's trace.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read};

use anyhow::{Context, Result, ensure};

/// Splits the emulator's standard error into the instructions executed before each entry at the address `mark`,
/// and anything else that it said.
///
/// QEMU lists a block's instructions just before it first runs the block, and then names the block at each run.
/// An instruction that an AVR skips is counted; it takes a cycle too.
pub fn read(stderr: impl Read, mark: Option<u64>) -> Result<(Vec<u64>, String)> {
    let (mut marks, mut said) = (Vec::new(), String::new());
    let (mut lengths, mut listed, mut executed, mut before_block) = (HashMap::new(), 0, 0, 0);
    for line in BufReader::with_capacity(1 << 16, stderr).lines() {
        let line = line?;
        if line.starts_with("Trace ") {
            // Trace 0: 0x7f3a0c000100 [00000000/PC/00000000/ff200201] symbol
            let address = u64::from_str_radix(line.split('/').nth(1).context("a trace has no address")?, 16)?;
            if listed != 0 {
                lengths.insert(address, std::mem::take(&mut listed));
            }
            marks.extend((Some(address) == mark).then_some(executed));
            before_block = executed;
            executed += lengths.get(&address).context("QEMU ran a block that it had not listed")?;
        } else if line.starts_with("Stopped execution") {
            // The block traced last did not run, and will be traced again.
            executed = before_block;
            marks.pop_if(|last| *last == executed);
        } else if line.starts_with("IN:") {
            listed = 0;
        } else if line.starts_with("0x") {
            listed += 1;
        } else if !["", "----------------"].contains(&&*line) && !line.starts_with("Priv:") {
            ensure!(
                !line.starts_with("OBJD-"),
                "this QEMU was built without the disassembler that counting needs"
            );
            said = format!("{said}\n{line}");
        }
    }
    Ok((marks, said))
}

#[test]
fn blocks_count_as_listed_and_only_when_they_run() {
    let trace = "\
        IN: main\n0x10: nop\n0x12: nop\n0x14: bl mark\n\n\
        Trace 0: 0x1 [0/10/0/0] main\n\
        IN: mark\n0x20: ret\n\n\
        Trace 0: 0x2 [0/20/0/0] mark\n\
        Stopped execution of TB chain before 0x2 [20] mark\n\
        Trace 0: 0x2 [0/20/0/0] mark\n\
        Trace 0: 0x1 [0/10/0/0] main\n\
        Trace 0: 0x2 [0/20/0/0] mark\n\
        lockup\n";
    assert_eq!(read(trace.as_bytes(), Some(0x20)).unwrap(), (vec![3, 7], "\nlockup".to_owned()));
}
