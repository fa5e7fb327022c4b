//! The paths for processors with caches.
//!
//! Split an index into a high and a low half. The data is then a square matrix, and the permutation sends the element
//! in row `mirror(j)` and column `i` to row `mirror(i)` and column `j`. So if the rows are listed in mirrored order, it
//! is a plain transposition. With 16 elements:
//!
//! ```text
//!          in memory          rows in mirrored order         transposed           in memory again
//! row 0    0  1  2  3        row 0    0  1  2  3             0  8  4 12            0  8  4 12
//! row 1    4  5  6  7   =    row 2    8  9 10 11      ->     1  9  5 13       =    2 10  6 14
//! row 2    8  9 10 11        row 1    4  5  6  7             2 10  6 14            1  9  5 13
//! row 3   12 13 14 15        row 3   12 13 14 15             3 11  7 15            3 11  7 15
//! ```
//!
//! An odd number of bits leaves one in the middle, which gives two such matrices side by side.
//!
//! | File | Job |
//! |---|---|
//! | `run` | Takes a typed slice, and calls the method that `plan` picks |
//! | `plan`, `tuning` | Every choice, and every number that it depends on |
//! | `tiny`, `cached`, `direct`, `staged`, `gathered`, `slabs` | The methods. Each serves in place and into |
//! | `digit_squares` | Serves `permute_digits` with the same vectors |
//! | `tour`, `tile` | Cut a matrix into tiles, and pair each with its mirror |
//! | `class`, `blocks`, `block`, `cell` | Transpose a tile. Only this code and `cached` depend on the element's size |
//! | `portable`, `x86_64`, `aarch64`, `wasm32` | The blocks of each instruction set |
//!
//! Elements move as uninitialised bytes, which keeps padding and pointers intact. So the code is compiled once, in this
//! crate, and the linker keeps only the sizes that a program uses.

mod block;
mod blocks;
mod cached;
mod cell;
pub mod class;
mod direct;
pub(super) mod job;
pub mod plan;
mod portable;
mod rows;
pub mod run;
pub(super) mod slabs;
mod staged;
mod tile;
mod tiny;
mod tour;
pub mod tuning;

if_target!(vectors {
    mod vector;
});
if_target!(x86_vectors {
    pub(super) mod digit_squares;
    mod gathered;
    mod x86_64;
    use x86_64 as native;
} else {
    if_target!(neon_vectors {
        mod aarch64;
        use aarch64 as native;
    } else {
        if_target!(wasm_vectors {
            mod vector;
            mod wasm32;
            use wasm32 as native;
        } else {
            use portable as native;
        });
    });
});
