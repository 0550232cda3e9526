//! What every kind of genome promises, and what each adds.

mod cppn;
mod direct;
mod every_kind;
mod rig;
mod sites;
