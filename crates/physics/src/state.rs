//! The coordinates that change from step to step.

use glam::{DVec3, Quat, Vec3A};

use crate::Drive;
use crate::energy::Budget;
use crate::lanes::LANES;
use crate::model::{Model, MountedMotor, Tree};
use crate::spatial::Spatial;
use crate::wide::{Screw, Turn, Vector};

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub trees: Vec<TreeState>,
    /// Per motor.
    pub commands: Vec<f32>,
    /// Whether the trees' torques and thrusts are behind the commands.
    pub has_new_commands: bool,
}

/// A free tree carries its centre of mass and its momentum as coordinates, in place of its base's
/// position and velocity. Only outside impulses change them, so no error of integration can let a
/// creature swim through a vacuum.
#[derive(Clone, Debug)]
pub(crate) struct TreeState {
    /// Per pack.
    pub joints: Vec<Joints>,
    /// Per pack: what the torque motors are told to give about each axis.
    pub torques: Vec<Vector>,
    /// Likewise for thrusters, which push a free tree at its centre of mass.
    pub thrust: Vec3A,
    /// Of the base.
    pub orientation: Quat,
    /// The centre of mass. For a tree that is fixed to the world, it follows from the joints.
    pub centre: Vec3A,
    /// The motion that `centre` was too coarse to take up, and is still owed.
    pub remainder: Vec3A,
    /// A free tree's, about `centre`, or that of its [guides](crate::guides). Otherwise zero.
    pub momentum: Spatial,
    /// The first moments that the sliders of its guides must have.
    pub moments: DVec3,
    /// Per pack.
    pub trends: Vec<Trend>,
    /// What the next step adds to the velocity of the whole tree, and not to its momentum. As the shape of a tree
    /// changes, so does the velocity that its momentum gives. This makes that the velocity of the middle of the step.
    pub lead: Spatial,
    /// The same for a tree on guides, as rates of its first pack.
    pub lead_rates: Vector,
    pub budget: Budget,
    /// Whether the last step was too long for the integrator to follow its motion.
    pub outruns_step: bool,
    /// The share of the ground's last impulse that the projection of energy handed back.
    pub returned: f32,
    /// The work of its motors so far, in joules. Braking earns nothing back.
    pub spent: f64,
}

/// Half of what the last step's impulses added to the velocities of a pack. Velocities are those of the middle of a
/// step, so adding this gives those of its end.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Trend {
    pub velocity: Screw,
    pub rate: Vector,
}

/// The joints of a pack of links. A hinge or slider has only an X.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Joints {
    /// A ball's is the rotation vector of its turn.
    pub position: Vector,
    pub rate: Vector,
    /// Of the balls.
    pub turn: Turn,
}

impl State {
    /// Everything at rest with its joints at zero, save that the trees' centres are not yet known.
    pub(crate) fn new(model: &Model) -> Self {
        let at_rest = |tree: &Tree| TreeState {
            joints: vec![Joints::default(); tree.packs.len()],
            torques: vec![Vector::default(); tree.packs.len()],
            thrust: Vec3A::ZERO,
            orientation: if tree.is_free { tree.start.rotation } else { Quat::IDENTITY },
            centre: Vec3A::ZERO,
            remainder: Vec3A::ZERO,
            momentum: Spatial::ZERO,
            moments: DVec3::ZERO,
            trends: vec![Trend::default(); tree.packs.len()],
            lead: Spatial::ZERO,
            lead_rates: Vector::default(),
            budget: Budget::default(),
            outruns_step: false,
            returned: 0.0,
            spent: 0.0,
        };
        Self {
            trees: model.trees.iter().map(at_rest).collect(),
            commands: vec![0.0; model.motors.len()],
            has_new_commands: false,
        }
    }

    /// Brings the torques and thrusts up to date. The error is the tree of a command that is not a number.
    #[inline(always)]
    pub(crate) fn obey_commands(&mut self, model: &Model) -> Result<(), usize> {
        if !self.has_new_commands {
            return Ok(());
        }
        for tree in &mut self.trees {
            tree.thrust = Vec3A::ZERO;
            tree.torques.iter_mut().for_each(|torques| *torques = Vector::default());
        }
        for (MountedMotor { motor, link, .. }, &command) in model.motors.iter().zip(&self.commands) {
            let tree = &mut self.trees[link.tree];
            match (motor.drive, motor.axis) {
                _ if command.is_nan() => return Err(link.tree),
                (Drive::Torque, axis @ ..3) => {
                    tree.torques[link.pack()].along_mut(axis).0[link.index % LANES] += command
                }
                (Drive::Torque, axis) => tree.thrust[axis - 3] += command,
                _ => {}
            }
        }
        self.has_new_commands = false;
        Ok(())
    }
}

impl TreeState {
    pub(crate) fn halt(&mut self) {
        self.joints.iter_mut().for_each(|joints| joints.rate = Vector::default());
        self.momentum = Spatial::ZERO;
    }

    /// Forgets the steps so far, after an intervention.
    pub(crate) fn forget_history(&mut self) {
        self.trends.fill(Trend::default());
        (self.lead, self.lead_rates, self.budget) = (Spatial::ZERO, Vector::default(), Budget::default());
        self.outruns_step = false;
    }

    /// Adapts what is kept of the last step to one that is `ratio` times as long.
    pub(crate) fn rescale_history(&mut self, ratio: f32) {
        let scale =
            |vector: &mut Vector| (0..LANES).for_each(|lane| vector.set(lane, vector.lane(lane) * ratio));
        for Trend { velocity, rate } in &mut self.trends {
            [&mut velocity.angular, &mut velocity.linear, rate].into_iter().for_each(scale);
        }
        scale(&mut self.lead_rates);
        self.lead = self.lead * ratio;
    }

    pub(crate) fn posture(&self) -> Posture {
        let joints = self.joints.iter().map(|joints| Joints { rate: Vector::default(), ..*joints }).collect();
        Posture { centre: self.centre, orientation: self.orientation, joints }
    }

    /// Starts afresh, at rest. A tree that is fixed to the world takes only the joints of the posture.
    pub(crate) fn lie(&mut self, tree: &Tree, posture: &Posture) {
        self.joints.copy_from_slice(&posture.joints);
        if tree.is_free {
            (self.centre, self.orientation) = (posture.centre, posture.orientation);
        }
        (self.remainder, self.momentum, self.spent) = (Vec3A::ZERO, Spatial::ZERO, 0.0);
    }
}

/// How a creature lies: enough to lay it down the same way in another scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Posture {
    /// Its centre of mass.
    pub centre: Vec3A,
    orientation: Quat,
    joints: Vec<Joints>,
}

impl Posture {
    /// Turns a free creature about its centre of mass.
    pub fn turn(&mut self, rotation: Quat) {
        self.orientation = (rotation * self.orientation).normalize();
    }
}
