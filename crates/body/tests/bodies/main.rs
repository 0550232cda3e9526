//! Genotypes grow and vary as described, and MJCF is read as MuJoCo reads it.

mod growth;
mod mjcf;
mod variation;
