//! What every kind of brain promises, and what each computes.

mod cgp;
mod cpg;
mod every_kind;
mod graph;
mod markov;
mod modular;
mod networks;
mod oscillator;
mod program;
mod rig;
