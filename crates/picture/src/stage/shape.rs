//! A log's parts, with their triangles and their colours.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec3A};
use replay::Colour;
use replay::review::{Log, Part};
use replay::soft::Slabs;

use super::camera::Ball;
use crate::color::to_linear;

/// How far each of a robot's parts in turn goes towards white or, below zero, towards black. Parts that are joined are
/// mostly close in that order, so each step is far from the two before it.
const SHADES: [f32; 7] = [0.0, 0.5, -0.34, 0.25, -0.17, 0.68, -0.48];

/// Meshes by name. They are kept, since working out a large mesh's normals takes longer than drawing it.
#[derive(Default)]
pub(crate) struct Meshes(BTreeMap<String, Arc<Mesh>>);

pub(super) struct Mesh {
    pub positions: Vec<Vec3A>,
    pub normals: Vec<Vec3A>,
    pub triangles: Vec<[u32; 3]>,
    /// The linear colour of each vertex. There are none if all have their shape's colour.
    pub colors: Vec<Vec3A>,
    /// The middle and the half sides of the least box that holds it.
    middle: Vec3A,
    half_sides: Vec3A,
}

impl Mesh {
    fn of(log: &Log, name: &str) -> Self {
        let shaded = log.mesh(name);
        let [positions, normals] =
            [shaded.positions, shaded.normals].map(|it| Vec::from_iter(it.into_iter().map(Vec3A::from)));
        Self::new(positions, normals, shaded.indices.as_chunks().0.to_vec(), Vec::new())
    }

    fn new(positions: Vec<Vec3A>, normals: Vec<Vec3A>, triangles: Vec<[u32; 3]>, colors: Vec<Vec3A>) -> Self {
        let low = positions.iter().copied().fold(Vec3A::MAX, Vec3A::min);
        let high = positions.iter().copied().fold(Vec3A::MIN, Vec3A::max);
        Self {
            positions,
            normals,
            triangles,
            colors,
            middle: (low + high) / 2.0,
            half_sides: (high - low) / 2.0,
        }
    }
}

/// A part, ready to draw.
#[derive(Clone)]
pub(super) struct Shape<'a> {
    pub part: Part<'a>,
    pub mesh: Arc<Mesh>,
    pub color: Vec3A,
    pub opacity: f32,
    /// The surface of a soft body, which replaces the mesh when the shape is [deformed](Self::deformed).
    slabs: Option<Arc<Slabs<'a>>>,
}

/// A shape at one moment.
pub(super) struct Posed<'a> {
    pub shape: &'a Shape<'a>,
    pub transform: Affine3A,
    pub bounds: Ball,
}

impl<'a> Shape<'a> {
    /// A log's shapes. A robot's parts get lighter and darker shades, unless the log gives them colours of their own.
    pub(super) fn all_of(log: &'a Log, meshes: &mut Meshes) -> Vec<Self> {
        let mut robots = BTreeMap::new();
        let shape = |part: Part<'a>| {
            let mut color = Vec3A::from_slice(&part.color);
            if let Some(robot) = part.contestant {
                let count = |(_, place): &mut (_, usize)| *place += usize::from(!part.is_piece);
                let (first, place) = *robots.entry(robot).and_modify(count).or_insert((color, 0));
                let step = if color == first { SHADES[place % SHADES.len()] } else { 0.0 };
                color = color.lerp(if step > 0.0 { Vec3A::ONE } else { Vec3A::ZERO }, step.abs());
            }
            let mesh = meshes.0.entry(part.mesh.into()).or_insert_with(|| Arc::new(Mesh::of(log, part.mesh)));
            let slabs = part.soft.map(|body| Arc::new(Slabs::of(body)));
            Self { part, mesh: mesh.clone(), color, opacity: part.color[3], slabs }
        };
        log.parts().filter(|part| part.color[3] > 0.0).map(shape).collect()
    }

    /// The shape with the triangles that it has at a moment. Only a soft body's ever change.
    pub(super) fn deformed(&self, frame: f64) -> Self {
        let Some(slabs) = &self.slabs else { return self.clone() };
        let positions = Vec::from_iter(slabs.positions(frame).into_iter().map(Vec3A::from));
        let colors = slabs.colors(Some(frame), Vec3::from(self.color), self.part.contestant.is_some());
        // The vertices of a colour come in runs, and the conversion is slow.
        let runs = colors.chunk_by(|a, b| a == b);
        let colors = runs.flat_map(|run| std::iter::repeat_n(to_linear(run[0].into()), run.len())).collect();
        // A normal of zero leaves each triangle its own.
        let normals = vec![Vec3A::ZERO; positions.len()];
        Self {
            mesh: Arc::new(Mesh::new(positions, normals, slabs.triangles.clone(), colors)),
            ..self.clone()
        }
    }

    /// Whether it is rigid, is no robot's part and no target, and never moves.
    pub(super) fn is_fixed(&self) -> bool {
        !self.part.moves()
            && self.part.contestant.is_none()
            && !self.part.is_target
            && self.part.soft.is_none()
    }

    /// Whether it has the grey of a shape that was given no colour.
    pub(super) fn is_plain(&self) -> bool {
        self.color == Vec3A::from(Colour::GREY.0)
    }

    pub(super) fn is_round(&self) -> bool {
        matches!(self.part.mesh, "sphere" | "cylinder")
    }

    pub(super) fn posed(&self, frame: f64) -> Posed<'_> {
        if let Some(body) = self.part.soft {
            let bound = |[low, high]: [Vec2; 2], point: Vec2| [low.min(point), high.max(point)];
            let [low, high] = body.points(frame).fold([Vec2::MAX, Vec2::MIN], bound);
            let centre = ((low + high) / 2.0).extend(0.0).into();
            let bounds = Ball { centre, radius: (high - low).extend(body.depth()).length() / 2.0 };
            return Posed { shape: self, transform: Affine3A::IDENTITY, bounds };
        }
        let transform = self.part.transform(frame);
        let scale = Vec3A::from([0, 1, 2].map(|axis| transform.matrix3.col(axis).length()));
        let half_sides = self.mesh.half_sides * scale;
        let radius = match self.part.mesh {
            "sphere" => half_sides.max_element(),
            "cylinder" => libm::hypotf(half_sides.x.max(half_sides.z), half_sides.y),
            _ => half_sides.length(),
        };
        let bounds = Ball { centre: transform.transform_point3a(self.mesh.middle), radius };
        Posed { shape: self, transform, bounds }
    }
}

impl Posed<'_> {
    /// Where each vertex is in the world.
    pub(super) fn places(&self) -> impl Iterator<Item = Vec3A> {
        self.shape.mesh.positions.iter().map(|&it| self.transform.transform_point3a(it))
    }

    /// Tells whether a triangle need not be drawn, from whether its corners run anticlockwise in the picture. A primitive
    /// is closed, so its far side is hidden, but a mesh from a file may be a mere sheet.
    pub(super) fn culling(&self) -> impl Fn(bool) -> bool + use<> {
        let is_closed = self.shape.is_round() || self.shape.part.mesh == "cube";
        let is_mirrored = self.transform.matrix3.determinant() < 0.0;
        move |is_anticlockwise| is_closed && is_anticlockwise == is_mirrored
    }
}
