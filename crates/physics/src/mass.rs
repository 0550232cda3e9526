//! Mass properties, from an inertia tensor, from several pieces, or from a mesh.

use glam::{DMat3, DVec3, Mat3A, Quat, Vec3A};

use crate::spatial::RigidInertia;
use crate::{Pose, turn};

/// Jacobi's method converges quadratically, and needs four or five sweeps.
const SWEEPS: usize = 8;

/// Mass properties: a mass, its centre and its inertia.
#[derive(Clone, Copy, Debug)]
pub struct Inertial {
    /// The mass, in kg.
    pub mass: f32,
    /// The centre of mass and the principal axes, in the body's frame.
    pub pose: Pose,
    /// The principal moments of inertia, in kg·m².
    pub moments: Vec3A,
}

/// Where the mass of a mesh lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filling {
    /// In the volume that the mesh encloses.
    Solid,
    /// In the pyramid from the middle of the mesh to each triangle, whichever way the triangle faces. This is
    /// MuJoCo's `legacy` method, which suits a mesh with holes but makes a concave mesh too heavy.
    Pyramids,
    /// In the triangles themselves.
    Shell,
}

impl Inertial {
    /// A mass that has the inertia `tensor` about the origin of `pose`, and in its axes.
    pub fn from_tensor(mass: f32, pose: Pose, tensor: Mat3A) -> Self {
        let seen_from = |axes: Quat| Mat3A::from_quat(axes).transpose() * tensor * Mat3A::from_quat(axes);
        let mut axes = Quat::IDENTITY;
        for about in (0..3).cycle().take(3 * SWEEPS) {
            // A turn by θ about one axis clears the product of the other two if tan 2θ = 2 Iab / (Iaa − Ibb).
            let (a, b, now) = ((about + 1) % 3, (about + 2) % 3, seen_from(axes));
            if now.col(a)[b] != 0.0 {
                let angle = libm::atanf(2.0 * now.col(a)[b] / (now.col(a)[a] - now.col(b)[b])) / 2.0;
                axes = (axes * turn(Vec3A::AXES[about], angle)).normalize();
            }
        }
        let moments = Vec3A::from([0, 1, 2].map(|axis| seen_from(axes).col(axis)[axis]));
        Self { mass, pose: pose * Pose::from_rotation(axes), moments }
    }

    /// The mass properties of some pieces that are welded together.
    pub fn combined(pieces: impl IntoIterator<Item = Self>) -> Self {
        let whole =
            pieces.into_iter().map(RigidInertia::from).fold(RigidInertia::ZERO, RigidInertia::combined);
        Self::from_tensor(whole.mass, Pose::from_translation(whole.com), whole.rotational)
    }

    /// The same distribution of mass, with `mass` kg in all.
    pub fn with_mass(self, mass: f32) -> Self {
        Self { mass, moments: self.moments * (mass / self.mass), ..self }
    }

    /// The sides of the uniform box that has these mass properties.
    pub fn box_sides(&self) -> Vec3A {
        let squares = (self.moments.element_sum() - 2.0 * self.moments) * (6.0 / self.mass);
        squares.max(Vec3A::ZERO).map(f32::sqrt)
    }

    /// The mass properties of a mesh whose density is 1 kg/m³, or 1 kg/m² for a shell. Returns `None` if that gives
    /// it no mass.
    pub fn of_mesh(triangles: &[[Vec3A; 3]], filling: Filling) -> Option<Self> {
        let about = |origin: DVec3, filling: Filling| {
            let moments =
                triangles.iter().map(|it| Moments::of(it.map(|it| it.as_dvec3() - origin), filling));
            moments.reduce(Moments::plus).filter(|sum| sum.mass != 0.0)
        };
        let middle = about(DVec3::ZERO, Filling::Shell)?.centre();
        let first = about(middle, filling)?;
        let centre = middle + first.centre();
        let Moments { mass, second, .. } = about(centre, filling)?;
        // A mesh that is inside out has every moment negated.
        let second = second * mass.signum();
        let tensor = DMat3::IDENTITY * (second.x_axis.x + second.y_axis.y + second.z_axis.z) - second;
        let pose = Pose::from_translation(centre.as_vec3a());
        let inertial = Self::from_tensor(mass.abs() as f32, pose, tensor.as_mat3().into());
        (inertial.mass.is_normal() && inertial.moments.is_finite() && pose.translation.is_finite())
            .then_some(inertial)
    }
}

impl From<Inertial> for RigidInertia {
    fn from(Inertial { mass, pose, moments }: Inertial) -> Self {
        let principal = Self { mass, com: Vec3A::ZERO, rotational: Mat3A::from_diagonal(moments.into()) };
        Self { com: pose.translation, ..principal.rotated(Mat3A::from_quat(pose.rotation)) }
    }
}

/// The integrals of `1`, `x` and `x xᵀ` over a solid or a surface.
struct Moments {
    mass: f64,
    first: DVec3,
    second: DMat3,
}

impl Moments {
    /// The moments of a triangle, or of the tetrahedron between it and the origin. A simplex with `n` corners `v`
    /// has `∫ x xᵀ = m (Σ v vᵀ + Σv Σvᵀ) / (n (n + 1))`.
    fn of([a, b, c]: [DVec3; 3], filling: Filling) -> Self {
        let (mass, corners) = match filling {
            Filling::Solid => (a.dot(b.cross(c)) / 6.0, 4.0),
            Filling::Pyramids => (a.dot(b.cross(c)).abs() / 6.0, 4.0),
            Filling::Shell => ((b - a).cross(c - a).length() / 2.0, 3.0),
        };
        let (outer, sum) = (|it: DVec3| DMat3::from_cols(it * it.x, it * it.y, it * it.z), a + b + c);
        let second = (outer(a) + outer(b) + outer(c) + outer(sum)) * (mass / (corners * (corners + 1.0)));
        Self { mass, first: sum * (mass / corners), second }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            mass: self.mass + other.mass,
            first: self.first + other.first,
            second: self.second + other.second,
        }
    }

    fn centre(&self) -> DVec3 {
        self.first / self.mass
    }
}
