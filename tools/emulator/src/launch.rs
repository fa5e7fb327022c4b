//! Runs a grid of blocks, one block at a time.

use std::array;
use std::cmp::Ordering;

use thiserror::Error;

use crate::collective::tally;
use crate::fault::LaneProblem;
use crate::instruction::{Action, Preset};
use crate::kernel::{MAX_BLOCK_THREADS, MAX_SHARED_BYTES};
use crate::owners::Owners;
use crate::shared::SharedMemory;
use crate::warp::{Block, Stop, Warp, first_of};
use crate::{Fault, Kernel, Memory, Problem, Traffic, WARP, mask_of};

const MAX_BLOCK: [u32; 3] = [1024, 1024, 64];
const MAX_GRID: [u32; 3] = [i32::MAX as u32, 65_535, 65_535];

/// A kernel launch.
#[derive(Clone, Debug)]
pub struct Launch {
    /// Blocks along each axis.
    pub grid: [u32; 3],
    /// Threads of a block along each axis.
    pub block: [u32; 3],
    /// Bytes of dynamic shared memory per block.
    pub shared_bytes: u32,
    /// The bytes of each parameter.
    pub parameters: Vec<Vec<u8>>,
    /// Warp instructions after which a block counts as endless.
    pub step_limit: u64,
    /// If set, only this many blocks run, spread from the first to the last.
    pub sampled_blocks: Option<u64>,
}

/// Why a launch failed.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum LaunchError {
    /// No GPU would accept the grid, the block or the parameters.
    #[error("kernel {kernel} cannot be launched: {reason}")]
    Invalid {
        /// The entry point.
        kernel: String,
        /// The rule that the launch breaks.
        reason: String,
    },
    /// A thread did something wrong.
    #[error(transparent)]
    Fault(Box<Fault>),
}

impl Launch {
    /// A launch of every block, with a limit far above what this project's kernels need.
    pub fn new(grid: [u32; 3], block: [u32; 3], parameters: Vec<Vec<u8>>) -> Self {
        Self { grid, block, shared_bytes: 0, parameters, step_limit: 1 << 24, sampled_blocks: None }
    }

    /// Runs `kernel` to its end, or to the first fault.
    pub fn run(&self, kernel: &Kernel, global: &mut Memory) -> Result<Traffic, LaunchError> {
        let dynamic = kernel.shared_end()..kernel.shared_end() + u64::from(self.shared_bytes);
        if let Some(reason) = self.why_invalid(kernel, dynamic.end) {
            return Err(LaunchError::Invalid { kernel: kernel.name.clone(), reason });
        }
        let threads = volume(self.block) as usize;
        let placement = global.place(&kernel.variables);
        let mut warps: Vec<_> =
            (0..threads).step_by(WARP).map(|first| self.warp(kernel, &placement.addresses, first)).collect();
        let variables = [&kernel.shared[..], &[dynamic]].concat();
        let runs = self.sampled_blocks.map_or(volume(self.grid), |sampled| sampled.min(volume(self.grid)));
        let index_of = |run: u64| {
            let number = u128::from(run) * u128::from(volume(self.grid) - 1) / u128::from(runs - 1).max(1);
            coordinates(number as u64, self.grid)
        };
        let mut block = Block {
            index_of: &index_of,
            owners: Owners::default(),
            kernel,
            parameters: &self.parameters,
            global,
            variables: &placement,
            shared: SharedMemory::new(&variables),
            traffic: Traffic::default(),
            steps: 0,
            step_limit: self.step_limit,
        };

        for run in 0..runs {
            let index = index_of(run);
            run_block(&mut block, &mut warps, index).map_err(|(thread, at, problem)| {
                LaunchError::Fault(Box::new(Fault {
                    kernel: kernel.name.clone(),
                    block: index,
                    thread: coordinates(thread as u64, self.block),
                    line: kernel.code[at].line,
                    problem,
                }))
            })?;
        }
        Ok(block.traffic)
    }

