//! The orders in which a batch adds things up.
//!
//! Rounding makes a sum depend on its order. One world sums over links, or over the columns of `u`, by adding term `i` to
//! lane `i % 8` and then adding the lanes. So a batch keeps eight partial sums, and adds them as the lanes are added.

use std::ops::Add;

/// Half of a block of eight columns. A constraint skips the quads in which it has only zeros.
pub(super) type Quad<T> = [T; QUAD];
pub(super) const QUAD: usize = 4;

/// Adds eight partial sums as [`reduce_sums_4`](crate::shuffle::reduce_sums_4) adds lanes.
#[inline(always)]
pub(super) fn sum_by_halves<T: Add<Output = T>>([a, b, c, d, e, f, g, h]: [T; 8]) -> T {
    sum_of_half([a, b, c, d]) + sum_of_half([e, f, g, h])
}

#[inline(always)]
pub(super) fn sum_of_half<T: Add<Output = T>>([a, b, c, d]: Quad<T>) -> T {
    (a + c) + (b + d)
}

/// Adds eight partial sums as the `reduce_sum` of [`Lanes`](crate::lanes::Lanes) adds lanes.
#[inline(always)]
pub(super) fn sum_by_pairs<T: Add<Output = T>>([a, b, c, d]: Quad<T>, [e, f, g, h]: Quad<T>) -> T {
    ((a + e) + (b + f)) + ((c + g) + (d + h))
}

/// A bit set of small numbers. Iteration yields them in ascending order.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BitSet(pub u64);

impl BitSet {
    /// The even members if `half` is 0, and the odd members if it is 1. Of quads, these are that half of each block.
    #[inline(always)]
    pub(super) fn half(self, half: usize) -> Self {
        Self(self.0 & (0x5555_5555_5555_5555 << half))
    }

    #[inline(always)]
    pub(super) fn contains(self, member: usize) -> bool {
        self.0 & (1 << member) != 0
    }
}

impl Iterator for BitSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let member = (self.0 != 0).then_some(self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        member
    }
}
