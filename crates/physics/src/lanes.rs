//! SIMD vectors of eight floats: one quantity of eight links or of eight worlds, or eight entries of a row of the solver.
//!
//! The width is eight on every processor, and sums have a fixed order. A multiply is fused with an add only
//! in [`Wide::add_mul`] and [`Wide::sub_mul`], and there always: a processor without FMA computes the same
//! rounding in software. So every instruction set gives the same bits.

use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::{Simd, f32x8, mask32x8, prelude::*};

use crate::shuffle::transpose;

pub(crate) const LANES: usize = 8;

/// Eight floats in a SIMD register.
pub(crate) type Lanes<S> = f32x8<S>;

/// Eight floats in memory, aligned for loading as [`Lanes`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub(crate) struct Block(pub [f32; LANES]);

impl Block {
    pub(crate) const ZERO: Self = Self([0.0; LANES]);
    pub(crate) const ONE: Self = Self([1.0; LANES]);

    /// A one in `lane` and zeros elsewhere. A `lane` that is out of range gives all zeros.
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

    /// Copies the value in `lane` to all lanes.
    #[inline(always)]
    pub(crate) fn broadcast<S: Simd>(&self, simd: S, lane: usize) -> Lanes<S> {
        Lanes::splat(simd, self.lane(lane))
    }

    /// The value in `lane` modulo eight, so that a link's index can serve as its lane.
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

/// A [`Block`], or a struct whose fields are made of them.
pub(crate) trait Blocks: Sized {
    /// Sets `lane` to what `from` has in `from_lane`.
    fn copy_lane(&mut self, lane: usize, from: &Self, from_lane: usize);

    /// Sets lane `i` of `to[j]` to lane `j` of `from[i]`.
    fn transpose<S: Simd>(simd: S, from: [&Self; LANES], to: [&mut Self; LANES]);
}

impl Blocks for Block {
    #[inline(always)]
    fn copy_lane(&mut self, lane: usize, from: &Self, from_lane: usize) {
        self.set(lane, from.lane(from_lane));
    }

    #[inline(always)]
    fn transpose<S: Simd>(simd: S, from: [&Self; LANES], to: [&mut Self; LANES]) {
        let mut rows = [Lanes::splat(simd, 0.0); LANES];
        for lane in 0..LANES {
            rows[lane] = from[lane].load(simd);
        }
        let columns = transpose(rows);
        for lane in 0..LANES {
            *to[lane] = columns[lane].store();
        }
    }
}

/// [`Lanes`], or a struct whose fields are made of them.
pub(crate) trait Wide<S: Simd>: Copy {
    /// The type that holds this value in memory.
    type Stored;

    fn store(self) -> Self::Stored;

    fn from_stored(simd: S, stored: &Self::Stored) -> Self;

    /// `self + other · factor`, as a fused multiply-add. It is not called `mul_add`, because the method of
    /// that name on floats and on [`Lanes`] takes the addend last.
    fn add_mul(self, other: Self, factor: Lanes<S>) -> Self;

    /// `self − other · factor`, as a fused multiply-add.
    fn sub_mul(self, other: Self, factor: Lanes<S>) -> Self;

    /// Takes `other` in the lanes of `mask`, and `self` in the rest.
    fn blend(self, mask: mask32x8<S>, other: Self) -> Self;
}

impl<S: Simd> Wide<S> for Lanes<S> {
    type Stored = Block;

    #[inline(always)]
    fn store(self) -> Block {
        Block(self.to_array())
    }

    #[inline(always)]
    fn from_stored(simd: S, stored: &Block) -> Self {
        stored.load(simd)
    }

    #[inline(always)]
    fn add_mul(self, other: Self, factor: Self) -> Self {
        other.mul_add_precise(factor, self)
    }

    #[inline(always)]
    fn sub_mul(self, other: Self, factor: Self) -> Self {
        (-other).mul_add_precise(factor, self)
    }

    #[inline(always)]
    fn blend(self, mask: mask32x8<S>, other: Self) -> Self {
        mask.select(other, self)
    }
}

/// A bit set of lanes. Iteration yields them in ascending order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LaneSet(pub u32);

impl LaneSet {
    #[inline(always)]
    pub(crate) fn from_mask<S: Simd>(mask: mask32x8<S>) -> Self {
        Self(mask.to_bitmask() as u32)
    }

