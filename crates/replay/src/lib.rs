//! Recordings of moving shapes, and the files they are kept in. Internal to Rabbitstew: no stable
//! interface.
//!
//! A [`Recording`] becomes a [`review::Log`], which is also what a log file is read into. From there it is
//! written as a log or as [`gltf`]. An [`animation::Animation`] has bones, and is written as glTF or as [`bvh`].

pub mod animation;
pub mod bvh;
pub mod gltf;
pub mod mesh;
mod recording;
pub mod review;
pub mod soft;
pub mod swarm;

pub use mesh::Shaded;
pub use recording::{Colour, Contact, Contestant, Form, Object, Origin, Recording, Role, Signal};
pub use soft::{Material, SoftBody, Voxel};
