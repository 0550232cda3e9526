//! Finds where solids touch, or may touch before the step is over.

mod burial;
mod contact;
mod convex;
mod feature;
mod gjk;
mod hills;
mod neighbours;
mod pairs;
mod placed;
mod plane;
pub(crate) mod ray;
mod solids;

use std::ops::Range;

use arrayvec::ArrayVec;
use fearless_simd::Simd;
use fearless_simd_macros::simd;
use glam::Vec3A;

pub use self::burial::buried_share;
pub(crate) use self::contact::Contact;
use self::contact::{Pair, Register};
use self::neighbours::Neighbours;
use self::pairs::Separations;
pub(crate) use self::placed::Placed;
use self::plane::Feet;
pub(crate) use self::solids::SolidFrames;
use self::solids::Solids;
use crate::kinematics::Frames;
use crate::lanes::greater;
use crate::model::{Form, Model, SolidPack};
use crate::rotation::as_matrix;
use crate::state::State;
use crate::{Pose, Shape};

/// The closing speed, in m/s, that a step's forces and impacts may add to what two solids already have.
const SURPRISE_SPEED: f32 = 1.0;

/// Where two surfaces are near each other.
#[derive(Clone, Copy, Debug)]
struct Touch {
    point: Vec3A,
    /// Out of the first surface.
    normal: Vec3A,
    /// Negative where they overlap.
    gap: f32,
    /// Tells this touch from the pair's others, from step to step.
    feature: u32,
}

impl Touch {
    /// Whether its gap could close within the step.
    #[inline(always)]
    fn is_near(&self, velocity: Vec3A, dt: f32) -> bool {
        self.gap < dt * (SURPRISE_SPEED - velocity.dot(self.normal))
    }
}

/// The corners of the area where two solids meet, and their nearest point.
type Manifold = ArrayVec<Touch, 17>;

#[derive(Clone, Debug)]
pub(crate) struct Collisions {
    pub contacts: Vec<Contact>,
    previous: Vec<Contact>,
    /// Per tree: its contacts with the ground, itself, later trees and the scenery.
    pub of_trees: Vec<Range<usize>>,
    /// The trees that have contacts with each other.
    pub couples: Vec<[usize; 2]>,
    pub solids: Solids,
    neighbours: Neighbours,
    separations: Separations,
}

impl Collisions {
    pub(crate) fn new(model: &Model) -> Self {
        let capacity = 4 * model.solids.len();
        Self {
            contacts: Vec::with_capacity(capacity),
            previous: Vec::with_capacity(capacity),
            of_trees: vec![0..0; model.trees.len()],
            couples: Vec::new(),
            solids: Solids::new(model),
            neighbours: Neighbours::new(model.trees.len()),
            separations: Separations::new(model),
        }
    }

    /// Call this when solids have moved other than by a step.
    pub(crate) fn forget_clearances(&mut self) {
        self.separations.age();
    }

    /// The deepest overlap among the contacts, in metres.
    #[inline]
    pub(crate) fn deepest(&self) -> f32 {
        self.contacts.iter().fold(0.0, |deepest, contact| greater(-contact.gap, deepest))
    }
}

/// Replaces the contacts with those of the present pose, each with the impulse it last had.
#[simd]
pub(crate) fn find_contacts<S: Simd>(
    simd: S,
    model: &Model,
    state: &State,
    frames: &[Frames],
    collisions: &mut Collisions,
) {
    let Collisions { contacts, previous, of_trees, couples, solids, neighbours, separations } = collisions;
    solids.place(simd, model, state, frames);
    std::mem::swap(contacts, previous);
    couples.clear();
    separations.age();
    let mut near = neighbours.find(model, &solids.bounds).iter().peekable();
    let mut register = Register::new(contacts, previous);
    for (index, (tree, own)) in model.trees.iter().zip(of_trees).enumerate() {
        let first = register.len();
        for at in tree.solid_packs.clone() {
            meet_ground(simd, model, &model.solid_packs[at], &solids.frames[at], &mut register);
        }
        // Numbers are kept for a row between each of its solids and every pack, near or not.
        let first_row = register.row;
        while let Some(&[_, partner]) = near.next_if(|couple| couple[0] == index) {
            let before = register.len();
            register.row = first_row + tree.solids * model.packs_of(partner).start;
            separations.meet(simd, model, [index, partner], solids, &mut register);
            if register.len() > before && (index + 1..model.trees.len()).contains(&partner) {
                couples.push([index, partner]);
            }
        }
        register.row = first_row + tree.solids * model.solid_packs.len();
        *own = first..register.len();
    }
}

/// Registers a pack's contacts with the planes and the hills.
#[inline(always)]
fn meet_ground<S: Simd>(
    simd: S,
    model: &Model,
    pack: &SolidPack,
    frames: &SolidFrames,
    register: &mut Register,
) {
    let velocity = |lane: usize, touch: &Touch| {
        frames.motion.lane(lane).velocity_at(touch.point - frames.centre.lane(lane))
    };
    for plane in &model.planes {
        for (lane, touch) in &mut Feet::find(simd, plane, pack, pack.filled, frames, model.timestep) {
            let second = pack.solids[lane];
            let surfaces = [&plane.surface, &model.solids[second as usize].surface];
            if plane.surface.meets(surfaces[1]) {
                // The features tell the lanes apart.
                register.add(Pair { lane: 0, first: None, second, surfaces }, touch, velocity(lane, &touch));
            }
        }
        register.row += 1;
    }
    if let Some(field) = &model.heightfield {
        for lane in pack.filled {
            let (second, solid) = (pack.solids[lane], &model.solids[pack.solids[lane] as usize]);
            if field.surface.meets(&solid.surface) {
                let pair = Pair { lane, first: None, second, surfaces: [&field.surface, &solid.surface] };
                hills::touches(simd, field, pack, frames, solid, model.timestep, |touch| {
                    if touch.is_near(velocity(lane, &touch), model.timestep) {
                        register.add(pair, touch, velocity(lane, &touch));
                    }
                });
            }
        }
        register.row += 1;
    }
}

/// How deep two shapes are in each other, in metres; zero if they are apart.
pub fn overlap(a: (Shape, Pose), b: (Shape, Pose)) -> f32 {
    let forms = [Form::of(a.0), Form::of(b.0)];
    let (a, b) = (Placed::new(&forms[0], as_matrix(a.1)), Placed::new(&forms[1], as_matrix(b.1)));
    let mut manifold = Manifold::new();
    if a.centre.distance(b.centre) < a.form.radius + b.form.radius {
        let mut axis = (b.centre - a.centre).normalize_or(Vec3A::Z);
        convex::touches(&a, &b, 0.0, &mut axis, &mut gjk::Simplex::default(), &mut manifold);
    }
    manifold.iter().fold(0.0, |deepest, touch| deepest.max(-touch.gap))
}
