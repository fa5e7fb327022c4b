//! One kernel per operation, named `IMPLEMENTATION__OPERATION__TYPE`. Each loads a value, applies the
//! operation and stores the result, so that subtracting the `copy` kernel leaves the operation's own
//! instructions.

/// The result replaces the argument, so that every kernel computes just one address.
macro_rules! kernel {
    ($implementation:literal $operation:ident $word:ident |$x:ident| $result:expr) => {
        const _: () = {
            #[unsafe(export_name =
                        concat!($implementation, "__", stringify!($operation), "__", stringify!($word)))]
            unsafe extern "ptx-kernel" fn kernel(data: *mut $word) {
                // SAFETY: never launched. The thread index keeps the work off the uniform datapath.
                unsafe {
                    let place = data.add(core::arch::nvptx::_thread_idx_x() as usize);
                    let $x = place.read_volatile();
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
    ($operation:ident $word:ident |$x:ident| $ours:expr, $cores:expr) => {
        kernel!("bitrev" $operation $word |$x| $ours);
        #[cfg(feature = "peers")]
        kernel!("core" $operation $word |$x| $cores);
    };
}

macro_rules! operations {
    ($($word:ident)+) => {$(
        kernel!("copy" value $word |x| x);
        pair!(brev $word |x| bitrev::brev(x), x.reverse_bits());
        pair!(brev_low_5 $word |x| bitrev::brev_low(x, 5), x.reverse_bits() >> ($word::BITS - 5));
        pair!(ctz $word |x| bitrev::ctz(x), x.trailing_zeros());
        pair!(clz $word |x| bitrev::clz(x), x.leading_zeros());
        pair!(popc $word |x| bitrev::popc(x), x.count_ones());
        pair!(ffs $word |x| bitrev::ffs(x), if x == 0 { 0 } else { x.trailing_zeros() + 1 });
        // Widths that the compiler can prove small.
        kernel!("bounded" masked $word |x| bitrev::brev_low(x, x as u32 % 8));
        kernel!("bounded" counted $word |x| bitrev::brev_low(x, bitrev::ctz(x)));
    )+};
}

operations!(u8 u16 u32 u64 u128);

pair!(lanes_brev_u8x4 u32
    |x| u32::from_le_bytes(bitrev::lanes::brev(x.to_le_bytes())),
    u32::from_le_bytes(x.to_le_bytes().map(u8::reverse_bits)));
pair!(lanes_ctz_u8x4 u32
    |x| u32::from_le_bytes(bitrev::lanes::ctz(x.to_le_bytes())),
    u32::from_le_bytes(x.to_le_bytes().map(|lane| lane.trailing_zeros() as u8)));
