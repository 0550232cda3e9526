//! Forward kinematics: each link's frame, spatial inertia and motion subspace.
//!
//! A link's position or velocity is a sum over its ancestors. Each ancestor adds its term to all its
//! descendants in a pack at once.

use fearless_simd::Simd;
use glam::{Affine3A, Mat3A, Vec3A};

use crate::lanes::{Lanes, Wide};
use crate::model::{Ancestor, LinkPack, Tree};
use crate::momentum::{InverseInertia, TreeMotion};
use crate::state::{JointState, TreeState};
use crate::wide::{WideInertia, WideMat3, WideQuat, WideSpatial, WideVec3};

/// The frames, velocities and energies that follow from a tree's state.
#[derive(Clone, Debug)]
pub(crate) struct Frames {
    pub packs: Vec<PackFrames>,
    /// The links' velocities, per pack. They are relative to the velocity of the centre of mass, which keeps
    /// a fast creature's overall speed out of the velocity products.
    pub velocities: Vec<WideSpatial>,
    pub motion: TreeMotion,
    /// The inertia tensor about the centre of mass, with the joints locked.
    pub locked_inertia: Mat3A,
    pub inverse_inertia: InverseInertia,
    /// The gravitational potential energy, in joules.
    pub potential_energy: f32,
}

/// The frames of a pack of links. Positions are relative to the tree's centre of mass, which keeps them
/// small.
#[derive(Clone, Debug, Default)]
pub(crate) struct PackFrames {
    pub rotation: WideQuat,
    pub axes: WideMat3,
    pub origin: WideVec3,
    com: WideVec3,
    pub inertia: WideInertia,
    /// The motion subspace `S`: for each axis of the joint, the motion that one unit of its rate causes.
    pub subspace: [WideSpatial; 3],
}

impl Frames {
    /// The frames of a tree of `count` packs.
    pub(crate) fn new(count: usize) -> Self {
        Self {
            packs: vec![PackFrames::default(); count],
            velocities: vec![WideSpatial::default(); count],
            motion: TreeMotion::default(),
            locked_inertia: Mat3A::ZERO,
            inverse_inertia: InverseInertia::NONE,
            potential_energy: 0.0,
        }
    }
}

impl PackFrames {
    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> Affine3A {
        Affine3A { matrix3: self.axes.lane(lane), translation: self.origin.lane(lane) }
    }

    /// `S q̇`: the velocity of each link relative to its parent.
    #[inline(always)]
    pub(crate) fn joint_velocity<S: Simd>(
        &self,
        simd: S,
        pack: &LinkPack,
        rate: &WideVec3,
    ) -> WideSpatial<Lanes<S>> {
        let ([x, y, z], rate) = (&self.subspace, rate.load(simd));
        let velocity = x.load(simd) * rate.x;
        if pack.has_balls() {
            velocity.add_mul(y.load(simd), rate.y).add_mul(z.load(simd), rate.z)
        } else {
            velocity
        }
    }
}

/// Returns each link's `own` plus the `own` of all its ancestors. `totals` holds the results for earlier
/// packs, and receives this pack's.
#[inline(always)]
pub(crate) fn sum_over_ancestors<S: Simd>(
    simd: S,
    (index, pack): (usize, &LinkPack),
    own: WideSpatial<Lanes<S>>,
    totals: &mut [WideSpatial],
) -> WideSpatial<Lanes<S>> {
    totals[index] = own.store();
    let mut total = own;
    for &Ancestor { pack, lane, ref descendants, .. } in &pack.ancestors {
        total = total.add_mul(totals[pack].broadcast(simd, lane), descendants.load(simd));
    }
    totals[index] = total.store();
    total
}

/// Computes a tree's frames about its centre of mass. Returns the centre of mass, relative to the base.
#[inline(always)]
pub(crate) fn forward<S: Simd>(simd: S, tree: &Tree, state: &TreeState, frames: &mut [PackFrames]) -> Vec3A {
    let mut moment = WideVec3::zero(simd);
    for (index, (pack, joints)) in tree.packs.iter().zip(&state.joints).enumerate() {
        let com =
            compose_frames(simd, (index, pack), WideQuat::splat(simd, state.orientation), joints, frames);
        moment = moment.add_mul(com, pack.mass.load(simd));
    }
    let com = moment.reduce_sum() * (1.0 / tree.mass);
    for (pack, frame) in tree.packs.iter().zip(frames) {
        frame.express_about(simd, pack, WideVec3::splat(simd, com));
    }
    com
}

