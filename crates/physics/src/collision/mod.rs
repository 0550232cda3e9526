//! Finds where solids touch, or may touch before the step is over.

mod convex;
mod feature;
mod gjk;
mod hills;
mod placed;
mod plane;
pub(crate) mod ray;

use arrayvec::ArrayVec;
use glam::Vec3A;

pub(crate) use self::placed::Placed;
use crate::kinematics::{self, Frames};
use crate::model::{Model, WORLD};
use crate::rotation::as_matrix;
use crate::spatial::Spatial;
use crate::state::State;
use crate::{Heightfield, Pose, Shape, Surface};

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
    feature: u16,
}

/// The corners of the area where two solids meet, and their nearest point.
type Manifold = ArrayVec<Touch, 17>;

#[derive(Clone, Debug)]
pub(crate) struct Contact {
    pub links: [usize; 2],
    /// The first is `None` for a plane or a heightfield.
    pub solids: [Option<u32>; 2],
    pub point: Vec3A,
    /// From the first link towards the second.
    pub normal: Vec3A,
    /// Negative where they overlap.
    pub gap: f32,
    /// Of the second link's surface relative to the first's, before the step.
    pub velocity: Vec3A,
    pub friction: f32,
    pub restitution: f32,
    /// On the second link: the last step's, until the solver replaces it.
    pub impulse: Vec3A,
    /// Rises through the list of contacts.
    pair: usize,
    feature: u16,
}

