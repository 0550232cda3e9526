//! Which pixels a triangle covers.
//!
//! This is Olano and Greer's rasterisation in homogeneous coordinates (1997). The point p = (x, y, 1) is within the
//! triangle with corners a, b and c if p · (b × c), p · (c × a) and p · (a × b) all have the sign of a · (b × c). That
//! holds even for corners behind the eye, so no triangle has to be clipped. Two triangles that share an edge get exactly
//! opposite functions for it, so no crack opens between them.

use std::ops::Range;

use glam::{DVec3, Vec3A};

/// A triangle in a picture.
pub(super) struct Edges {
    /// The coefficients of x, y and 1 in the function of the edge opposite each corner. It is positive on the inside.
    pub functions: [Vec3A; 3],
    /// Whether the corners run anticlockwise in the picture.
    pub is_anticlockwise: bool,
    /// The functions over the determinant. The cross products of a small triangle need double precision.
    inverse: [DVec3; 3],
    /// The least and the greatest x and y.
    bounds: [Vec3A; 2],
}

impl Edges {
    /// The triangle with these corners in homogeneous coordinates, unless it has no area.
    #[inline]
    pub(super) fn of(corners: [Vec3A; 3]) -> Option<Self> {
        let [a, b, c] = corners.map(|it| it.as_dvec3());
        let crosses = [b.cross(c), c.cross(a), a.cross(b)];
        let determinant = a.dot(crosses[0]);
        if !determinant.is_normal() {
            return None;
        }
        let bounds = if corners.iter().all(|it| it.z > 0.0) {
            let [a, b, c] = corners.map(|it| it / it.z);
            [a.min(b).min(c), a.max(b).max(c)]
        } else {
            [Vec3A::NEG_INFINITY, Vec3A::INFINITY]
        };
        Some(Self {
            functions: crosses.map(|it| (it * determinant.signum()).as_vec3a()),
            is_anticlockwise: determinant < 0.0,
            inverse: crosses.map(|it| it * determinant.recip()),
            bounds,
        })
    }

    /// The coefficients of x, y and 1 in a quantity over its depth, given the quantity at each corner.
    #[inline]
    pub(super) fn plane(&self, values: Vec3A) -> Vec3A {
        let values = values.as_dvec3();
        (self.inverse[0] * values.x + self.inverse[1] * values.y + self.inverse[2] * values.z).as_vec3a()
    }

    /// Those of some `rows` that the triangle may touch, each with the columns whose middles are within `margin` pixels
    /// of it.
    #[inline]
    pub(super) fn spans(
        &self,
        width: usize,
        rows: Range<usize>,
        margin: f32,
    ) -> impl Iterator<Item = (usize, Range<usize>)> {
        let [low, high] = self.bounds;
        let within = |from: f32, to: f32, all: Range<usize>| {
            // A cast rounds down, and saturates.
            all.start.max((from + 0.5) as u32 as usize)..all.end.min((to + 0.5) as u32 as usize)
        };
        within(low.y - margin, high.y + margin, rows).map(move |row| {
            let (mut left, mut right) = (low.x - margin, high.x + margin);
            for edge in self.functions {
                let rest = edge.y * (row as f32 + 0.5) + edge.z + margin * (edge.x.abs() + edge.y.abs());
                if edge.x > 0.0 {
                    left = left.max(-rest / edge.x);
                } else if edge.x < 0.0 {
                    right = right.min(-rest / edge.x);
                } else if rest < 0.0 {
                    right = 0.0;
                }
            }
            (row, within(left, right, 0..width))
        })
    }
}
