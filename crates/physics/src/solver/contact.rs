//! Contacts: three rows each, for the normal and two tangents, taken from `W` and relaxed together.

use std::ops::Range;

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::{Vec2, Vec3A};

use super::least_velocity;
use crate::collision::Contact;
use crate::dynamics::Dynamics;
use crate::lanes::{Block, combine, greater, lesser, load_six};
use crate::model::Model;
use crate::spatial::Spatial;
use crate::state::State;

/// The overlap that is left alone, in metres, so that resting contacts do not come and go.
const SLOP: f32 = 2e-4;
/// How fast an overlap may be pushed out, in m/s.
const FASTEST_PUSH: f32 = 0.5;
/// Slower impacts, in m/s, do not bounce, so that bouncing ends.
const LEAST_BOUNCE: f32 = 0.3;

/// Joints can leave a contact almost no way to move, and a rigid contact would then take a boundless
/// impulse. Such contacts yield by this share of what two loose bodies would.
const COMPLIANCE: f32 = 0.003;

/// One block of a contact's three rows.
#[derive(Clone, Debug)]
struct Entry {
    rows: [Block; 3],
    /// Which block of `u` it meets.
    block: usize,
}

#[derive(Clone, Debug)]
struct Rows {
    contact: usize,
    entries: Range<usize>,
    /// The normal and the two tangents.
    axes: [Vec3A; 3],
    /// The velocity along each axis at `u = 0`, less what is asked of it.
    offset: [f32; 3],
    compliance: f32,
    friction: f32,
    /// The normal velocity per unit of normal impulse, and its inverse.
    response: f32,
    mass: f32,
    /// The sliding velocity per unit of normal impulse.
    coupling: Vec2,
    /// The columns of the inverse of the tangents' 2 × 2 response.
    sticking_mass: [Vec2; 2],
    /// An upper bound on that response in any direction, and its inverse.
    sliding_response: f32,
    sliding_mass: f32,
    push: f32,
    drag: Vec2,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ContactRows {
    rows: Vec<Rows>,
    entries: Vec<Entry>,
    /// The contacts that have no rows yet.
    waiting: Vec<usize>,
}

impl ContactRows {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.rows.clear();
        self.entries.clear();
        self.waiting.clear();
    }

