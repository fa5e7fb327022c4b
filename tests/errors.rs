//! Bad calls give an error that names the cause, and change nothing.

#[macro_use]
mod support;

use bitrev_cuda::cust::memory::{DeviceCopy, DeviceSlice};
use bitrev_cuda::cust::prelude::*;
use bitrev_cuda::{Batch, Error, Kernels, raw};
use support::{Gpu, Placed, random, slice_at};

/// An argument of `Kernels`, as `raw::Kernels` takes it.
trait ToRaw {
    type Raw;
    fn to_raw(&self) -> Self::Raw;
}

impl ToRaw for usize {
    type Raw = Self;
    fn to_raw(&self) -> Self {
        *self
    }
}

impl ToRaw for Batch {
    type Raw = Self;
    fn to_raw(&self) -> Self {
        *self
    }
}

impl<T: DeviceCopy> ToRaw for DeviceSlice<T> {
    type Raw = raw::Slice<T>;
    fn to_raw(&self) -> Self::Raw {
        raw::Slice::new(self.as_device_ptr().as_raw(), self.len())
    }
}

/// Calls a method on both layers. Each must refuse with this message, and launch nothing.
macro_rules! refused {
    ($gpu:expr, $method:ident($($argument:expr),*), $message:expr) => {{
        let (raw, stream) = (raw::Kernels::load().unwrap(), raw::Stream::new($gpu.stream.as_inner().cast()));
        // SAFETY: a refused call enqueues nothing.
        let (error, raw_error) = unsafe {
            ($gpu.kernels.$method(&$gpu.stream, $($argument),*), raw.$method(stream, $(($argument).to_raw()),*))
        };
        assert_eq!(error, raw_error);
        assert_eq!(error.unwrap_err().to_string(), $message);
        assert_eq!(bitrev_driver::take_traffic().instructions, 0);
    }};
}

/// Runs `calls` on parts of one buffer, given as start and length, and checks that it is unchanged.
fn with_parts(calls: impl FnOnce(&Gpu, &dyn Fn(usize, usize) -> DeviceSlice<u64>)) {
    let (gpu, values) = (Gpu::open(), random::<u64>(64, 1));
    let data = Placed::new(&values, 0);
    calls(&gpu, &|start, len| slice_at(data.slice.as_device_ptr().as_raw() + 8 * start as u64, len));
    gpu.stream.synchronize().unwrap();
    assert_eq!(data.read(), values);
}

#[test]
fn unequal_lengths() {
    with_parts(|gpu, part| {
        let message = "the source has 8 elements but the destination has 4";
        refused!(gpu, brev_each_into(&part(0, 8), &mut part(8, 4)), message);
        refused!(gpu, ctz_each_into(&part(0, 8), &mut part(8, 4)), message);
        refused!(gpu, permute_into(&part(0, 8), &mut part(8, 4)), message);
        refused!(gpu, permute_rows_into(&part(0, 8), &mut part(8, 4), 2), message);
        refused!(gpu, permute_chunks_into(&part(0, 8), &mut part(8, 4), 2), message);
    });
}

#[test]
fn overlap() {
    with_parts(|gpu, part| {
        refused!(
            gpu,
            brev_each_into(&part(0, 8), &mut part(7, 8)),
            "`source` and `destination` overlap by 8 bytes"
        );
        refused!(
            gpu,
            ctz_each_into(&part(6, 8), &mut part(0, 8)),
            "`source` and `destination` overlap by 16 bytes"
        );
        refused!(
            gpu,
            permute_into(&part(0, 8), &mut part(0, 8)),
            "`source` and `destination` overlap by 64 bytes"
        );
        refused!(
            gpu,
            count_ones(&part(0, 8), 0, 9, &mut part(7, 1)),
            "`words` and `count` overlap by 8 bytes"
        );
        let message = "`source` and `destination` overlap by 32 bytes";
        refused!(gpu, permute_rows_into(&part(0, 8), &mut part(4, 8), 2), message);
        refused!(gpu, permute_chunks_into(&part(0, 8), &mut part(4, 8), 2), message);
        let message = "`positions` and `scratch` overlap by 8 bytes";
        refused!(
            gpu,
            positions_into(&part(0, 1), 0, 9, &mut part(2, 9), &mut part(1, 1), &mut part(10, 8)),
            message
        );
    });
}

#[test]
fn adjacent_slices_do_not_overlap() {
    let (gpu, data) = (Gpu::open(), Placed::new(&[1_u8, 0], 0));
    let address = data.slice.as_device_ptr().as_raw();
    run!(gpu, brev_each_into(&slice_at::<u8>(address, 1), &mut slice_at(address + 1, 1)));
    assert_eq!(data.read(), [1, 0x80]);
}

