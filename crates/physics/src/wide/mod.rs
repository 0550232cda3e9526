//! Vectors, quaternions and inertias of eight links at once, one link to a lane (a structure of arrays).
//!
//! Each type is made of [`Block`](crate::lanes::Block)s in memory, and of [`Lanes`](crate::lanes::Lanes) in
//! registers.

/// Implements loading, storing and arithmetic for a struct, by applying each operation to every field.
macro_rules! impl_fieldwise_ops {
    ($name:ident { $($field:ident),+ }) => {
        #[allow(dead_code, reason = "not every type needs each")]
        impl $name<Block> {
            #[inline(always)]
            pub(crate) fn load<S: Simd>(&self, simd: S) -> $name<Lanes<S>> {
                $name { $($field: self.$field.load(simd)),+ }
            }

            /// Copies the value in `lane` to all lanes.
            #[inline(always)]
            pub(crate) fn broadcast<S: Simd>(&self, simd: S, lane: usize) -> $name<Lanes<S>> {
                $name { $($field: self.$field.broadcast(simd, lane)),+ }
            }
        }

        impl crate::lanes::Blocks for $name<Block> {
            #[inline(always)]
            fn copy_lane(&mut self, lane: usize, from: &Self, from_lane: usize) {
                $(self.$field.copy_lane(lane, &from.$field, from_lane);)+
            }

            #[inline(always)]
            fn transpose<S: Simd>(simd: S, from: [&Self; 8], mut to: [&mut Self; 8]) {
                $(crate::lanes::Blocks::transpose(
                    simd,
                    from.map(|it| &it.$field),
                    to.each_mut().map(|it| &mut it.$field),
                );)+
            }
        }

        impl<S: Simd> Wide<S> for $name<Lanes<S>> {
            type Stored = $name<Block>;

            #[inline(always)]
            fn from_stored(simd: S, stored: &Self::Stored) -> Self {
                stored.load(simd)
            }

            #[inline(always)]
            fn store(self) -> Self::Stored {
                $name { $($field: self.$field.store()),+ }
            }

            #[inline(always)]
            fn add_mul(self, other: Self, factor: Lanes<S>) -> Self {
                Self { $($field: self.$field.add_mul(other.$field, factor)),+ }
            }

            #[inline(always)]
            fn sub_mul(self, other: Self, factor: Lanes<S>) -> Self {
                Self { $($field: self.$field.sub_mul(other.$field, factor)),+ }
            }

            #[inline(always)]
            fn blend(self, mask: fearless_simd::mask32x8<S>, other: Self) -> Self {
                Self { $($field: self.$field.blend(mask, other.$field)),+ }
            }
        }

        impl<S: Simd> std::ops::Add for $name<Lanes<S>> {
            type Output = Self;
            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self { $($field: self.$field + other.$field),+ }
            }
        }

        impl<S: Simd> std::ops::Sub for $name<Lanes<S>> {
            type Output = Self;
            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                Self { $($field: self.$field - other.$field),+ }
            }
        }

        impl<S: Simd> std::ops::Mul<Lanes<S>> for $name<Lanes<S>> {
            type Output = Self;
            #[inline(always)]
            fn mul(self, factor: Lanes<S>) -> Self {
                Self { $($field: self.$field * factor),+ }
            }
        }
    };
}

mod quat;
mod spatial;
mod vector;

pub(crate) use self::quat::{WideQuat, revolutions};
pub(crate) use self::spatial::{WideInertia, WideSpatial, WideSymmetric};
pub(crate) use self::vector::{WideMat3, WideVec3};
