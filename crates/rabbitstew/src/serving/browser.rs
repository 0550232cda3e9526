//! Opens an address in the user's browser without putting it on a command line, which every user can read.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use crate::say;

/// How long a browser is given to start and read the file.
const PATIENCE: Duration = Duration::from_secs(60);

/// A file that only the user can read, and that sends a browser on to an address.
#[derive(Clone)]
pub(super) struct RedirectFile(PathBuf);

impl RedirectFile {
    /// Writes it in the home folder, since a browser that is a Snap can read neither `/tmp` nor a hidden folder.
    /// The `name` must be one that no file has.
    pub(super) fn write(name: &str, address: &str) -> io::Result<Self> {
        let path =
            std::env::home_dir().ok_or(io::ErrorKind::NotFound)?.join(format!("rabbitstew-{name}.html"));
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let (mut file, written) = (options.write(true).create_new(true).open(&path)?, Self(path));
        let page = format!(
            "<!doctype html><meta http-equiv=refresh content=\"0;url={address}\"><a href=\"{address}\">Rabbitstew</a>\n"
        );
        file.write_all(page.as_bytes()).inspect_err(|_| written.remove())?;
        Ok(written)
    }

    /// Gives the file to the browser, waits, and removes it.
    pub(super) fn open(&self) {
        match webbrowser::open(&self.0.to_string_lossy()) {
            Ok(()) => std::thread::sleep(PATIENCE),
            Err(error) => say(format_args!("warning: cannot open a browser: {error}")),
        }
        self.remove();
    }

    pub(super) fn remove(&self) {
        fs::remove_file(&self.0).ok();
    }
}

/// Without one, the system would start a text browser in this terminal.
pub(super) fn has_display() -> bool {
    let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_desktop = cfg!(any(windows, target_os = "macos")) && !is_set(&"SSH_CONNECTION");
    is_desktop || ["BROWSER", "DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"].iter().any(is_set)
}
