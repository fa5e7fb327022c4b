//! Runs the bulk jobs and records their results.

use anyhow::Result;

use super::cases::{self, MapCase};
use super::report::Report;
use crate::device::Processor;
use crate::job::{Map, Mapping, Method, Output, Route, Scan, Scanning, Verdict, inputs};

/// Where the inputs of some checks come from.
struct Run<'a> {
    processors: &'a [Processor<'a>],
    /// Follows a function's name.
    label: &'a str,
    /// Opens a failure's description.
    place: &'a str,
    report: &'a mut Report,
}

impl Run<'_> {
    fn map(&mut self, input: &[u8], case @ MapCase { map, shifts, route }: MapCase) -> Result<()> {
        for &processor in self.processors {
            if matches!(processor, Processor::Device(_)) || (map.runs_on_cpu() && route == Route::Api) {
                self.record_map(processor, case, || {
                    Mapping::new(processor, input, shifts)?.check(map, route)
                })?;
            }
        }
        Ok(())
    }

    fn record_map(
        &mut self,
        processor: Processor<'_>,
        case: MapCase,
        check: impl FnOnce() -> Result<Verdict>,
    ) -> Result<()> {
        let (function, place) = (case.map.function() + self.label, self.place);
        let described = || Ok(check()?.map_err(|what| format!("{place}{case}: {what}")));
        self.report.record(case.map.job(), &function, processor.name(), described)
    }

    fn scan(&mut self, bitmap: &[u8], scan @ Scan { offset, len, shift, .. }: Scan) -> Result<()> {
        let describe =
            |what| format!("{}{scan}, {len} bits from bit {offset} at alignment {shift}: {what}", self.place);
        self.processors.iter().try_for_each(|&processor| {
            let check = || Ok(Scanning::new(processor, bitmap, scan)?.check()?.map_err(describe));
            self.report.record(scan.job(), &format!("{}{}", scan.job(), self.label), processor.name(), check)
        })
    }
}

/// Shapes that between them reach every instruction of every kernel.
pub fn seeded(processors: &[Processor<'_>], report: &mut Report) -> Result<()> {
    let mut run = Run { processors, label: "", place: "", report };
    for case @ MapCase { map, .. } in cases::maps() {
        let input = match map.method {
            Method::Ctz => inputs::with_trailing_zeros(map.bytes(), map.element_bytes),
            _ => inputs::random(map.bytes()),
        };
        run.map(&input, case)?;
    }
    cases::scans().try_for_each(|(bitmap, scan)| run.scan(&bitmap, scan))
}

/// A piece of a file, which is not empty. It is padded with zeros to a length that each job takes.
pub fn piece(
    processors: &[Processor<'_>],
    bytes: &[u8],
    file_offset: u64,
    report: &mut Report,
) -> Result<()> {
    let place = &format!("in the piece from byte {file_offset}, ");
    let mut run = Run { processors, label: " on the file", place, report };
    for map in cases::file_maps(bytes.len()) {
        run.map(&[bytes, &vec![0; map.bytes() - bytes.len()]].concat(), MapCase::plain(map))?;
    }
    // Not a whole byte, so that the view's edge is inside one.
    let (offset, len) = (3, bytes.len() * 8 - 3);
    // One more element shows a write past the count.
    let outputs = [4, 8].map(|position_bytes| Some(Output { position_bytes, capacity: |count| count + 1 }));
    [None]
        .into_iter()
        .chain(outputs)
        .try_for_each(|output| run.scan(bytes, Scan { offset, len, shift: 0, output }))
}

/// Each job on that many MiB. Bytes as elements give the highest indices.
pub fn large(processor: Processor<'_>, mib: usize, report: &mut Report) -> Result<()> {
    let mut run = Run { processors: &[processor], label: &format!(" on {mib} MiB"), place: "", report };
    let input = inputs::random(mib << 20);
    let mut mapping = Mapping::new(processor, &input, [0; 2])?;
    for (method, into, element_bytes) in [
        (Method::Brev, false, 1),
        (Method::Ctz, true, 1),
        (Method::Permute, false, 1),
        (Method::Permute, true, 16),
        (Method::Rows { width: 31 }, false, 4),
        (Method::Rows { width: 1001 }, true, 8),
        (Method::Chunks { len: 1024 }, true, 1),
        (Method::Strided { len: 1 << 14, stride: (1 << 14) + 1 }, false, 4),
    ] {
        let map = Map::within(input.len(), method, into, element_bytes);
        run.record_map(processor, MapCase::plain(map), || mapping.check(map, Route::Api))?;
    }
    drop(mapping);
    run.scan(&input, Scan { offset: 3, len: 8 * input.len() - 5, shift: 0, output: None })?;
    let bitmap = inputs::with_density(input.len() / 8, 1.0);
    let output = Some(Output { position_bytes: 8, capacity: |count| count });
    run.scan(&bitmap, Scan { offset: 3, len: 8 * bitmap.len() - 5, shift: 0, output })?;
    run.report.note(format!("each job also ran on {mib} MiB, on {}", processor.name()));
    Ok(())
}
