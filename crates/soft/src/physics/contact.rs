//! The forces on a point that is inside a voxel.

use std::collections::BTreeMap;

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Model, ROBOT, SUBSTEP, State};
use crate::mesh::{Mesh, Voxel};
use crate::object::Object;

const STIFFNESS: f64 = 2.1e6;
/// A contact pushes as if it were this much deeper, so its force jumps at the first touch.
const PRELOAD: f64 = 0.005;
const DAMPING: f64 = 140.0;
/// Friction is `FRICTION · GRIP · N · tanh(v / (GRIP · N))`. At any speed that a robot reaches, that is `FRICTION · v`.
const FRICTION: f64 = 1200.0;
const GRIP: f64 = 0.2;
/// Two sides are parallel, and never cross, if the cross product of their directions is less than this.
const PARALLEL: f64 = 1e-4;

/// When a voxel pushes back on a corner that is inside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ContactRule {
    /// Only if a side at that corner crosses the voxel's own surface, as in Evolution Gym. Any other corner
    /// [sinks freely](soft.md#sinking), which evolution can exploit.
    #[default]
    Evogym,
    /// Always. A corner that Evolution Gym lets sink is pushed towards the nearest surface. Scores no longer compare with
    /// published ones.
    Solid,
}

/// A voxel that points collide with.
#[derive(Clone, Debug)]
pub(super) struct Collider {
    /// The points, clockwise from the top left.
    pub corners: [u32; 4],
    pub object: usize,
    /// The voxel's column and row in its object.
    pub place: [usize; 2],
    /// The ends of each side, clockwise from the top.
    sides: [[u32; 2]; 4],
    is_exposed: [bool; 4],
    /// The exposed sides of this voxel and of all that share a corner with it.
    surface_nearby: Vec<[u32; 2]>,
}

impl Collider {
    /// The voxels on the surface of each object and, if contact is solid, those that reach it only with a corner.
    pub(super) fn of_all(objects: &[Object], points_of: &[Vec<u32>], rule: ContactRule) -> Vec<Self> {
        let mut colliders = Vec::new();
        for (index, (object, points)) in objects.iter().zip(points_of).enumerate() {
            let mesh = &*object.mesh;
            let ends = |side: usize| mesh.springs[side].ends.map(|it| points[it]);
            let surface_at = surface_by_point(mesh);
            let collider = |voxel: &Voxel| {
                let mut nearby =
                    Vec::from_iter(voxel.corners.iter().filter_map(|it| surface_at.get(it)).flatten());
                nearby.sort_unstable();
                nearby.dedup();
                let is_needed = voxel.is_on_surface() || (rule == ContactRule::Solid && !nearby.is_empty());
                is_needed.then(|| Self {
                    corners: voxel.corners.map(|it| points[it]),
                    object: index,
                    place: object.grid.place(voxel.cell),
                    sides: voxel.sides.map(ends),
                    is_exposed: voxel.is_exposed,
                    surface_nearby: nearby.into_iter().copied().map(ends).collect(),
                })
            };
            colliders.extend(mesh.voxels.iter().filter_map(collider));
        }
        colliders
    }

    pub(super) fn is_on_surface(&self) -> bool {
        self.is_exposed.contains(&true)
    }

    /// The least and the greatest corner of the box around the voxel.
    #[inline(always)]
    pub(super) fn bounds(&self, positions: &[[f64; 2]]) -> [DVec2; 2] {
        let [a, b, c, d] = self.corners.map(|it| at(positions, it));
        [a.min(b).min(c.min(d)), a.max(b).max(c.max(d))]
    }

    /// Whether a point is in either of the triangles that the diagonal from the top left divides the voxel into.
    #[inline(always)]
    fn contains(&self, point: DVec2, positions: &[[f64; 2]]) -> bool {
        let [top_left, top_right, bottom_right, bottom_left] =
            self.corners.map(|it| at(positions, it) - point);
        let diagonal = bottom_right.perp_dot(top_left);
        let is_within = |apex: DVec2| {
            (diagonal * top_left.perp_dot(apex) >= 0.0) & (diagonal * apex.perp_dot(bottom_right) >= 0.0)
        };
        is_within(top_right) | is_within(bottom_left)
    }
}

