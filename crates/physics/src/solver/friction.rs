//! The impulse at one contact, by Coulomb's law. Vectors are in the contact's axes, with Z as the normal.

use glam::{Mat3A, Vec3A, Vec3Swizzles};

use crate::lanes::greater;

/// How a contact gives way to an impulse, and how much friction it has.
#[derive(Clone, Debug)]
pub(super) struct Coulomb {
    /// The normal velocity per unit of impulse along each axis.
    normal_response: Vec3A,
    /// The velocity that comes with a unit of normal velocity, if the normal impulse causes it.
    coupling: Vec3A,
    /// The inverse of the whole response.
    mass: Mat3A,
    /// For each axis, an upper bound on the velocity per unit of impulse.
    pub responses: Vec3A,
    /// The inverse of those.
    masses: Vec3A,
    friction: f32,
}

impl Coulomb {
    /// From the response's diagonal, and its entries YZ, ZX and XY.
    #[inline(always)]
    pub(super) fn new(friction: f32, diagonal: Vec3A, across: Vec3A) -> Self {
        let responses = (diagonal.max(diagonal.yxz()) + across.zzz().abs()).with_z(diagonal.z);
        let (masses, normal_response) = (responses.recip(), across.yxz().with_z(diagonal.z));

        // By way of the tangents' response with the normal held, which keeps its digits where the whole is nearly singular.
        let coupling = normal_response * masses.z;
        let held = diagonal - coupling * normal_response;
        let held_across = across.z - coupling.x * normal_response.y;
        let per_determinant = 1.0 / (held.x * held.y - held_across * held_across);
        let (x, y) = (Vec3A::X.with_z(-coupling.x), Vec3A::Y.with_z(-coupling.y));
        let (x, y) = (
            (x * held.y - y * held_across) * per_determinant,
            (y * held.x - x * held_across) * per_determinant,
        );
        let mass = Mat3A::from_cols(x, y, Vec3A::Z * masses.z - x * coupling.x - y * coupling.y);
        Self { normal_response, coupling, mass, responses, masses, friction }
    }

    /// What to take from `impulse`, under which the contact has `velocity`, so that it parts, sticks or slides.
    #[inline(always)]
    pub(super) fn surplus(&self, impulse: Vec3A, velocity: Vec3A) -> Vec3A {
        let approach = self.normal_response.dot(impulse) - velocity.z;
        if approach <= 0.0 {
            return impulse;
        }
        let surplus = self.mass * velocity;
        let sticking = impulse - surplus;
        let limit = self.friction * sticking.z;
        if sticking.truncate().length_squared() <= limit * limit.abs() {
            return surplus;
        }

        // Friction takes a step straight against the slip. So at its fixed point it opposes the motion.
        let sliding = (impulse - velocity * self.masses) + self.coupling * self.masses * velocity.z;
        let size = sliding.truncate().length();
        let response = (self.normal_response * self.friction).truncate().dot(sliding.truncate())
            + self.normal_response.z * size;
        if response > self.friction * approach {
            // On the edge of the cone, in that direction, as far as stops the approach. That may cut the step short, but
            // must not stretch it: in a jam, friction that grows in a stale direction grows without bound.
            return impulse - (sliding * (self.friction * approach)).with_z(size * approach) / response;
        }
        let push = greater(impulse.z - velocity.z * self.masses.z, 0.0);
        let sliding = impulse - (velocity + self.normal_response * (push - impulse.z)) * self.masses;
        let (size, limit) = (sliding.truncate().length(), self.friction * push);
        impulse - (if size > limit { sliding * (limit / size) } else { sliding }).with_z(push)
    }
}
