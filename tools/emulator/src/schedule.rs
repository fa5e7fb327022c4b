//! Tracks where the threads of a warp are.
//!
//! Threads at the lowest instruction go first, which brings them together again after an `if` or a loop.

/// Threads that are at the same instruction.
#[derive(Clone, Copy, Debug)]
pub struct Group {
    pub at: usize,
    pub mask: u32,
}

/// Groups, at most one per instruction.
#[derive(Default)]
pub struct Groups(Vec<Group>);

impl Groups {
    pub fn add(&mut self, at: usize, mask: u32) {
        if mask == 0 {
            return;
        }
        match self.0.binary_search_by(|group| at.cmp(&group.at)) {
            Ok(index) => self.0[index].mask |= mask,
            Err(index) => self.0.insert(index, Group { at, mask }),
        }
    }

    pub fn pop_lowest(&mut self) -> Option<Group> {
        self.0.pop()
    }

    pub fn remove(&mut self, at: usize, mask: u32) {
        self.0.retain_mut(|group| {
            if group.at == at {
                group.mask &= !mask;
            }
            group.mask != 0
        });
    }

    pub fn all(&self) -> &[Group] {
        &self.0
    }
}
