//! How large a module may be. Each limit is far above what compilers make, and bounds the time and memory of a parse.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const MAX_TEXT_MIB: usize = 32;
/// Words and punctuation marks in the text.
pub const MAX_TOKENS: usize = 1 << 23;
/// The kernels, functions and variables of a module.
pub const MAX_SYMBOLS: usize = 1 << 16;
/// Decoding recurses at each call, and must fit the stack of any thread.
pub const MAX_CALL_DEPTH: usize = 128;
/// A name is looked up in each pair of braces around it.
pub const MAX_BRACE_DEPTH: usize = 32;
/// In one kernel and all that it calls. A warp needs 256 bytes for each.
pub const MAX_REGISTERS: usize = 1 << 18;
const MAX_STATEMENTS: usize = 1 << 20;

/// Refuses a text of that many bytes if it is too long.
pub fn check_length(bytes: usize) -> Result<(), String> {
    if bytes > MAX_TEXT_MIB << 20 {
        return Err(format!("a module may have at most {MAX_TEXT_MIB} MiB of text"));
    }
    Ok(())
}

/// The text of a module's file, which as for the driver ends at the first NUL. It reads no further than the limit on a
/// module's size.
pub fn read_module(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take((MAX_TEXT_MIB << 20) as u64 + 1).read_to_end(&mut bytes)?;
    check_length(bytes.len()).map_err(io::Error::other)?;
    bytes.truncate(bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len()));
    String::from_utf8(bytes).map_err(|error| io::Error::other(format!("it is not PTX text: {error}")))
}

/// What has been decoded of a module so far. A function counts again at each call, since it is decoded in place.
#[derive(Default)]
pub struct Decoded {
    statements: usize,
    bytes: usize,
}

impl Decoded {
    /// Counts instructions, declarations, labels, braces or the entries of a jump table.
    pub fn add_statements(&mut self, statements: usize) -> Result<(), String> {
        self.statements += statements;
        if self.statements > MAX_STATEMENTS {
            return Err(too_much(format_args!("{MAX_STATEMENTS} instructions and other statements")));
        }
        Ok(())
    }

    /// Counts text, because one statement can be of any length.
    pub fn add_text(&mut self, bytes: usize) -> Result<(), String> {
        self.bytes += bytes;
        check_length(self.bytes).map_err(|_| too_much(format_args!("{MAX_TEXT_MIB} MiB of text")))
    }
}

fn too_much(limit: std::fmt::Arguments<'_>) -> String {
    format!("with each call replaced by its function, the module has more than {limit}")
}
