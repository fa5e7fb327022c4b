//! The only level of a target that has no vector code.

use super::Generic;

/// One of this processor's units.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each is its unit")]
pub enum Level {
    Generic(Generic),
}

macro_rules! dispatch {
    ($level:expr, $unit:ident => $body:expr) => {
        match $level {
            $crate::simd::Level::Generic($unit) => $body,
        }
    };
}
pub(crate) use dispatch;

impl Level {
    /// Every level by name, fastest first.
    #[inline]
    pub fn all() -> impl Iterator<Item = (&'static str, Option<Self>)> {
        [("generic", Some(Self::Generic(Generic)))].into_iter()
    }

    /// The fastest level.
    #[inline]
    pub fn best() -> Self {
        Self::Generic(Generic)
    }
}
