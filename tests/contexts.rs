//! `Kernels` beside contexts that come and go. One test has the process to itself, so that it can destroy the
//! primary context.

use bitrev_cuda::cust::context::legacy::{Context as OwnContext, ContextFlags};
use bitrev_cuda::cust::prelude::*;
use bitrev_cuda::internals::Module;
use bitrev_cuda::{Error, Kernels, cust, raw};
use bitrev_driver::{Backend, map_modules, take_failure};

/// One function with errors of both kinds.
fn reverse_one(kernels: &Kernels) -> Result<u8, Error> {
    let (stream, mut data) = (Stream::new(StreamFlags::DEFAULT, None)?, DeviceBuffer::from_slice(&[1_u8])?);
    // SAFETY: `data` outlives the wait.
    unsafe { kernels.brev_each(&stream, &mut data)? };
    stream.synchronize()?;
    Ok(data.as_host_vec()?[0])
}

/// No driver call has failed, and the emulator, which alone can tell, holds this many modules.
#[track_caller]
fn assert_loaded(modules: usize) {
    assert_eq!(take_failure(), None);
    let on_emulator = bitrev_driver::backend().unwrap() == Backend::Emulator;
    assert_eq!(map_modules(|_| ()).len(), if on_emulator { modules } else { 0 });
}

fn load_both() -> (Kernels, raw::Kernels) {
    (Kernels::load().unwrap(), raw::Kernels::load().unwrap())
}

#[test]
fn a_context_has_one_module_which_goes_when_it_does() {
    let primary = cust::quick_init().unwrap();
    let own_context =
        || OwnContext::create_and_push(ContextFlags::SCHED_AUTO, Device::get_device(0).unwrap()).unwrap();

    // While another context is current, and on a thread that has none.
    let (first, second, other) = (load_both(), load_both(), own_context());
    let of_other = Kernels::load().unwrap();
    assert_loaded(2);
    drop(first);
    std::thread::spawn(|| drop(second)).join().unwrap();
    assert_loaded(2);
    assert_eq!(reverse_one(&of_other), Ok(0x80));

    // After its context, whose successor may have the same handles and addresses.
    let stale = load_both();
    drop(other);
    let (successor, fresh) = (own_context(), load_both());
    drop((of_other, stale));
    assert_loaded(2);
    assert_eq!(reverse_one(&fresh.0), Ok(0x80));
    drop((successor, fresh));
    assert_loaded(1);

    // The primary context stays current when it is destroyed, and keeps its handle when it is made again.
    let (early, late) = (load_both(), load_both());
    let mut module = Module::load(bitrev_cuda::PTX).unwrap();
    drop(primary);
    assert!(matches!(module.look_up("bitrev_brev_each_u8"), Err(Error::Driver { code: 709, .. })));
    assert!(matches!(Kernels::load(), Err(Error::Driver { code: 709, .. })));
    // SAFETY: the driver refuses the call, and the context's memory has gone.
    let launched =
        unsafe { early.1.brev_each(raw::Stream::new(std::ptr::null_mut()), raw::Slice::<u8>::new(256, 1)) };
    assert!(matches!(launched, Err(Error::Driver { code: 709, .. })), "{launched:?}");
    assert!(matches!(reverse_one(&early.0), Err(Error::Driver { call: "cust", code: 709, .. })));
    take_failure();
    drop(early);
    let (_primary, fresh) = (cust::quick_init().unwrap(), load_both());
    drop(late);
    assert_loaded(1);
    assert_eq!(reverse_one(&fresh.0), Ok(0x80));
}