    /// Adds a contact that pushed in the last step. Any other waits.
    #[inline(always)]
    pub(super) fn offer<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        state: &State,
        dynamics: &mut Dynamics,
        index: usize,
        contact: &Contact,
    ) {
        if contact.is_pressed() {
            self.add(simd, model, state, dynamics, index, contact);
        } else {
            self.waiting.push(index);
        }
    }

    /// Adds the waiting contacts that `u` would close, and says whether there were any.
    #[inline(always)]
    pub(super) fn admit<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        state: &State,
        dynamics: &mut Dynamics,
        contacts: &[Contact],
    ) -> bool {
        let before = self.rows.len();
        for place in (0..self.waiting.len()).rev() {
            let contact = &contacts[self.waiting[place]];
            if separation(model, state, dynamics, contact) < 0.0 {
                let index = self.waiting.swap_remove(place);
                self.add(simd, model, state, dynamics, index, contact);
            }
        }
        self.rows.len() > before
    }

    /// Adds a contact's rows, and applies its last impulse as a first guess.
    #[inline(always)]
    fn add<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        state: &State,
        dynamics: &mut Dynamics,
        index: usize,
        contact: &Contact,
    ) {
        let (first, second) = contact.normal.any_orthonormal_pair();
        let axes = [contact.normal, first, second];
        let entries = self.push_entries(simd, model, state, dynamics, contact, &axes);
        let compliance = compliance(model, contact);

        let [nn, n1, n2, t11, t12, t22] = products(simd, &self.entries[entries.clone()]);
        let (response, t11, t22) = (nn + compliance, t11 + compliance, t22 + compliance);
        let inverse_determinant = 1.0 / (t11 * t22 - t12 * t12);
        let sliding_response = t11.max(t22) + t12.abs();

        let mut offset = axes.map(|axis| axis.dot(contact.velocity));
        offset[0] -= wanted_velocity(contact, -offset[0], model.timestep);
        let push = contact.impulse.dot(contact.normal).max(0.0);
        let drag = Vec2::new(contact.impulse.dot(first), contact.impulse.dot(second));
        apply(simd, &self.entries[entries.clone()], &mut dynamics.u, push, drag);
        self.rows.push(Rows {
            contact: index,
            entries,
            axes,
            offset,
            compliance,
            friction: contact.friction,
            response,
            mass: 1.0 / response,
            coupling: Vec2::new(n1, n2),
            sticking_mass: [
                Vec2::new(t22, -t12) * inverse_determinant,
                Vec2::new(-t12, t11) * inverse_determinant,
            ],
            sliding_response,
            sliding_mass: 1.0 / sliding_response,
            push,
            drag,
        });
    }

    /// Stores `fᵀ (W_second − W_first)` for a unit force `f` along each axis.
    #[inline(always)]
    fn push_entries<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        state: &State,
        dynamics: &Dynamics,
        contact: &Contact,
        axes: &[Vec3A; 3],
    ) -> Range<usize> {
        let start = self.entries.len();
        let trees = contact.links.map(|link| model.tree_of(link));
        for (side, sign) in [(1, 1.0), (0, -1.0)] {
            let Some(tree) = trees[side] else { continue };
            let lever = contact.point - state.trees[tree].centre;
            let forces = axes.map(|axis| Spatial::force_at(lever, axis * sign).to_array());
            let response = &dynamics.w[model.links[contact.links[side]].response.clone()];
            for (block, w) in response.iter().enumerate() {
                let w = load_six(simd, w);
                let rows = [combine(&w, forces[0]), combine(&w, forces[1]), combine(&w, forces[2])];
                if side == 0 && trees[0] == trees[1] {
                    // The second link of a pair comes later in its tree, so its rows are the wider.
                    for (stored, row) in self.entries[start + block].rows.iter_mut().zip(rows) {
                        *stored = Block::of(stored.load(simd) + row);
                    }
                } else {
                    let rows = [Block::of(rows[0]), Block::of(rows[1]), Block::of(rows[2])];
                    self.entries.push(Entry { rows, block: model.trees[tree].blocks.start + block });
                }
            }
        }
        start..self.entries.len()
    }

    /// Relaxes each contact once. Returns the largest change of velocity.
    #[inline(always)]
    pub(super) fn sweep<S: Simd>(&mut self, simd: S, u: &mut [Block]) -> f32 {
        let mut largest = 0.0_f32;
        for rows in &mut self.rows {
            let entries = &self.entries[rows.entries.clone()];
            let mut sums = [f32x8::splat(simd, 0.0); 3];
            for entry in entries {
                let u = u[entry.block].load(simd);
                for (sum, row) in sums.iter_mut().zip(&entry.rows) {
                    *sum += row.load(simd) * u;
                }
            }
            let separation = sums[0].reduce_sum() + (rows.offset[0] + rows.compliance * rows.push);

            if rows.push == 0.0 && separation >= 0.0 && rows.drag == Vec2::ZERO {
                continue;
            }
            let push = greater(rows.push - separation * rows.mass, 0.0);
            let slip =
                Vec2::new(sums[1].reduce_sum() + rows.offset[1], sums[2].reduce_sum() + rows.offset[2])
                    + rows.drag * rows.compliance
                    + rows.coupling * (push - rows.push);
            let drag = rows.resist(slip, rows.friction * push);

            let (pushed, dragged) = (push - rows.push, drag - rows.drag);
            apply(simd, entries, u, pushed, dragged);
            let slid = greater(dragged.x.abs(), dragged.y.abs()) * rows.sliding_response;
            largest = greater(largest, greater(pushed.abs() * rows.response, slid));
            (rows.push, rows.drag) = (push, drag);
        }
        largest
    }

    #[inline(always)]
    pub(super) fn store_impulses(&self, contacts: &mut [Contact]) {
        for Rows { contact, axes, push, drag, .. } in &self.rows {
            contacts[*contact].impulse = axes[0] * push + axes[1] * drag.x + axes[2] * drag.y;
        }
    }
}

