//! The state that changes from step to step.

use glam::{DVec3, Quat, Vec3A};

use crate::energy::EnergyBudget;
use crate::lanes::LANES;
use crate::model::{Link, Model, MountedMotor, Tree};
use crate::spatial::Spatial;
use crate::wide::{WideQuat, WideSpatial, WideVec3};
use crate::{Drive, JointKind, Transmission, turn};

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub trees: Vec<TreeState>,
    /// The command of each motor.
    pub commands: Vec<f32>,
    /// The input of each motor's filter, whose output is the command. Empty if no motor has a filter.
    pub filter_inputs: Vec<f32>,
    /// Whether `commands` has changed since the trees' torques and thrusts were computed.
    pub has_new_commands: bool,
}

/// The state of one tree. A free tree has its centre of mass and its momentum as coordinates, in place of its
/// base's position and velocity. Only external impulses change them, so no integration error can let a
/// creature swim through a vacuum.
#[derive(Clone, Debug, Default)]
pub(crate) struct TreeState {
    /// The joints of each pack.
    pub joints: Vec<JointState>,
    /// Per pack: the torque motors' commands about each axis.
    pub torques: Vec<WideVec3>,
    /// The thrusters' total force, in newtons, which acts on a free tree at its centre of mass.
    pub thrust: Vec3A,
    /// The orientation of the base.
    pub orientation: Quat,
    /// The centre of mass. For a tree that is fixed to the world, the joints determine it.
    pub com: Vec3A,
    /// The displacement that `com` has lost to rounding, which Kahan summation adds back.
    pub com_remainder: Vec3A,
    /// The momentum of a free tree about `com`, or of a tree's [base joints](crate::base_joints). Otherwise
    /// zero.
    pub momentum: Spatial,
    /// The first moments of mass that the base joints' sliders must have.
    pub first_moments: DVec3,
    /// Per pack: half of the last step's change in velocity.
    pub half_deltas: Vec<HalfDelta>,
    /// What the next step adds to the velocity of the whole tree, but not to its momentum. As a tree changes
    /// shape, so does the base velocity that its momentum implies, and this term moves that velocity to the
    /// middle of the step.
    pub base_correction: Spatial,
    /// `base_correction` for a tree with base joints, as joint rates of its first pack.
    pub rate_correction: WideVec3,
    pub budget: EnergyBudget,
    /// Whether the last step was too long for the integrator to follow the tree's motion.
    pub needs_substeps: bool,
    /// The fraction of the ground's last impulse that the energy projection undid.
    pub undone_fraction: f32,
    /// The positive work of the tree's motors so far, in joules. Braking earns nothing back.
    pub motor_work: f64,
}

/// Half of what the last step's impulses added to the velocities of a pack. Stored velocities belong to the
/// middle of a step, so adding this extrapolates them to its end.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HalfDelta {
    pub velocity: WideSpatial,
    pub rate: WideVec3,
}

/// The positions and rates of the joints of a pack. A hinge or slider uses only the X components.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct JointState {
    /// An angle or a displacement. For a ball, the rotation vector of `rotation`.
    pub position: WideVec3,
    pub rate: WideVec3,
    /// The rotation of each ball joint.
    pub rotation: WideQuat,
}

impl JointState {
    fn at_start(links: &[Link]) -> Self {
        let mut joints = Self::default();
        for (lane, Link { joint, .. }) in
            links.iter().enumerate().filter(|it| it.1.joint.start != Vec3A::ZERO)
        {
            joints.position.set(lane, joint.start);
            if joint.kind == JointKind::Ball {
                joints.rotation.set(lane, turn(joint.start.normalize(), joint.start.length()));
            }
        }
        joints
    }
}

impl State {
    /// Everything at rest with its joints at their start. The caller must still set each tree's `com`.
    pub(crate) fn new(model: &Model) -> Self {
        let at_rest = |tree: &Tree| TreeState {
            joints: tree.links.chunks(LANES).map(JointState::at_start).collect(),
            orientation: if tree.is_free { tree.start.rotation } else { Quat::IDENTITY },
            ..TreeState::new(tree.packs.len())
        };
        Self {
            trees: model.trees.iter().map(at_rest).collect(),
            commands: vec![0.0; model.motors.len()],
            filter_inputs: vec![0.0; if model.filtered_motors.is_empty() { 0 } else { model.motors.len() }],
            has_new_commands: false,
        }
    }

