//! Stops each joint before its two parts sink too far into each other.
//!
//! Joined parts do not collide, since they must overlap at their joint to turn. A real one has a socket there.

use std::f32::consts::PI;

use base::Rejection;
use physics::{Body, JointKind, Pose, Quat, Vec3A, overlap_fraction, turn};

/// How many positions are tried on the way to each end of a range.
const SAMPLES: u8 = 4;
/// A joint that keeps less than this share of its range is as good as jammed.
const LEAST_KEPT: f32 = 0.1;

/// Narrows the range of a part's joint, so that at most the share `overlap` of it or its parent is inside the other.
/// The error is a part that is too deep at rest, or an axle that cannot make a whole turn.
pub(super) fn narrow(part: &mut Body, parent: &Body, overlap: f32) -> Result<(), Rejection> {
    let (own, other, rest) = (part.colliders[0].clone(), &parent.colliders[0], part.pose);
    let buried =
        |motion: Pose| overlap_fraction((&own.shape, rest * motion * own.pose), (&other.shape, other.pose));
    let at_rest = buried(Pose::IDENTITY);
    if at_rest > overlap {
        return Err(Rejection::Overlapping);
    }
    let Some(joint) = part.joints.first_mut() else { return Ok(()) };

    // The share of a motion that is free, by linear interpolation between the positions on either side of the stop.
    let free = |motion: &dyn Fn(f32) -> Pose| {
        let mut before = at_rest;
        for sample in 1..=SAMPLES {
            let now = buried(motion(f32::from(sample) / f32::from(SAMPLES)));
            if now > overlap {
                return (f32::from(sample) - (now - overlap) / (now - before)) / f32::from(SAMPLES);
            }
            before = now;
        }
        1.0
    };
    let pivoted = |rotation: Quat| Pose::from_parts(joint.anchor - rotation * joint.anchor, rotation);
    let free_turn = |axis: Vec3A, angle: f32| free(&|share| pivoted(turn(axis, angle * share)));

    let range = joint.range.unwrap_or([-PI, PI]);
    let kept = match joint.kind {
        JointKind::Hinge(axis) => range.map(|end| free_turn(axis, end)),
        JointKind::Slider(axis) => range.map(|end| free(&|share| Pose::from_translation(axis * end * share))),
        JointKind::Ball | JointKind::Free => {
            [ball_axes().map(|axis| free_turn(axis, range[1])).fold(1.0, f32::min); 2]
        }
    };
    if kept[0].max(kept[1]) < LEAST_KEPT || (joint.range.is_none() && kept != [1.0; 2]) {
        return Err(Rejection::Overlapping);
    }
    joint.range = joint.range.map(|[least, most]| [least * kept[0], most * kept[1]]);
    Ok(())
}

/// Eight ways to swing a limb that lies along X, and both ways to twist it.
fn ball_axes() -> impl Iterator<Item = Vec3A> {
    let halves = [Vec3A::X, Vec3A::Y, Vec3A::Z, Vec3A::Y + Vec3A::Z, Vec3A::Y - Vec3A::Z];
    halves.into_iter().flat_map(|axis| [axis.normalize(), -axis.normalize()])
}
