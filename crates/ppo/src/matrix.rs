//! Products of small matrices. Each entry is one chain of fused multiply-adds, in the order of its terms, and a processor
//! without FMA rounds alike in software. So every instruction set gives the same bits.

use fearless_simd::{Simd, f32x16, prelude::*};

/// A row's length is padded with zeros to a multiple of this.
pub(crate) const LANES: usize = 16;
/// The rows of a product that are worked out together. A matrix's height is padded to a multiple of this.
pub(crate) const TILE: usize = 4;

#[derive(Clone, Default)]
pub(crate) struct Matrix {
    pub values: Vec<f32>,
    /// The padded length of a row.
    pub stride: usize,
}

impl Matrix {
    /// Makes this a matrix of zeros, with room for so many rows and columns.
    pub(crate) fn clear(&mut self, rows: usize, columns: usize) {
        self.stride = columns.max(1).next_multiple_of(LANES);
        self.values.clear();
        self.values.resize(rows.next_multiple_of(TILE) * self.stride, 0.0);
    }

    pub(crate) fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.stride)
    }

    pub(crate) fn rows_mut(&mut self) -> std::slice::ChunksExactMut<'_, f32> {
        self.values.chunks_exact_mut(self.stride)
    }
}

/// Adds `a · b` to `sums`, where `b` has rows as long as those of `sums`.
#[inline(always)]
pub(crate) fn add_product<S: Simd>(simd: S, sums: &mut Matrix, a: &Matrix, b: &[f32]) {
    let (stride, depth) = (sums.stride, b.len() / sums.stride);
    for (sums, a) in sums.values.chunks_exact_mut(TILE * stride).zip(a.values.chunks_exact(TILE * a.stride)) {
        let [p, q, r, s] = std::array::from_fn(|row| &a[row * (a.len() / TILE)..][..depth]);
        add_to_tile(simd, sums, (0..depth).map(|it| [p[it], q[it], r[it], s[it]]), b);
    }
}

/// Adds `aᵀ · b` to `sums`, which has rows as long as those of `b`.
#[inline(always)]
pub(crate) fn add_transposed_product<S: Simd>(simd: S, sums: &mut [f32], a: &Matrix, b: &Matrix) {
    for (tile, sums) in sums.chunks_exact_mut(TILE * b.stride).enumerate() {
        add_to_tile(simd, sums, a.rows().map(|row| row.as_chunks().0[tile]), &b.values);
    }
}

/// Adds to some rows of sums each row of `b`, times that row's factor for each of them.
#[inline(always)]
fn add_to_tile<S: Simd>(
    simd: S,
    sums: &mut [f32],
    factors: impl Iterator<Item = [f32; TILE]> + Clone,
    b: &[f32],
) {
    let (sums, b) = (sums.as_chunks_mut().0, b.as_chunks().0);
    let vectors = sums.len() / TILE;
    // Two vectors for each row are enough independent chains to keep the multipliers busy.
    for first in (0..vectors - 1).step_by(2) {
        add_to_block::<S, 2>(simd, sums, first, factors.clone(), b);
    }
    if vectors % 2 == 1 {
        add_to_block::<S, 1>(simd, sums, vectors - 1, factors, b);
    }
}

/// Does that for `WIDTH` vectors of each row, from the vector `first`.
#[inline(always)]
fn add_to_block<S: Simd, const WIDTH: usize>(
    simd: S,
    sums: &mut [[f32; LANES]],
    first: usize,
    factors: impl Iterator<Item = [f32; TILE]>,
    b: &[[f32; LANES]],
) {
    let vectors = sums.len() / TILE;
    let mut block = [[f32x16::splat(simd, 0.0); WIDTH]; TILE];
    for (row, column) in (0..TILE * WIDTH).map(|it| (it / WIDTH, it % WIDTH)) {
        block[row][column] = f32x16::simd_from(simd, sums[row * vectors + first + column]);
    }
    for (factors, b) in factors.zip(b.chunks_exact(vectors)) {
        for (column, &b) in b[first..first + WIDTH].iter().enumerate() {
            for row in 0..TILE {
                block[row][column] =
                    f32x16::simd_from(simd, b).mul_add_precise(factors[row], block[row][column]);
            }
        }
    }
    for (row, column) in (0..TILE * WIDTH).map(|it| (it / WIDTH, it % WIDTH)) {
        sums[row * vectors + first + column] = block[row][column].to_array();
    }
}
