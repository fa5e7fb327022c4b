//! Elements that are more than plain bytes.

use std::fmt::Debug;
use std::rc::Rc;

use bitrev::{permute, permute_chunks, permute_into, permute_rows};

use crate::{expected, on_path, paths};

/// Short, within the first-level cache, and through the buffer.
const BITS: [u32; 3] = [4, 9, 14];

fn check_in_place<T: Clone + PartialEq + Debug>(element: impl Fn(usize) -> T) {
    for bits in BITS {
        let input: Vec<T> = (0..1 << bits).map(&element).collect();
        let output = expected(&input, 1, input.len());
        let mut data = input.clone();
        permute(&mut data).unwrap();
        assert!(data == output, "2^{bits} elements");
        for path in paths() {
            let mut data = input.clone();
            // SAFETY: the length is `2^bits`.
            unsafe { on_path!(path, in_place(&mut data, bits)) };
            assert!(data == output, "{path:?}, 2^{bits} elements");
        }
    }
}

#[test]
fn padding() {
    check_in_place(|index| (index as u8, index as u16));
    check_in_place(|index| (index % 3 != 0).then_some(index as u32));
    check_in_place(|index| (index as u8, index as u64));
}

#[test]
fn pointers_still_point() {
    check_in_place(Box::new);
    check_in_place(|index| index.to_string());

    let targets: Vec<usize> = (0..1 << 14).collect();
    let source: Vec<&usize> = targets.iter().collect();
    let mut destination = vec![&0; source.len()];
    permute_into(&source, &mut destination).unwrap();
    assert!(destination == expected(&source, 1, source.len()));
}

#[test]
fn nothing_is_dropped_or_duplicated() {
    let owners: Vec<Rc<usize>> = (0..1 << 14).map(Rc::new).collect();
    check_in_place(|index| Rc::clone(&owners[index]));
    assert!(owners.iter().all(|owner| Rc::strong_count(owner) == 1));
}

#[test]
fn over_aligned() {
    #[derive(Clone, Debug, PartialEq)]
    #[repr(align(128))]
    struct Aligned(usize);
    check_in_place(Aligned);
}

#[test]
fn zero_sized_elements_take_no_time_at_any_length() {
    const LEN: usize = 1 << (usize::BITS - 1);
    let data = &mut [(); LEN][..];
    assert_eq!(permute(data), Ok(()));
    assert_eq!(permute_into(&[(); LEN], data), Ok(()));
    assert_eq!(permute_rows(data, 2), Ok(()));
    assert_eq!(permute_chunks(data, 4), Ok(()));
}
