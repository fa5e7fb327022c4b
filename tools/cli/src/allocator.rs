//! Running out of memory, anywhere, means that the command could not run. By default it would abort.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};

struct ExitWhenFull;

#[global_allocator]
static ALLOCATOR: ExitWhenFull = ExitWhenFull;

fn or_exit(memory: *mut u8, bytes: usize) -> *mut u8 {
    if memory.is_null() {
        let _ = writeln!(io::stderr(), "error: out of memory: cannot allocate {bytes} bytes");
        std::process::exit(crate::COULD_NOT_RUN.into());
    }
    memory
}

// SAFETY: every call is the system allocator's, with the caller's arguments.
#[expect(clippy::undocumented_unsafe_blocks, reason = "one reason holds for all")]
unsafe impl GlobalAlloc for ExitWhenFull {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        or_exit(unsafe { System.realloc(memory, layout, bytes) }, bytes)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}
