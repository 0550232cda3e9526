//! Lists the files of `gallery/`, so that the program carries whichever `scripts/gallery` has written.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=gallery");
    let mut items = Vec::new();
    for folder in ["", "pictures/"] {
        for entry in fs::read_dir(Path::new("gallery").join(folder))? {
            let entry = entry?;
            if entry.path().is_file() {
                let name = format!("{folder}{}", entry.file_name().display());
                let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/gallery/", {name:?})"#);
                items.push(format!("({name:?}, include_bytes!({path})),\n"));
            }
        }
    }
    items.sort_unstable();
    let out = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&out).join("gallery.rs"), format!("&[\n{}]\n", items.concat()))
}
