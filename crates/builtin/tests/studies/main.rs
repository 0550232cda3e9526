//! Studies, from their text to their results.

mod bounds;
mod clusters;
mod docs;
mod endings;
mod file;
mod kinds;
mod layering;
mod lockstep;
mod reference;
mod repeats;
mod soft;
mod swarms;

use std::path::Path;
use std::sync::LazyLock;

use config::{Error, Kinds, Source, Study};
use study::{Options, run};

static KINDS: LazyLock<Kinds> = LazyLock::new(rabbitstew_builtin::kinds);

fn study(text: &str, changes: &[&str]) -> Result<Study, Error> {
    let mut source = Source::parse(text, Path::new("s.toml"), "s")?;
    changes.iter().try_for_each(|change| source.apply(change.parse().unwrap()))?;
    Study::new(&source, &KINDS)
}

/// Runs a study in a folder, and gives its `generations.csv`.
fn generations(study: &Study, folder: &Path, threads: usize) -> String {
    let options = Options {
        folder,
        threads: Some(threads),
        transport: None,
        across_revisions: false,
        stop: &Default::default(),
        report: &|_| {},
    };
    run(study, &KINDS, &options, |_| Ok(())).unwrap();
    std::fs::read_to_string(folder.join("generations.csv")).unwrap()
}