impl Contact {
    #[inline(always)]
    pub(crate) fn is_pressed(&self) -> bool {
        self.impulse != Vec3A::ZERO
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Collisions {
    pub contacts: Vec<Contact>,
    previous: Vec<Contact>,
    pub placed: Vec<Placed>,
    /// Per tree: the radius, about its centre of mass, that it cannot leave within the step.
    sweeps: Vec<f32>,
    pairs: Vec<Separation>,
}

/// What is known of how far apart a pair is.
#[derive(Clone, Debug)]
struct Separation {
    /// The direction that last separated it best.
    axis: Vec3A,
    /// The gap that was last measured, less all that the two solids have travelled since.
    clearance: f32,
}

impl Collisions {
    pub(crate) fn new(model: &Model) -> Self {
        let capacity = 4 * model.solids.len();
        Self {
            contacts: Vec::with_capacity(capacity),
            previous: Vec::with_capacity(capacity),
            placed: model.solids.iter().map(|solid| Placed::at_rest(solid.shape, solid.placement)).collect(),
            sweeps: vec![0.0; model.trees.len()],
            pairs: vec![Separation { axis: Vec3A::Z, clearance: 0.0 }; model.pairs.len()],
        }
    }

    /// Call this when solids have moved other than by a step.
    pub(crate) fn forget_clearances(&mut self) {
        self.pairs.iter_mut().for_each(|pair| pair.clearance = 0.0);
    }

    /// The deepest overlap among the contacts, in metres.
    pub(crate) fn deepest(&self) -> f32 {
        self.contacts.iter().fold(0.0, |deepest, contact| deepest.max(-contact.gap))
    }
}

/// Replaces the contacts with those of the present pose, each with the impulse it last had.
#[inline(always)]
pub(crate) fn find_contacts(model: &Model, state: &State, frames: &Frames, collisions: &mut Collisions) {
    std::mem::swap(&mut collisions.contacts, &mut collisions.previous);
    collisions.contacts.clear();
    place_solids(model, state, frames, collisions);
    meet_planes(model, collisions);
    if let Some(field) = &model.heightfield {
        meet_hills(model, field, collisions);
    }
    meet_pairs(model, state, collisions);
    recall_impulses(&mut collisions.contacts, &collisions.previous);
}

#[inline(always)]
fn place_solids(model: &Model, state: &State, frames: &Frames, collisions: &mut Collisions) {
    for (tree, sweep) in model.trees.iter().zip(&mut collisions.sweeps) {
        let (centre, drift) = kinematics::reference(model, tree.links.start, state, frames);
        *sweep = 0.0;
        for (solid, placed) in
            model.solids[tree.solids.clone()].iter().zip(&mut collisions.placed[tree.solids.clone()])
        {
            let link = &frames.links[solid.link];
            let offset = link.origin + link.axes * solid.placement.translation;
            placed.centre = centre + offset;
            placed.axes = link.axes * solid.placement.matrix3;
            placed.motion =
                Spatial { angular: link.velocity.angular, linear: drift + link.velocity.velocity_at(offset) };
            placed.travel = model.timestep
                * (placed.motion.linear.length() + placed.motion.angular.length() * placed.radius);
            *sweep =
                sweep.max(offset.length() + placed.radius + placed.travel + model.timestep * SURPRISE_SPEED);
        }
    }
}

#[inline(always)]
fn meet_planes(model: &Model, collisions: &mut Collisions) {
    for (index, (solid, placed)) in model.solids.iter().zip(&collisions.placed).enumerate() {
        for (which, plane) in model.planes.iter().enumerate() {
            if solid.link == WORLD || !plane.surface.meets(&solid.surface) {
                continue;
            }
            let margin = placed.travel + model.timestep * SURPRISE_SPEED;
            let meeting = Meeting {
                pair: index * model.planes.len() + which,
                links: [WORLD, solid.link],
                solids: [None, Some(index as u32)],
                surfaces: [&plane.surface, &solid.surface],
                timestep: model.timestep,
            };
            plane::touches(plane, placed, margin, |touch| {
                meeting.add(&mut collisions.contacts, touch, placed.velocity_at(touch.point));
            });
        }
    }
}

fn meet_hills(model: &Model, field: &Heightfield, collisions: &mut Collisions) {
    for (index, (solid, placed)) in model.solids.iter().zip(&collisions.placed).enumerate() {
        if solid.link != WORLD && field.surface.meets(&solid.surface) {
            let meeting = Meeting {
                pair: model.solids.len() * model.planes.len() + index,
                links: [WORLD, solid.link],
                solids: [None, Some(index as u32)],
                surfaces: [&field.surface, &solid.surface],
                timestep: model.timestep,
            };
            hills::touches(field, placed, placed.travel + model.timestep * SURPRISE_SPEED, |touch| {
                meeting.add(&mut collisions.contacts, touch, placed.velocity_at(touch.point));
            });
        }
    }
}

#[inline(always)]
fn meet_pairs(model: &Model, state: &State, collisions: &mut Collisions) {
    let first_pair = model.solids.len() * (model.planes.len() + 1);
    let mut manifold = Manifold::new();
    for group in &model.groups {
        if let Some([a, b]) = group.between
            && state.trees[a].centre.distance(state.trees[b].centre)
                > collisions.sweeps[a] + collisions.sweeps[b]
        {
            collisions.pairs[group.pairs.clone()].iter_mut().for_each(|pair| pair.clearance = 0.0);
            continue;
        }
        for pair in group.pairs.clone() {
            let indices = model.pairs[pair];
            let [a, b] = indices.map(|index| &collisions.placed[index as usize]);
            let separation = &mut collisions.pairs[pair];
            let Some(margin) = separation.margin_if_near(a, b, model.timestep) else { continue };
            convex::touches(a, b, margin, &mut separation.axis, &mut manifold);
            let solids = indices.map(|index| &model.solids[index as usize]);
            let meeting = Meeting {
                pair: first_pair + pair,
                links: solids.map(|solid| solid.link),
                solids: indices.map(Some),
                surfaces: solids.map(|solid| &solid.surface),
                timestep: model.timestep,
            };
            for touch in manifold.drain(..) {
                let velocity = b.velocity_at(touch.point) - a.velocity_at(touch.point);
                meeting.add(&mut collisions.contacts, touch, velocity);
            }
        }
    }
}

impl Separation {
    /// How much of their gap two solids could close in this step, unless ever dearer tests show the gap to be wider.
    #[inline(always)]
    fn margin_if_near(&mut self, a: &Placed, b: &Placed, dt: f32) -> Option<f32> {
        let travel = a.travel + b.travel;
        self.clearance -= travel;
        if self.clearance > travel + dt * SURPRISE_SPEED {
            return None;
        }
        let (line, distance) = (b.centre - a.centre).normalize_and_length();
        self.clearance = a.gap_along(self.axis, b);
        if distance - a.radius - b.radius > self.clearance {
            (self.axis, self.clearance) = (line, a.gap_along(line, b));
        }
        if self.clearance > travel + dt * SURPRISE_SPEED {
            return None;
        }
        // A contact lies on the smaller solid, which bounds what turning can add to the closing speed.
        let small = if a.radius < b.radius { a } else { b };
        let closing = (a.velocity_at(small.centre) - b.velocity_at(small.centre)).length()
            + (a.motion.angular - b.motion.angular).length() * small.radius;
        Some(dt * (closing + SURPRISE_SPEED)).filter(|&margin| self.clearance < margin)
    }
}

/// What all the contacts of one pair have in common.
struct Meeting<'a> {
    pair: usize,
    links: [usize; 2],
    solids: [Option<u32>; 2],
    surfaces: [&'a Surface; 2],
    timestep: f32,
}

impl Meeting<'_> {
    /// Adds a contact, if its gap could close within the step.
    #[inline(always)]
    fn add(&self, contacts: &mut Vec<Contact>, touch: Touch, velocity: Vec3A) {
        let closing = (-velocity.dot(touch.normal)).max(0.0);
        if touch.gap < self.timestep * (closing + SURPRISE_SPEED) {
            let [a, b] = self.surfaces;
            contacts.push(Contact {
                links: self.links,
                solids: self.solids,
                point: touch.point,
                normal: touch.normal,
                gap: touch.gap,
                velocity,
                friction: a.friction_with(b),
                restitution: a.restitution.max(b.restitution),
                impulse: Vec3A::ZERO,
                pair: self.pair,
                feature: touch.feature,
            });
        }
    }
}

fn recall_impulses(contacts: &mut [Contact], mut previous: &[Contact]) {
    for contact in contacts {
        while previous.first().is_some_and(|old| old.pair < contact.pair) {
            previous = &previous[1..];
        }
        let mut same_pair = previous.iter().take_while(|old| old.pair == contact.pair);
        if let Some(old) = same_pair.find(|old| old.feature == contact.feature) {
            contact.impulse = old.impulse;
        }
    }
}

/// How deep two shapes are in each other, in metres; zero if they are apart.
pub fn overlap(a: (Shape, Pose), b: (Shape, Pose)) -> f32 {
    let [a, b] = [a, b].map(|(shape, pose)| Placed::at_rest(shape, as_matrix(pose)));
    let mut manifold = Manifold::new();
    if a.centre.distance(b.centre) < a.radius + b.radius {
        convex::touches(&a, &b, 0.0, &mut (b.centre - a.centre).normalize_or(Vec3A::Z), &mut manifold);
    }
    manifold.iter().fold(0.0, |deepest, touch| deepest.max(-touch.gap))
}
