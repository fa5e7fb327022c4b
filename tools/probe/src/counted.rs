//! One kernel per operation, named `IMPLEMENTATION__OPERATION__TYPE`. Each loads a value and a number, applies the
//! operation and stores the result, so that subtracting the `copy` kernel leaves the operation's own instructions.

/// The result replaces the argument, so that every kernel computes just one address.
macro_rules! kernel {
    ($implementation:literal $operation:ident $word:ident |$x:pat_param, $n:pat_param| $result:expr) => {
        const _: () = {
            #[unsafe(export_name =
                        concat!($implementation, "__", stringify!($operation), "__", stringify!($word)))]
            unsafe extern "ptx-kernel" fn kernel(data: *mut $word) {
                // SAFETY: never launched. The thread index keeps the work off the uniform datapath.
                unsafe {
                    let place = data.add(core::arch::nvptx::_thread_idx_x() as usize);
                    let ($x, $n) = (place.read_volatile(), place.add(1024).cast::<u32>().read_volatile());
                    store(place, $result);
                }
            }
        };
    };
}

/// Stores a count as it comes, except that it is narrowed to fit a narrow argument's place.
#[inline(always)]
unsafe fn store<T, R>(place: *mut T, result: R) {
    // SAFETY: the smaller of two little-endian integers is written.
    unsafe {
        if size_of::<R>() <= size_of::<T>() {
            place.cast::<R>().write_volatile(result);
        } else {
            place.write_volatile(core::mem::transmute_copy(&result));
        }
    }
}

macro_rules! pair {
    ($operation:ident $word:ident |$x:pat_param, $n:pat_param| $ours:expr, $cores:expr) => {
        kernel!("bitrev" $operation $word |$x, $n| $ours);
        kernel!("core" $operation $word |$x, $n| $cores);
    };
}

/// `nth_one` as it is usually written.
macro_rules! bisect {
    ($word:ident: $x:expr, $n:expr) => {{
        let (mut x, mut n, mut position) = ($x, $n, 0);
        for step in (0..$word::BITS.ilog2()).rev() {
            let ones = (x & ((1 << (1 << step)) - 1)).count_ones();
            if n >= ones {
                (x, n, position) = (x >> (1 << step), n - ones, position + (1 << step));
            }
        }
        if $n < $x.count_ones() { position } else { $word::BITS }
    }};
}

macro_rules! operations {
    ($($word:ident)+) => {$(
        kernel!("copy" value $word |x, _| x);
        pair!(brev $word |x, _| bitrev::brev(x), x.reverse_bits());
        pair!(brev_twice $word |x, _| bitrev::brev(bitrev::brev(x)), x.reverse_bits().reverse_bits());
        pair!(brev_low_5 $word |x, _| bitrev::brev_low(x, 5), x.reverse_bits() >> ($word::BITS - 5));
        pair!(brev_low_clamped $word |x, n|
            bitrev::brev_low(x, n.min($word::BITS)),
            x.reverse_bits().unbounded_shr($word::BITS - n.min($word::BITS)));
        pair!(ctz $word |x, _| bitrev::ctz(x), x.trailing_zeros());
        pair!(ctz_of_nonzero $word |x, _| bitrev::ctz(x | 64), (x | 64).trailing_zeros());
        pair!(clz $word |x, _| bitrev::clz(x), x.leading_zeros());
        pair!(popc $word |x, _| bitrev::popc(x), x.count_ones());
        pair!(ffs $word |x, _| bitrev::ffs(x), if x == 0 { 0 } else { x.trailing_zeros() + 1 });
        pair!(popc_below $word |x, n| bitrev::popc_below(x, n), (x & !$word::MAX.unbounded_shl(n)).count_ones());
        pair!(popc_below_5 $word |x, _| bitrev::popc_below(x, 5), (x & 31).count_ones());
        pair!(nth_one $word |x, n| bitrev::nth_one(x, n), bisect!($word: x, n));
        pair!(nth_one_0 $word |x, _| bitrev::nth_one(x, 0), x.trailing_zeros());
        // A divisor that does not fold leaves a division.
        pair!(constants $word |_, n|
            {
                const X: $word = 0b0011_0100;
                let counts = [bitrev::ctz(X), bitrev::clz(X), bitrev::popc(X), bitrev::ffs(X)];
                let reversals = [bitrev::brev(X), bitrev::brev_low(X, 6), bitrev::lanes::brev([X; 4])[1]];
                let [a, b, c] = reversals.map(bitrev::popc);
                let ranks = bitrev::popc_below(X, 5) + bitrev::nth_one(X, 1) + bitrev::lanes::ctz([X; 4])[2] as u32;
                n / (counts.iter().sum::<u32>() + a + b + c + ranks - $word::BITS)
            },
            n / 19);
        // Widths that the compiler can prove small.
        kernel!("bounded" masked $word |x, _| bitrev::brev_low(x, x as u32 % 8));
        kernel!("bounded" counted $word |x, _| bitrev::brev_low(x, bitrev::ctz(x)));
    )+};
}

operations!(u8 u16 u32 u64 u128);

pair!(lanes_brev_u8x4 u32 |x, _|
    u32::from_le_bytes(bitrev::lanes::brev(x.to_le_bytes())),
    u32::from_le_bytes(x.to_le_bytes().map(u8::reverse_bits)));
pair!(lanes_ctz_u8x4 u32 |x, _|
    u32::from_le_bytes(bitrev::lanes::ctz(x.to_le_bytes())),
    u32::from_le_bytes(x.to_le_bytes().map(|lane| lane.trailing_zeros() as u8)));