    #[inline(always)]
    pub(crate) fn mask<S: Simd>(self, simd: S) -> mask32x8<S> {
        mask32x8::from_bitmask(simd, self.0.into())
    }

    /// `value` in the lanes of the set, and zero in the rest.
    #[inline(always)]
    pub(crate) fn fill<S: Simd>(self, simd: S, value: f32) -> Lanes<S> {
        self.mask(simd).select(Lanes::splat(simd, value), Lanes::splat(simd, 0.0))
    }

    #[inline(always)]
    pub(crate) fn contains(self, lane: usize) -> bool {
        self.0 & (1 << (lane % LANES)) != 0
    }

    #[inline(always)]
    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    pub(crate) fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline(always)]
    pub(crate) fn difference(self, other: Self) -> Self {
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

/// `Σ vectors[j] · weights[j]`, as two dependency chains, which halves the latency.
#[inline(always)]
pub(crate) fn weighted_sum<S: Simd>(vectors: &[Lanes<S>; 6], weights: &[Lanes<S>; 6]) -> Lanes<S> {
    (vectors[0] * weights[0]).add_mul(vectors[1], weights[1]).add_mul(vectors[2], weights[2])
        + (vectors[3] * weights[3]).add_mul(vectors[4], weights[4]).add_mul(vectors[5], weights[5])
}

#[inline(always)]
pub(crate) fn load_six<S: Simd>(simd: S, [a, b, c, d, e, f]: &[Block; 6]) -> [Lanes<S>; 6] {
    [a.load(simd), b.load(simd), c.load(simd), d.load(simd), e.load(simd), f.load(simd)]
}

#[inline(always)]
pub(crate) fn store_six<S: Simd>([a, b, c, d, e, f]: [Lanes<S>; 6]) -> [Block; 6] {
    [a.store(), b.store(), c.store(), d.store(), e.store(), f.store()]
}

/// Broadcasts each of the first six lanes of `block` to a vector of its own.
#[inline(always)]
pub(crate) fn broadcast_six<S: Simd>(simd: S, block: &Block) -> [Lanes<S>; 6] {
    let mut broadcast = [block.load(simd); 6];
    for (lane, broadcast) in broadcast.iter_mut().enumerate() {
        *broadcast = block.broadcast(simd, lane);
    }
    broadcast
}

/// A float, or one float in each lane. Algebra on this trait serves both one world and a [batch](crate::batch).
pub(crate) trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    /// `value`, as a number of the same type as `self`.
    fn constant(self, value: f32) -> Self;

    /// `self` where it is greater than `other`, and otherwise `other`.
    fn if_greater(self, other: Self) -> Self;

    /// `self` where it is less than `other`, and otherwise `other`.
    fn if_less(self, other: Self) -> Self;

    #[inline(always)]
    fn reciprocal(self) -> Self {
        self.constant(1.0) / self
    }
}

impl Real for f32 {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn if_greater(self, other: Self) -> Self {
        if self > other { self } else { other }
    }

    #[inline(always)]
    fn if_less(self, other: Self) -> Self {
        if self < other { self } else { other }
    }
}

impl<S: Simd> Real for Lanes<S> {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self::splat(self.simd, value)
    }

    #[inline(always)]
    fn if_greater(self, other: Self) -> Self {
        self.max(other)
    }

    #[inline(always)]
    fn if_less(self, other: Self) -> Self {
        self.min(other)
    }
}

/// `f32::max` without its handling of NaN, which would lengthen the solver's dependency chain.
#[inline(always)]
pub(crate) fn max<T: Real>(a: T, b: T) -> T {
    a.if_greater(b)
}

/// `f32::min` without its handling of NaN, which is slow.
#[inline(always)]
pub(crate) fn min<T: Real>(a: T, b: T) -> T {
    a.if_less(b)
}

/// `f32::clamp` without its handling of NaN or its check that the bounds are in order.
#[inline(always)]
pub(crate) fn clamp<T: Real>(value: T, [lower, upper]: [T; 2]) -> T {
    min(max(value, lower), upper)
}
