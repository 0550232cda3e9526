//! The swarm's engine, against brute force and conservation laws.

mod layers;
mod maps;
mod motion;
mod radio;
mod scripted;
mod sensors;
mod social;
mod yard;
