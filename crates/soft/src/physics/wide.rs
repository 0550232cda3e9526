//! Pairs of doubles, four pairs to a vector.
//!
//! The width is the same on every processor, and no lane is ever added to another, so every instruction set gives the
//! same bits.

use fearless_simd::{Simd, f64x8, prelude::*};
use glam::DVec2;

/// The pairs in a [`Block`].
pub(super) const BLOCK: usize = 4;

/// Four pairs in a register.
pub(super) type Lanes<S> = f64x8<S>;

/// Four pairs in memory, such as the x and y of four points.
pub(super) type Block = [[f64; 2]; BLOCK];

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, block: &Block) -> Lanes<S> {
    Lanes::from_slice(simd, block.as_flattened())
}

#[inline(always)]
pub(super) fn store<S: Simd>(lanes: Lanes<S>, block: &mut Block) {
    lanes.store_slice(block.as_flattened_mut());
}

/// A list of pairs that fills whole blocks, and begins at a cache line.
#[derive(Debug)]
pub(super) struct Pairs {
    storage: Vec<f64>,
    range: std::ops::Range<usize>,
}

impl Pairs {
    pub(super) fn zeros(len: usize) -> Self {
        let doubles = 2 * len.next_multiple_of(BLOCK);
        let storage = vec![0.0; doubles + 2 * BLOCK];
        let first = storage.as_ptr().align_offset(size_of::<Block>()) % (2 * BLOCK);
        Self { storage, range: first..first + doubles }
    }

    /// These pairs, and then as many of `padding` as fill the last block.
    pub(super) fn padded(pairs: impl ExactSizeIterator<Item = [f64; 2]>, padding: [f64; 2]) -> Self {
        let mut all = Self::zeros(pairs.len());
        all.iter_mut().zip(pairs.chain(std::iter::repeat(padding))).for_each(|(to, from)| *to = from);
        all
    }

    #[inline(always)]
    pub(super) fn get(&self, index: u32) -> DVec2 {
        self[index as usize].into()
    }

    #[inline(always)]
    pub(super) fn blocks(&self) -> &[Block] {
        self.as_chunks().0
    }

    #[inline(always)]
    pub(super) fn blocks_mut(&mut self) -> &mut [Block] {
        self.as_chunks_mut().0
    }

    /// Copies the first `count` blocks of another list.
    #[inline(always)]
    pub(super) fn copy_blocks(&mut self, from: &Self, count: usize) {
        self.blocks_mut()[..count].copy_from_slice(&from.blocks()[..count]);
    }
}

impl Clone for Pairs {
    fn clone(&self) -> Self {
        Self::padded(self.iter().copied(), [0.0; 2])
    }
}

impl std::ops::Deref for Pairs {
    type Target = [[f64; 2]];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        self.storage[self.range.clone()].as_chunks().0
    }
}

impl std::ops::DerefMut for Pairs {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.storage[self.range.clone()].as_chunks_mut().0
    }
}

/// The pairs of two vectors in turn: `a0 b0 a1 b1`, and `a2 b2 a3 b3`.
#[inline(always)]
pub(super) fn interleave_pairs<S: Simd>(a: Lanes<S>, b: Lanes<S>) -> [Lanes<S>; 2] {
    let (simd, a, b) = (a.simd, a.to_array(), b.to_array());
    [
        Lanes::simd_from(simd, [a[0], a[1], b[0], b[1], a[2], a[3], b[2], b[3]]),
        Lanes::simd_from(simd, [a[4], a[5], b[4], b[5], a[6], a[7], b[6], b[7]]),
    ]
}

/// Undoes [`interleave_pairs`].
#[inline(always)]
pub(super) fn deinterleave_pairs<S: Simd>(low: Lanes<S>, high: Lanes<S>) -> [Lanes<S>; 2] {
    let (simd, a, b) = (low.simd, low.to_array(), high.to_array());
    [
        Lanes::simd_from(simd, [a[0], a[1], a[4], a[5], b[0], b[1], b[4], b[5]]),
        Lanes::simd_from(simd, [a[2], a[3], a[6], a[7], b[2], b[3], b[6], b[7]]),
    ]
}

/// Each pair's first number, twice.
#[inline(always)]
pub(super) fn firsts<S: Simd>(pairs: Lanes<S>) -> Lanes<S> {
    let even = pairs.unzip_low(pairs);
    even.zip_low(even)
}
