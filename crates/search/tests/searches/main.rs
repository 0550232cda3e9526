//! What every search promises, what each adds, and the known results that they reach.

mod choice;
mod cma;
mod every_kind;
mod map_elites;
mod neat;
mod noise;
mod novelty;
mod nsga2;
mod offspring;
mod rig;
