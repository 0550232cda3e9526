//! Every kind of world is repeatable and fair, and its robots behave as mechanics says.

mod anchored;
mod contest;
mod crowds;
mod cube;
mod designs;
mod every_kind;
mod fairness;
mod filming;
mod goals;
mod pioneer;
mod scoring;
mod senses;
mod stage;
mod stopping;
mod tasks;
mod terrain;
