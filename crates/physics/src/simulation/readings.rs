//! Queries of a simulation: poses, velocities, forces, rays and overlaps.

use glam::{Affine3A, Quat, Vec3A};

use super::Simulation;
use crate::collision::{self, Collisions, Contact};
use crate::dispatch::dispatch;
use crate::model::{BoundingSphere, LinkId, MountedMotor};
use crate::state::{JointState, Posture};
use crate::step_context::StepContext;
use crate::{Drive, JointId, Pose};

/// The force at one contact during a step.
#[derive(Clone, Copy, Debug)]
pub struct ContactForce {
    /// The two bodies in contact. `None` is a plane or a heightfield.
    pub bodies: [Option<usize>; 2],
    /// The contact point, in the world.
    pub point: Vec3A,
    /// The force on the second body, in newtons.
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
            Affine3A { translation: self.state.trees[link.tree].com + frame.translation, ..frame }
        })
    }

    /// A body's frame in the world, with the rotation as a quaternion.
    pub fn pose(&self, body: usize) -> Pose {
        let frame = self.frame(body);
        Pose::from_parts(frame.translation, Quat::from_mat3a(&frame.matrix3).normalize())
    }

    /// A body's own centre of mass.
    pub fn centre(&self, body: usize) -> Vec3A {
        self.frame(body).transform_point3a(self.model.bodies[body].com)
    }

    /// The velocity of a body's own centre of mass, and its angular velocity. Like all velocities, they
    /// belong to the middle of the last step.
    pub fn velocity(&self, body: usize) -> (Vec3A, Vec3A) {
        let Some(link) = self.model.bodies[body].link else { return (Vec3A::ZERO, Vec3A::ZERO) };
        let (frames, lever) = (&self.frames[link.tree], self.centre(body) - self.state.trees[link.tree].com);
        let motion = frames.velocities[link.pack()].lane(link.index);
        (frames.motion.com_velocity + motion.velocity_at(lever), motion.angular)
    }

    /// The position of a hinge, slider or ball along one of its axes. A hinge that spins freely reads from −π to π.
    #[inline]
    pub fn joint_position(&self, joint: JointId, axis: usize) -> f32 {
        let link = self.model.link_of(joint);
        self.joints(link).position.component(axis).lane(link.index)
    }

    /// The velocity of a hinge, slider or ball along one of its axes, in rad/s or m/s.
    #[inline]
    pub fn joint_rate(&self, joint: JointId, axis: usize) -> f32 {
        let link = self.model.link_of(joint);
        self.joints(link).rate.component(axis).lane(link.index)
    }

    #[inline]
    fn joints(&self, link: LinkId) -> &JointState {
        &self.state.trees[link.tree].joints[link.pack()]
    }

    /// The torque or force that a motor gave in the last step.
    pub fn motor_force(&self, index: usize) -> f32 {
        let (MountedMotor { motor, link, axis, back_emf, .. }, command) =
            (&self.model.motors[index], self.state.commands[index]);
        match motor.drive {
            _ if motor.joint_axis().is_none() => self.solver.linkage_impulse(index) / self.model.timestep,
            Drive::Torque if *back_emf == 0.0 => command,
            Drive::Torque => command - back_emf * self.joints(*link).rate.component(*axis).lane(link.index),
            _ => self.solver.servo_impulses()[index] / self.model.timestep,
        }
    }

    /// The centre of mass of a whole creature.
    #[inline]
    pub fn creature_centre(&self, body: usize) -> Vec3A {
        self.mean_over_trees(body, |tree| self.state.trees[tree].com)
    }

    /// The velocity of a whole creature's centre of mass.
    pub fn creature_velocity(&self, body: usize) -> Vec3A {
        self.mean_over_trees(body, |index| {
            let (tree, motion) = (&self.model.trees[index], &self.frames[index].motion);
            if tree.is_free { motion.com_velocity } else { motion.joint_momentum / tree.mass }
        })
    }

    /// The mean of a quantity over the trees of a creature, weighted by their masses.
    #[inline]
    fn mean_over_trees(&self, body: usize, quantity: impl Fn(usize) -> Vec3A) -> Vec3A {
        let (trees, mass) =
            (self.model.bodies[body].trees.clone(), |tree: usize| self.model.trees[tree].mass);
        if trees.len() == 1 {
            return quantity(trees.start);
        }
        trees.clone().map(|tree| quantity(tree) * mass(tree)).sum::<Vec3A>() / trees.map(mass).sum::<f32>()
    }

    /// The work that a creature's motors have done, in joules. Braking earns nothing back.
    pub fn motor_work(&self, body: usize) -> f64 {
        self.state.trees[self.model.bodies[body].trees.clone()].iter().map(|tree| tree.motor_work).sum()
    }

    /// The distance from `origin`, along the unit vector `direction`, to anything but the creature of `body`.
    /// Returns `max_distance` if nothing is nearer.
    pub fn cast_ray(&self, body: usize, origin: Vec3A, direction: Vec3A, max_distance: f32) -> f32 {
        let model = &*self.model;
        let own = &model.bodies[body].trees;
        let is_clear = self.collisions.is_clear_of_scenery(own.start, origin, max_distance);
        let meets = |sphere: &BoundingSphere| sphere.intersects_ray(origin, direction, max_distance);
        let scenery = model.scenery.query(|sphere| !is_clear && meets(sphere));
        let proxies = (0..model.trees.len())
            .filter(|tree| !own.contains(tree))
            .chain(scenery.map(|pack| model.trees.len() + pack));
        let colliders = proxies
            .flat_map(|proxy| &model.collider_packs[model.packs_of(proxy)])
            .flat_map(|pack| pack.members().map(|collider| &model.colliders[collider]))
            .filter(|collider| collider.surface.layers != 0 && model.bodies[collider.body].root != body)
            .map(|collider| match collider.link {
                Some(_) => (collider, self.link_frame(collider.link) * collider.placement),
                None => (collider, collider.placement),
            });
        collision::ray::cast(model, colliders, origin, direction, max_distance)
    }

    /// The kinetic energy of everything, in joules.
    pub fn kinetic_energy(&self) -> f32 {
        self.frames.iter().map(|tree| tree.motion.kinetic_energy()).sum()
    }

    /// The contacts that bore a load in the last step. Two bodies may have several.
    #[inline]
    pub fn contact_forces(&self) -> impl Iterator<Item = ContactForce> {
        let contacts = self.collisions.contacts.iter().filter(|contact| contact.has_impulse());
        contacts.map(|contact| ContactForce {
            bodies: self.bodies(contact),
            point: contact.point,
            force: contact.impulse * (self.kept_fraction(contact) / self.model.timestep),
        })
    }

    /// The `bodies` of each of [`Self::contact_forces`], which are quicker to find than the forces.
    #[inline]
    pub fn touching(&self) -> impl Iterator<Item = [Option<usize>; 2]> {
        self.collisions
            .contacts
            .iter()
            .filter(|contact| contact.has_impulse())
            .map(|contact| self.bodies(contact))
    }

    /// The fraction of a contact's impulse that the energy projection did not undo.
    #[inline]
    fn kept_fraction(&self, contact: &Contact) -> f32 {
        match contact.links(&self.model) {
            [None, Some(link)] | [Some(link), None] => 1.0 - self.state.trees[link.tree].undone_fraction,
            _ => 1.0,
        }
    }

    /// The deepest overlap, in metres, at the start of the last step.
    #[inline]
    pub fn last_penetration(&self) -> f32 {
        self.collisions.max_penetration()
    }

    /// The deepest overlap now, in metres. Each call runs collision detection.
    pub fn penetration(&self) -> f32 {
        self.current_contacts().max_penetration()
    }

    /// The pairs of bodies that now overlap by more than `depth` metres. Each call runs collision detection.
    pub fn overlapping(&self, depth: f32) -> Vec<[Option<usize>; 2]> {
        self.current_contacts()
            .contacts
            .iter()
            .filter(|contact| contact.gap < -depth)
            .map(|contact| self.bodies(contact))
            .collect()
    }

    fn current_contacts(&self) -> Collisions {
        let mut collisions = self.collisions.clone();
        let step = StepContext { model: &self.model, state: &self.state, frames: &self.frames };
        dispatch!(self.simd_level, simd => collision::find_contacts(simd, step, &mut collisions));
        collisions
    }

    #[inline]
    fn bodies(&self, contact: &Contact) -> [Option<usize>; 2] {
        let (first, second) = contact.colliders(&self.model);
        [first.map(|collider| collider.body), Some(second.body)]
    }

    /// The posture of the creature of `body`.
    pub fn posture(&self, body: usize) -> Posture {
        self.state.trees[self.tree(body)].posture()
    }

    #[inline]
    pub(super) fn tree(&self, body: usize) -> usize {
        self.model.bodies[body].link.expect("scenery is no creature").tree
    }
}
