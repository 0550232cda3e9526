//! Every kind of body works with every brain and genome, each is as described, and MJCF and URDF are read and written as meant.

mod ariel;
mod designs;
mod encodings;
mod every_kind;
mod export;
mod extraction;
mod figures;
mod founders;
mod growth;
mod mangling;
mod mjcf;
mod modular;
mod modules;
mod shapes;
mod sketch;
mod traits;
mod urdf;
mod variation;
mod workshop;