impl Rows {
    /// The friction impulse that stops `slip` if `limit` allows. Otherwise a step straight against the
    /// slip, kept within the round cone: at its fixed point friction opposes the motion, as Coulomb's does.
    #[inline(always)]
    fn resist(&self, slip: Vec2, limit: f32) -> Vec2 {
        let sticking = self.drag - (self.sticking_mass[0] * slip.x + self.sticking_mass[1] * slip.y);
        if sticking.length_squared() <= limit * limit {
            return sticking;
        }
        let sliding = self.drag - slip * self.sliding_mass;
        let size = sliding.length();
        if size > limit { sliding * (limit / size) } else { sliding }
    }
}

/// By how much a contact's normal velocity under `u` exceeds what is asked of it.
#[inline(always)]
fn separation(model: &Model, state: &State, dynamics: &Dynamics, contact: &Contact) -> f32 {
    let change = |link| match model.tree_of(link) {
        Some(tree) => dynamics.velocity_changes[link].velocity_at(contact.point - state.trees[tree].centre),
        None => Vec3A::ZERO,
    };
    let velocity = contact.normal.dot(contact.velocity);
    contact.normal.dot(change(contact.links[1]) - change(contact.links[0])) + velocity
        - wanted_velocity(contact, -velocity, model.timestep)
}

/// The least normal velocity allowed. A bounce uses the speed from before the solve, and starts in the
/// step in which the gap would close.
#[inline(always)]
fn wanted_velocity(contact: &Contact, approach: f32, dt: f32) -> f32 {
    if contact.restitution > 0.0 && approach > LEAST_BOUNCE && contact.gap < approach * dt {
        contact.restitution * approach
    } else {
        least_velocity(greater(contact.gap, lesser(contact.gap + SLOP, 0.0)), dt, FASTEST_PUSH)
    }
}

/// Zero where a free tree meets something outside itself, for such a contact can always give way.
#[inline(always)]
fn compliance(model: &Model, contact: &Contact) -> f32 {
    let trees = contact.links.map(|link| model.tree_of(link));
    if trees[0] != trees[1] && trees.into_iter().flatten().any(|tree| model.trees[tree].free) {
        return 0.0;
    }
    let inverse_mass =
        |side: usize| trees[side].map_or(0.0, |_| 1.0 / model.links[contact.links[side]].inertia.mass);
    COMPLIANCE * (inverse_mass(0) + inverse_mass(1))
}

/// The upper triangle of the three rows' products with each other.
#[inline(always)]
fn products<S: Simd>(simd: S, entries: &[Entry]) -> [f32; 6] {
    let mut sums = [f32x8::splat(simd, 0.0); 6];
    for Entry { rows, .. } in entries {
        let (n, a, b) = (rows[0].load(simd), rows[1].load(simd), rows[2].load(simd));
        for (sum, product) in sums.iter_mut().zip([n * n, n * a, n * b, a * a, a * b, b * b]) {
            *sum += product;
        }
    }
    let mut totals = [0.0; 6];
    for (total, sum) in totals.iter_mut().zip(sums) {
        *total = sum.reduce_sum();
    }
    totals
}

#[inline(always)]
fn apply<S: Simd>(simd: S, entries: &[Entry], u: &mut [Block], push: f32, drag: Vec2) {
    for Entry { rows, block } in entries {
        let pushed = u[*block].load(simd) + rows[0].load(simd) * push;
        u[*block] = Block::of(pushed + (rows[1].load(simd) * drag.x + rows[2].load(simd) * drag.y));
    }
}