#[test]
fn misaligned_slice() {
    with_parts(|gpu, part| {
        let address = part(0, 1).as_device_ptr().as_raw() + 2;
        let message = format!("`data` is at {address:#x}, which is not a multiple of 4");
        refused!(gpu, brev_each(&mut slice_at::<u32>(address, 4)), message);
    });
}

#[test]
fn sizes_that_overflow() {
    let gpu = Gpu::open();
    let message =
        format!("`data` does not fit the address space: {} elements of 8 bytes at 0x100", 1_u64 << 61);
    refused!(gpu, permute(&mut slice_at::<u64>(256, 1 << 61)), message);
    let message = "`words` does not fit the address space: 16 elements of 1 bytes at 0xfffffffffffffff8";
    refused!(gpu, count_ones(&slice_at::<u8>(u64::MAX - 7, 16), 0, 1, &mut slice_at::<u64>(256, 1)), message);
}

#[test]
fn more_than_one_call_can_take() {
    let gpu = Gpu::open();
    let too_large = |what: &str, bytes: u64, most: u64| {
        format!("too large for one call: {what} has {bytes} bytes, and the most is {most}")
    };
    refused!(gpu, permute(&mut slice_at::<u8>(256, 1 << 50)), too_large("data", 1 << 50, 1 << 46));
    refused!(gpu, brev_each(&mut slice_at::<u8>(256, 1 << 50)), too_large("data", 1 << 50, 1 << 46));
    let (words, mut count) = (slice_at::<u8>(256, 1 << 60), slice_at::<u64>(8, 1));
    refused!(gpu, count_ones(&words, 0, 1 << 62, &mut count), too_large("words", 1 << 60, 1 << 46));

    // Every kind of tile, at the largest size that is planned.
    let (raw, stream) = (raw::Kernels::load().unwrap(), raw::Stream::new(std::ptr::null_mut()));
    let [source, destination] = [1 << 50, 1 << 51].map(|address| raw::Slice::<u8>::new(address, 1 << 46));
    for (chunk_bits, width_bits) in [(46, 0), (2, 0), (20, 0), (30, 10), (2, 44), (1, 45), (0, 46), (20, 26)]
    {
        let batch =
            Batch::new(1 << chunk_bits).width(1 << width_bits).count(1 << (46 - chunk_bits - width_bits));
        // SAFETY: a refused call enqueues nothing.
        let result = unsafe {
            raw.permute_batch(stream, source, destination, batch.source_len((1 << chunk_bits) / 2))
        };
        assert!(
            matches!(result, Err(Error::TooLarge { what: "the permutation", .. })),
            "{batch:?}: {result:?}"
        );
    }
}

#[test]
fn bad_batches() {
    with_parts(|gpu, part| {
        let batch = Batch::new(8).source_len(3).count(2);
        for (batch, message) in [
            (Batch::new(6), "cannot permute 6 items: not a power of two"),
            (Batch::new(0), "cannot split 16 elements into chunks of 0"),
            (batch.width(0), "cannot split 16 elements into rows of 0"),
            (batch.source_len(9), "cannot pad 9 items to a chunk of 8"),
            (batch.strides(2, 8), "the stride of `source` must be at least 3 elements but is 2"),
            (batch.strides(3, 7), "the stride of `destination` must be at least 8 elements but is 7"),
            (batch.strides(4, 8), "`source` needs at least 7 elements but has 6"),
            (batch.strides(3, 9), "`destination` needs at least 17 elements but has 16"),
            (batch.count(usize::MAX), &format!("`source` needs at least {} elements but has 6", usize::MAX)),
            (
                batch.source_len(0).width(1 << 63),
                &format!("`destination` needs at least {} elements but has 16", usize::MAX),
            ),
        ] {
            refused!(gpu, permute_batch(&part(0, 6), &mut part(8, 16), batch), message);
        }
        refused!(
            gpu,
            permute_batch(&part(0, 6), &mut part(5, 16), batch),
            "`source` and `destination` overlap by 8 bytes"
        );
    });
}

#[test]
fn bad_filters() {
    with_parts(|gpu, part| {
        let (words, mut count, mut scratch) = (part(0, 1), part(1, 1), part(2, 3));
        let message = "8 bits from bit 57 do not fit in a bitmap of 64 bits";
        refused!(
            gpu,
            filter_into(&words, 57, &part(8, 8), &mut part(16, 8), &mut count, &mut scratch),
            message
        );
        let message = "`values` and `output` overlap by 8 bytes";
        refused!(
            gpu,
            filter_into(&words, 0, &part(8, 8), &mut part(15, 8), &mut count, &mut scratch),
            message
        );
        let message = "`scratch` needs 3 elements but has 2";
        refused!(
            gpu,
            filter_into(&words, 0, &part(8, 8), &mut part(16, 8), &mut count, &mut part(2, 2)),
            message
        );
    });
}

