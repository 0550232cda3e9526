//! What stays the same through a simulation, laid out for speed.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::broad_phase::Cluster;
use super::contact::{Collider, ContactRule};
use super::{BLOCK, Pairs};
use crate::Material;
use crate::mesh::Spring;
use crate::object::Object;

/// The points of all objects have one numbering. The *simulated* points come first: those that are free, and the fixed
/// points that a spring ties to a free one, which Evolution Gym lets move within a substep. Springs between two fixed
/// points can change nothing, and are left out.
pub(crate) struct Model {
    pub(super) rule: ContactRule,
    /// For each object: the index of each point of its mesh.
    pub(super) points_of: Vec<Vec<u32>>,
    pub(super) start: Pairs,
    /// For each simulated point: ones if it is free, and zeros if it is fixed.
    pub(super) freedom: Pairs,
    /// The ends of each spring. Springs of no stiffness fill the last block.
    pub(super) ends: Vec<[u32; 2]>,
    /// Each spring's stiffness, twice.
    pub(super) stiffnesses: Pairs,
    /// Each spring's first length, twice.
    pub(super) lengths: Pairs,
    /// The springs that are not padding.
    pub(super) springs: usize,
    /// For each block of points: the forces that act on them, as rows with an index for each point. See [`Self::force`].
    pub(super) forces_on: Vec<Vec<[u32; BLOCK]>>,
    /// Each spring that the robot drives, and the actuators that drive it.
    pub(super) driven: Vec<(usize, Vec<usize>)>,
    /// The ends of each side of each rigid voxel.
    pub(super) rigid_sides: Vec<[u32; 2]>,
    /// The voxels that points collide with. The robot's come first.
    pub(super) colliders: Vec<Collider>,
    /// For each point: the colliders of which it is a corner, and which corner.
    pub(super) corner_of: Vec<Vec<(u32, usize)>>,
    pub(super) clusters: Vec<Cluster>,
}

impl Model {
    /// The model of some objects, of which the first is the robot.
    pub(crate) fn new(objects: &[Object], rule: ContactRule) -> Self {
        let (points_of, simulated) = number_points(objects);
        let count = points_of.iter().flatten().max().map_or(0, |&last| last as usize + 1).max(simulated);
        // Padding lies above the ground, where it needs no special care.
        let mut start = Pairs::padded(std::iter::repeat_n([0.0, 1.0], count), [0.0, 1.0]);
        let mut freedom = Pairs::zeros(simulated);
        let (mut springs, mut driven, mut rigid_sides) = (Vec::new(), BTreeMap::new(), Vec::new());
        for (object, indices) in objects.iter().zip(&points_of) {
            let mesh = &object.mesh;
            for ((point, position), &index) in mesh.points.iter().zip(object.positions()).zip(indices) {
                start[index as usize] = position.into();
                if !point.is_fixed {
                    freedom[index as usize] = [1.0; 2];
                }
            }
            let ends = |spring: &Spring| spring.ends.map(|it| indices[it]);
            let kept =
                Vec::from_iter((0..mesh.springs.len()).filter(|&it| is_live(object, &mesh.springs[it])));
            if springs.is_empty() {
                for (actuator, voxel) in mesh.actuators().enumerate() {
                    let sides =
                        voxel.driven().into_iter().flatten().filter_map(|it| kept.binary_search(&it).ok());
                    sides.for_each(|spring| driven.entry(spring).or_insert_with(Vec::new).push(actuator));
                }
            }
            springs.extend(kept.iter().map(|&it| (ends(&mesh.springs[it]), mesh.springs[it])));
            let rigid = mesh.voxels.iter().filter(|it| it.material == Material::Rigid);
            let sides = rigid.flat_map(|it| it.sides).map(|it| &mesh.springs[it]);
            rigid_sides.extend(sides.filter(|it| is_live(object, it)).map(ends));
        }

        let mut ends = Vec::from_iter(springs.iter().map(|it| it.0));
        let forces_on = forces_on(&ends, simulated);
        ends.resize(ends.len().next_multiple_of(BLOCK), ends.first().copied().unwrap_or_default());
        let colliders = Collider::of_all(objects, &points_of, rule);
        let mut corner_of = vec![Vec::new(); start.len()];
        for (index, collider) in (0..).zip(&colliders).filter(|(_, it)| it.is_on_surface()) {
            (0..4).for_each(|corner| corner_of[collider.corners[corner] as usize].push((index, corner)));
        }
        Self {
            clusters: Cluster::of_all(&colliders, &corner_of, simulated),
            stiffnesses: Pairs::padded(springs.iter().map(|it| [it.1.stiffness; 2]), [0.0; 2]),
            lengths: Pairs::padded(springs.iter().map(|it| [it.1.length; 2]), [0.0; 2]),
            springs: springs.len(),
            driven: driven.into_iter().collect(),
            rule,
            points_of,
            start,
            freedom,
            ends,
            forces_on,
            rigid_sides,
            colliders,
            corner_of,
        }
    }

    /// How many blocks the simulated points fill.
    pub(super) fn blocks(&self) -> usize {
        self.forces_on.len()
    }

    /// The index of a spring's force on one of its ends, in the integrator's list. Each block of springs has the forces on
    /// its first ends, and then those on its second ends. After the last block comes a force of zero.
    fn force(spring: usize, end: usize) -> u32 {
        (spring / BLOCK * 2 * BLOCK + end * BLOCK + spring % BLOCK) as u32
    }
}

/// Whether a spring has a free end.
fn is_live(object: &Object, spring: &Spring) -> bool {
    spring.ends.iter().any(|&it| !object.mesh.points[it].is_fixed)
}

/// The index of each point of each object, and the room that the simulated points take. Those with the most springs come
/// first, so that the points of a block have about as many each.
fn number_points(objects: &[Object]) -> (Vec<Vec<u32>>, usize) {
    let mut points = Vec::new();
    for (index, object) in objects.iter().enumerate() {
        let mut degrees = vec![0; object.mesh.points.len()];
        let live = object.mesh.springs.iter().filter(|it| is_live(object, it));
        live.flat_map(|it| it.ends).for_each(|end| degrees[end] += 1);
        points.extend(degrees.into_iter().enumerate().map(|(point, degree)| (Reverse(degree), index, point)));
    }
    points.sort_unstable();
    let simulated = points.partition_point(|it| it.0.0 > 0);
    let room = simulated.next_multiple_of(BLOCK);
    let mut points_of = Vec::from_iter(objects.iter().map(|it| vec![0; it.mesh.points.len()]));
    for (index, (_, object, point)) in (0..simulated).chain(room..).zip(points) {
        points_of[object][point] = index as u32;
    }
    (points_of, room)
}

/// Lists the forces on each point in the order in which Evolution Gym adds them up: those of the springs that begin at the
/// point, and then those of the springs that end there.
fn forces_on(ends: &[[u32; 2]], points: usize) -> Vec<Vec<[u32; BLOCK]>> {
    let mut lists = vec![Vec::new(); points];
    for end in 0..2 {
        for (spring, ends) in ends.iter().enumerate() {
            lists[ends[end] as usize].push(Model::force(spring, end));
        }
    }
    let zero = Model::force(ends.len().next_multiple_of(BLOCK), 0);
    let rows = |block: &[Vec<u32>]| {
        let row = |row| std::array::from_fn(|point| block[point].get(row).copied().unwrap_or(zero));
        (0..block.iter().map(Vec::len).max().unwrap_or(0)).map(row).collect()
    };
    lists.chunks(BLOCK).map(rows).collect()
}
