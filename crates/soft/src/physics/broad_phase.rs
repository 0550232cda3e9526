//! Finds the points and voxels that are near each other. The list has a margin, so it serves until some point has moved
//! by half of that (Verlet 1967).

use fearless_simd::{Simd, f32x8, prelude::*, u32x8};
use glam::DVec2;

use super::contact::{Candidate, Collider, overlap};
use super::wide::{Lanes, load};
use super::{Model, Pairs, ROBOT};

/// In metres. A wider margin is worked out less often, and lists more candidates.
const MARGIN: f64 = 0.03;
/// The colliders in a full cluster.
const CLUSTER: usize = 8;

/// Some colliders of one object that lie together.
#[derive(Clone, Debug)]
pub(super) struct Cluster {
    colliders: Vec<u32>,
    /// For each of the four corners: that corner of each collider.
    corners: [[u32; CLUSTER]; 4],
    /// The colliders' corners that no earlier cluster has.
    points: Vec<u32>,
    /// Whether any corner is simulated.
    is_moving: bool,
}

impl Cluster {
    /// Groups each object's colliders along a Z-order curve. The first `simulated` points may move.
    pub(super) fn of_all(
        colliders: &[Collider],
        corner_of: &[Vec<(u32, usize)>],
        simulated: usize,
    ) -> Vec<Self> {
        let is_moving = |it: &Collider| it.corners.iter().any(|&point| (point as usize) < simulated);
        let group = |&it: &u32| (colliders[it as usize].object, is_moving(&colliders[it as usize]));
        let mut order = Vec::from_iter(0..colliders.len() as u32);
        order.sort_by_cached_key(|it| (group(it), z_order(colliders[*it as usize].place)));
        let mut is_free = Vec::from_iter(corner_of.iter().map(|it| !it.is_empty()));
        let cluster = |members: &[u32]| {
            let corners =
                |lane: usize| members.get(lane).map_or([0; 4], |&it| colliders[it as usize].corners);
            let points = (0..members.len()).flat_map(corners);
            Self {
                colliders: members.to_vec(),
                corners: std::array::from_fn(|corner| std::array::from_fn(|lane| corners(lane)[corner])),
                points: points.filter(|&it| std::mem::take(&mut is_free[it as usize])).collect(),
                is_moving: group(&members[0]).1,
            }
        };
        order.chunk_by(|a, b| group(a) == group(b)).flat_map(|it| it.chunks(CLUSTER)).map(cluster).collect()
    }
}

/// The bits of a column and of a row, in turn.
fn z_order([column, row]: [usize; 2]) -> usize {
    (0..16).map(|bit| (column >> bit & 1) << (2 * bit) | (row >> bit & 1) << (2 * bit + 1)).sum()
}

/// The boxes around the colliders of a cluster, widened by the margin. Lanes with no collider hold nothing.
#[derive(Clone)]
struct Boxes {
    /// The least x, the least y, the greatest x and the greatest y.
    limits: [[f32; CLUSTER]; 4],
    /// The box around them all.
    all: [DVec2; 2],
}

impl Boxes {
    #[inline(always)]
    fn around(cluster: &Cluster, model: &Model, positions: &[[f64; 2]]) -> Self {
        let mut limits = [[f32::NAN; CLUSTER]; 4];
        let mut all = [DVec2::INFINITY, DVec2::NEG_INFINITY];
        for (lane, &collider) in cluster.colliders.iter().enumerate().take(CLUSTER) {
            let [low, high] = model.colliders[collider as usize].bounds(positions);
            let (low, high) = (low - MARGIN, high + MARGIN);
            all = [all[0].min(low), all[1].max(high)];
            for (limits, limit) in limits.iter_mut().zip([low.x, low.y, high.x, high.y]) {
                limits[lane] = limit as f32;
            }
        }
        Self { limits, all }
    }
}

#[derive(Clone)]
pub(super) struct BroadPhase {
    /// The positions for which the lists were made, unless there are no lists yet.
    positions: Option<Pairs>,
    boxes: Vec<Boxes>,
    candidates: Vec<Candidate>,
    /// The robot's surface voxels, which are the first of the colliders.
    surface: Vec<usize>,
    /// The pairs of those voxels whose boxes are near each other, though they are not neighbours in the grid.
    folds: Vec<[usize; 2]>,
    /// The box around each of those voxels.
    bounds: Vec<[DVec2; 2]>,
}

