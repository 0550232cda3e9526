//! Articulated rigid bodies, built for stepping many small worlds that all differ.
//!
//! Describe a [`Scene`], make a [`Simulation`] of it, and step that. Units are SI and Z is up.
//! `docs/physics.md` explains the method. Internal to Rabbitstew: no stable interface.

mod base_joints;
mod batch;
mod bvh;
mod collision;
mod compile;
mod dispatch;
mod drag;
mod dynamics;
mod energy;
mod external;
mod heightfield;
mod hull;
mod impulses;
mod integrate;
mod kinematics;
mod lanes;
mod linkage;
mod mass;
mod model;
mod momentum;
mod motor;
mod rotation;
mod scene;
mod shape;
mod shuffle;
mod simulation;
mod solver;
mod spatial;
mod state;
mod step_context;
mod surface;
mod wide;
mod work;

pub use batch::{Batch, BatchKey};
pub use collision::{overlap, overlap_fraction};
pub use drag::Fluid;
pub use external::Medium;
pub use glam::{Mat3A, Quat, Vec2, Vec3A};
pub use glamx::Pose3A as Pose;
pub use heightfield::Heightfield;
pub use hull::{Hull, convex_hull};
pub use linkage::{Equality, JointSum, Linkage, Site, Tendon, Tie};
pub use mass::{Filling, Inertial};
pub use motor::{Drive, Motor, Transmission};
pub use rotation::turn;
pub use scene::{Body, Collider, ColliderId, ExplicitPair, Joint, JointId, JointKind, Plane, Scene};
pub use shape::Shape;
pub use simulation::{ContactForce, Diverged, Simulation};
pub use state::Posture;
pub use surface::{ContactMaterial, FrictionModel};
