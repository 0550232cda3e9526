//! Limits on the lengths of springs. They move points, and leave velocities alone.

use fearless_simd::{Simd, prelude::*};
use glam::DVec2;

use super::wide::load;
use super::{BLOCK, Model, Pairs};
use crate::VOXEL;

/// The strain that any spring is held within, and the share of the excess that a substep takes back.
const STRAIN: Limit = Limit { strain: 0.25, correction: 0.8 };
/// The limit on the sides of rigid voxels.
const RIGID: Limit = Limit { strain: 0.03, correction: 0.5 };

struct Limit {
    strain: f64,
    correction: f64,
}

impl Limit {
    /// How far to move a spring's second end, and its first end the other way. The spring runs along `span` to its first.
    #[inline(always)]
    fn shift(&self, span: DVec2, first_length: f64) -> DVec2 {
        let length = span.length();
        let allowed = length.max(first_length * (1.0 - self.strain)).min(first_length * (1.0 + self.strain));
        span * ((length - allowed) / (length * 2.0)) * self.correction
    }
}

#[derive(Clone, Default)]
pub(super) struct StrainLimiter {
    /// The ends of each spring that may be beyond its limit, and their shift.
    shifts: Vec<([u32; 2], DVec2)>,
}

impl StrainLimiter {
    /// Corrects all springs at once, from the same positions. Only those need a look that were near their limit in the
    /// integrator's last stage, where they had the second of their `lengths`, and no coordinate was over `slack` away.
    #[inline(always)]
    pub(super) fn limit<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        lengths: &Pairs,
        slack: f64,
        positions: &mut [[f64; 2]],
    ) {
        const LAST_STAGE: u64 = 0b1010_1010;
        // Each end has moved by at most √2 times the slack. The rest allows for rounding.
        let doubt = 3.0 * slack + 1e-12;
        let first_lengths: &[[f64; 2]] = &model.lengths;
        self.shifts.clear();
        for (group, (now, first)) in
            lengths.blocks().chunks(8).zip(model.lengths.blocks().chunks(8)).enumerate()
        {
            let mut suspects = 0;
            for (block, (now, first)) in now.iter().zip(first).enumerate() {
                let (now, first) = (load(simd, now), load(simd, first));
                let is_near = ((now - first).abs() + doubt).simd_gt(first * STRAIN.strain);
                suspects |= (is_near.to_bitmask() & LAST_STAGE) << (8 * block);
            }
            while suspects != 0 {
                let spring = group * 8 * BLOCK + suspects.trailing_zeros() as usize / 2;
                suspects &= suspects - 1;
                if spring < model.springs {
                    let ends = model.ends[spring];
                    self.shifts.push((ends, STRAIN.shift(span(positions, ends), first_lengths[spring][0])));
                }
            }
        }
        let freedom: &[[f64; 2]] = &model.freedom;
        self.shifts.iter().for_each(|&([first, _], shift)| nudge(positions, freedom, first, -shift));
        self.shifts.iter().for_each(|&([_, second], shift)| nudge(positions, freedom, second, shift));
    }
}

/// Corrects the sides of rigid voxels, one after another.
#[inline(always)]
pub(super) fn stiffen_rigid_voxels(model: &Model, positions: &mut [[f64; 2]]) {
    let [least, most] = [1.0 - RIGID.strain, 1.0 + RIGID.strain].map(|it| VOXEL * it * VOXEL * it);
    let freedom: &[[f64; 2]] = &model.freedom;
    for &ends in &model.rigid_sides {
        let span = span(positions, ends);
        if !(least..=most).contains(&span.length_squared()) {
            let shift = RIGID.shift(span, VOXEL);
            nudge(positions, freedom, ends[0], -shift);
            nudge(positions, freedom, ends[1], shift);
        }
    }
}

#[inline(always)]
fn span(positions: &[[f64; 2]], [first, second]: [u32; 2]) -> DVec2 {
    DVec2::from(positions[first as usize]) - DVec2::from(positions[second as usize])
}

/// Moves a point, unless it is fixed.
#[inline(always)]
fn nudge(positions: &mut [[f64; 2]], freedom: &[[f64; 2]], point: u32, shift: DVec2) {
    let position = &mut positions[point as usize];
    *position = (DVec2::from(*position) + shift * DVec2::from(freedom[point as usize])).into();
}
