//! Every kind of body works with every brain and genome, each is as described, and MJCF and URDF are read and written as meant.

mod colony;
mod designs;
mod every_kind;
mod export;
mod extraction;
mod figures;
mod founders;
mod growth;
mod mangling;
mod mjcf;
mod sketch;
mod traits;
mod urdf;
mod variation;
mod workshop;
