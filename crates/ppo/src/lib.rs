//! Proximal policy optimisation (Schulman et al. 2017), in the form that Stable-Baselines3 gives it with `VecNormalize`.
//! Internal to Rabbitstew: no stable interface.
//!
//! A [`Trainer`] improves a [`Policy`] in any [`Practice`]. Every sum has a fixed order, so training gives the same bits
//! on every processor.

mod adam;
mod loss;
mod matrix;
mod moments;
mod network;
mod policy;
mod practice;
mod rollout;
mod settings;
mod trainer;

pub use policy::{FURTHEST, Policy, Shape, standardised, standardising_factor};
pub use practice::{Ending, Practice, Step, Usage};
pub use settings::Ppo;
pub use trainer::Trainer;
