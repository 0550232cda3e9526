//! The command line, used as a person or a script would use it.

mod audit;
mod budgets;
mod desk;
mod export;
mod records;
mod refusals;
mod run;
mod simulate;
mod sweeps;
