//! The choice of instruction set.

/// Runs code with the best of AVX-512, AVX2 and SSE2 that a `Level` has. `fearless_simd`'s own macro would compile the engine
/// for SSE4.2 as well, which has no fused multiply-add and so gains little on SSE2.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($level:expr, $simd:ident => $code:expr) => {
        match ($level.as_avx512(), $level.as_avx2(), $level.as_sse2().expect("all of x86-64 has SSE2")) {
            (Some($simd), ..) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $code,
            ),
            (_, Some($simd), _) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $code,
            ),
            (.., $simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $code,
            ),
        }
    };
}

#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use fearless_simd::dispatch;
