//! The contest is fair, and its robots behave as described.

mod fairness;
mod filming;
mod pioneer;
mod rules;
mod stage;
