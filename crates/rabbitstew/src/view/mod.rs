//! `rabbitstew view`.

mod gallery;
mod live;
mod server;

use std::path::PathBuf;

use config::{Error, TrialSelector};
use report::viewer::Viewer;
use study::results::is_results_folder;

use self::live::Live;
use crate::catalogue::Catalogue;
use crate::input::ChangeArguments;
use crate::serving;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Logs, champions, or folders that hold them [default: a gallery of champions]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    pub changes: ChangeArguments,
    #[command(flatten)]
    serving: serving::Arguments,
}

pub(crate) fn view(arguments: &Arguments) -> Result<String, Error> {
    if arguments.paths.is_empty() && !arguments.changes.is_empty() {
        return Err(Error::Input("--set and --cut change a champion; name one".into()));
    }
    let catalogue = Catalogue::of(&arguments.paths, &arguments.changes)?;
    for entry in catalogue.entries.iter().filter(|entry| entry.is_named) {
        entry.open(TrialSelector::default())?;
    }
    let viewer = Viewer::get()?;
    let live = match &arguments.paths[..] {
        [folder] if is_results_folder(folder) && arguments.changes.is_empty() => {
            Some(Live::new(folder.clone()))
        }
        _ => None,
    };
    let is_running = live.as_ref().map(Live::is_running);
    let routes = server::routes(viewer, arguments.paths.clone(), arguments.changes.clone(), catalogue, live);
    arguments.serving.serve(routes, |home| match is_running {
        Some(true) => (format!("{home}report"), Some(format!("Its replays are at {home}"))),
        Some(false) => (home.clone(), Some(format!("Its report is at {home}report"))),
        None => (home, None),
    })
}
