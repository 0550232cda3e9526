//! The physics against closed forms, conservation laws and another library.

mod batches;
mod contact;
mod energy;
mod fluid;
mod geometry;
mod hills;
mod hulls;
mod joints;
mod loops;
mod momentum;
mod rays;
mod repeatability;
mod rig;
