//! The names in a results folder that a study file must know of. `docs/results-folder.md` explains the whole folder.

use std::path::Path;

/// The study, with every default filled in.
pub const STUDY: &str = "study.toml";
/// The folder of the runs' files.
pub const RUNS: &str = "runs";
/// The folder of copies of the saved robots that the study names.
pub const FOUNDERS: &str = "founders";
/// The folder of copies of the bodies that the study names.
pub const BODIES: &str = "bodies";
/// The folder of copies of the swarms' maps.
pub const MAPS: &str = "maps";
/// The folder of copies of the terrains' images.
pub const TERRAINS: &str = "terrains";
/// The folder of copies of Evolution Gym's worlds.
pub const WORLDS: &str = "worlds";
/// The folder of copies of the Python files.
pub const PYTHON: &str = "python";
/// The folder of copies of the MJCF scenes.
pub const SCENES: &str = "scenes";

/// Whether a folder holds a study's results.
pub fn is_results_folder(root: &Path) -> bool {
    root.join(STUDY).is_file() && root.join(RUNS).is_dir()
}
