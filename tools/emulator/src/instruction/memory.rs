//! The parts of the instructions that access memory.

use super::{Combine, Register, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Global,
    Shared,
    /// A thread's own: its stack frames, and the arguments and results of its calls.
    Local,
    /// The kernel's parameters. Those of a function are local.
    Parameter,
    Constant,
    /// Any of the others, by the address.
    Generic,
}

impl Space {
    const WINDOW_BITS: u32 = 32;

    pub fn parse(name: &str) -> Option<Self> {
        match name {
            "global" => Some(Self::Global),
            "shared" | "shared::cta" | "shared::cluster" => Some(Self::Shared),
            "const" => Some(Self::Constant),
            "local" => Some(Self::Local),
            "param" | "param::entry" | "param::func" => Some(Self::Parameter),
            _ => None,
        }
    }

    /// The generic address of its address 0.
    pub fn window(self) -> u64 {
        match self {
            Self::Global | Self::Generic => 0,
            other => (other as u64) << Self::WINDOW_BITS,
        }
    }

    /// The space that an access to this one is really to, and the address there.
    #[inline(always)]
    pub fn resolve(self, address: u64) -> (Self, u64) {
        match self {
            Self::Shared => (self, address as u32 as u64),
            Self::Generic => {
                let windowed = [Self::Shared, Self::Local, Self::Parameter, Self::Constant];
                let space = windowed.get(((address >> Self::WINDOW_BITS) as usize).wrapping_sub(1));
                space.map_or((Self::Global, address), |&space| (space, address as u32 as u64))
            }
            Self::Parameter if address >> Self::WINDOW_BITS == self as u64 => (self, address - self.window()),
            Self::Parameter => (Self::Local, address),
            Self::Global | Self::Local | Self::Constant => (self, address),
        }
    }

    pub fn name(self) -> &'static str {
        ["global", "shared", "local", "parameter", "constant", "generic"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    Read,
    Write,
    AtomicRead,
    AtomicWrite,
}

impl Touch {
    pub const ALL: [Self; 4] = [Self::Read, Self::Write, Self::AtomicRead, Self::AtomicWrite];

    pub fn writes(self) -> bool {
        matches!(self, Self::Write | Self::AtomicWrite)
    }

    pub fn is_atomic(self) -> bool {
        matches!(self, Self::AtomicRead | Self::AtomicWrite)
    }

    /// Whether the two race if nothing orders them.
    pub fn conflicts_with(self, other: Self) -> bool {
        (self.writes() || other.writes()) && !(self.is_atomic() && other.is_atomic())
    }
}

#[derive(Clone, Debug)]
pub struct Access {
    pub touch: Touch,
    pub space: Space,
    pub kind: Type,
    pub base: Register,
    pub offset: u64,
    pub values: Vec<Register>,
}

impl Access {
    pub fn size(&self) -> usize {
        self.kind.bytes() * self.values.len()
    }
}

/// What a fence or an atomic puts in order.
#[derive(Clone, Copy, Debug)]
pub struct Order {
    pub acquire: bool,
    pub release: bool,
    /// Whether its scope is wider than its own block.
    pub spans_blocks: bool,
}

impl Order {
    pub fn both_ways(self) -> Self {
        Self { acquire: true, release: true, ..self }
    }
}

/// An access that does not race with others of its kind.
#[derive(Clone, Debug)]
pub struct Atomic {
    pub access: Access,
    pub order: Order,
    /// `None` for a load or a store.
    pub update: Option<Update>,
}

#[derive(Clone, Debug)]
pub struct Update {
    pub change: Change,
    /// Where the old value goes, if anywhere.
    pub results: Vec<Register>,
}

/// What an update does with the old value and its operand.
#[derive(Clone, Debug)]
pub enum Change {
    Exchange,
    /// Exchanges if the old value equals these registers.
    IfEqual(Vec<Register>),
    Combine(Combine),
}
