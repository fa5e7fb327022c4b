//! `permute_array` on an array in registers, beside stores at reversed constant indices, and beside a plain copy.
//! Kernels are named as in `counted`.

macro_rules! kernel {
    ($implementation:literal $operation:ident $name:ident: [$element:ty; $len:literal], $reorder:expr, $place:expr) => {
        const _: () = {
            #[unsafe(export_name = concat!($implementation, "__", stringify!($operation), "__", stringify!($name)))]
            unsafe extern "ptx-kernel" fn kernel(data: *mut $element) {
                // SAFETY: never launched.
                unsafe {
                    let data = data.add(core::arch::nvptx::_thread_idx_x() as usize);
                    let mut array = [<$element>::default(); $len];
                    bitrev_device::unroll!(high in $len / 4 => { bitrev_device::unroll!(low in 4 => {
                        array[4 * high + low] = data.add(32 * (4 * high + low)).read_volatile();
                    });});
                    $reorder(&mut array);
                    bitrev_device::unroll!(high in $len / 4 => { bitrev_device::unroll!(low in 4 => {
                        data.add(32 * (4 * high + low)).write_volatile(array[$place(4 * high + low)]);
                    });});
                }
            }
        };
    };
}

macro_rules! arrays {
    ($($name:ident: [$element:ty; $len:literal];)+) => {$(
        kernel!("copy" value $name: [$element; $len], |_| (), |index| index);
        kernel!("bitrev" permute_array $name: [$element; $len], bitrev::permute_array, |index| index);
        kernel!("core" permute_array $name: [$element; $len], |_| (),
            |index: usize| index.reverse_bits() >> (usize::BITS - usize::ilog2($len)));
    )+};
}

arrays! {
    u8x32: [u8; 32];
    u32x8: [u32; 8];
    u32x64: [u32; 64];
    u64x16: [u64; 16];
    u64x64: [u64; 64];
    f32x2x32: [(f32, f32); 32];
    u128x16: [u128; 16];
}
