//! Times the CPU with a clock and a GPU with events, and counts what the emulator does.

use std::time::Instant;

use anyhow::Result;
use cust::event::{Event, EventFlags};

use crate::device::{Device, Processor};

const CPU_ROUNDS: usize = 5;
const GPU_ROUNDS: usize = 21;
/// Calls between two events, so that the time to enqueue the first weighs little.
const CALLS: u32 = 5;
const SECTOR_BYTES: usize = 32;

#[derive(Clone, Copy)]
pub enum Meter<'a> {
    Clock,
    Events(&'a Device),
    Counts,
}

#[derive(Clone, Copy)]
pub enum Turn {
    Work,
    Copy,
}

impl<'a> Meter<'a> {
    pub fn of(processor: Processor<'a>) -> Self {
        match processor {
            Processor::Cpu => Self::Clock,
            Processor::Device(device) if device.is_emulator => Self::Counts,
            Processor::Device(device) => Self::Events(device),
        }
    }

    pub fn title(self) -> &'a str {
        match self {
            Self::Clock => "CPU, one thread",
            Self::Events(device) => &device.name,
            Self::Counts => {
                "emulator, which counts warp instructions and 32-byte sectors, and measures no time"
            }
        }
    }

    pub fn columns(self) -> &'static str {
        match self {
            Self::Counts => "instructions / KiB  sectors / copy  bytes / access  worst bank conflict",
            _ => "median ms   copy ms   speed of copy",
        }
    }

    /// The figures of work that has just run once, beside a copy of `bytes` bytes.
    pub fn measure(self, bytes: usize, mut start: impl FnMut(Turn) -> Result<()>) -> Result<String> {
        match self {
            Self::Clock => race(CPU_ROUNDS, |turn| {
                let before = Instant::now();
                start(turn).map(|()| before.elapsed().as_secs_f64() * 1e3)
            }),
            Self::Events(Device { stream, .. }) => race(GPU_ROUNDS, |turn| {
                let (before, after) = (Event::new(EventFlags::DEFAULT)?, Event::new(EventFlags::DEFAULT)?);
                before.record(stream)?;
                (0..CALLS).try_for_each(|_| start(turn))?;
                after.record(stream)?;
                after.synchronize()?;
                Ok(f64::from(after.elapsed_time_f32(&before)?) / f64::from(CALLS))
            }),
            Self::Counts => {
                let traffic = bitrev_driver::take_traffic();
                Ok(format!(
                    "{:>18.0}{:>16.3}{:>16.0}{:>17}-way",
                    traffic.instructions as f64 * 1024.0 / bytes as f64,
                    traffic.sectors() as f64 / (2 * bytes).div_ceil(SECTOR_BYTES) as f64,
                    traffic.bytes_per_access(),
                    traffic.worst_conflict.max(1),
                ))
            }
        }
    }
}

/// The work and the copy alternate, after a warm-up.
fn race(rounds: usize, mut milliseconds: impl FnMut(Turn) -> Result<f64>) -> Result<String> {
    let mut round = |_| Ok((milliseconds(Turn::Work)?, milliseconds(Turn::Copy)?));
    round(0)?;
    let (work, copy): (Vec<_>, Vec<_>) = (0..rounds).map(round).collect::<Result<_>>()?;
    let [work, copy] = [work, copy].map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[rounds / 2]
    });
    Ok(format!("{work:>9.3}{copy:>10.3}{:>15.0}%", 100.0 * copy / work))
}
