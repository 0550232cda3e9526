//! `rabbitstew view`.

mod gallery;
mod live;
mod server;

use std::path::PathBuf;

use config::{Error, TrialSelector};
use report::viewer::Viewer;
use study::results::is_results_folder;

use self::live::Live;
use self::server::Site;
use crate::catalogue::Catalogue;
use crate::serving;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Logs, champions, or folders that hold them [default: a gallery of champions]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    serving: serving::Arguments,
}

pub(crate) fn view(arguments: &Arguments) -> Result<String, Error> {
    let catalogue = Catalogue::of(&arguments.paths)?;
    for entry in catalogue.entries.iter().filter(|entry| entry.is_named) {
        entry.open(TrialSelector::default())?;
    }
    let viewer = Viewer::get().map_err(|why| Error::Failed(why.into()))?;
    let server = arguments.serving.bind()?;
    let home = server.home.clone();
    let live = match &arguments.paths[..] {
        [folder] if is_results_folder(folder) => Some(Live::new(folder.clone())),
        _ => None,
    };
    let report = format!("{home}report");
    let (address, other) = match live.as_ref().map(Live::is_running) {
        Some(true) => (report, Some(format!("Its replays are at {home}"))),
        Some(false) => (home, Some(format!("Its report is at {report}"))),
        None => (home, None),
    };

    server.serve(address, other, server::routes(Site::new(viewer, arguments.paths.clone(), catalogue, live)))
}
