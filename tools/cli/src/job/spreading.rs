//! Pads, scales and permutes on the device, as a low-degree extension starts.

use anyhow::Result;
use bitrev_check_kernels::fusion::{self, MODULUS, Pad, Scale, Spread};
use bitrev_conformance::oracle;
use bytemuck::cast_slice;
use rayon::prelude::*;

use super::Verdict;
use super::buffer::Buffer;
use crate::device::{Device, Processor, pointer};

const VECTOR_LEN: usize = 4;

#[derive(Clone, Copy)]
pub enum Launches {
    /// One kernel, with `Tiles`.
    Fused,
    /// Two kernels, and then the product's `permute`.
    Apart,
}

/// Coefficients, their factors, and room for twice as many results. So it moves the bytes of a copy of those.
pub struct Spreading<'a> {
    device: &'a Device,
    coefficients: &'a [u32],
    factors: Vec<u32>,
    inputs: [Buffer<'a>; 2],
    destination: Buffer<'a>,
}

impl<'a> Spreading<'a> {
    /// The first half of `random`, which is a power of two and at least eight, gives the coefficients.
    pub fn new(device: &'a Device, random: &'a [u32]) -> Result<Self> {
        let (coefficients, rest) = random.split_at(random.len() / 2);
        let factors: Vec<_> = rest.iter().map(|factor| factor % MODULUS).collect();
        let upload = |values: &[u32]| Buffer::holding(Processor::Device(device), cast_slice(values), 0);
        let inputs = [upload(coefficients)?, upload(&factors)?];
        let destination = Buffer::unwritten(Processor::Device(device), size_of_val(random), 0)?;
        Ok(Self { device, coefficients, factors, inputs, destination })
    }

    /// Runs the job afresh, and checks each result by plain remainders.
    pub fn check(&mut self, launches: Launches) -> Result<Verdict> {
        self.destination.erase()?;
        self.start(launches)?;
        let (len, modulus) = (2 * self.coefficients.len(), u64::from(MODULUS));
        let (coefficients, factors) = (self.coefficients, &self.factors);
        let is_wrong = |&(place, &actual): &(usize, &u32)| {
            let index = oracle::permuted_index(place, len);
            let product =
                factors.get(index).map_or(0, |&factor| u64::from(coefficients[index]) * u64::from(factor));
            actual >= MODULUS || (u64::from(actual) << 32) % modulus != product % modulus
        };
        Ok(self.destination.read(len * size_of::<u32>())?.and_then(|bytes| {
            match cast_slice(bytes).par_iter().enumerate().find_first(is_wrong) {
                Some((place, actual)) => Err(format!("element {place} is wrong: {actual:#x}")),
                None => Ok(len as u64),
            }
        }))
    }

    /// Enqueues the job.
    pub fn start(&mut self, launches: Launches) -> Result<()> {
        let (device, len) = (self.device, self.coefficients.len());
        let [source, factors] = self.inputs.each_ref().map(|input| pointer(&input.on_device::<u32>(len)));
        let mut results = self.destination.on_device::<u32>(2 * len);
        let (destination, vectors) = (pointer(&results), (len / VECTOR_LEN) as u64);
        // SAFETY: the buffers are aligned and have these lengths, and freeing them waits for the work.
        unsafe {
            match launches {
                Launches::Fused => device.launch(
                    fusion::fused_spread,
                    Spread { source, factors, destination, len, bits: results.len().ilog2() },
                ),
                Launches::Apart => {
                    device.launch(
                        fusion::apart_pad,
                        Pad { source, destination, vectors, padded_vectors: 2 * vectors },
                    )?;
                    device.launch(fusion::apart_scale, Scale { data: destination, factors, vectors })?;
                    Ok(device.kernels()?.permute(&device.stream, &mut results)?)
                }
            }
        }
    }
}
