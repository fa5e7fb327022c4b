//! Finds a tone with a fixed-point FFT. `bitrev::permute_array` puts the samples in the order that the
//! butterflies need.

#![no_std]
#![no_main]

use core::f64::consts::PI;

use bitrev_conformance::inputs::Random;

const POINTS: usize = 256;
const SAMPLE_RATE_HZ: u32 = 8000;

/// Both parts are fractions of 2^15.
#[derive(Clone, Copy)]
struct Complex {
    re: i16,
    im: i16,
}

/// `exp(-2πik / POINTS)`, computed at compile time.
static TWIDDLES: [Complex; POINTS / 2] = {
    let mut twiddles = [Complex { re: 0, im: 0 }; POINTS / 2];
    let mut k = 0;
    while k < POINTS / 2 {
        let angle = 2.0 * PI * k as f64 / POINTS as f64;
        twiddles[k] = Complex { re: sine(PI / 2.0 - angle), im: sine(-angle) };
        k += 1;
    }
    twiddles
};

/// Taylor's series, since `core` has no sine.
const fn sine(angle: f64) -> i16 {
    let (mut sum, mut term, mut power) = (0.0, angle, 1.0);
    while power < 20.0 {
        sum += term;
        term *= -angle * angle / ((power + 1.0) * (power + 2.0));
        power += 2.0;
    }
    (sum * 32767.0) as i16
}

/// Radix 2, in place. Every stage halves its results so that none overflows, which divides the whole by `POINTS`.
fn fft(data: &mut [Complex; POINTS]) {
    bitrev::permute_array(data);
    for half in (0..POINTS.ilog2()).map(|stage| 1 << stage) {
        for block in data.chunks_exact_mut(2 * half) {
            let (evens, odds) = block.split_at_mut(half);
            let twiddles = TWIDDLES.iter().step_by(POINTS / 2 / half);
            for ((even, odd), twiddle) in evens.iter_mut().zip(odds).zip(twiddles) {
                let product = |a: i16, b: i16| i32::from(a) * i32::from(b);
                let re = (product(odd.re, twiddle.re) - product(odd.im, twiddle.im)) >> 15;
                let im = (product(odd.re, twiddle.im) + product(odd.im, twiddle.re)) >> 15;
                let mean = |a: i16, b: i32| ((i32::from(a) + b) >> 1) as i16;
                *odd = Complex { re: mean(even.re, -re), im: mean(even.im, -im) };
                *even = Complex { re: mean(even.re, re), im: mean(even.im, im) };
            }
        }
    }
}

/// Stands in for an ADC: a square wave of 1250 Hz under noise that reaches twice as high.
fn sample() -> [i16; POINTS] {
    let mut noise = Random::new(7);
    core::array::from_fn(|index| {
        let high = index as u32 * 1250 % SAMPLE_RATE_HZ < SAMPLE_RATE_HZ / 2;
        noise.int::<i16>() / 4 + if high { 4096 } else { -4096 }
    })
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let samples = core::hint::black_box(sample());
    defmt::println!("samples {=[?]}", samples[..]);

    let mut data = samples.map(|re| Complex { re, im: 0 });
    fft(&mut data);
    // The input is real, so the upper half mirrors the lower.
    let power = |bin: &Complex| (i32::from(bin.re).pow(2) + i32::from(bin.im).pow(2)) as u32;
    let levels: [u32; POINTS / 2] = core::array::from_fn(|bin| power(&data[bin]).isqrt());
    defmt::println!("levels {=[?]}", levels[..]);

    let peak = (1..POINTS / 2).max_by_key(|&bin| levels[bin]).unwrap_or(0);
    defmt::println!("tone at {=u32} Hz", peak as u32 * SAMPLE_RATE_HZ / POINTS as u32);
    bitrev_firmware::finish()
}
