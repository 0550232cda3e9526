//! Temporary folders.

use config::Error;
use tempfile::TempDir;

/// A temporary folder that other users of the machine cannot read.
pub(crate) fn scratch() -> Result<TempDir, Error> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let made = builder.prefix("rabbitstew-").tempdir();
    made.map_err(|error| Error::Failed(format!("cannot make a temporary folder: {error}")))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    #[test]
    fn other_users_cannot_read_a_workers_folder() {
        let folder = super::scratch().unwrap();
        assert_eq!(folder.path().metadata().unwrap().permissions().mode() & 0o077, 0);
    }
}
