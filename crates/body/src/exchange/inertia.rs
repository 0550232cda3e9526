//! Inertia tensors as files write them.

use physics::{Mat3A, Vec3A};

/// The tensor with this diagonal, and these XY, XZ and YZ entries.
pub(super) fn tensor([xx, yy, zz, xy, xz, yz]: [f32; 6]) -> Mat3A {
    Mat3A::from_cols_array(&[xx, xy, xz, xy, yy, yz, xz, yz, zz])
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