    fn why_invalid(&self, kernel: &Kernel, shared_bytes: u64) -> Option<String> {
        let fits =
            |shape: [u32; 3], limits: [u32; 3]| (0..3).all(|axis| (1..=limits[axis]).contains(&shape[axis]));
        let (Self { grid, block, .. }, declared) = (self, &kernel.parameter_sizes);
        let given: Vec<_> = self.parameters.iter().map(Vec::len).collect();
        Some(if !fits(*grid, MAX_GRID) {
            format!("no GPU has a grid of {grid:?}")
        } else if !fits(*block, MAX_BLOCK) || volume(*block) > MAX_BLOCK_THREADS {
            format!("no GPU has a block of {block:?}")
        } else if let Some(most) = kernel.max_threads.filter(|&most| volume(*block) > most) {
            format!(
                "the block has {} threads, and its `.maxntid` or `.reqntid` allows {most}",
                volume(*block)
            )
        } else if shared_bytes > MAX_SHARED_BYTES {
            format!("it needs {shared_bytes} bytes of shared memory, and a block has {MAX_SHARED_BYTES}")
        } else if given != *declared {
            format!("it takes parameters of {declared:?} bytes, but was given {given:?}")
        } else {
            return None;
        })
    }

    /// A warp with the registers that are the same in every block.
    fn warp<'a>(&self, kernel: &'a Kernel, variables: &[u64], first_thread: usize) -> Warp<'a> {
        let mut warp = Warp::new(kernel, first_thread, volume(self.block) as usize);
        for (register, preset) in warp.registers.iter_mut().zip(&kernel.registers) {
            *register = array::from_fn(|lane| match *preset {
                // Not zero, so that a kernel cannot rely on it.
                Preset::Nothing | Preset::Block(_) => 0xa5a5_a5a5_a5a5_a5a5,
                Preset::Literal(value) => value,
                Preset::Thread(axis) => coordinates((first_thread + lane) as u64, self.block)[axis].into(),
                Preset::BlockSize(axis) => self.block[axis].into(),
                Preset::GridSize(axis) => self.grid[axis].into(),
                Preset::Global(index) => variables[index],
                Preset::Lane => lane as u64,
                Preset::LaneMask { below, own, above } => mask_of(|other| match other.cmp(&lane) {
                    Ordering::Less => below,
                    Ordering::Equal => own,
                    Ordering::Greater => above,
                })
                .into(),
                Preset::Warp => (first_thread / WARP) as u64,
                Preset::DynamicSharedBytes => self.shared_bytes.into(),
                Preset::DynamicShared => kernel.shared_end(),
            });
        }
        warp
    }
}

/// Fails with the thread, the instruction and the problem.
fn run_block(
    block: &mut Block<'_>,
    warps: &mut [Warp<'_>],
    index: [u32; 3],
) -> Result<(), (usize, usize, Problem)> {
    let blame =
        |warp: &Warp<'_>, Stop(at, LaneProblem(lane, problem))| (warp.first_thread + lane, at, problem);
    for (register, preset) in block.kernel.registers.iter().enumerate() {
        if let Preset::Block(axis) = *preset {
            warps.iter_mut().for_each(|warp| warp.registers[register] = [index[axis].into(); WARP]);
        }
    }
    warps.iter_mut().for_each(|warp| warp.local.start_block());
    block.shared.start_block();
    block.owners.start_block();
    block.steps = 0;

    let mut start = 0;
    loop {
        warps.iter_mut().for_each(|warp| warp.resume(start));
        while warps.iter().any(Warp::is_ready) {
            for warp in warps.iter_mut() {
                warp.run(block).map_err(|stop| blame(warp, stop))?;
            }
        }
        let Some((warp, barrier)) = warps.iter().find_map(|warp| Some((warp, *warp.waiting.all().first()?)))
        else {
            return Ok(());
        };
        let whole = |warp: &Warp<'_>| matches!(*warp.waiting.all(), [all] if all.at == barrier.at && all.mask == warp.threads);
        if !warps.iter().all(whole) {
            return Err(blame(warp, Stop(barrier.at, first_of(barrier.mask, Problem::PartialBarrier))));
        }
        if let Action::Barrier(Some(vote)) = block.kernel.code[barrier.at].action {
            tally(warps, vote);
        }
        block.shared.pass_barrier();
        start = barrier.at + 1;
    }
}

fn volume(shape: [u32; 3]) -> u64 {
    shape.into_iter().map(u64::from).product()
}

fn coordinates(mut number: u64, shape: [u32; 3]) -> [u32; 3] {
    shape.map(|extent| {
        let coordinate = number % u64::from(extent);
        number /= u64::from(extent);
        coordinate as u32
    })
}
