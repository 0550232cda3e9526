//! Every kind of body works with every brain and genome, each is as described, and MJCF is read as MuJoCo reads it.

mod colony;
mod designs;
mod every_kind;
mod extraction;
mod growth;
mod mjcf;
mod sketch;
mod traits;
mod urdf;
mod variation;
mod workshop;
