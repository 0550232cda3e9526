//! The crates above the simulators know none of them, and the modules of `study` import one way.

use std::fs;
use std::path::Path;
use std::process::Command;

const CRATES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// The text of a module, with all the modules inside it.
fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(files) => files.map(|it| source(&it.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path.with_extension("rs")).unwrap_or_default(),
    }
}

fn dependencies(name: &str) -> String {
    let arguments = ["tree", "--offline", "--edges=normal", "--prefix=none", "--package", name];
    String::from_utf8(Command::new(env!("CARGO")).args(arguments).output().unwrap().stdout).unwrap()
}

#[test]
fn evolution_studies_and_reports_know_no_simulator() {
    let (all, theirs) = (dependencies("rabbitstew-builtin"), dependencies("rabbitstew-report"));
    for simulator in ["physics", "body", "rigid", "swarm", "soft"].map(|it| format!("rabbitstew-{it} ")) {
        assert!(all.contains(&simulator) && !theirs.contains(&simulator), "{simulator}");
    }
    for name in ["evolve", "config", "study", "report"] {
        let text = source(&Path::new(CRATES).join(name).join("src"));
        assert!(theirs.contains(&format!("rabbitstew-{name} ")) && !text.is_empty(), "{name}");
        for question in [".simulator::<", ".scene()", ".body_as"] {
            assert!(!text.contains(question), "{name} has {question}");
        }
    }
}

#[test]
fn no_module_of_study_imports_from_a_group_above_its_own() {
    let folder = Path::new(CRATES).join("study/src");
    let (root, mut above) = (source(&folder.join("lib")), Vec::new());
    for group in root.split("\n\n") {
        let modules = group
            .lines()
            .filter_map(|it| it.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
        for module in modules.clone() {
            let text = source(&folder.join(module));
            let upward = above.iter().find(|it| text.contains(&format!("crate::{it}::")));
            assert_eq!(upward, None, "{module}");
        }
        above.extend(modules);
    }
    assert!(above.len() > 10);
}
