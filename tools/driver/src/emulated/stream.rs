//! The emulator's streams and graphs. Work runs at once unless it is captured, so a stream orders nothing. But its
//! handle is checked as the driver checks it, and tests can ask which streams were given work.

use std::sync::Arc;

use super::context::{self, handle, in_context};
use super::state::{Device, Result, STREAMS_USED, Stream, Work, require};
use crate::handle::Handle;
use crate::status;

/// Null, `CU_STREAM_LEGACY` and `CU_STREAM_PER_THREAD` are streams of whichever context is current.
const LAST_DEFAULT: usize = 2;

pub fn create() -> Result<Handle> {
    let mut device = in_context()?;
    let stream = device.new_handle();
    device.streams.insert(stream, Stream { context: context::current(), captured: None });
    handle(stream)
}

pub fn destroy(stream: Handle) -> Result {
    in_context()?.streams.remove(&stream.addr()).map(drop).ok_or(status::INVALID_HANDLE)
}

/// What the stream is capturing, if it is alive and belongs to the current context.
fn capture_of(device: &mut Device, stream: Handle) -> Result<Option<&mut Vec<Work>>> {
    if stream.addr() <= LAST_DEFAULT {
        return Ok(None);
    }
    let stream = device.streams.get_mut(&stream.addr()).filter(|stream| stream.context == context::current());
    Ok(stream.ok_or(status::INVALID_HANDLE)?.captured.as_mut())
}

/// For the calls that are not captured here.
pub fn require_idle(stream: Handle) -> Result {
    require(capture_of(&mut *in_context()?, stream)?.is_none(), status::CAPTURE_UNSUPPORTED)
}

pub fn enqueue(stream: Handle, work: impl Fn() -> Result + Send + Sync + 'static) -> Result {
    let mut device = in_context()?;
    let capture = capture_of(&mut device, stream)?;
    STREAMS_USED.with_borrow_mut(|used| used.insert(stream.addr()));
    if let Some(captured) = capture {
        captured.push(Arc::new(work));
        return Ok(());
    }
    drop(device);
    work()
}

pub fn begin_capture(stream: Handle) -> Result {
    require_idle(stream)?;
    let mut device = in_context()?;
    device.streams.get_mut(&stream.addr()).ok_or(status::CAPTURE_UNSUPPORTED)?.captured = Some(Vec::new());
    Ok(())
}

pub fn end_capture(stream: Handle) -> Result<Handle> {
    let captured = in_context()?.streams.get_mut(&stream.addr()).and_then(|stream| stream.captured.take());
    new_graph(captured.ok_or(status::INVALID_VALUE)?)
}

fn new_graph(works: Vec<Work>) -> Result<Handle> {
    let mut device = in_context()?;
    let graph = device.new_handle();
    device.graphs.insert(graph, works);
    handle(graph)
}

fn works_of(graph: Handle) -> Result<Vec<Work>> {
    in_context()?.graphs.get(&graph.addr()).cloned().ok_or(status::INVALID_VALUE)
}

/// An executable graph is a copy.
pub fn instantiate(graph: Handle) -> Result<Handle> {
    new_graph(works_of(graph)?)
}

/// It fails if a kernel's module has been unloaded since the capture.
pub fn launch_graph(graph: Handle, stream: Handle) -> Result {
    works_of(graph)?.into_iter().try_for_each(|work| enqueue(stream, move || work()))
}

pub fn destroy_graph(graph: Handle) -> Result {
    in_context()?.graphs.remove(&graph.addr()).map(drop).ok_or(status::INVALID_VALUE)
}
