//! The paths for processors with caches.
//!
//! Split an index into high, middle and low bits, with as many high bits as low ones. The elements that share
//! their middle bits form a square *tile*, whose rows are contiguous in memory. The permutation sends each tile
//! to the one with the mirrored middle bits, *reflected*: element `(row, column)` goes to
//! `(mirror(column), mirror(row))`. A tile is a grid of *blocks*, which are small enough to reflect in registers.
//!
//! Elements move as uninitialised bytes, which keeps padding and pointers intact, and the code depends only on
//! their size, so it is compiled once, in this crate. The linker keeps only the sizes that a program uses.

#[cfg(neon_vectors)]
mod aarch64;
#[cfg(avx512_vectors)]
mod avx512;
mod block;
mod bytes;
pub(super) mod cache;
mod direct;
mod generic;
pub(super) mod job;
mod kit;
pub(super) mod method;
mod rows;
pub mod run;
#[cfg(feature = "rayon")]
pub(super) mod slabs;
mod staged;
mod tiling;
mod tiny;
#[cfg(vectors)]
mod vector;
#[cfg(x86_vectors)]
mod x86_64;
