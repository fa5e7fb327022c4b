//! The loops that a user would write.

/// A function in place, and its `_into` form.
#[repr(C)]
pub struct Forms<T> {
    pub in_place: fn(&mut [T]),
    pub into: fn(&[T], &mut [T]),
}

/// Both operations on one type.
#[repr(C)]
pub struct Ops<T> {
    pub brev: Forms<T>,
    pub ctz: Forms<T>,
}

/// All the loops.
#[repr(C)]
pub struct Loops {
    pub u8: Ops<u8>,
    pub u16: Ops<u16>,
    pub u32: Ops<u32>,
    pub u64: Ops<u64>,
}

macro_rules! forms {
    ($method:ident) => {
        Forms {
            in_place: |data| data.iter_mut().for_each(|x| *x = x.$method() as _),
            into: |source, destination| {
                destination.iter_mut().zip(source).for_each(|(to, x)| *to = x.$method() as _)
            },
        }
    };
}

macro_rules! ops {
    () => {
        Ops { brev: forms!(reverse_bits), ctz: forms!(trailing_zeros) }
    };
}

pub const LOOPS: Loops = Loops { u8: ops!(), u16: ops!(), u32: ops!(), u64: ops!() };
