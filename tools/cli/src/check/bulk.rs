//! Runs the bulk jobs and records their results.

use anyhow::Result;

use super::cases::{self, MapCase};
use super::report::Report;
use crate::device::Processor;
use crate::job::{Map, Mapping, Method, Output, Route, Scan, Scanning, Verdict, inputs};

/// The most bytes of a file whose positions one call lists. A byte of ones gives 64 bytes of positions, and the emulator
/// needs several times that to check them.
const LISTED_BYTES: usize = 256 << 10;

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

    fn scan(
        &mut self,
        bitmap: &[u8],
        values: &[u8],
        scan @ Scan { offset, len, shift, .. }: Scan,
    ) -> Result<()> {
        let describe =
            |what| format!("{}{scan}, {len} bits from bit {offset} at alignment {shift}: {what}", self.place);
        let mut processors = self
            .processors
            .iter()
            .filter(|processor| scan.runs_on_cpu() || matches!(processor, Processor::Device(_)));
        processors.try_for_each(|&processor| {
            let check = || Ok(Scanning::new(processor, bitmap, values, scan)?.check()?.map_err(describe));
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
    cases::scans().try_for_each(|(bitmap, scan)| run.scan(&bitmap, &inputs::random(scan.value_bytes()), scan))
}

/// A user's permutation with `Tiles`, at every length from one element to 32 tiles or more.
pub fn tiles(device: Processor<'_>, report: &mut Report) -> Result<()> {
    for (element_bytes, most_bits) in [(4, 17), (8, 15), (16, 15), (32, 14)] {
        for bits in 0..=most_bits {
            let map = Map { method: Method::Permute, into: bits % 3 == 0, element_bytes, len: 1 << bits };
            let (input, case) = (inputs::random(map.bytes()), MapCase::plain(map));
            report.record("gpu::Tiles", "gpu::Tiles", device.name(), || {
                let verdict = Mapping::new(device, &input, [0; 2])?.check(map, Route::Tiles)?;
                Ok(verdict.map_err(|what| format!("{case}: {what}")))
            })?;
        }
    }
    Ok(())
}

/// A piece of a file, which is not empty. It is padded with zeros to a length that each job takes.
pub fn piece(
    processors: &[Processor<'_>],
    bytes: &[u8],
    file_offset: u64,
    report: &mut Report,
) -> Result<()> {
    let place = &piece_from(file_offset);
    let mut run = Run { processors, label: " on the file", place, report };
    for map in cases::file_maps(bytes.len()) {
        run.map(&[bytes, &vec![0; map.bytes() - bytes.len()]].concat(), MapCase::plain(map))?;
    }
    for output in [Output::Nothing].into_iter().chain([1, 4, 8, 48].map(Output::Values)) {
        run.scan(bytes, bytes, file_scan(bytes, output))?;
    }
    for (part, start) in bytes.chunks(LISTED_BYTES).zip((file_offset..).step_by(LISTED_BYTES)) {
        let place = &piece_from(start);
        let mut run = Run { place, report: &mut *run.report, ..run };
        for size in [4, 8] {
            run.scan(part, &[], file_scan(part, Output::Positions(size)))?;
        }
    }
    Ok(())
}

fn piece_from(file_offset: u64) -> String {
    format!("in the piece from byte {file_offset}, ")
}

fn file_scan(bytes: &[u8], output: Output) -> Scan {
    // The view's edge is inside a byte. A filter takes the same bytes as its values.
    let len = if let Output::Values(size) = output { bytes.len() / size } else { bytes.len() * 8 - 3 };
    // One more element shows a write past the count.
    Scan { capacity: |count| count + 1, ..Scan::plain(3, len, output) }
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
        (Method::Padded { len: input.len() / 2, source_len: input.len() / 4 + 4, width: 1 }, true, 1),
        (Method::Padded { len: 1 << 12, source_len: 1001, width: 3 }, true, 8),
        (Method::Strided { len: 1 << 14, stride: (1 << 14) + 1 }, false, 4),
    ] {
        let map = Map::within(input.len(), method, into, element_bytes);
        run.record_map(processor, MapCase::plain(map), || mapping.check(map, Route::Api))?;
    }
    drop(mapping);
    run.scan(&input, &[], Scan::plain(3, 8 * input.len() - 5, Output::Nothing))?;
    let bitmap = inputs::with_density(input.len() / 8, 1.0);
    for output in [Output::Positions(8), Output::Values(1)] {
        run.scan(&bitmap, &input, Scan::plain(3, 8 * bitmap.len() - 5, output))?;
    }
    let bitmap = inputs::with_density(input.len() / 256, 40.0);
    for size in [4, 32] {
        run.scan(&bitmap, &input, Scan::plain(3, 8 * bitmap.len() - 5, Output::Values(size)))?;
    }
    run.report.note(format!("each job also ran on {mib} MiB, on {}", processor.name()));
    Ok(())
}
