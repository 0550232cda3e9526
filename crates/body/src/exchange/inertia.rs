//! From an inertia tensor to its principal axes and moments.

use physics::{Body, Inertial, Mat3A, Pose, Quat, Vec3A, turn};

/// Jacobi's method converges quadratically, and needs four or five.
const SWEEPS: usize = 8;

/// The tensor with this diagonal, and these XY, XZ and YZ entries.
pub(super) fn tensor([xx, yy, zz, xy, xz, yz]: [f32; 6]) -> Mat3A {
    Mat3A::from_cols_array(&[xx, xy, xz, xy, yy, yz, xz, yz, zz])
}

/// A mass with this tensor about the origin of `pose`, in its axes.
pub(super) fn principal(mass: f32, pose: Pose, tensor: Mat3A) -> Inertial {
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
    Inertial { mass, pose: pose * Pose::from_rotation(axes), moments }
}

/// The mass properties of a whole body.
pub(super) fn of(body: &Body) -> Inertial {
    body.inertial
        .unwrap_or_else(|| principal(body.mass(), Pose::from_translation(body.centre()), body.inertia()))
}

/// Says why no solid could have these principal moments, if none could.
pub(super) fn check(moments: Vec3A) -> Result<(), &'static str> {
    let rounding = 1e-5 * moments.max_element();
    if moments.min_element() < -rounding {
        Err("no solid has this inertia: a principal moment is negative")
    } else if 2.0 * moments.max_element() > moments.element_sum() + rounding {
        Err("no solid has this inertia: one principal moment is more than the other two together")
    } else {
        Ok(())
    }
}
