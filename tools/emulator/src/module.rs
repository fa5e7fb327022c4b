//! The structure of a PTX module: its entry points, functions and variables.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::body::{self, Function, Items};
use crate::tokens::{Cursor, tokenize};
use crate::{Kernel, SyntaxError, header};

/// A parsed module.
#[derive(Debug)]
pub struct Module {
    kernels: BTreeMap<String, Arc<Kernel>>,
}

impl Module {
    /// Parses PTX text. An instruction that the emulator lacks is an error only once a thread reaches it.
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let tokens = tokenize(text)?;
        let mut cursor = Cursor::new(&tokens);
        header::check(&mut cursor)?;
        let (mut entries, mut items) = (BTreeMap::new(), Items::default());
        while cursor.peek().is_some() {
            match cursor.take()? {
                ".file" => cursor.skip_line(),
                ".extern" if cursor.accept(".shared") => match *cursor.until(&[";"])?.0 {
                    [.., name, "[", "]"] => items.dynamic_shared.push(name),
                    _ => return Err(cursor.error("bad shared variable")),
                },
                ".visible" | ".weak" | ".extern" => {}
                kind @ (".entry" | ".func") => {
                    let Some((name, function)) = function(&mut cursor)? else { continue };
                    let known = if kind == ".entry" { &mut entries } else { &mut items.functions };
                    if known.insert(name, function).is_some() {
                        return Err(cursor.error(format!("`{name}` is defined twice")));
                    }
                }
                ".global" | ".const" | ".shared" | ".section" | ".pragma" => {
                    if cursor.until(&[";", "{"])?.1 == "{" {
                        skip_braces(&mut cursor)?;
                    }
                }
                other => return Err(cursor.error(format!("unexpected `{other}`"))),
            }
        }
        let decode =
            |(name, entry): (&str, _)| Ok((name.to_owned(), Arc::new(body::kernel(name, &entry, &items)?)));
        entries.into_iter().map(decode).collect::<Result<_, _>>().map(|kernels| Self { kernels })
    }

    /// The entry point called `name`.
    pub fn kernel(&self, name: &str) -> Option<&Arc<Kernel>> {
        self.kernels.get(name)
    }
}

/// Skips to the end of the braces that have just opened.
fn skip_braces(cursor: &mut Cursor<'_>) -> Result<(), SyntaxError> {
    let mut depth = 1_usize;
    while depth > 0 {
        depth = if cursor.until(&["{", "}"])?.1 == "{" { depth + 1 } else { depth - 1 };
    }
    cursor.accept(";");
    Ok(())
}

/// `None` if it is only declared.
fn function<'a>(cursor: &mut Cursor<'a>) -> Result<Option<(&'a str, Function<'a>)>, SyntaxError> {
    let list = |cursor: &mut Cursor<'a>| {
        let tokens = if cursor.accept("(") { cursor.until(&[")"])?.0 } else { Vec::new() };
        let declarations = tokens.split(|&token| token == ",").filter(|tokens| !tokens.is_empty());
        let variables = declarations.map(body::variable).collect::<Option<Vec<_>>>();
        variables.ok_or_else(|| cursor.error("bad parameter"))
    };
    let (results, name, parameters) = (list(cursor)?, cursor.take()?, list(cursor)?);
    let (directives, end) = cursor.until(&["{", ";"])?;
    if end == ";" {
        return Ok(None);
    }
    let function = Function { results, parameters, directives, body: cursor.clone() };
    skip_braces(cursor).map(|()| Some((name, function)))
}