#[test]
fn bad_strides() {
    with_parts(|gpu, part| {
        for (len, chunk_len, stride) in
            [(8, 4, 3), (8, 4, 0), (0, 4, 3), (9, 4, 6), (11, 4, 6), (3, 4, 6), (8, 4, usize::MAX)]
        {
            let message =
                format!("cannot split {len} elements into chunks of {chunk_len} that start {stride} apart");
            refused!(gpu, permute_strided(&mut part(0, len), chunk_len, stride), message);
        }
        refused!(gpu, permute_strided(&mut part(0, 12), 3, 4), "cannot permute 3 items: not a power of two");
        refused!(gpu, permute_strided(&mut part(0, 12), 0, 4), "cannot split 12 elements into chunks of 0");
    });
}

#[test]
fn one_chunk_takes_any_stride_and_raw_takes_any_type() {
    /// Not `Copy`, and unknown to cust.
    struct Opaque(#[expect(dead_code)] u16);
    let (gpu, data) = (Gpu::open(), Placed::new(&[0_u16, 1, 2, 3], 0));
    let (kernels, slice) =
        (raw::Kernels::load().unwrap(), raw::Slice::<Opaque>::new(data.slice.as_device_ptr().as_raw(), 4));
    // SAFETY: `data` outlives the wait, which a blocking stream makes for the default one too.
    unsafe { kernels.permute_strided(raw::Stream::new(std::ptr::null_mut()), slice, 4, usize::MAX) }.unwrap();
    gpu.stream.synchronize().unwrap();
    assert_eq!(data.read(), [0, 2, 1, 3]);
}

#[test]
fn bad_permutation_shapes() {
    with_parts(|gpu, part| {
        refused!(gpu, permute(&mut part(0, 6)), "cannot permute 6 items: not a power of two");
        refused!(
            gpu,
            permute_into(&part(0, 6), &mut part(6, 6)),
            "cannot permute 6 items: not a power of two"
        );
        refused!(gpu, permute_rows(&mut part(0, 8), 0), "cannot split 8 elements into rows of 0");
        refused!(gpu, permute_rows(&mut part(0, 8), 3), "cannot split 8 elements into rows of 3");
        refused!(gpu, permute_rows(&mut part(0, 12), 4), "cannot permute 3 items: not a power of two");
        refused!(
            gpu,
            permute_rows_into(&part(0, 8), &mut part(8, 8), 3),
            "cannot split 8 elements into rows of 3"
        );
        refused!(
            gpu,
            permute_chunks_into(&part(0, 6), &mut part(8, 6), 4),
            "cannot split 6 elements into chunks of 4"
        );
        refused!(gpu, permute_chunks(&mut part(0, 8), 0), "cannot split 8 elements into chunks of 0");
        refused!(gpu, permute_chunks(&mut part(0, 12), 8), "cannot split 12 elements into chunks of 8");
        refused!(gpu, permute_chunks(&mut part(0, 12), 6), "cannot permute 6 items: not a power of two");
    });
}

#[test]
fn bad_bitmap_arguments() {
    with_parts(|gpu, part| {
        let (words, mut count, mut output, mut scratch) = (part(0, 2), part(2, 1), part(8, 8), part(16, 8));
        refused!(
            gpu,
            count_ones(&words, 1, 128, &mut count),
            "128 bits from bit 1 do not fit in a bitmap of 128 bits"
        );
        let message = format!("2 bits from bit {} do not fit in a bitmap of 128 bits", usize::MAX);
        refused!(gpu, positions_into(&words, usize::MAX, 2, &mut output, &mut count, &mut scratch), message);
        refused!(gpu, count_ones(&words, 0, 1, &mut part(2, 0)), "`count` must have 1 element but has 0");
        let message = "`scratch` needs 3 elements but has 2";
        refused!(gpu, positions_into(&words, 0, 1, &mut output, &mut count, &mut part(16, 2)), message);

        let (huge, mut narrow) = (slice_at::<u8>(1 << 50, 1 << 30), slice_at::<u32>(0, 0));
        let message = "positions in a view of 4294967297 bits do not fit a 32-bit integer";
        refused!(
            gpu,
            positions_into(&huge, 0, (1 << 32) + 1, &mut narrow, &mut count, &mut scratch),
            message
        );
        let message = "positions in a view of 2147483649 bits do not fit a signed 32-bit integer";
        let mut signed = slice_at::<i32>(0, 0);
        refused!(
            gpu,
            positions_into(&huge, 0, (1 << 31) + 1, &mut signed, &mut count, &mut scratch),
            message
        );
    });
}

#[test]
fn empty_buffers_are_fine() {
    let gpu = Gpu::open();
    let [mut empty, source] =
        [DeviceBuffer::<u32>::zeroed(0).unwrap(), DeviceBuffer::from_slice(&[]).unwrap()];
    run!(gpu, brev_each(&mut empty));
    run!(gpu, ctz_each_into(&source, &mut empty));
    run!(gpu, permute(&mut empty));
    run!(gpu, permute_into(&source, &mut empty));
    run!(gpu, permute_rows_into(&source, &mut empty, 3));
    run!(gpu, permute_chunks_into(&source, &mut empty, 8));
    run!(gpu, permute_strided(&mut empty, 8, 9));
    // An empty slice needs no alignment.
    run!(gpu, brev_each(&mut slice_at::<u32>(1, 0)));
    let mut count = DeviceBuffer::from_slice(&[7]).unwrap();
    run!(gpu, count_ones(&source, 0, 0, &mut count));
    assert_eq!(count.as_host_vec().unwrap(), [0]);
    let (mut count, mut scratch) =
        (DeviceBuffer::from_slice(&[7]).unwrap(), DeviceBuffer::zeroed(0).unwrap());
    run!(gpu, positions_into(&source, 0, 0, &mut empty, &mut count, &mut scratch));
    assert_eq!(count.as_host_vec().unwrap(), [0]);
}

#[test]
fn no_context() {
    let _gpu = Gpu::open();
    // A context is current per thread, and a new thread has none.
    let error = std::thread::spawn(|| Kernels::load().unwrap_err()).join().unwrap();
    assert!(matches!(error, Error::Driver { code: 201, .. }), "{error:?}");
    assert!(error.to_string().contains("no CUDA context is current"), "{error}");
}

#[test]
fn text_that_is_not_ptx_is_not_blamed_on_the_gpu() {
    let _gpu = Gpu::open();
    let message =
        bitrev_cuda::internals::Module::load(".version 7.0\n.target sm_75\nhello").unwrap_err().to_string();
    assert!(message.contains("cannot compile the PTX\n") && !message.contains("or later"), "{message}");
}

#[test]
fn driver_codes_have_the_meaning_that_nvidias_header_gives_them() {
    use bitrev_cuda::cust::sys::CUresult::*;
    let causes = [
        (CUDA_ERROR_INVALID_VALUE, "argument is invalid"),
        (CUDA_ERROR_OUT_OF_MEMORY, "out of memory"),
        (CUDA_ERROR_NOT_INITIALIZED, "no CUDA context"),
        (CUDA_ERROR_DEINITIALIZED, "context has been destroyed"),
        (CUDA_ERROR_CONTEXT_IS_DESTROYED, "context has been destroyed"),
        (CUDA_ERROR_STUB_LIBRARY, "stub library"),
        (CUDA_ERROR_NO_DEVICE, "no CUDA device"),
        (CUDA_ERROR_NO_BINARY_FOR_GPU, "sm_75 or later"),
        (CUDA_ERROR_INVALID_PTX, "cannot compile the PTX"),
        (CUDA_ERROR_JIT_COMPILER_NOT_FOUND, "compiler library is missing"),
        (CUDA_ERROR_UNSUPPORTED_PTX_VERSION, "too old"),
        (CUDA_ERROR_INVALID_HANDLE, "another context"),
        (CUDA_ERROR_ILLEGAL_ADDRESS, "illegal address"),
        (CUDA_ERROR_ILLEGAL_INSTRUCTION, "cannot run"),
        (CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned address"),
        (CUDA_ERROR_LAUNCH_FAILED, "trapped"),
        (CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, "do not match"),
        (CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE, "do not match"),
    ];
    for (code, cause) in causes {
        let message = bitrev_cuda::internals::driver_error("cuInit", code as u32).to_string();
        assert!(message.contains(cause), "{code:?}: {message}");
    }
}

#[test]
fn kernels_and_errors_cross_threads() {
    fn shareable<T: Send + Sync>(_: &T) {}
    shareable(&Gpu::open().kernels);
    let error = bitrev_cuda::internals::driver_error("cuInit", 12_345);
    shareable(&error);
    assert_eq!(error.to_string(), "cuInit gave error 12345: see `CUresult` in NVIDIA's driver API manual");
}
