//! Decoded instructions.

mod memory;

use std::ops::Range;

use crate::Problem;

pub use memory::{Access, Atomic, Change, Order, Space, Touch, Update};

/// An index into a warp's registers.
pub type Register = usize;

/// An integer type. Registers hold 64 bits, and each instruction reads only as many as its type has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub bits: u32,
    pub signed: bool,
}

impl Type {
    pub const B32: Self = Self { bits: 32, signed: false };
    pub const B64: Self = Self { bits: 64, signed: false };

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

    /// The value of this type that is nearest to `number`.
    pub fn saturate(self, number: i128) -> u64 {
        let end = 1 << (self.bits - u32::from(self.signed));
        number.clamp(if self.signed { -end } else { 0 }, end - 1) as u64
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
    /// Which lanes have their bit set, seen from the thread's own.
    LaneMask {
        below: bool,
        own: bool,
        above: bool,
    },
    Warp,
    /// The address of one of the module's variables.
    Global(usize),
    /// The address of the shared memory that the launch asks for.
    DynamicShared,
    DynamicSharedBytes,
}

/// A function of up to four registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Move,
    Convert {
        to: Type,
    },
    Saturate {
        to: Type,
    },
    Add,
    Subtract,
    AddSaturating,
    SubtractSaturating,
    /// The absolute difference; the third operand is added.
    Distance,
    /// The low half, or the whole product; the third operand is added.
    MultiplyAdd,
    MultiplyHigh,
    /// The low or the high 32 of the 48 bits; the third operand is added.
    Multiply24 {
        high: bool,
    },
    /// The parts of the first operand times as many bytes of the second; the third is added.
    Dot {
        first: Type,
        high: bool,
    },
    Divide,
    Remainder,
    Min,
    Max,
    Negate,
    Not,
    And,
    Or,
    Xor,
    /// Any function of three bits.
    Logic {
        table: u8,
    },
    ShiftLeft,
    ShiftRight,
    Funnel {
        left: bool,
        clamp: bool,
    },
    Extract,
    Insert,
    Mask {
        clamp: bool,
    },
    ExtendLow {
        clamp: bool,
    },
    FindNth,
    FindTop {
        as_shift: bool,
    },
    Reverse,
    LeadingZeros,
    CountOnes,
    Permute,
    /// The third operand picks one of these selectors.
    PermuteInMode([u16; 4]),
    /// True for the orderings that are set.
    Compare {
        less: bool,
        equal: bool,
        greater: bool,
    },
    Select,
    /// Whether a generic address is in this space.
    IsIn(Space),
}

/// How a reduction or an atomic joins two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combine {
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
    /// Counts from 0 to the second value, and round again.
    Increment,
    Decrement,
}

impl Combine {
    pub fn parse(name: &str) -> Option<Self> {
        Some(match name {
            "add" => Self::Add,
            "min" => Self::Min,
            "max" => Self::Max,
            "and" => Self::And,
            "or" => Self::Or,
            "xor" => Self::Xor,
            "inc" => Self::Increment,
            "dec" => Self::Decrement,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shuffle {
    Up,
    Down,
    Butterfly,
    Index,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vote {
    All,
    Any,
    Uniform,
    Ballot,
    Count,
}

/// What the threads of a warp do together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collective {
    Sync,
    Vote(Vote),
    Shuffle(Shuffle),
    MatchAny(Type),
    MatchAll(Type),
    Reduce(Combine, Type),
}

/// A warp operation and its operands.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    pub collective: Collective,
    /// The mask of the threads to wait for. Without one, those take part that happen to run together.
    pub members: Option<Register>,
    pub sources: [Register; 3],
    /// Whether a vote's predicate has a `!`.
    pub negated: bool,
    pub result: Register,
    /// The predicate in `d|p`.
    pub flag: Option<Register>,
}

/// The vote at a block's barrier.
#[derive(Clone, Copy, Debug)]
pub struct Tally {
    pub vote: Vote,
    pub predicate: Register,
    pub negated: bool,
    pub result: Register,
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
    Atomic(Box<Atomic>),
    Fence(Order),
    /// To `targets[selector]`, or to the only target.
    Branch {
        selector: Option<Register>,
        targets: Vec<usize>,
    },
    Meet(Meeting),
    /// One instruction that is defined by several simpler ones.
    Steps(Vec<Action>),
    /// A function returns, and these local addresses lose their contents.
    Forget(Range<u64>),
    Barrier(Option<Tally>),
    Exit,
    Trap,
    /// The emulator cannot run this, for that reason.
    Refuse(Problem),
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub line: usize,
    /// The predicate, and the value that it must have.
    pub guard: Option<(Register, bool)>,
    pub action: Action,
}
