//! The result of a check.

use core::fmt;

use crate::Int;

/// How many cases passed, or the first that did not.
pub type Outcome = Result<u32, Mismatch>;

/// A wrong result. Values are the type's bits, without sign extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Mismatch {
    /// The integer type.
    pub type_name: &'static str,
    /// The argument.
    pub input: u128,
    /// The second argument, where there is one.
    pub bits: Option<u32>,
    /// The right result.
    pub expected: Option<u128>,
    /// What the function under test gave.
    pub actual: Option<u128>,
}

/// Compares the result for one input.
pub fn compare<T: Int>(input: T, expected: Option<T>, actual: Option<T>) -> Result<(), Mismatch> {
    if expected == actual {
        return Ok(());
    }
    Err(Mismatch {
        type_name: T::NAME,
        input: input.to_bits(),
        bits: None,
        expected: expected.map(T::to_bits),
        actual: actual.map(T::to_bits),
    })
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} input {:#x}", self.type_name, self.input)?;
        if let Some(bits) = self.bits {
            write!(f, " and {bits}")?;
        }
        for (label, value) in [("expected", self.expected), ("actual", self.actual)] {
            match value {
                Some(value) => write!(f, ", {label} {value:#x}")?,
                None => write!(f, ", {label} None")?,
            }
        }
        Ok(())
    }
}

impl core::error::Error for Mismatch {}
