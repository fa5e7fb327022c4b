//! Decoded instructions.

use std::ops::Range;

/// An index into a warp's registers.
pub type Register = usize;

/// An integer type. Registers hold 64 bits, and each instruction reads only as many as its type has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub bits: u32,
    pub signed: bool,
}

impl Type {
    pub fn parse(name: &str) -> Option<Self> {
        match name.split_at_checked(1)? {
            ("p", "red") => Some(Self { bits: 1, signed: false }),
            (sign @ ("b" | "u" | "s"), bits @ ("8" | "16" | "32" | "64")) => {
                Some(Self { bits: bits.parse().ok()?, signed: sign == "s" })
            }
            _ => None,
        }
    }

    pub fn bytes(self) -> usize {
        self.bits.div_ceil(8) as usize
    }

    /// The low bits of `raw`, without sign extension.
    #[inline(always)]
    pub fn truncate(self, raw: u64) -> u64 {
        raw & (u64::MAX >> (64 - self.bits))
    }

    /// The low bits of `raw`, extended to 64 as the type's sign says.
    #[inline(always)]
    pub fn extend(self, raw: u64) -> u64 {
        let sign = u64::from(self.signed) << (self.bits - 1);
        (self.truncate(raw) ^ sign).wrapping_sub(sign)
    }

    /// The number that `raw` stands for.
    #[inline(always)]
    pub fn value(self, raw: u64) -> i128 {
        if self.signed { (self.extend(raw) as i64).into() } else { self.truncate(raw).into() }
    }
}

/// What a register holds when a thread starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Preset {
    Nothing,
    Literal(u64),
    Thread(usize),
    BlockSize(usize),
    Block(usize),
    GridSize(usize),
    Lane,
    /// The address of the shared memory that the launch asks for.
    DynamicShared,
}

/// A function of up to four registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Move,
    Convert {
        to: Type,
    },
    Add,
    Subtract,
    /// The low half, or the whole product; the third operand is added.
    MultiplyAdd,
    MultiplyHigh,
    Divide,
    Remainder,
    Min,
    Max,
    Negate,
    Not,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Funnel {
        left: bool,
        clamp: bool,
    },
    Extract,
    Insert,
    FindTop {
        as_shift: bool,
    },
    Reverse,
    LeadingZeros,
    CountOnes,
    Permute,
    /// True for the orderings that are set.
    Compare {
        less: bool,
        equal: bool,
        greater: bool,
    },
    Select,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Global,
    Shared,
    /// A thread's own: its stack frames, and the arguments and results of its calls.
    Local,
    /// The kernel's parameters. Those of a function are local.
    Parameter,
    /// Any of the first three, by the address.
    Generic,
}

impl Space {
    const WINDOW_BITS: u32 = 32;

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
        let is_in = |space: Self| address >> Self::WINDOW_BITS == space as u64;
        match self {
            Self::Shared => (self, address as u32 as u64),
            Self::Generic if is_in(Self::Shared) => (Self::Shared, address - Self::Shared.window()),
            Self::Generic if is_in(Self::Local) => (Self::Local, address - Self::Local.window()),
            Self::Generic => (Self::Global, address),
            Self::Parameter if is_in(self) => (self, address - self.window()),
            Self::Parameter => (Self::Local, address),
            Self::Global | Self::Local => (self, address),
        }
    }

    pub fn name(self) -> &'static str {
        ["global", "shared", "local", "parameter", "generic"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    Read,
    Write,
    AtomicAdd,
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

#[derive(Clone, Copy, Debug)]
pub enum Shuffle {
    Up,
    Down,
    Butterfly,
    Index,
}

/// What the threads named in a mask do once all of them have arrived.
#[derive(Clone, Copy, Debug)]
pub enum Collective {
    Sync,
    Ballot { result: Register, vote: Register },
    Shuffle { mode: Shuffle, result: Register, value: Register, lane: Register, limits: Register },
}

#[derive(Clone, Debug)]
pub enum Action {
    Compute {
        operation: Operation,
        kind: Type,
        result: Register,
        sources: [Register; 4],
    },
    /// Extended-precision addition or subtraction.
    Carry {
        subtract: bool,
        carry_in: bool,
        carry_out: bool,
        kind: Type,
        result: Register,
        sources: [Register; 2],
    },
    Pack {
        part: Type,
        whole: Register,
        parts: Vec<Register>,
    },
    Unpack {
        part: Type,
        whole: Register,
        parts: Vec<Register>,
    },
    Access(Access),
    /// To `targets[selector]`, or to the only target.
    Branch {
        selector: Option<Register>,
        targets: Vec<usize>,
    },
    Collective {
        members: Register,
        collective: Collective,
    },
    /// A function returns, and these local addresses lose their contents.
    Forget(Range<u64>),
    Barrier,
    Exit,
    Trap,
    Unknown(String),
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub line: usize,
    /// The predicate, and the value that it must have.
    pub guard: Option<(Register, bool)>,
    pub action: Action,
}
