//! Every method enqueues on the stream that it is given and nowhere else, from any thread, and can be captured.

mod support;

use std::ptr::null_mut;
use std::thread;

use bitrev_cuda::cust::context::legacy::{Context as OwnContext, ContextFlags};
use bitrev_cuda::cust::prelude::*;
use bitrev_cuda::cust::sys::{self, CUresult::CUDA_SUCCESS};
use bitrev_cuda::{Batch, Error, Kernels};
use bitrev_driver::{Backend, take_streams};
use support::{Gpu, Placed, random, slice_at};

const LEN: usize = 512;

/// Calls a method on the memory at an address, which is room for an input, an output, a count and scratch.
type Call = unsafe fn(&Kernels, &Stream, u64) -> Result<(), Error>;

macro_rules! calls {
    (|$input:ident, $output:ident, $count:ident, $scratch:ident| $($method:ident($($argument:expr),+);)+) => {
        [$((stringify!($method($($argument),+)), |kernels, stream, address| {
            let part = |index: u64, len| slice_at::<u64>(address + index * 8 * LEN as u64, len);
            #[allow(unused_variables)]
            let ($input, $output, $count, $scratch) = (&part(0, LEN), &mut part(1, LEN), &mut part(2, 1), &mut part(3, LEN));
            // SAFETY: the caller keeps the memory until the work has finished.
            unsafe { kernels.$method(stream, $($argument),+) }
        })),+]
    };
}

/// Each method, and each way in which one does its work by a copy or a fill.
const CALLS: &[(&str, Call)] = &calls! { |input, output, count, scratch|
    brev_each(output);
    ctz_each(output);
    brev_each_into(input, output);
    ctz_each_into(input, output);
    permute(output);
    permute_into(input, output);
    permute_rows(output, 4);
    permute_rows_into(input, output, 4);
    permute_chunks(output, 16);
    permute_chunks_into(input, output, 16);
    permute_chunks_into(input, output, 2);
    permute_strided(output, 16, 32);
    permute_batch(input, output, Batch::new(64).source_len(20).count(3));
    count_ones(input, 3, 500, count);
    count_ones(input, 3, 0, count);
    positions_into(input, 3, 500, output, count, scratch);
    positions_into(input, 3, 0, output, count, scratch);
    filter_into(input, 3, input, output, count, scratch);
};

/// Gives `run` each call and its memory. The result must be that of a plain call.
fn for_each_call(gpu: &Gpu, run: impl Fn(&str, Call, &Placed<u64>)) {
    let before = random::<u64>(4 * LEN, 1);
    for &(name, call) in CALLS {
        let [plain, tried] = [(); 2].map(|()| Placed::new(&before, 0));
        // SAFETY: `run` waits for the work.
        gpu.run(|kernels, stream| unsafe { call(kernels, stream, address(&plain)) });
        // The uploads are on the default stream, for which a non-blocking one does not wait.
        gpu.stream.synchronize().unwrap();
        run(name, call, &tried);
        assert!(plain.read() != before && tried.read() == plain.read(), "{name}");
    }
}

fn address(memory: &Placed<u64>) -> u64 {
    memory.slice.as_device_ptr().as_raw()
}

fn current_context() -> usize {
    let mut context = null_mut();
    // SAFETY: the call writes one handle.
    assert_eq!(unsafe { sys::cuCtxGetCurrent(&mut context) }, CUDA_SUCCESS);
    context.addr()
}

#[test]
fn a_second_thread_launches_on_a_non_blocking_stream_and_keeps_its_context() {
    let gpu = Gpu::open();
    let stream = Stream::new(StreamFlags::NON_BLOCKING, None).unwrap();
    // Only the emulator records streams.
    let on_emulator = bitrev_driver::backend() == Ok(Backend::Emulator);
    let right_streams = Vec::from_iter(on_emulator.then(|| stream.as_inner().addr()));
    for has_another_context in [false, true] {
        for_each_call(&gpu, |name, call, memory| {
            let (kernels, address) = (&gpu.kernels, address(memory));
            let on_thread = || {
                let create =
                    || OwnContext::create_and_push(ContextFlags::SCHED_AUTO, Device::get_device(0).unwrap());
                let (_other, context) = (has_another_context.then(|| create().unwrap()), current_context());
                // SAFETY: the memory outlives the wait below.
                unsafe { call(kernels, &stream, address) }.unwrap();
                assert_eq!((current_context(), &take_streams()), (context, &right_streams), "{name}");
            };
            thread::scope(|scope| scope.spawn(on_thread).join().unwrap());
            stream.synchronize().unwrap();
        });
    }
}

#[test]
fn a_graph_outlives_the_kernels_that_it_captured() {
    /// Its own context, in which no other value keeps the kernels loaded.
    fn replayed(call: Call, before: &[u64]) -> Vec<u64> {
        let _context =
            OwnContext::create_and_push(ContextFlags::SCHED_AUTO, Device::get_device(0).unwrap()).unwrap();
        let (kernels, memory) = (Kernels::load().unwrap(), Placed::new(before, 0));
        let stream = Stream::new(StreamFlags::NON_BLOCKING, None).unwrap();
        let (handle, mut graph, mut executable) = (stream.as_inner(), null_mut(), null_mut());
        // SAFETY: the handles are valid, and the memory outlives the wait.
        unsafe {
            let mode = sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
            assert_eq!(sys::cuStreamBeginCapture_v2(handle, mode), CUDA_SUCCESS);
            call(&kernels, &stream, address(&memory)).unwrap();
            assert_eq!(sys::cuStreamEndCapture(handle, &mut graph), CUDA_SUCCESS);
            drop(kernels);
            assert!(memory.read() == before, "work ran during the capture");
            assert_eq!(sys::cuGraphInstantiateWithFlags(&mut executable, graph, 0), CUDA_SUCCESS);
            assert_eq!(sys::cuGraphLaunch(executable, handle), CUDA_SUCCESS);
            stream.synchronize().unwrap();
            assert_eq!([sys::cuGraphExecDestroy(executable), sys::cuGraphDestroy(graph)], [CUDA_SUCCESS; 2]);
        }
        memory.read()
    }
    for_each_call(&Gpu::open(), |_, call, memory| {
        use bitrev_cuda::cust::memory::CopyDestination;
        { memory.slice }.copy_from(&replayed(call, &memory.read())).unwrap();
    });
}

#[test]
fn a_stream_of_another_context_is_refused() {
    let (gpu, memory) = (Gpu::open(), Placed::new(&[0; 4 * LEN], 0));
    let other =
        OwnContext::create_and_push(ContextFlags::SCHED_AUTO, Device::get_device(0).unwrap()).unwrap();
    let stream = Stream::new(StreamFlags::DEFAULT, None).unwrap();
    // SAFETY: the driver refuses the launch.
    let launch = || unsafe { CALLS[0].1(&gpu.kernels, &stream, address(&memory)) };
    assert!(matches!(launch(), Err(Error::Driver { code: 400, .. })));
    // A real driver would follow a handle that dangles.
    if bitrev_driver::backend() == Ok(Backend::Emulator) {
        drop(other);
        assert!(matches!(launch(), Err(Error::Driver { code: 400, .. })));
    }
}
