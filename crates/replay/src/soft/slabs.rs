//! The surface of a soft body, and its colours. The viewer's `soft/slabs.ts` and `soft/colors.ts` make the same.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3, Vec4, vec3};

use super::{Deformation, Material};

/// How far the inner edge of an outline lies from a face's edge towards its middle.
const INSET: f32 = 0.09;
/// How far a full command takes an actuator towards black as it contracts, and towards white as it expands.
const CONTRACTED: f32 = 0.35;
const EXPANDED: f32 = 0.5;
/// The colours of rigid and soft voxels and of the two actuators, after Evolution Gym's.
const COLORS: [Vec3; 4] =
    [vec3(0.22, 0.23, 0.26), vec3(0.8, 0.8, 0.8), vec3(0.99, 0.56, 0.22), vec3(0.36, 0.66, 0.88)];
/// A darker outline would not show on a rigid voxel.
const RIGID_OUTLINE: Vec3 = vec3(0.44, 0.46, 0.5);

/// A place on a voxel, which follows the voxel's corners.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vertex {
    pub voxel: usize,
    /// The share of each corner in its X and Y.
    pub weights: Vec4,
    pub z: f32,
    is_outline: bool,
}

/// Triangles that make each voxel a slab. Each face that may be seen is a panel within an outline.
#[derive(Clone, Debug)]
pub struct Slabs<'a> {
    body: &'a Deformation,
    pub(crate) vertices: Vec<Vertex>,
    /// Indices of vertices, anticlockwise from outside. No two faces share a vertex.
    pub triangles: Vec<[u32; 3]>,
}

impl<'a> Slabs<'a> {
    /// The surface of a body.
    pub fn of(body: &'a Deformation) -> Self {
        let side = |corners: [u32; 4], from: usize| (corners[from], corners[(from + 1) % 4]);
        let sides: BTreeSet<_> =
            body.voxels.iter().flat_map(|voxel| (0..4).map(|from| side(voxel.corners, from))).collect();
        let mut slabs = Self { body, vertices: Vec::new(), triangles: Vec::new() };
        let (front, back) = (body.depth / 2.0, -body.depth / 2.0);
        for (index, voxel) in body.voxels.iter().enumerate() {
            slabs.add_face(index, [3, 2, 1, 0].map(|corner| (corner, front)));
            slabs.add_face(index, [0, 1, 2, 3].map(|corner| (corner, back)));
            for from in 0..4 {
                // A joined neighbour has the same side, the other way round.
                let ((start, end), to) = (side(voxel.corners, from), (from + 1) % 4);
                if !sides.contains(&(end, start)) {
                    slabs.add_face(index, [(from, front), (to, front), (to, back), (from, back)]);
                }
            }
        }
        slabs
    }

    /// Where each vertex is at a moment.
    pub fn positions(&self, frame: f64) -> Vec<Vec3> {
        let points: Vec<Vec2> = self.body.points(frame).collect();
        let position = |vertex: &Vertex| {
            let corners = self.body.voxels[vertex.voxel].corners;
            let shares = (0..4).map(|at| points[corners[at] as usize] * vertex.weights[at]);
            shares.sum::<Vec2>().extend(vertex.z)
        };
        self.vertices.iter().map(position).collect()
    }

    /// The colour of each vertex as displayed, at a moment or else with no commands. `own` is the colour of the body's
    /// object. Fixed voxels have that colour, and it tints the other voxels of any body but a robot.
    pub fn colors(&self, frame: Option<f64>, own: Vec3, is_robot: bool) -> Vec<Vec3> {
        let voxel = |(voxel, command): (&super::Voxel, f32)| {
            let usual = COLORS.get(voxel.material as usize - 1).copied().unwrap_or(own);
            let (neutral, darkening) = if is_robot { (usual, 0.4) } else { (usual.lerp(own, 0.55), 0.72) };
            let outline = if is_robot && voxel.material == Material::Rigid {
                RIGID_OUTLINE
            } else {
                darkening * neutral
            };
            let face = match frame.map_or(0.0, |_| command.clamp(-1.0, 1.0)) {
                command if command < 0.0 => neutral * (1.0 + CONTRACTED * command),
                command => neutral.lerp(Vec3::ONE, EXPANDED * command),
            };
            [face, outline]
        };
        let commands = self.body.commands(frame.unwrap_or(0.0));
        let pairs: Vec<[Vec3; 2]> = self.body.voxels.iter().zip(commands).map(voxel).collect();
        self.vertices.iter().map(|it| pairs[it.voxel][usize::from(it.is_outline)]).collect()
    }

    /// Adds three rings of four vertices: the panel, and the inner and the outer edge of its outline. Each of the face's
    /// corners is one of the voxel's, with a Z.
    fn add_face(&mut self, voxel: usize, corners: [(usize, f32); 4]) {
        let first = self.vertices.len() as u32;
        let middle = corners.iter().map(|&(corner, _)| Vec4::AXES[corner]).sum::<Vec4>() / 4.0;
        let middle_z = corners.iter().map(|&(_, z)| z).sum::<f32>() / 4.0;
        for (inset, is_outline) in [(INSET, false), (INSET, true), (0.0, true)] {
            self.vertices.extend(corners.map(|(corner, z)| {
                let weights = Vec4::AXES[corner].lerp(middle, inset);
                Vertex { voxel, weights, z: z + inset * (middle_z - z), is_outline }
            }));
        }
        let rim = (0..4).map(|from| [8 + from, 8 + (from + 1) % 4, 4 + (from + 1) % 4, 4 + from]);
        for [a, b, c, d] in rim.chain([[0, 1, 2, 3]]).map(|quad| quad.map(|it| first + it)) {
            self.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
}
