//! The root of the object file that the build script compiles with `target-cpu`.

#![no_std]

mod plain;

#[unsafe(no_mangle)]
static TUNED_LOOPS: plain::Loops = plain::LOOPS;
