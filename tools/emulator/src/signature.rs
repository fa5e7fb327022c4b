//! The parameters of each entry point, read without decoding anything.

use crate::SyntaxError;
use crate::declaration::Declaration;
use crate::tokens::{Cursor, tokenize};

/// What an entry point takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// The entry point.
    pub name: String,
    /// The bytes of each parameter.
    pub parameter_sizes: Vec<u64>,
}

/// One for each declaration or definition of an entry point. The rest of the text is skipped, so this also reads a
/// module that only a GPU can run.
pub fn signatures(text: &str) -> Result<Vec<Signature>, SyntaxError> {
    let tokens = tokenize(text)?;
    let (mut cursor, mut found) = (Cursor::new(&tokens), Vec::new());
    while cursor.peek().is_some() {
        if cursor.take()? == ".entry" {
            let name = cursor.take()?.to_owned();
            let parameter_sizes =
                Declaration::parse_list(&mut cursor)?.iter().map(Declaration::size).collect();
            found.push(Signature { name, parameter_sizes });
        }
    }
    Ok(found)
}
