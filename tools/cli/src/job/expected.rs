//! Compares results with the oracle's, on all cores.

use std::sync::LazyLock;

use bitrev_conformance::{Int, oracle};
use bytemuck::Pod;
use rayon::prelude::*;

use super::buffer::UNWRITTEN;
use super::{Map, Method, Verdict};

/// Elements or bits that one task takes at least.
const PIECE: usize = 1 << 16;

pub fn compare(map: Map, input: &[u8], actual: &[u8]) -> Verdict {
    let (size, len) = (map.element_bytes, map.len);
    let (width, chunk_len, stride) = match map.method {
        Method::Brev | Method::Ctz => {
            let compare =
                [each::<u8>, each::<u16>, each::<u32>, each::<u64>, each::<u128>][size.ilog2() as usize];
            return compare(map.method, input, actual).map(|()| len as u64);
        }
        Method::Permute => (1, len, len),
        Method::Rows { width } => (width, len / width, len / width),
        Method::Chunks { len } => (1, len, len),
        Method::Strided { len, stride } => (1, len, stride),
        Method::Padded { len, width, .. } => (width, len, len),
    };
    // The permutation is its own inverse. `None` is padding.
    let origin = |item: usize| match (item / stride, item % stride, map.method) {
        (chunk, within, Method::Padded { source_len, .. }) => Some(permuted_index(within, chunk_len))
            .filter(|&from| from < source_len)
            .map(|from| chunk * source_len + from),
        (_, within, _) if within < chunk_len => Some(item - within + permuted_index(within, chunk_len)),
        _ => Some(item),
    };
    let (item_bytes, zeros) = (width * size, vec![0; width * size]);
    let right =
        |item: usize| origin(item).map_or(&zeros[..], |from| &input[from * item_bytes..][..item_bytes]);
    let items = actual.par_chunks_exact(item_bytes).enumerate().with_min_len(PIECE / width + 1);
    let Some((item, given)) = items.find_first(|&(item, given)| given != right(item)) else {
        return Ok(len as u64);
    };
    let pairs = right(item).chunks(size).zip(given.chunks(size));
    let (column, (right, given)) =
        pairs.enumerate().find(|(_, (right, given))| right != given).expect("the row differs");
    let from =
        origin(item).map_or("padding".to_owned(), |from| format!("input element {}", from * width + column));
    Err(format!("element {}: expected {from}, {right:02x?}, actual {given:02x?}", item * width + column))
}

/// The oracle's result, from a table of it that is quick enough for gigabytes.
fn permuted_index(index: usize, len: usize) -> usize {
    static REVERSED: LazyLock<Vec<u16>> = LazyLock::new(|| (0..=u16::MAX).map(oracle::brev).collect());
    let whole = [0, 16, 32]
        .iter()
        .fold(0, |sum, at| (sum << 16) | u64::from(REVERSED[(index as u64 >> at) as u16 as usize]));
    (whole >> (48 - len.ilog2())) as usize
}

fn each<T: Int + Pod>(method: Method, input: &[u8], actual: &[u8]) -> Result<(), String> {
    let right = |input: T| if method == Method::Brev { oracle::brev(input) } else { oracle::ctz_lane(input) };
    let pairs = input.par_chunks_exact(size_of::<T>()).zip(actual.par_chunks_exact(size_of::<T>()));
    let wrong = pairs.enumerate().with_min_len(PIECE).find_map_first(|(index, (input, actual))| {
        let [input, actual] = [input, actual].map(bytemuck::pod_read_unaligned::<T>);
        (right(input) != actual).then(|| {
            let [input, right, actual] = [input, right(input), actual].map(T::to_bits);
            format!("{} element {index}: input {input:#x}, expected {right:#x}, actual {actual:#x}", T::NAME)
        })
    });
    wrong.map_or(Ok(()), Err)
}

/// The set bits of a view.
pub struct Ones<'a> {
    bytes: &'a [u8],
    offset: usize,
    len: usize,
    /// How many come before each piece, and then in all.
    before: Vec<usize>,
}

impl<'a> Ones<'a> {
    pub fn new(bytes: &'a [u8], offset: usize, len: usize) -> Self {
        let mut ones = Self { bytes, offset, len, before: vec![0] };
        let counts: Vec<_> =
            (0..len.div_ceil(PIECE)).into_par_iter().map(|piece| ones.in_piece(piece).count()).collect();
        counts.into_iter().for_each(|count| ones.before.push(ones.count() + count));
        ones
    }

    pub fn count(&self) -> usize {
        self.before[self.before.len() - 1]
    }

    fn in_piece(&self, piece: usize) -> impl Iterator<Item = usize> {
        let (start, first) = (piece * PIECE, self.offset + piece * PIECE);
        oracle::positions(&self.bytes[first / 8..], first % 8, PIECE.min(self.len - start))
            .map(move |at| start + at)
    }

    /// `output` holds as many positions as fit, of `size` bytes each, and nothing after them.
    pub fn compare_positions(&self, output: &[u8], size: usize) -> Result<(), String> {
        self.compare(output, size, |right, given| {
            let given = given.iter().rev().fold(0, |sum, &byte| (sum << 8) | u64::from(byte));
            (given != right as u64).then(|| format!("expected {right}, actual {given}"))
        })
    }

    /// The same for the `values` at those positions.
    pub fn compare_values(&self, output: &[u8], size: usize, values: &[u8]) -> Result<(), String> {
        self.compare(output, size, |position, given| {
            let right = &values[position * size..][..size];
            (given != right).then(|| format!("expected value {position}, {right:02x?}, actual {given:02x?}"))
        })
    }

    /// `fault` takes a position and the output's element for it.
    fn compare(
        &self,
        output: &[u8],
        size: usize,
        fault: impl Fn(usize, &[u8]) -> Option<String> + Sync,
    ) -> Result<(), String> {
        let wrong = (0..self.before.len() - 1).into_par_iter().find_map_first(|piece| {
            let given = output.chunks_exact(size).enumerate().skip(self.before[piece]);
            let mut pairs = self.in_piece(piece).zip(given);
            pairs.find_map(|(position, (index, given))| {
                Some(format!("element {index}: {}", fault(position, given)?))
            })
        });
        let is_clean = output.iter().skip(self.count() * size).all(|&byte| byte == UNWRITTEN);
        wrong.or((!is_clean).then(|| "a write went past the last element".to_owned())).map_or(Ok(()), Err)
    }
}
