//! Digests, by which a file is known to be as it was written.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use sha2::{Digest as _, Sha256};

/// A running SHA-256 of some bytes.
#[derive(Clone, Default)]
pub(crate) struct Digest(Sha256);

impl Digest {
    pub(crate) fn of(contents: &[u8]) -> Self {
        Self(Sha256::new_with_prefix(contents))
    }

    pub(crate) fn of_file(path: &Path) -> io::Result<Self> {
        let mut digest = Self::default();
        io::copy(&mut File::open(path)?, &mut digest).map(|_| digest)
    }

    pub(crate) fn add(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// Hexadecimal digits that stand for these contents under this name. A copy under another name has other digits,
    /// since whoever made the copy meant to keep it.
    pub(crate) fn fingerprint(&self, name: impl AsRef<OsStr>) -> String {
        let named =
            Sha256::new_with_prefix(self.0.clone().finalize()).chain_update(name.as_ref().as_encoded_bytes());
        named.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

impl Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
