//! Eight numbers at a time: one quantity of eight links, or eight entries of a row of the solver.
//!
//! The width is eight on every processor, and sums have one order. A multiply is fused with an add only in
//! [`Wide::plus`] and [`Wide::minus`], and there always: a processor that cannot do so works out the same rounding, slowly.
//! So every instruction set gives the same bits.

use fearless_simd::{Simd, f32x8, mask32x8, prelude::*};

pub(crate) const LANES: usize = 8;

/// Eight numbers in a register.
pub(crate) type Lanes<S> = f32x8<S>;

/// Eight numbers in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub(crate) struct Block(pub [f32; LANES]);

impl Block {
    pub(crate) const ZERO: Self = Self([0.0; LANES]);
    pub(crate) const ONE: Self = Self([1.0; LANES]);

    /// All zeros, but for a one in `lane` if there is such a lane.
    pub(crate) const fn unit(lane: usize) -> Self {
        let mut block = Self::ZERO;
        if lane < LANES {
            block.0[lane] = 1.0;
        }
        block
    }

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> Lanes<S> {
        Lanes::load_array_ref(simd, &self.0)
    }

    /// One lane's number, in all lanes.
    #[inline(always)]
    pub(crate) fn spread<S: Simd>(&self, simd: S, lane: usize) -> Lanes<S> {
        Lanes::splat(simd, self.lane(lane))
    }

    /// Lanes count round, so a link's index will do for its lane.
    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> f32 {
        self.0[lane % LANES]
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, lane: usize, value: f32) {
        self.0[lane % LANES] = value;
    }

    /// The lanes that are above zero.
    #[inline(always)]
    pub(crate) fn mask<S: Simd>(&self, simd: S) -> mask32x8<S> {
        self.load(simd).simd_gt(0.0)
    }
}

/// Lanes in registers, or anything that is made of them.
pub(crate) trait Wide<S: Simd>: Copy {
    /// The same in memory.
    type Stored;

    fn store(self) -> Self::Stored;

    /// `self + other · factor`
    fn plus(self, other: Self, factor: Lanes<S>) -> Self;

    /// `self − other · factor`
    fn minus(self, other: Self, factor: Lanes<S>) -> Self;

    /// With `other` in the lanes of `mask`.
    fn replaced(self, mask: mask32x8<S>, other: Self) -> Self;
}

impl<S: Simd> Wide<S> for Lanes<S> {
    type Stored = Block;

    #[inline(always)]
    fn store(self) -> Block {
        Block(self.to_array())
    }

    #[inline(always)]
    fn plus(self, other: Self, factor: Self) -> Self {
        other.mul_add_precise(factor, self)
    }

    #[inline(always)]
    fn minus(self, other: Self, factor: Self) -> Self {
        (-other).mul_add_precise(factor, self)
    }

    #[inline(always)]
    fn replaced(self, mask: mask32x8<S>, other: Self) -> Self {
        mask.select(other, self)
    }
}

/// A set of lanes, which yields them in rising order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LaneSet(pub u32);

impl LaneSet {
    #[inline(always)]
    pub(crate) fn of<S: Simd>(mask: mask32x8<S>) -> Self {
        Self(mask.to_bitmask() as u32)
    }

    #[inline(always)]
    pub(crate) fn among(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline(always)]
    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, lane: usize) {
        self.0 |= 1 << (lane % LANES);
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, lane: usize) {
        self.0 &= !(1 << (lane % LANES));
    }
}

impl Iterator for LaneSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then_some(self.0.trailing_zeros() as usize % LANES);
        self.0 &= self.0.wrapping_sub(1);
        lane
    }
}

/// `Σ vectors[j] · weights[j]`, as two chains, which take half as long as one.
#[inline(always)]
pub(crate) fn combine<S: Simd>(vectors: &[Lanes<S>; 6], weights: &[Lanes<S>; 6]) -> Lanes<S> {
    (vectors[0] * weights[0]).plus(vectors[1], weights[1]).plus(vectors[2], weights[2])
        + (vectors[3] * weights[3]).plus(vectors[4], weights[4]).plus(vectors[5], weights[5])
}

#[inline(always)]
pub(crate) fn load_six<S: Simd>(simd: S, [a, b, c, d, e, f]: &[Block; 6]) -> [Lanes<S>; 6] {
    [a.load(simd), b.load(simd), c.load(simd), d.load(simd), e.load(simd), f.load(simd)]
}

#[inline(always)]
pub(crate) fn store_six<S: Simd>([a, b, c, d, e, f]: [Lanes<S>; 6]) -> [Block; 6] {
    [a.store(), b.store(), c.store(), d.store(), e.store(), f.store()]
}

/// Each of the first six lanes, in all lanes.
#[inline(always)]
pub(crate) fn spread_six<S: Simd>(simd: S, block: &Block) -> [Lanes<S>; 6] {
    let mut spread = [block.load(simd); 6];
    for (lane, spread) in spread.iter_mut().enumerate() {
        *spread = block.spread(simd, lane);
    }
    spread
}

/// `f32::max` without its care for NaN, which would lengthen the solver's chain of dependent operations.
#[inline(always)]
pub(crate) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Likewise for `f32::min`.
#[inline(always)]
pub(crate) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// Likewise for `f32::clamp`.
#[inline(always)]
pub(crate) fn confined(value: f32, [least, most]: [f32; 2]) -> f32 {
    lesser(greater(value, least), most)
}
