//! The physics against closed forms, conservation laws and another library.

mod conservation;
mod contact;
mod geometry;
mod joints;
mod repeatability;
mod rig;
