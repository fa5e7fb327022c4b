//! Times contenders in interleaved rounds, so that a change in the machine's speed hits them all alike.

mod report;

use std::time::{Duration, Instant};

use bitrev::internals::Level;
pub use report::{SCALING_BYTES, geometric_mean, print_scaling, summary};

const SAMPLE_TIME: Duration = Duration::from_millis(2);

/// One contender's work on the shared state.
pub type Contender<'a, S> = &'a mut dyn FnMut(&mut S);

/// Seconds per call, by contender and round.
pub struct Race(Vec<Vec<f64>>);

impl Race {
    /// Runs each contender once per round, starting each round with a different one.
    ///
    /// All work on the same `state`, so none gains from where its buffers happen to lie.
    pub fn run<S>(rounds: usize, state: &mut S, contenders: &mut [Contender<'_, S>]) -> Self {
        let calls: Vec<u32> = contenders.iter_mut().map(|work| calls_per_sample(state, work)).collect();
        let mut seconds = vec![Vec::with_capacity(rounds); contenders.len()];
        for round in 0..rounds {
            for turn in 0..contenders.len() {
                let index = (round + turn) % contenders.len();
                let elapsed = time(state, contenders[index], calls[index]);
                seconds[index].push(elapsed.as_secs_f64() / f64::from(calls[index]));
            }
        }
        Self(seconds)
    }

    /// The median seconds per call of a contender.
    pub fn seconds(&self, contender: usize) -> f64 {
        median(self.0[contender].clone())
    }

    /// How many times as fast `contender` was as `peer`: the median of the rounds' ratios.
    pub fn speedup(&self, contender: usize, peer: usize) -> f64 {
        median(self.0[contender].iter().zip(&self.0[peer]).map(|(own, other)| other / own).collect())
    }
}

/// The path that a command line names.
pub fn path_named(name: &str) -> Result<Level, String> {
    match Level::all().find(|&(known, _)| known == name) {
        Some((_, path)) => path.ok_or_else(|| "this processor lacks that path".to_owned()),
        None => Err(format!(
            "the paths are: {}",
            Level::all().map(|(name, _)| name).collect::<Vec<_>>().join(", ")
        )),
    }
}

/// Also serves as the warm-up.
fn calls_per_sample<S>(state: &mut S, work: Contender<'_, S>) -> u32 {
    let mut calls = 1;
    while time(state, work, calls) < SAMPLE_TIME {
        calls *= 2;
    }
    calls
}

fn time<S>(state: &mut S, work: Contender<'_, S>, calls: u32) -> Duration {
    let start = Instant::now();
    for _ in 0..calls {
        work(std::hint::black_box(state));
    }
    start.elapsed()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