/// Finds a pack's frames relative to the base. Returns the links' centres of mass.
#[inline(always)]
fn compose_frames<S: Simd>(
    simd: S,
    (index, pack): (usize, &LinkPack),
    base: WideQuat<Lanes<S>>,
    joints: &JointState,
    frames: &mut [PackFrames],
) -> WideVec3<Lanes<S>> {
    let local = local_rotation(simd, pack, joints, pack.has_balls());

    // Rotations do not sum. But parents come first, so each parent's rotation is final when it is passed on.
    let mut parent = base;
    let mut rotation = parent.mul_quat(local);
    for &Ancestor { pack, lane, ref children, .. } in &pack.ancestors {
        frames[index].rotation = rotation.store();
        parent = parent.blend(children.mask(simd), frames[pack].rotation.broadcast(simd, lane));
        rotation = parent.mul_quat(local);
    }
    let mut origin = frames[index].orient(simd, pack, joints, parent, rotation);
    for &Ancestor { pack, lane, ref descendants, .. } in &pack.ancestors {
        origin = origin.add_mul(frames[pack].origin.broadcast(simd, lane), descendants.load(simd));
    }
    frames[index].place(simd, pack, origin)
}

/// The rotation of each link in its parent's frame.
#[inline(always)]
pub(crate) fn local_rotation<S: Simd>(
    simd: S,
    pack: &LinkPack,
    joints: &JointState,
    with_balls: bool,
) -> WideQuat<Lanes<S>> {
    let angle = joints.position.x.load(simd) * pack.is_hinge.load(simd);
    let local = pack.rest_rotation.load(simd).mul_rotation_x(angle);
    if with_balls { local.mul_quat(joints.rotation.load(simd)) } else { local }
}

/// The stages of forward kinematics that need no other link, in order.
impl PackFrames {
    /// Takes the rotations of the links and of their parents. Returns each link's origin, less its parent's.
    #[inline(always)]
    pub(crate) fn orient<S: Simd>(
        &mut self,
        simd: S,
        pack: &LinkPack,
        joints: &JointState,
        parent: WideQuat<Lanes<S>>,
        rotation: WideQuat<Lanes<S>>,
    ) -> WideVec3<Lanes<S>> {
        let (axes, slide) = (rotation.to_matrix(), joints.position.x.load(simd) * pack.is_slider.load(simd));
        let origin = parent.mul_vec(pack.offset.load(simd)).add_mul(axes.x, slide);
        (self.rotation, self.axes, self.origin) = (rotation.store(), axes.store(), origin.store());
        origin
    }

    /// Takes the links' origins relative to the base. Returns their centres of mass.
    #[inline(always)]
    pub(crate) fn place<S: Simd>(
        &mut self,
        simd: S,
        pack: &LinkPack,
        origin: WideVec3<Lanes<S>>,
    ) -> WideVec3<Lanes<S>> {
        let com = origin + self.axes.load(simd).mul_vec(pack.com.load(simd));
        (self.origin, self.com) = (origin.store(), com.store());
        com
    }

    /// Makes the frames relative to `com`, and finds the inertias and motion subspaces about `com`.
    #[inline(always)]
    pub(crate) fn express_about<S: Simd>(&mut self, simd: S, pack: &LinkPack, com: WideVec3<Lanes<S>>) {
        let (axes, origin) = (self.axes.load(simd), self.origin.load(simd) - com);
        self.origin = origin.store();
        let slide = axes.x * pack.is_slider.load(simd);
        let rotation = axes.x - slide;
        self.subspace[0] =
            WideSpatial { angular: rotation, linear: slide.add_cross(origin, rotation) }.store();
        if pack.has_balls() {
            self.subspace[1] = WideSpatial { angular: axes.y, linear: origin.cross(axes.y) }.store();
            self.subspace[2] = WideSpatial { angular: axes.z, linear: origin.cross(axes.z) }.store();
        }
        let own = pack.inertia.load(simd).rotated(axes);
        self.inertia = WideInertia::new(pack.mass.load(simd), self.com.load(simd) - com, own).store();
    }
}
