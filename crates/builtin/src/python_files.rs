//! The Python files that a study may name. They are only read here, and never run.

use std::path::Path;
use std::sync::Arc;

use config::folder::PYTHON;
use config::text::{MEGABYTE, read_text};
use config::{Attachment, Error, FileType, Kinds};
use environment::Script;

/// The file of a world's task or fitness function.
pub(crate) const OF_WORLD: FileType = FileType {
    key: &["world", "python"],
    folder: PYTHON,
    read,
    parse: |text, _, _| Ok(Arc::new(Script(text.into()))),
};

/// The file of a controller.
pub(crate) const OF_BRAIN: FileType = FileType { key: &["brain", "path"], ..OF_WORLD };

fn read(path: &Path, _: &Kinds) -> Result<Attachment, Error> {
    let text = read_text(path, MEGABYTE)?.replace("\r\n", "\n");
    let (identity, contents) = (text.as_str().into(), Arc::new(Script(text.clone())));
    Ok(Attachment { text, extension: "py", identity, contents, warnings: Vec::new() })
}
