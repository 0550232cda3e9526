//! The command line, used as a person or a script would use it.

mod desk;
mod export;
mod refusals;
mod run;
mod simulate;
