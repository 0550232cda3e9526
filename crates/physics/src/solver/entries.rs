//! Three rows of the solver that are relaxed together, stored one block of `u` at a time.

use fearless_simd::Simd;
use glam::Vec3A;

use crate::lanes::{Block, Lanes, Wide};
use crate::wide::Vector;

/// One block of the three rows.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub rows: Vector,
    /// Which block of `u` it meets.
    pub block: usize,
}

/// Takes `rows` from the entries since `start`. Two links of one tree share the blocks of their common ancestors.
#[inline(always)]
pub(super) fn subtract<S: Simd>(
    simd: S,
    entries: &mut Vec<Entry>,
    start: usize,
    rows: Vector<Lanes<S>>,
    block: usize,
) {
    match entries[start..].iter_mut().find(|entry| entry.block == block) {
        Some(entry) => entry.rows = (entry.rows.load(simd) - rows).store(),
        None => entries.push(Entry { rows: (Vector::splat(simd, Vec3A::ZERO) - rows).store(), block }),
    }
}

/// Applies the last step's impulse as a first guess. Returns the rows' response to an impulse: its diagonal, and its
/// entries YZ, ZX and XY.
#[inline(always)]
pub(super) fn warm_start<S: Simd>(
    simd: S,
    entries: &[Entry],
    u: &mut [Block],
    impulse: Vec3A,
) -> (Vec3A, Vec3A) {
    let [mut diagonal, mut across] = [Vector::splat(simd, Vec3A::ZERO); 2];
    for entry in entries {
        let rows @ Vector { x, y, z } = entry.rows.load(simd);
        (diagonal, across) =
            (diagonal + rows.scaled_by(rows), across + Vector { x: y * z, y: z * x, z: x * y });
    }
    withdraw(simd, entries, u, -impulse);
    (diagonal.total(), across.total())
}

/// What `u` adds to the velocity along each row.
#[inline(always)]
pub(super) fn velocity_change<S: Simd>(simd: S, entries: &[Entry], u: &[Block]) -> Vec3A {
    let mut products = Vector::splat(simd, Vec3A::ZERO);
    for entry in entries {
        products = products.plus(entry.rows.load(simd), u[entry.block].load(simd));
    }
    products.total()
}

/// Takes an impulse along the rows out of `u`.
#[inline(always)]
pub(super) fn withdraw<S: Simd>(simd: S, entries: &[Entry], u: &mut [Block], impulse: Vec3A) {
    let impulse = Vector::splat(simd, impulse);
    for entry in entries {
        let (rows, u) = (entry.rows.load(simd), &mut u[entry.block]);
        *u = (u.load(simd).minus(rows.z, impulse.z) - (rows.x * impulse.x).plus(rows.y, impulse.y)).store();
    }
}
