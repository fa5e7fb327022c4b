//! Filters a column by an Arrow boolean array, and checks the result against Arrow's own.
//!
//! With no argument it takes a sliced array with nulls. Given a folder whose files each list the rows of one bitmap, with
//! commas, it times both filters on those: `cargo run --release -p arrow-filter -- FOLDER`.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use arrow_array::{Array, BooleanArray, Int64Array};
use bitrev::Bitmap;

fn filter(column: &Int64Array, predicate: &BooleanArray) -> Result<Int64Array> {
    // As in SQL, a null selects nothing. The value under it is arbitrary, so the two bitmaps must be combined.
    let mask = match predicate.nulls() {
        Some(valid) => predicate.values() & valid.inner(),
        None => predicate.values().clone(),
    };
    // A slice of an Arrow array is the same bytes with a bit offset, which is what `Bitmap` takes.
    let bitmap = Bitmap::new(mask.values(), mask.offset(), mask.len())?;
    let mut values = Vec::with_capacity(bitmap.count_ones());
    let count = bitmap.filter_into_uninit(column.values(), values.spare_capacity_mut())?.len();
    // SAFETY: that many have been written.
    unsafe { values.set_len(count) };
    let nulls = column.nulls().map(|valid| bitmap.ones().map(|row| valid.is_valid(row)).collect());
    Ok(Int64Array::new(values.into(), nulls))
}

/// Checks that both filters agree, and gives their times and the rows that they keep.
fn compare(column: &Int64Array, predicate: &BooleanArray) -> Result<([Duration; 2], usize)> {
    let (mut best, mut kept) = ([Duration::MAX; 2], 0);
    for _ in 0..3 {
        let start = Instant::now();
        let ours = filter(column, predicate)?;
        let middle = Instant::now();
        let arrows = arrow_select::filter::filter(column, predicate)?;
        (best, kept) = ([best[0].min(middle - start), best[1].min(middle.elapsed())], ours.len());
        ensure!(*arrows == ours, "the result differs from Arrow's");
    }
    Ok((best, kept))
}

fn with_nulls() -> Result<()> {
    const ROWS: usize = 100_000;
    let mut random = fastrand::Rng::with_seed(1);
    let column: Int64Array = (0..ROWS).map(|_| (random.u8(..20) != 0).then(|| random.i64(..))).collect();
    let [values, valid]: [Vec<bool>; 2] =
        [30, 90].map(|percent| (0..ROWS).map(|_| random.u8(..100) < percent).collect());

    for nulls in [Some(valid.into()), None] {
        let (offset, len) = (13, ROWS - 50);
        let predicate = BooleanArray::new(values.clone().into(), nulls).slice(offset, len);
        let (_, kept) = compare(&column.slice(offset, len), &predicate)?;
        println!(
            "arrow filter: {kept} of {len} rows, as Arrow selects; {} null tests",
            predicate.null_count()
        );
    }
    Ok(())
}

/// The bitmap ends with its last set bit.
fn read_bitmap(file: &Path) -> Result<BooleanArray> {
    let text = fs::read_to_string(file)?;
    let fields = text
        .trim_start_matches('\u{feff}')
        .split([',', '\n'])
        .map(str::trim)
        .filter(|field| !field.is_empty());
    let parse =
        |field: &str| field.parse::<u32>().with_context(|| format!("{field:.20} is not a row number"));
    let rows = fields.map(parse).collect::<Result<Vec<_>>>()?;
    let mut is_set = vec![false; rows.iter().max().map_or(0, |&last| last as usize + 1)];
    rows.iter().for_each(|&row| is_set[row as usize] = true);
    Ok(is_set.into())
}

fn from_folder(folder: &Path) -> Result<()> {
    let mut predicates = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))? {
        let file = entry?.path();
        predicates.push(read_bitmap(&file).with_context(|| format!("cannot read {}", file.display()))?);
    }
    let rows =
        predicates.iter().map(Array::len).max().with_context(|| format!("{} is empty", folder.display()))?;
    let column = Int64Array::from_iter_values(0..rows as i64);

    let ([mut ours, mut arrows], mut kept) = ([Duration::ZERO; 2], 0);
    for predicate in &predicates {
        let (times, count) = compare(&column.slice(0, predicate.len()), predicate)?;
        (ours, arrows, kept) = (ours + times[0], arrows + times[1], kept + count);
    }
    println!("{} bitmaps of up to {rows} rows keep {kept} values, as Arrow selects", predicates.len());
    println!("bitrev: {ours:.2?}, Arrow: {arrows:.2?}, {:.2} times as fast", arrows.div_duration_f64(ours));
    Ok(())
}

fn main() -> Result<()> {
    env::args_os().nth(1).map_or_else(with_nulls, |folder| from_folder(folder.as_ref()))
}