    /// Brings the torques and thrusts up to date. If a command is NaN, the error is the index of its tree.
    #[inline(always)]
    pub(crate) fn apply_commands(&mut self, model: &Model) -> Result<(), usize> {
        for &motor in &model.filtered_motors {
            let fraction = -libm::expm1f(-model.timestep / model.motors[motor].motor.time_constant);
            self.commands[motor] += fraction * (self.filter_inputs[motor] - self.commands[motor]);
            self.has_new_commands = true;
        }
        if !self.has_new_commands {
            return Ok(());
        }
        for tree in &mut self.trees {
            tree.thrust = Vec3A::ZERO;
            tree.torques.iter_mut().for_each(|torques| *torques = WideVec3::default());
        }
        for (MountedMotor { motor, link, .. }, &command) in model.motors.iter().zip(&self.commands) {
            match (motor.drive, motor.transmission) {
                _ if command.is_nan() => return Err(link.tree),
                (Drive::Torque, Transmission::Joint { axis: axis @ ..3, .. }) => {
                    self.trees[link.tree].torques[link.pack()].component_mut(axis).0[link.index % LANES] +=
                        command
                }
                (Drive::Torque, Transmission::Joint { axis, .. }) => {
                    self.trees[link.tree].thrust[axis - 3] += command
                }
                _ => {}
            }
        }
        self.has_new_commands = false;
        Ok(())
    }
}

impl TreeState {
    /// A tree at rest, with its joints at zero.
    pub(crate) fn new(packs: usize) -> Self {
        Self {
            joints: vec![JointState::default(); packs],
            torques: vec![WideVec3::default(); packs],
            half_deltas: vec![HalfDelta::default(); packs],
            ..Self::default()
        }
    }

    pub(crate) fn halt(&mut self) {
        self.joints.iter_mut().for_each(|joints| joints.rate = WideVec3::default());
        self.momentum = Spatial::ZERO;
    }

    /// Clears what is carried over from earlier steps, after the caller has changed the state.
    pub(crate) fn clear_history(&mut self) {
        self.half_deltas.fill(HalfDelta::default());
        (self.base_correction, self.rate_correction) = (Spatial::ZERO, WideVec3::default());
        (self.budget, self.needs_substeps) = (EnergyBudget::default(), false);
    }

    /// Rescales what is carried over from the last step, for a step that is `ratio` times as long.
    pub(crate) fn rescale_history(&mut self, ratio: f32) {
        let scale =
            |vector: &mut WideVec3| (0..LANES).for_each(|lane| vector.set(lane, vector.lane(lane) * ratio));
        for HalfDelta { velocity, rate } in &mut self.half_deltas {
            [&mut velocity.angular, &mut velocity.linear, rate].into_iter().for_each(scale);
        }
        scale(&mut self.rate_correction);
        self.base_correction = self.base_correction * ratio;
    }

    pub(crate) fn posture(&self) -> Posture {
        let joints = self.joints.iter().map(|&it| JointState { rate: WideVec3::default(), ..it }).collect();
        Posture { centre: self.com, orientation: self.orientation, joints }
    }

    /// Puts the tree at rest in `posture`. A tree that is fixed to the world takes only the posture's joints.
    pub(crate) fn set_posture(&mut self, tree: &Tree, posture: &Posture) {
        self.joints.copy_from_slice(&posture.joints);
        if tree.is_free {
            (self.com, self.orientation) = (posture.centre, posture.orientation);
        }
        (self.com_remainder, self.momentum, self.motor_work) = (Vec3A::ZERO, Spatial::ZERO, 0.0);
    }
}

/// A creature's position, orientation and joint positions: enough to place it the same way in another scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Posture {
    /// The creature's centre of mass.
    pub centre: Vec3A,
    orientation: Quat,
    joints: Vec<JointState>,
}

impl Posture {
    /// Rotates a free creature about its centre of mass.
    pub fn turn(&mut self, rotation: Quat) {
        self.orientation = (rotation * self.orientation).normalize();
    }
}
