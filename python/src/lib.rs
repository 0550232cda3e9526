//! `rabbitstew._engine`: what the Python package needs of the engine, in plain types. The package beside this is the
//! interface, and `_engine.pyi` describes this module.

mod brain;
mod champion;
mod cluster;
mod command;
mod errors;
mod evaluation;
mod interpreter;
mod play;
mod population;
mod progress;
mod replays;
mod robot;
mod scene;
mod structure;
mod studies;
mod threads;

#[pyo3::pymodule]
mod _engine {
    #[pymodule_export]
    use crate::brain::Brain;
    #[pymodule_export]
    use crate::champion::Champion;
    #[pymodule_export]
    use crate::cluster::{ReplyCallback, Worker};
    #[pymodule_export]
    use crate::command::{carry_out, finding, main};
    #[pymodule_export]
    use crate::play::soft::{soft_observation, soft_points, soft_step, soft_tasks};
    #[pymodule_export]
    use crate::play::{Play, advance_all};
    #[pymodule_export]
    use crate::population::{Genome, Population};
    #[pymodule_export]
    use crate::replays::{Recorder, page, read_log};
    #[pymodule_export]
    use crate::robot::Robot;
    #[pymodule_export]
    use crate::studies::{Study, built_in_studies};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const ENGINE_REVISION: u32 = base::ENGINE_REVISION;
}