/// For each point on a mesh's surface: the exposed sides that end there.
fn surface_by_point(mesh: &Mesh) -> BTreeMap<usize, Vec<usize>> {
    let mut sides_at = BTreeMap::new();
    for voxel in &mesh.voxels {
        for side in (0..4).filter(|&it| voxel.is_exposed[it]).map(|it| voxel.sides[it]) {
            mesh.springs[side]
                .ends
                .iter()
                .for_each(|&end| sides_at.entry(end).or_insert_with(Vec::new).push(side));
        }
    }
    sides_at
}

/// Whether two boxes overlap or touch.
#[inline(always)]
pub(super) fn overlap([low, high]: [DVec2; 2], [other_low, other_high]: [DVec2; 2]) -> bool {
    (low.cmple(other_high) & high.cmpge(other_low)).all()
}

/// A point, and a collider that it may be inside.
pub(super) type Candidate = (u32, u32);

/// What the robot's contacts have been like.
#[derive(Clone, Copy, Default)]
pub(crate) struct Touches {
    /// The greatest depth to which a corner of the robot, or a corner inside the robot, has sunk freely.
    pub sinking: f64,
    /// Whether anything has pushed on the robot in the last step, other than the robot itself.
    pub is_touching: bool,
}

/// Adds the forces of all contacts.
#[inline(always)]
pub(super) fn add_forces(model: &Model, candidates: &[Candidate], state: &mut State, touches: &mut Touches) {
    let mut bodies =
        Points { positions: &state.positions, previous: &state.previous, forces: &mut state.contact_forces };
    for &(point, collider) in candidates {
        let collider = &model.colliders[collider as usize];
        if collider.contains(at(bodies.positions, point), bodies.positions) {
            let owner = &model.colliders[model.corner_of[point as usize][0].0 as usize];
            let (is_of_robot, is_in_robot) = (owner.object == ROBOT, collider.object == ROBOT);
            match bodies.collide(model, point, collider) {
                Collision::Pushed => touches.is_touching |= is_of_robot != is_in_robot,
                Collision::Sunk(depth) if is_of_robot || is_in_robot => {
                    touches.sinking = touches.sinking.max(depth)
                }
                Collision::Sunk(_) | Collision::Missed => {}
            }
        }
    }
}

/// What became of a point that may be inside a voxel.
enum Collision {
    Pushed,
    /// It is this deep, and nothing pushes it.
    Sunk(f64),
    Missed,
}

struct Points<'a> {
    positions: &'a [[f64; 2]],
    previous: &'a [[f64; 2]],
    forces: &'a mut [[f64; 2]],
}

/// The way out for a point that is inside a voxel.
#[derive(Clone, Copy)]
struct Exit {
    side: [u32; 2],
    depth: f64,
    normal: DVec2,
}

