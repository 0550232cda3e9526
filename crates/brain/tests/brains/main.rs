//! What every kind of brain promises, and what each computes.

mod cgp;
mod colony;
mod every_kind;
mod graph;
mod markov;
mod networks;
mod oscillator;
mod program;
mod rig;
mod scripted;
mod social;
