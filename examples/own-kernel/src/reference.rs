//! The same values on the CPU, by the textbook. It shares no code with the kernels or their tables.

const PRIME: u64 = 2_013_265_921;
const PRIMITIVE_ROOT: u64 = 31;

/// The polynomial's values at `PRIMITIVE_ROOT * root^i`, where `root` has the order `len`, a power of two.
pub fn extend(coefficients: &[u32], len: usize) -> Vec<u32> {
    let root = power(PRIMITIVE_ROOT, (PRIME - 1) / len as u64);
    let points: Vec<_> = (0..len as u64).map(|i| PRIMITIVE_ROOT * power(root, i) % PRIME).collect();
    evaluate(coefficients, &points).into_iter().map(|value| value as u32).collect()
}

/// `p(x)` is `even(x^2) + x * odd(x^2)`, and the two halves of the points have the same squares.
fn evaluate(coefficients: &[u32], points: &[u64]) -> Vec<u64> {
    if let [] | [_] = coefficients {
        return vec![coefficients.first().map_or(0, |&constant| constant.into()); points.len()];
    }
    let squares: Vec<_> = points[..points.len() / 2].iter().map(|x| x * x % PRIME).collect();
    let [even, odd] = [0, 1].map(|start| {
        let half: Vec<_> = coefficients[start..].iter().copied().step_by(2).collect();
        evaluate(&half, &squares).repeat(2)
    });
    (0..points.len()).map(|i| (even[i] + points[i] * odd[i]) % PRIME).collect()
}

fn power(base: u64, exponent: u64) -> u64 {
    if exponent == 0 {
        return 1;
    }
    let of_even_part = power(base * base % PRIME, exponent / 2);
    if exponent % 2 == 1 { of_even_part * base % PRIME } else { of_even_part }
}
