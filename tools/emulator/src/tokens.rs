//! Cuts PTX text into words and punctuation.

use crate::SyntaxError;
use crate::limits::{self, MAX_TOKENS};

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub line: usize,
}

fn in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_$%.".contains(character)
}

/// A word goes on through `::`, as in `ld.shared::cta.u32`.
fn word_len(text: &str) -> usize {
    let mut rest = text.trim_start_matches(in_word);
    while let Some(after) = rest.strip_prefix("::") {
        rest = after.trim_start_matches(in_word);
    }
    text.len() - rest.len()
}

pub fn tokenize(mut text: &str) -> Result<Vec<Token<'_>>, SyntaxError> {
    let (mut tokens, mut line) = (Vec::new(), 1);
    limits::check_length(text.len()).map_err(|message| SyntaxError { line, message })?;
    while let Some(first) = text.chars().next() {
        let error = |message: String| SyntaxError { line, message };
        let through = |open: &str, close: &str| {
            let end =
                text[open.len()..].find(close).ok_or_else(|| error(format!("`{open}` is never closed")))?;
            Ok(open.len() + end + close.len())
        };
        let (len, keep) = match first {
            _ if first.is_ascii_whitespace() => (1, false),
            _ if text.starts_with("//") => (text.find('\n').unwrap_or(text.len()), false),
            _ if text.starts_with("/*") => (through("/*", "*/")?, false),
            '"' => (through("\"", "\"")?, true),
            _ if in_word(first) => (word_len(text), true),
            _ if first.is_ascii_punctuation() => (1, true),
            _ => return Err(error(format!("unexpected character {first:?}"))),
        };
        let (piece, rest) = text.split_at(len);
        if keep {
            if tokens.len() == MAX_TOKENS {
                return Err(error(format!("more than {MAX_TOKENS} words and punctuation marks")));
            }
            tokens.push(Token { text: piece, line });
        }
        line += piece.bytes().filter(|&byte| byte == b'\n').count();
        text = rest;
    }
    Ok(tokens)
}

/// Reads tokens in order. Running out is an error.
#[derive(Clone)]
pub struct Cursor<'a> {
    rest: &'a [Token<'a>],
    pub line: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: &'a [Token<'a>]) -> Self {
        Self { rest: tokens, line: 1 }
    }

    pub fn error(&self, message: impl Into<String>) -> SyntaxError {
        SyntaxError { line: self.line, message: message.into() }
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.rest.first().map(|token| token.text)
    }

    pub fn take(&mut self) -> Result<&'a str, SyntaxError> {
        let (first, rest) = self.rest.split_first().ok_or_else(|| self.error("the text ends too soon"))?;
        (self.rest, self.line) = (rest, first.line);
        Ok(first.text)
    }

    /// Takes the next token if it is `text`.
    pub fn accept(&mut self, text: &str) -> bool {
        self.peek() == Some(text) && self.take().is_ok()
    }

    /// The tokens before the first of `ends`, and that one.
    pub fn until(&mut self, ends: &[&str]) -> Result<(Vec<&'a str>, &'a str), SyntaxError> {
        let mut before = Vec::new();
        loop {
            match self.take()? {
                end if ends.contains(&end) => return Ok((before, end)),
                other => before.push(other),
            }
        }
    }

    /// The bytes of the tokens from here to where `later` has got.
    pub fn bytes_before(&self, later: &Self) -> usize {
        self.rest[..self.rest.len() - later.rest.len()].iter().map(|token| token.text.len()).sum()
    }

    pub fn skip_line(&mut self) {
        let same_line = self.rest.iter().take_while(|token| token.line == self.line).count();
        self.rest = &self.rest[same_line..];
    }
}

/// An integer literal, perhaps after a minus sign, as 64 bits.
pub fn integer(tokens: &[&str]) -> Option<u64> {
    let (negative, digits) = match *tokens {
        ["-", digits] => (true, digits),
        [digits] => (false, digits),
        _ => return None,
    };
    let digits = digits.strip_suffix('U').unwrap_or(digits);
    let (radix, digits) = match digits.split_at_checked(2) {
        Some(("0x" | "0X", rest)) => (16, rest),
        Some(("0b" | "0B", rest)) => (2, rest),
        _ if digits.starts_with('0') => (8, digits),
        _ => (10, digits),
    };
    let magnitude = u64::from_str_radix(digits, radix).ok()?;
    Some(if negative { magnitude.wrapping_neg() } else { magnitude })
}
