//! Vectors, turns and inertias of eight links at once, one link to a lane.
//!
//! Each type is made of [`Block`](crate::lanes::Block)s in memory, and of [`Lanes`](crate::lanes::Lanes) in registers.

/// Gives a struct the operations that go field by field.
macro_rules! field_by_field {
    ($name:ident { $($field:ident),+ }) => {
        #[allow(dead_code, reason = "not every type needs each")]
        impl $name<Block> {
            #[inline(always)]
            pub(crate) fn load<S: Simd>(&self, simd: S) -> $name<Lanes<S>> {
                $name { $($field: self.$field.load(simd)),+ }
            }

            /// One lane's value, in all lanes.
            #[inline(always)]
            pub(crate) fn spread<S: Simd>(&self, simd: S, lane: usize) -> $name<Lanes<S>> {
                $name { $($field: self.$field.spread(simd, lane)),+ }
            }
        }

        impl<S: Simd> Wide<S> for $name<Lanes<S>> {
            type Stored = $name<Block>;

            #[inline(always)]
            fn store(self) -> Self::Stored {
                $name { $($field: self.$field.store()),+ }
            }

            #[inline(always)]
            fn plus(self, other: Self, factor: Lanes<S>) -> Self {
                Self { $($field: self.$field.plus(other.$field, factor)),+ }
            }

            #[inline(always)]
            fn minus(self, other: Self, factor: Lanes<S>) -> Self {
                Self { $($field: self.$field.minus(other.$field, factor)),+ }
            }

            #[inline(always)]
            fn replaced(self, mask: fearless_simd::mask32x8<S>, other: Self) -> Self {
                Self { $($field: self.$field.replaced(mask, other.$field)),+ }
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

mod screw;
mod turn;
mod vector;

pub(crate) use self::screw::{Inertia, Screw, Symmetric};
pub(crate) use self::turn::{Turn, whole_turns};
pub(crate) use self::vector::{Matrix, Vector};
