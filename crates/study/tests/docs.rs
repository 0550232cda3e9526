//! The reference page and the schema are those of the present settings, and the manual's studies are valid.

use std::fs;
use std::path::{Path, PathBuf};

use rabbitstew_study::{Kinds, Source, Study, reference_page, schema};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

#[test]
fn the_generated_pages_are_up_to_date() {
    let schema = schema(&Kinds::default());
    for (name, text) in
        [("study-file.md", reference_page(&schema)), ("study.schema.json", format!("{schema:#}\n"))]
    {
        let path = root().join("docs").join(name);
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&path, &text).unwrap();
        }
        assert!(
            fs::read_to_string(&path).unwrap() == text,
            "{name} is stale; run this test with UPDATE_DOCS=1"
        );
    }
}

#[test]
fn every_study_in_the_manual_is_valid() {
    let pages = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut found = 0;
    for page in
        pages.chain([root().join("README.md")]).filter(|page| page.extension().is_some_and(|it| it == "md"))
    {
        for block in fs::read_to_string(&page).unwrap().split("```toml\n").skip(1) {
            let source = Source::parse(block.split("```").next().unwrap(), &page, "example").unwrap();
            Study::new(&source, &Kinds::default()).map(drop).unwrap();
            found += 1;
        }
    }
    assert!(found >= 2);
}
