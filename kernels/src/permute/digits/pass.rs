//! Swaps each element with its partner.

use super::exchange::{Exchange, rolled};
use super::group::Group;

/// Whether each kind of group gets a loop of its own, and whether there are more kinds.
const HAS_ROOM: bool = cfg!(not(mcu));

/// Moves the elements by the exchange that [`Exchange::lay_out`] makes of the other arguments.
///
/// # Safety
///
/// As for that function, and the exchange undoes itself. The length is the product of the radices, and at least 4.
#[inline(never)]
pub unsafe fn run<T>(data: &mut [T], radices: &[usize], start: isize, step: isize) {
    let exchange = &mut Exchange::new();
    // SAFETY: the caller's conditions. Each pattern is what its kind of group needs.
    unsafe {
        exchange.lay_out(radices, start, step);
        let (one, two) = (exchange.partner_of_bit(0), exchange.partner_of_bit(1));
        let group = match (one, two) {
            // A GPU thread gains nothing from adjacent elements, and not every compiler for it can call a pointer.
            _ if cfg!(target_arch = "nvptx64") => return walk(data, exchange, Group::run::<0>()),
            (4, 2) if HAS_ROOM => return walk(data, exchange, Group::run::<3>()),
            (2, _) if HAS_ROOM => return walk(data, exchange, Group::run::<2>()),
            (1, _) if HAS_ROOM => return walk(data, exchange, Group::run::<1>()),
            _ if HAS_ROOM && (one | two) % 4 == 0 => return walk(data, exchange, Group::square(one, two)),
            _ if HAS_ROOM => return walk(data, exchange, Group::run::<0>()),
            (4, 2) => Group::run::<3>(),
            _ if (one | two) % 4 == 0 => Group::square(one, two),
            _ => Group::run::<0>(),
        };
        walk(data, exchange, group);
    }
}

/// Takes the groups four at a time where it can: if the lowest bit above a group trades with another, one step of the
/// walk serves all values of those two.
///
/// # Safety
///
/// As for [`run`], and the exchange moves the group's elements as it says.
#[cfg_attr(not(any(unoptimised, all(mcu, debug_assertions))), inline(always))]
unsafe fn walk<T>(data: &mut [T], exchange: &Exchange, group: Group<T>) {
    let (first, outside) = (data.as_mut_ptr(), (data.len() - 1) & !group.mask);
    let (mut low, mut high) = (outside & (1 << group.run_bits), 0);
    if low != 0 {
        // SAFETY: that bit is one of an index.
        high = unsafe { exchange.partner_of_bit(group.run_bits) };
    }
    if low == high {
        (low, high) = (0, 0);
    }
    let (mask, clear_bits) = (outside ^ low ^ high, group.run_bits + usize::from(low != 0));
    let (low, high) = (low * size_of::<T>(), high * size_of::<T>());
    let mut both = low + high;
    let (mut index, mut partner) = (0_usize, 0);
    loop {
        // SAFETY: each pair of pointers is to a group and its partner. No pair is met twice.
        unsafe {
            let (ours, theirs) = (first.add(index), first.add(partner));
            if index <= partner {
                let is_own_partner = index == partner;
                group.swap(ours, theirs, is_own_partner);
                if both != 0 {
                    group.swap(ours.byte_add(both), theirs.byte_add(both), is_own_partner);
                }
            }
            if both != 0 {
                group.swap(ours.byte_add(low), theirs.byte_add(high), false);
            }
        }
        // Else there would be a second copy of the loop for when it is 0.
        both = rolled(both);
        // The next index within the mask: the carry passes through the bits outside it.
        index = index.wrapping_sub(mask) & mask;
        if index == 0 {
            return;
        }
        // SAFETY: the index is not 0, and its lowest bits are outside the mask.
        partner = (partner ^ unsafe { exchange.flips_on_reaching(index, clear_bits) }) & mask;
    }
}