impl Points<'_> {
    /// Pushes a point out of a voxel, once for each voxel of which the point is a corner.
    #[inline(never)]
    fn collide(&mut self, model: &Model, point: u32, voxel: &Collider) -> Collision {
        let (owners, bounds) = (&model.corner_of[point as usize], voxel.bounds(self.positions));
        // Evolution Gym meets each pair of voxels within one object twice.
        let repeats = |owner: u32| 1 + usize::from(model.colliders[owner as usize].object == voxel.object);
        let mut is_pushed = false;
        for &(index, corner) in owners {
            let owner = &model.colliders[index as usize];
            let own_sides = [owner.sides[corner], owner.sides[(corner + 3) % 4]];
            if let Some(exit) = self.crossed_exit(point, own_sides, voxel)
                && overlap(owner.bounds(self.positions), bounds)
            {
                self.push(point, exit, repeats(index));
                is_pushed = true;
            }
        }
        if is_pushed {
            return Collision::Pushed;
        }
        let exits = voxel.surface_nearby.iter().map(|&side| self.nearest_on(side, point));
        // The test for being inside also passes any point on the line of the diagonal, and one that only touches.
        let is_inside = |exit: &Exit| exit.depth > 1e-9 && overlap([at(self.positions, point); 2], bounds);
        match (exits.min_by(|a, b| a.depth.total_cmp(&b.depth)).filter(is_inside), model.rule) {
            (None, _) => Collision::Missed,
            (Some(exit), ContactRule::Evogym) => Collision::Sunk(exit.depth),
            (Some(exit), ContactRule::Solid) => {
                self.push(point, exit, owners.iter().map(|it| repeats(it.0)).sum());
                Collision::Pushed
            }
        }
    }

    /// Of a voxel's exposed sides that cross either side at a point: the one whose line is nearest the point.
    fn crossed_exit(&self, point: u32, own_sides: [[u32; 2]; 2], voxel: &Collider) -> Option<Exit> {
        let exposed = (0..4).filter(|&it| voxel.is_exposed[it]).map(|it| voxel.sides[it]);
        let exit = |side: [u32; 2]| {
            let (start, along) = self.segment(side);
            let length = along.length();
            let depth = along.perp_dot(at(self.positions, point) - start).abs() / length;
            Exit { side, depth, normal: along.perp() / length }
        };
        let crossed = exposed.filter(|&side| own_sides.iter().any(|&own| self.crosses(own, side)));
        crossed.map(exit).reduce(|nearest, it| if it.depth < nearest.depth { it } else { nearest })
    }

    /// The way to the nearest point of one side.
    fn nearest_on(&self, side: [u32; 2], point: u32) -> Exit {
        let ((start, along), point) = (self.segment(side), at(self.positions, point));
        let share = (point - start).dot(along) / along.length_squared();
        let way = start + along * share.clamp(0.0, 1.0) - point;
        let depth = way.length();
        Exit { side, depth, normal: way / depth }
    }

    fn segment(&self, [first, second]: [u32; 2]) -> (DVec2, DVec2) {
        (at(self.positions, first), at(self.positions, second) - at(self.positions, first))
    }

    fn crosses(&self, first: [u32; 2], second: [u32; 2]) -> bool {
        let ((start, along), (other_start, other_along)) = (self.segment(first), self.segment(second));
        let (between, determinant) = (other_start - start, other_along.perp_dot(along));
        let is_within = |along: DVec2| (0.0..=1.0).contains(&(along.perp_dot(between) / determinant));
        determinant.abs() >= PARALLEL && is_within(other_along) && is_within(along)
    }

    /// Adds the forces of one contact, so many times. Each point is damped by its own velocity, not by a relative one.
    fn push(&mut self, point: u32, Exit { side, depth, normal }: Exit, times: usize) {
        let velocity = |point: u32| (at(self.positions, point) - at(self.previous, point)) / SUBSTEP;
        let (pressure, unit) = (normal * STIFFNESS * (PRELOAD + depth), normal / normal.length());
        let damping = |point: u32| unit * unit.dot(velocity(point)) * DAMPING;
        let (slip, load) = (unit.perp().dot(velocity(point)), pressure.length());
        let friction = unit.perp() * -FRICTION * GRIP * load * libm::tanh(slip / (GRIP * load));
        let reaction = |end: u32| (end, -(pressure / 2.0 + damping(end) / 2.0));
        let forces = [
            (point, pressure - damping(point)),
            reaction(side[0]),
            reaction(side[1]),
            (point, friction),
            (side[0], friction / -2.0),
            (side[1], friction / -2.0),
        ];
        for _ in 0..times {
            for (point, force) in forces {
                self.forces[point as usize] = (at(self.forces, point) + force).into();
            }
        }
    }
}

#[inline(always)]
fn at(pairs: &[[f64; 2]], index: u32) -> DVec2 {
    pairs[index as usize].into()
}
