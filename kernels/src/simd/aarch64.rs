//! The units of AArch64.

use super::Generic;

/// Arm's 128-bit vectors, which the target guarantees.
#[derive(Clone, Copy, Debug)]
pub struct Neon;

super::unit::unit!(Neon:);

/// One of this processor's units.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each is its unit")]
pub enum Level {
    Generic(Generic),
    Neon(Neon),
}

macro_rules! dispatch {
    ($level:expr, $unit:ident => $body:expr) => {
        match $level {
            $crate::simd::Level::Generic($unit) => $body,
            $crate::simd::Level::Neon($unit) => $body,
        }
    };
}
pub(crate) use dispatch;

impl Level {
    /// Every level by name, fastest first.
    #[inline]
    pub fn all() -> impl Iterator<Item = (&'static str, Option<Self>)> {
        [("neon", Some(Self::Neon(Neon))), ("generic", Some(Self::Generic(Generic)))].into_iter()
    }

    /// The fastest level.
    #[inline]
    pub fn best() -> Self {
        Self::Neon(Neon)
    }
}
