//! `rabbitstew view`.

mod live;
mod server;

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use report::viewer::Viewer;
use study::files::reason;
use study::results::is_results_folder;
use study::{Error, Occasion};

use self::live::Live;
use self::server::Site;
use crate::catalogue::Catalogue;
use crate::{print, say};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Logs, champions, or folders that hold them
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Serve on this port of 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, and open no browser
    #[arg(long)]
    no_open: bool,
}

pub(crate) fn view(arguments: &Arguments) -> Result<String, Error> {
    let catalogue = Catalogue::of(&arguments.paths)?;
    for entry in catalogue.entries.iter().filter(|entry| entry.is_named) {
        entry.open(Occasion::default())?;
    }
    let viewer = Viewer::get().map_err(|why| Error::Failed(why.into()))?;
    let port = arguments.port.unwrap_or(0);
    let failed = |error| Error::Failed(format!("cannot serve on port {port}: {}", reason(&error)));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(failed)?;
    let home = format!("http://{}/", listener.local_addr().map_err(failed)?);
    let live = match &arguments.paths[..] {
        [folder] if is_results_folder(folder) => Some(Live::new(folder.clone())?),
        _ => None,
    };
    let (address, other) =
        match live.as_ref().map(|it| (it.is_running(), format!("{home}report#token={}", it.token))) {
            Some((true, report)) => (report, Some(format!("Its replays are at {home}"))),
            Some((false, report)) => (home, Some(format!("Its report is at {report}"))),
            None => (home, None),
        };

    // Nothing is being written, so there is nothing to finish.
    ctrlc::set_handler(|| std::process::exit(0)).ok();
    print(&format!("{address}\n"))?;
    other.into_iter().for_each(say);
    if !arguments.no_open && has_display() {
        say("Opening that address in your browser. Ctrl-C ends the viewer.");
        std::thread::spawn(move || {
            webbrowser::open(&address).inspect_err(|_| say("warning: found no browser"))
        });
    } else {
        say("Open that address in a browser. Ctrl-C ends the viewer.");
    }
    server::serve(listener, Site::new(viewer, arguments.paths.clone(), catalogue, live)).map_err(failed)?;
    Ok(String::new())
}

/// Without one, the system would start a text browser in this terminal.
fn has_display() -> bool {
    let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_desktop = cfg!(any(windows, target_os = "macos")) && !is_set(&"SSH_CONNECTION");
    is_desktop || ["BROWSER", "DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"].iter().any(is_set)
}
