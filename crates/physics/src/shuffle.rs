//! SIMD shuffles: transposes and horizontal sums.

use fearless_simd::{Simd, f64x2, prelude::*};
use glam::Vec4;

use crate::lanes::{LANES, Lanes};

/// Interleaves two vectors in runs of `RUN` lanes, which is 1, 2 or 4. The shorter runs stay within their
/// half of the vector: runs of one give `a0 b0 a1 b1 a4 b4 a5 b5` and `a2 b2 a3 b3 a6 b6 a7 b7`.
#[inline(always)]
fn interleave<S: Simd, const RUN: usize>(a: Lanes<S>, b: Lanes<S>) -> [Lanes<S>; 2] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.simd.level().as_avx2() {
        let [low, high] = x86::interleave::<RUN>(avx2, a.into(), b.into());
        return [low.simd_into(a.simd), high.simd_into(a.simd)];
    }
    let ((a0, a1), (b0, b1)) = (a.split(), b.split());
    let ((low0, high0), (low1, high1)) = match RUN {
        1 => (a0.interleave(b0), a1.interleave(b1)),
        2 => {
            let (low0, high0) = a0.bitcast::<f64x2<S>>().interleave(b0.bitcast::<f64x2<S>>());
            let (low1, high1) = a1.bitcast::<f64x2<S>>().interleave(b1.bitcast::<f64x2<S>>());
            ((low0.bitcast(), high0.bitcast()), (low1.bitcast(), high1.bitcast()))
        }
        _ => ((a0, a1), (b0, b1)),
    };
    [low0.combine(low1), high0.combine(high1)]
}

/// AVX2 has one instruction for each interleaving, which the compiler does not find by itself.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn interleave<const RUN: usize>(avx2: Avx2, a: __m256, b: __m256) -> [__m256; 2] {
            match RUN {
                1 => [_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b)],
                2 => [_mm256_shuffle_ps::<0x44>(a, b), _mm256_shuffle_ps::<0xee>(a, b)],
                _ => [_mm256_permute2f128_ps::<0x20>(a, b), _mm256_permute2f128_ps::<0x31>(a, b)],
            }
        }
    );
}

/// Transposes an 8 × 8 matrix.
#[inline(always)]
pub(crate) fn transpose<S: Simd>([a, b, c, d, e, f, g, h]: [Lanes<S>; LANES]) -> [Lanes<S>; LANES] {
    #[inline(always)]
    fn within_halves<S: Simd>([a, b, c, d]: [Lanes<S>; 4]) -> [Lanes<S>; 4] {
        let ([ab0, ab1], [cd0, cd1]) = (interleave::<S, 1>(a, b), interleave::<S, 1>(c, d));
        let ([p, q], [r, s]) = (interleave::<S, 2>(ab0, cd0), interleave::<S, 2>(ab1, cd1));
        [p, q, r, s]
    }
    let ([a, b, c, d], [e, f, g, h]) = (within_halves([a, b, c, d]), within_halves([e, f, g, h]));
    let ([a, e], [b, f]) = (interleave::<S, 4>(a, e), interleave::<S, 4>(b, f));
    let ([c, g], [d, h]) = (interleave::<S, 4>(c, g), interleave::<S, 4>(d, h));
    [a, b, c, d, e, f, g, h]
}

/// The horizontal sum of each of four vectors.
#[inline(always)]
pub(crate) fn reduce_sums_4<S: Simd>(vectors: [Lanes<S>; 4]) -> Vec4 {
    let (low, high) = sums_of_halves(vectors).split();
    Vec4::from_array((low + high).to_array())
}

/// The horizontal sum of each of eight vectors, one sum to a lane.
#[inline(always)]
pub(crate) fn reduce_sums_8<S: Simd>([a, b, c, d, e, f, g, h]: [Lanes<S>; LANES]) -> Lanes<S> {
    let [low, high] = interleave::<S, 4>(sums_of_halves([a, b, c, d]), sums_of_halves([e, f, g, h]));
    low + high
}

#[inline(always)]
fn sums_of_halves<S: Simd>([a, b, c, d]: [Lanes<S>; 4]) -> Lanes<S> {
    let ([ab0, ab1], [cd0, cd1]) = (interleave::<S, 1>(a, b), interleave::<S, 1>(c, d));
    let [even, odd] = interleave::<S, 2>(ab0 + ab1, cd0 + cd1);
    even + odd
}