impl BroadPhase {
    pub(super) fn new(model: &Model) -> Self {
        let of_robot = model.colliders.iter().enumerate().take_while(|(_, it)| it.object == ROBOT);
        Self {
            positions: None,
            boxes: model.clusters.iter().map(|it| Boxes::around(it, model, &model.start)).collect(),
            candidates: Vec::new(),
            surface: of_robot.filter(|(_, it)| it.is_on_surface()).map(|(index, _)| index).collect(),
            folds: Vec::new(),
            bounds: Vec::new(),
        }
    }

    pub(super) fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// Makes the lists again, if they may be out of date.
    #[inline(always)]
    pub(super) fn update<S: Simd>(&mut self, simd: S, model: &Model, positions: &Pairs) {
        if let Some(listed) = &self.positions {
            let mut moved = Lanes::splat(simd, 0.0);
            for (now, then) in positions.blocks()[..model.blocks()].iter().zip(listed.blocks()) {
                moved = moved.max((load(simd, now) - load(simd, then)).abs());
            }
            // A little of the margin is kept for the rounding of the boxes to single precision.
            if !moved.simd_gt(0.49 * MARGIN).any_true() {
                return;
            }
        }
        self.positions.get_or_insert_with(|| positions.clone()).copy_blocks(positions, model.blocks());
        self.list_candidates(simd, model, positions);
        self.list_folds(model, positions);
    }

    #[inline(always)]
    fn list_candidates<S: Simd>(&mut self, simd: S, model: &Model, positions: &[[f64; 2]]) {
        for (cluster, boxes) in model.clusters.iter().zip(&mut self.boxes).filter(|it| it.0.is_moving) {
            *boxes = Boxes::around(cluster, model, positions);
        }
        self.candidates.clear();
        for (moving, boxes) in model.clusters.iter().zip(&self.boxes).filter(|it| it.0.is_moving) {
            for (other, other_boxes) in model.clusters.iter().zip(&self.boxes) {
                if overlap(boxes.all, [other_boxes.all[0] + MARGIN, other_boxes.all[1] - MARGIN]) {
                    find(simd, &moving.points, other, other_boxes, positions, &mut self.candidates);
                    if !other.is_moving {
                        find(simd, &other.points, moving, boxes, positions, &mut self.candidates);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn list_folds(&mut self, model: &Model, positions: &[[f64; 2]]) {
        self.bound_surface(model, positions);
        self.folds.clear();
        for (first, &[low, high]) in self.bounds.iter().enumerate() {
            for (second, &other) in self.bounds[..first].iter().enumerate() {
                let [a, b] = [first, second].map(|it| model.colliders[self.surface[it]].place);
                let is_apart = (a[0].abs_diff(b[0]) > 1) | (a[1].abs_diff(b[1]) > 1);
                if is_apart & overlap([low - MARGIN, high + MARGIN], other) {
                    self.folds.push([first, second]);
                }
            }
        }
    }

    #[inline(always)]
    fn bound_surface(&mut self, model: &Model, positions: &[[f64; 2]]) {
        self.bounds.clear();
        self.bounds.extend(self.surface.iter().map(|&it| model.colliders[it].bounds(positions)));
    }

    /// Evolution Gym's test of instability: whether the robot's surface voxels overlap more than one other each, on average,
    /// besides their neighbours.
    #[inline(always)]
    pub(super) fn has_collapsed(&mut self, model: &Model, positions: &[[f64; 2]]) -> bool {
        if 2 * self.folds.len() <= self.surface.len() {
            return false;
        }
        self.bound_surface(model, positions);
        let overlaps = self.folds.iter().filter(|&&[a, b]| overlap(self.bounds[a], self.bounds[b]));
        2 * overlaps.count() > self.surface.len()
    }
}

/// Lists each of some points with each collider of a cluster whose box holds it, unless it is a corner of that collider.
#[inline(always)]
fn find<S: Simd>(
    simd: S,
    points: &[u32],
    cluster: &Cluster,
    boxes: &Boxes,
    positions: &[[f64; 2]],
    candidates: &mut Vec<Candidate>,
) {
    let [left, bottom, right, top] = boxes.limits.map(|it| f32x8::simd_from(simd, it));
    let [a, b, c, d] = cluster.corners.map(|it| u32x8::simd_from(simd, it));
    for &point in points {
        let [x, y] = positions[point as usize].map(|it| it as f32);
        let is_near = left.simd_le(x) & right.simd_ge(x) & bottom.simd_le(y) & top.simd_ge(y);
        let is_corner = a.simd_eq(point) | b.simd_eq(point) | c.simd_eq(point) | d.simd_eq(point);
        let mut lanes = (is_near & !is_corner).to_bitmask();
        while lanes != 0 {
            candidates.push((point, cluster.colliders[lanes.trailing_zeros() as usize]));
            lanes &= lanes - 1;
        }
    }
}
