//! Where every link is, and which way its joint moves it.
//!
//! What a link inherits is a sum over its ancestors. Each ancestor adds its share to all its heirs in a pack at once.

use fearless_simd::Simd;
use glam::{Affine3A, Mat3A, Vec3A};

use crate::lanes::{Lanes, Wide};
use crate::model::{LinkPack, Tree};
use crate::momentum::{Mobility, Motion};
use crate::state::{Joints, TreeState};
use crate::wide::{Inertia, Matrix, Screw, Turn, Vector};

/// What follows from a tree's state.
#[derive(Clone, Debug)]
pub(crate) struct Frames {
    pub packs: Vec<PackFrames>,
    /// Per pack. Velocities are relative to that of the centre of mass, which keeps a fast creature's bulk velocity
    /// out of the velocity products.
    pub velocities: Vec<Screw>,
    pub motion: Motion,
    /// The inertia about the centre of mass, were the joints locked.
    pub locked: Mat3A,
    pub mobility: Mobility,
    /// The energy of its height.
    pub potential_energy: f32,
}

/// Positions are relative to the tree's centre of mass, which keeps numbers small.
#[derive(Clone, Debug, Default)]
pub(crate) struct PackFrames {
    turn: Turn,
    pub axes: Matrix,
    pub origin: Vector,
    centre: Vector,
    pub inertia: Inertia,
    /// Per axis of the joint: `S`, the motion that one unit of its rate causes.
    pub freedoms: [Screw; 3],
}

impl Frames {
    pub(crate) fn new(tree: &Tree) -> Self {
        let count = tree.packs.len();
        Self {
            packs: vec![PackFrames::default(); count],
            velocities: vec![Screw::default(); count],
            motion: Motion::default(),
            locked: Mat3A::ZERO,
            mobility: Mobility::NONE,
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
    pub(crate) fn across_joints<S: Simd>(&self, simd: S, pack: &LinkPack, rate: &Vector) -> Screw<Lanes<S>> {
        let ([x, y, z], rate) = (&self.freedoms, rate.load(simd));
        let velocity = x.load(simd) * rate.x;
        if pack.has_balls() {
            velocity.plus(y.load(simd), rate.y).plus(z.load(simd), rate.z)
        } else {
            velocity
        }
    }
}

/// Adds to each link's `own` those of all its ancestors. `totals` has those of earlier packs, and gets this one's.
#[inline(always)]
pub(crate) fn inherit<S: Simd>(
    simd: S,
    (index, pack): (usize, &LinkPack),
    own: Screw<Lanes<S>>,
    totals: &mut [Screw],
) -> Screw<Lanes<S>> {
    totals[index] = own.store();
    let mut total = own;
    for ancestor in &pack.ancestors {
        total = total.plus(totals[ancestor.pack].spread(simd, ancestor.lane), ancestor.heirs.load(simd));
    }
    totals[index] = total.store();
    total
}

/// Places a tree's links about its centre of mass. Returns that centre, relative to the base.
#[inline(always)]
pub(crate) fn place<S: Simd>(simd: S, tree: &Tree, state: &TreeState, frames: &mut [PackFrames]) -> Vec3A {
    let mut moment = Vector::splat(simd, Vec3A::ZERO);
    for (index, (pack, joints)) in tree.packs.iter().zip(&state.joints).enumerate() {
        let centre = pose(simd, (index, pack), Turn::splat(simd, state.orientation), joints, frames);
        moment = moment.plus(centre, pack.mass.load(simd));
    }
    let centre = moment.total() * (1.0 / tree.mass);
    for (pack, frame) in tree.packs.iter().zip(frames) {
        weigh(simd, pack, Vector::splat(simd, centre), frame);
    }
    centre
}

/// Finds a pack's frames relative to the base. Returns the links' centres of mass.
#[inline(always)]
fn pose<S: Simd>(
    simd: S,
    (index, pack): (usize, &LinkPack),
    base: Turn<Lanes<S>>,
    joints: &Joints,
    frames: &mut [PackFrames],
) -> Vector<Lanes<S>> {
    let position = joints.position.x.load(simd);
    let mut local = pack.rest_turn.load(simd).then_about_x(position * pack.is_hinge.load(simd));
    if pack.has_balls() {
        local = local.then(joints.turn.load(simd));
    }

    // Turns do not add up. But each parent's is right by the time that it is passed on.
    let mut parent = base;
    let mut turn = parent.then(local);
    for ancestor in &pack.ancestors {
        frames[index].turn = turn.store();
        parent = parent
            .replaced(ancestor.children.mask(simd), frames[ancestor.pack].turn.spread(simd, ancestor.lane));
        turn = parent.then(local);
    }
    let axes = turn.axes();
    let mut origin = parent.times(pack.offset.load(simd)).plus(axes.x, position * pack.is_slider.load(simd));
    let frame = &mut frames[index];
    (frame.turn, frame.axes, frame.origin) = (turn.store(), axes.store(), origin.store());

    for ancestor in &pack.ancestors {
        origin =
            origin.plus(frames[ancestor.pack].origin.spread(simd, ancestor.lane), ancestor.heirs.load(simd));
    }
    let centre = origin + axes.times(pack.centre.load(simd));
    (frames[index].origin, frames[index].centre) = (origin.store(), centre.store());
    centre
}

/// Moves a pack's origin to `centre`, and finds its inertias and its joints' motions about that.
#[inline(always)]
fn weigh<S: Simd>(simd: S, pack: &LinkPack, centre: Vector<Lanes<S>>, frame: &mut PackFrames) {
    let (axes, origin) = (frame.axes.load(simd), frame.origin.load(simd) - centre);
    frame.origin = origin.store();
    let slide = axes.x * pack.is_slider.load(simd);
    let turn = axes.x - slide;
    frame.freedoms[0] = Screw { angular: turn, linear: slide.plus_cross(origin, turn) }.store();
    if pack.has_balls() {
        frame.freedoms[1] = Screw { angular: axes.y, linear: origin.cross(axes.y) }.store();
        frame.freedoms[2] = Screw { angular: axes.z, linear: origin.cross(axes.z) }.store();
    }
    let own = pack.inertia.load(simd).turned(axes);
    frame.inertia =
        Inertia::about_origin(pack.mass.load(simd), frame.centre.load(simd) - centre, own).store();
}
