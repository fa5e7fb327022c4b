//! NEON.

use super::api::{Bitmap, Position};
use super::generic;
use super::vector::{self, Unit};
use crate::cpu::Path;

/// The target guarantees it.
#[derive(Clone, Copy)]
struct Neon;

impl Unit for Neon {}

pub(super) fn count_ones(path: Path, bitmap: Bitmap<'_>) -> usize {
    match path {
        Path::Generic => generic::count_ones(bitmap),
        Path::Neon => vector::count_ones(bitmap),
    }
}

pub(super) fn positions_into<P: Position>(path: Path, bitmap: Bitmap<'_>, output: &mut [P]) -> Option<usize> {
    match path {
        Path::Generic => generic::positions_into(bitmap, output),
        Path::Neon => vector::positions_into(Neon, bitmap, output),
    }
}
