//! Every kind of world is repeatable and fair, and its robots behave as mechanics says.

mod anchored;
mod contest;
mod cube;
mod designs;
mod every_kind;
mod fairness;
mod fixtures;
mod goals;
mod many_robots;
mod objects;
mod pioneer;
mod recording;
mod scoring;
mod senses;
mod stopping;
mod tasks;
mod terms;
mod terrain;
