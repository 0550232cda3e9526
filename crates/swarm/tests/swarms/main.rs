//! The swarm's engine, against brute force and conservation laws.

mod fixtures;
mod layers;
mod maps;
mod motion;
mod radio;
mod scripted;
mod sensors;
mod social;
