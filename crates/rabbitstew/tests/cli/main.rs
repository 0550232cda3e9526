//! The command line, used as a person or a script would use it.

mod audit;
mod bodies;
mod budgets;
mod clusters;
mod design;
mod desk;
mod elites;
mod exchange;
mod export;
mod files;
mod founders;
mod learning;
mod memory;
mod motion;
mod pairings;
mod records;
mod refusals;
mod run;
mod serve;
mod simulate;
mod spelling;
mod stored;
mod swarms;
mod sweeps;
mod verdicts;
mod worlds;
