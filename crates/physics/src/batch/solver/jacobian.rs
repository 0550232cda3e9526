//! The Jacobian of a slot, which has a column for each degree of freedom that matters in any lane.

use fearless_simd::Simd;

use crate::batch::dynamics::{QUADS, Velocities, add_products};
use crate::batch::sums::{BitSet, QUAD, Quad, sum_of_half};
use crate::lanes::Lanes;
use crate::solver::jacobian::{less_impulse, outer_product};
use crate::wide::{WideMat3, WideSymmetric, WideVec3};

type Columns<S> = Quad<WideVec3<Lanes<S>>>;

/// Three rows, by quads.
///
/// One world lists the blocks of a contact's second link first, and then those that only its first link has. To sum in that
/// order, each quad has two entries here: its own index, and that index plus [`QUADS`].
pub(super) struct Jacobian<S: Simd> {
    entries: Box<[Columns<S>; 2 * QUADS]>,
    used: BitSet,
}

impl<S: Simd> Jacobian<S> {
    pub(super) fn new(simd: S) -> Self {
        Self { entries: Box::new([[WideVec3::zero(simd); QUAD]; 2 * QUADS]), used: BitSet::default() }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.used = BitSet::default();
    }

    /// Adds `columns · factor` to an entry, where each lane's factor is 1, −1 or 0.
    #[inline(always)]
    pub(super) fn add(&mut self, entry: usize, columns: Columns<S>, factor: Lanes<S>) {
        let sums = &mut self.entries[entry % (2 * QUADS)];
        if self.used.contains(entry) {
            add_products(sums, &columns, &[factor; QUAD]);
        } else {
            *sums = [columns[0] * factor, columns[1] * factor, columns[2] * factor, columns[3] * factor];
        }
        self.used.0 |= 1 << entry;
    }

    /// Expresses the rows in other `axes`.
    #[inline(always)]
    pub(super) fn rotate(&mut self, axes: &WideMat3<Lanes<S>>) {
        for entry in self.used {
            for column in &mut self.entries[entry] {
                *column = axes.to_local(*column);
            }
        }
    }

    /// `J Jᵀ`
    #[inline(always)]
    pub(super) fn inverse_mass(&self, simd: S) -> WideSymmetric<Lanes<S>> {
        let zero = WideSymmetric::default().load(simd);
        let mut halves = [zero; 2];
        for (half, total) in halves.iter_mut().enumerate() {
            // Two columns at a time fit in the registers.
            let mut pairs = [zero; 2];
            for (first, pair) in pairs.iter_mut().enumerate() {
                let [mut a, mut b] = [zero; 2];
                for entry in self.used.half(half) {
                    a = a + outer_product(self.entries[entry][first]);
                    b = b + outer_product(self.entries[entry][first + 2]);
                }
                *pair = a + b;
            }
            *total = pairs[0] + pairs[1];
        }
        halves[0] + halves[1]
    }

    /// `J u`
    #[inline(always)]
    pub(super) fn velocity_change(&self, simd: S, u: &Velocities<S>) -> WideVec3<Lanes<S>> {
        sum_of_half(self.products(simd, 0, u)) + sum_of_half(self.products(simd, 1, u))
    }

    /// Four of the partial sums of `J u`.
    #[inline(always)]
    fn products(&self, simd: S, half: usize, u: &Velocities<S>) -> Columns<S> {
        let mut sums = [WideVec3::zero(simd); QUAD];
        for entry in self.used.half(half) {
            add_products(&mut sums, &self.entries[entry], &u[entry % QUADS]);
        }
        sums
    }

    /// `u −= Jᵀ impulse`
    #[inline(always)]
    pub(super) fn subtract_impulse(&self, u: &mut Velocities<S>, impulse: WideVec3<Lanes<S>>) {
        for entry in self.used {
            for (u, column) in u[entry % QUADS].iter_mut().zip(&self.entries[entry]) {
                *u = less_impulse(*u, *column, impulse);
            }
        }
    }
}
