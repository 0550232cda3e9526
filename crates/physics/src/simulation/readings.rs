//! What can be read of a simulation.

use fearless_simd::dispatch;
use glam::{Affine3A, Quat, Vec3A};

use super::Simulation;
use crate::collision::{self, Collisions, Contact};
use crate::model::{LinkId, MountedMotor};
use crate::state::{Joints, Posture};
use crate::{Drive, JointId, Pose};

/// What one contact did during a step.
#[derive(Clone, Copy, Debug)]
pub struct ContactForce {
    /// `None` is a plane or a heightfield.
    pub bodies: [Option<usize>; 2],
    /// Where they touched.
    pub point: Vec3A,
    /// On the second body, in newtons.
    pub force: Vec3A,
}

impl Simulation {
    /// Seconds per step.
    pub fn timestep(&self) -> f32 {
        self.model.timestep * self.substeps as f32
    }

    /// A body's frame in the world.
    #[inline]
    pub fn frame(&self, body: usize) -> Affine3A {
        let mount = &self.model.bodies[body];
        self.link_frame(mount.link) * mount.placement
    }

    #[inline]
    fn link_frame(&self, link: Option<LinkId>) -> Affine3A {
        link.map_or(Affine3A::IDENTITY, |link| {
            let frame = self.frames[link.tree].packs[link.pack()].lane(link.index);
            Affine3A { translation: self.state.trees[link.tree].centre + frame.translation, ..frame }
        })
    }

    /// The same, with the rotation as a quaternion.
    pub fn pose(&self, body: usize) -> Pose {
        let frame = self.frame(body);
        Pose::from_parts(frame.translation, Quat::from_mat3a(&frame.matrix3).normalize())
    }

    /// A body's own centre of mass.
    pub fn centre(&self, body: usize) -> Vec3A {
        self.frame(body).transform_point3a(self.model.bodies[body].centre)
    }

    /// The velocity of a body's own centre of mass, and its angular velocity. Like all rates, they are those of the last step.
    pub fn velocity(&self, body: usize) -> (Vec3A, Vec3A) {
        let Some(link) = self.model.bodies[body].link else { return (Vec3A::ZERO, Vec3A::ZERO) };
        let (frames, lever) =
            (&self.frames[link.tree], self.centre(body) - self.state.trees[link.tree].centre);
        let motion = frames.velocities[link.pack()].lane(link.index);
        (frames.motion.drift + motion.velocity_at(lever), motion.angular)
    }

    /// The position of a hinge, slider or ball along one of its axes. A hinge that spins freely reads from −π to π.
    #[inline]
    pub fn joint_position(&self, joint: JointId, axis: usize) -> f32 {
        let link = self.model.link_of(joint);
        self.joints(link).position.along(axis).lane(link.index)
    }

    /// Its speed along one of its axes.
    #[inline]
    pub fn joint_rate(&self, joint: JointId, axis: usize) -> f32 {
        let link = self.model.link_of(joint);
        self.joints(link).rate.along(axis).lane(link.index)
    }

    #[inline]
    fn joints(&self, link: LinkId) -> &Joints {
        &self.state.trees[link.tree].joints[link.pack()]
    }

    /// The torque or force that a motor gave in the last step.
    pub fn motor_force(&self, index: usize) -> f32 {
        let (MountedMotor { motor, link, droop, .. }, command) =
            (&self.model.motors[index], self.state.commands[index]);
        match motor.drive {
            Drive::Torque if *droop == 0.0 => command,
            Drive::Torque => command - droop * self.joints(*link).rate.along(motor.axis).lane(link.index),
            _ => self.solver.servo_impulses()[index] / self.model.timestep,
        }
    }

    /// The centre of mass of a whole creature.
    #[inline]
    pub fn creature_centre(&self, body: usize) -> Vec3A {
        self.state.trees[self.tree(body)].centre
    }

