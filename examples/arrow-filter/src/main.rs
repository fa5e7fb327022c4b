//! Filters a column by a sliced Arrow boolean array with nulls, and checks the result against Arrow's own.

use anyhow::{Result, ensure};
use arrow_array::{Array, BooleanArray, Int64Array};
use bitrev::Bitmap;

/// The rows where `predicate` is true. As in SQL, a null selects nothing.
fn selected_rows(predicate: &BooleanArray) -> Result<Vec<u32>> {
    // The value under a null is arbitrary, so the two bitmaps must be combined.
    let mask = match predicate.nulls() {
        Some(valid) => predicate.values() & valid.inner(),
        None => predicate.values().clone(),
    };
    // A slice of an Arrow array is the same bytes with a bit offset, which is what `Bitmap` takes.
    let bitmap = Bitmap::new(mask.values(), mask.offset(), mask.len())?;
    let mut rows = vec![0; bitmap.count_ones()];
    bitmap.positions_into(&mut rows)?;
    Ok(rows)
}

fn filter(column: &Int64Array, predicate: &BooleanArray) -> Result<Int64Array> {
    let rows = selected_rows(predicate)?.into_iter().map(|row| row as usize);
    Ok(rows.map(|row| column.is_valid(row).then(|| column.value(row))).collect())
}

fn main() -> Result<()> {
    const ROWS: usize = 100_000;
    let mut random = fastrand::Rng::with_seed(1);
    let column: Int64Array = (0..ROWS).map(|_| (random.u8(..20) != 0).then(|| random.i64(..))).collect();
    let [values, valid]: [Vec<bool>; 2] =
        [30, 90].map(|percent| (0..ROWS).map(|_| random.u8(..100) < percent).collect());

    for nulls in [Some(valid.into()), None] {
        let (offset, len) = (13, ROWS - 50);
        let predicate = BooleanArray::new(values.clone().into(), nulls).slice(offset, len);
        let column = column.slice(offset, len);
        let ours = filter(&column, &predicate)?;
        ensure!(
            *arrow_select::filter::filter(&column, &predicate)? == ours,
            "the result differs from Arrow's"
        );
        println!(
            "arrow filter: {} of {len} rows, as Arrow selects; {} null tests",
            ours.len(),
            predicate.null_count()
        );
    }
    Ok(())
}
