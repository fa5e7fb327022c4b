//! Runs every bulk operation over some bytes and compares with the oracle.

use anyhow::Result;
use bitrev_conformance::{Int, for_each_int, oracle};

use super::backend::{Backend, View, complement};
use super::report::{Report, Verdict};
use crate::operation::{Each, Element, Operation, Permute};

const PERMUTATIONS: [Permute; 4] =
    [Permute::Whole, Permute::Into, Permute::Rows { width: 3 }, Permute::Chunks { len: 64 }];
/// Not a whole byte, so that the view's edge is inside one.
const VIEW_OFFSET: usize = 3;

struct Run<'a> {
    backends: &'a [Backend<'a>],
    bytes: &'a [u8],
    file_offset: Option<u64>,
    report: &'a mut Report,
}

/// `bytes` is not empty. `file_offset` says where it lies in the user's file, if it is from there.
pub fn run(
    backends: &[Backend<'_>],
    bytes: &[u8],
    file_offset: Option<u64>,
    report: &mut Report,
) -> Result<()> {
    let mut run = Run { backends, bytes, file_offset, report };
    for operation in Each::ALL {
        for_each_int!(T in [u8, u16, u32, u64, u128] => run.map::<T>(operation)?);
    }
    for operation in PERMUTATIONS {
        for_each_int!(T in [u16, u32, u64, u128, [u128; 2]] => run.map::<T>(operation)?);
    }
    run.bitmap()
}

impl Run<'_> {
    fn record(&mut self, backend: Backend<'_>, operation: &str, verdict: Verdict) {
        match self.file_offset {
            None => self.report.add(backend.name(), operation, verdict),
            Some(offset) => {
                let verdict = verdict.map_err(|what| format!("in the piece from byte {offset}, {what}"));
                self.report.add(backend.name(), &format!("{operation} on the file"), verdict);
            }
        }
    }

    /// The bytes are padded with zeros to a length that the operation takes.
    fn map<T: Element>(&mut self, operation: impl Operation<T>) -> Result<()> {
        let mut source: Vec<T> = bytemuck::pod_collect_to_vec(self.bytes);
        source.resize(operation.round_up(source.len()), T::default());
        let expected: Vec<T> = (0..source.len()).map(|index| operation.expected(&source, index).1).collect();
        for &backend in self.backends {
            let mut actual = if operation.is_in_place() {
                source.clone()
            } else {
                expected.iter().copied().map(complement).collect()
            };
            backend.map(operation, &source, &mut actual)?;
            let verdict = compare(&expected, &actual, |index| {
                let from = operation.expected(&source, index).0;
                format!("input {:#x?} at {from}", source[from])
            });
            self.record(backend, operation.name(), verdict);
        }
        Ok(())
    }

    fn bitmap(&mut self) -> Result<()> {
        let view = View { bytes: self.bytes, offset: VIEW_OFFSET, len: self.bytes.len() * 8 - VIEW_OFFSET };
        let expected: Vec<u32> =
            oracle::positions(view.bytes, view.offset, view.len).map(|at| at as u32).collect();
        for &backend in self.backends {
            let verdict = compare_count(view, expected.len(), backend.count_ones(view)?);
            self.record(backend, "count_ones", verdict);
            for verdict in for_each_int!(P in [u32, u64] => positions::<P>(backend, view, &expected)?) {
                self.record(backend, "positions_into", verdict);
            }
        }
        Ok(())
    }
}

fn positions<P>(backend: Backend<'_>, view: View<'_>, positions: &[u32]) -> Result<Verdict>
where
    P: Element + Int + bitrev::Position + bitrev_cuda::Position,
{
    // One more element shows a write past the count.
    let untouched = P::from_bits(u128::MAX);
    let expected: Vec<P> = positions.iter().map(|&at| P::from_bits(at.into())).chain([untouched]).collect();
    let mut actual = vec![untouched; expected.len()];
    let count = backend.positions(view, &mut actual)?;
    let listed = compare(&expected, &actual, |_| format!("input {} bits from bit {}", view.len, view.offset));
    Ok(listed.and(compare_count(view, positions.len(), count)))
}

fn compare<T: Element>(expected: &[T], actual: &[T], input: impl Fn(usize) -> String) -> Verdict {
    let Some(index) = expected.iter().zip(actual).position(|(right, given)| right != given) else {
        return Ok(expected.len() as u64);
    };
    let (name, input) = (std::any::type_name::<T>(), input(index));
    let what = format!(
        "{name} element {index}: {input}, expected {:#x?}, actual {:#x?}",
        expected[index], actual[index]
    );
    // `{:#x?}` spreads an array over several lines.
    Err(what.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// Each bit is a case.
fn compare_count(view: View<'_>, expected: usize, actual: u64) -> Verdict {
    if expected as u64 == actual {
        return Ok(view.len as u64);
    }
    Err(format!(
        "input {} bits from bit {}, expected a count of {expected}, actual {actual}",
        view.len, view.offset
    ))
}
