//! The functions keep to the stack that their docs state. One that does not ends the process.

use std::thread;

use bitrev::small_stack;

use crate::{expected, random_bytes};

macro_rules! fits {
    ($name:ident: $family:ident in $kib:literal, $($size:literal)+) => {
        #[test]
        fn $name() {$({
            let (rows, input) = (1 << 14, random_bytes($size << 14));
            let (mut results, source) = ([(); 6].map(|()| input.clone()), input.as_chunks::<$size>().0);
            let [a, b, c, d, e, f] = results.each_mut().map(|bytes| bytes.as_chunks_mut::<$size>().0);
            let work = || {
                $family::permute(a)?;
                $family::permute_into(source, b)?;
                $family::permute_rows(c.as_flattened_mut(), $size)?;
                $family::permute_rows_into(&input, e.as_flattened_mut(), $size)?;
                $family::permute_chunks_into(source, f, rows)?;
                $family::permute_chunks(d, rows)
            };
            let builder = thread::Builder::new().stack_size($kib << 10);
            thread::scope(|scope| builder.spawn_scoped(scope, work).unwrap().join()).unwrap().unwrap();
            assert!(results.iter().all(|result| *result == expected(&input, $size, rows)), "{} bytes", $size);
        })+}
    };
}

fits!(the_usual_functions: bitrev in 64, 4 8 12 16 65);
fits!(those_for_a_small_stack: small_stack in 16, 4 8 12 16 65);
