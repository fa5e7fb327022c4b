//! Memory between two inaccessible pages, so that a read or write past either end faults.

use bitrev_conformance::Int;

/// The end of a [`Guarded`] region that a slice is placed at.
#[derive(Clone, Copy, Debug)]
pub enum Edge {
    Start,
    End,
}

impl Edge {
    pub const BOTH: [Self; 2] = [Self::Start, Self::End];
}

/// A region of memory to place test buffers in.
pub struct Guarded(pages::Pages);

impl Guarded {
    /// A region of at least `bytes` bytes.
    pub fn new(bytes: usize) -> Self {
        Self(pages::Pages::new(bytes))
    }

    /// A copy of `values` that touches the inaccessible page at `edge`.
    pub fn place<T: Int>(&mut self, edge: Edge, values: &[T]) -> &mut [T] {
        // SAFETY: any bytes are valid integers.
        let (_, region, _) = unsafe { self.0.bytes().align_to_mut::<T>() };
        let start = match edge {
            Edge::Start => 0,
            Edge::End => region.len() - values.len(),
        };
        let placed = &mut region[start..start + values.len()];
        placed.copy_from_slice(values);
        placed
    }
}

#[cfg(unix)]
mod pages {
    use std::{io, ptr, slice};

    pub struct Pages {
        mapping: *mut libc::c_void,
        page: usize,
        len: usize,
    }

    impl Pages {
        pub fn new(bytes: usize) -> Self {
            // SAFETY: the calls make a fresh private mapping, and change only its inner pages.
            unsafe {
                let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
                let len = bytes.max(1).next_multiple_of(page);
                let flags = libc::MAP_PRIVATE | libc::MAP_ANON;
                let mapping = libc::mmap(ptr::null_mut(), len + 2 * page, libc::PROT_NONE, flags, -1, 0);
                assert_ne!(mapping, libc::MAP_FAILED, "mmap: {}", io::Error::last_os_error());
                let status = libc::mprotect(mapping.byte_add(page), len, libc::PROT_READ | libc::PROT_WRITE);
                assert_eq!(status, 0, "mprotect: {}", io::Error::last_os_error());
                Self { mapping, page, len }
            }
        }

        pub fn bytes(&mut self) -> &mut [u8] {
            // SAFETY: the inner pages are readable, writable and initialised, and `self` owns them.
            unsafe { slice::from_raw_parts_mut(self.mapping.byte_add(self.page).cast(), self.len) }
        }
    }

    impl Drop for Pages {
        fn drop(&mut self) {
            // SAFETY: this is the whole mapping, and nothing borrows it.
            unsafe { libc::munmap(self.mapping, self.len + 2 * self.page) };
        }
    }
}

#[cfg(not(unix))]
mod pages {
    use std::io::{Write, stderr};
    use std::sync::Once;

    pub struct Pages(Vec<u8>);

    impl Pages {
        pub fn new(bytes: usize) -> Self {
            static REPORT: Once = Once::new();
            REPORT.call_once(|| {
                writeln!(stderr(), "note: test buffers have guard pages only on Unix").unwrap()
            });
            // With room to align any integer.
            Self(vec![0; bytes + size_of::<u128>()])
        }

        pub fn bytes(&mut self) -> &mut [u8] {
            &mut self.0
        }
    }
}