    /// The velocity of that centre.
    pub fn creature_velocity(&self, body: usize) -> Vec3A {
        let (tree, motion) = (&self.model.trees[self.tree(body)], &self.frames[self.tree(body)].motion);
        if tree.is_free { motion.drift } else { motion.of_joints / tree.mass }
    }

    /// The work that a creature's motors have done, in joules. Braking earns nothing back.
    pub fn energy_spent(&self, body: usize) -> f64 {
        self.state.trees[self.tree(body)].spent
    }

    /// How far it is from `origin`, along the unit vector `direction`, to anything but the creature of `body`.
    /// It is `reach` if nothing is nearer.
    pub fn cast_ray(&self, body: usize, origin: Vec3A, direction: Vec3A, reach: f32) -> f32 {
        let model = &*self.model;
        let own = model.bodies[body].link.map(|link| link.tree);
        let scenery = model.scenery.search(|sphere| sphere.meets_ray(origin, direction, reach));
        let partners = (0..model.trees.len())
            .filter(|&tree| Some(tree) != own)
            .chain(scenery.map(|pack| model.trees.len() + pack));
        let solids = partners
            .flat_map(|partner| &model.solid_packs[model.packs_of(partner)])
            .flat_map(|pack| pack.members().map(|solid| &model.solids[solid]))
            .filter(|solid| solid.surface.layers != 0)
            .map(|solid| match solid.link {
                Some(_) => (solid, self.link_frame(solid.link) * solid.placement),
                None => (solid, solid.placement),
            });
        collision::ray::cast(model, solids, origin, direction, reach)
    }

    /// The kinetic energy of everything, in joules.
    pub fn kinetic_energy(&self) -> f32 {
        self.frames.iter().map(|tree| tree.motion.kinetic_energy()).sum()
    }

    /// The contacts that bore a load in the last step. Two bodies may have several.
    #[inline]
    pub fn contact_forces(&self) -> impl Iterator<Item = ContactForce> {
        let contacts = self.collisions.contacts.iter().filter(|contact| contact.is_pressed());
        contacts.map(|contact| ContactForce {
            bodies: self.bodies(contact),
            point: contact.point,
            force: contact.impulse * (self.kept_share(contact) / self.model.timestep),
        })
    }

    /// The share of a contact's impulse that was not handed back to the ground.
    #[inline]
    fn kept_share(&self, contact: &Contact) -> f32 {
        let (first, second) = contact.solids(&self.model);
        match (first.and_then(|solid| solid.link), second.link) {
            (None, Some(link)) | (Some(link), None) => 1.0 - self.state.trees[link.tree].returned,
            _ => 1.0,
        }
    }

    /// The deepest overlap, in metres, at the start of the last step.
    #[inline]
    pub fn last_penetration(&self) -> f32 {
        self.collisions.deepest()
    }

    /// The deepest overlap now, in metres. It costs a search for contacts.
    pub fn penetration(&self) -> f32 {
        self.present_contacts().deepest()
    }

    /// The bodies that are now more than `depth` into each other. It costs a search for contacts.
    pub fn overlapping(&self, depth: f32) -> Vec<[Option<usize>; 2]> {
        self.present_contacts()
            .contacts
            .iter()
            .filter(|contact| contact.gap < -depth)
            .map(|contact| self.bodies(contact))
            .collect()
    }

    fn present_contacts(&self) -> Collisions {
        let mut collisions = self.collisions.clone();
        let Self { model, state, frames, .. } = self;
        dispatch!(self.instructions, simd => collision::find_contacts(simd, model, state, frames, &mut collisions));
        collisions
    }

    fn bodies(&self, contact: &Contact) -> [Option<usize>; 2] {
        let (first, second) = contact.solids(&self.model);
        [first.map(|solid| solid.body), Some(second.body)]
    }

    /// How a free creature lies.
    pub fn posture(&self, body: usize) -> Posture {
        self.state.trees[self.tree(body)].posture()
    }

    #[inline]
    pub(super) fn tree(&self, body: usize) -> usize {
        self.model.bodies[body].link.expect("scenery is no creature").tree
    }
}
