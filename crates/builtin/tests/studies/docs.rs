//! The reference page and the schema are those of the present settings, and the manual's studies are valid.

use std::fs;
use std::path::{Path, PathBuf};

use config::{Source, Study, schema};
use serde_json::{Value, json};

/// Stands in for the reader's own.
const ROBOT: &str = "<mujoco><worldbody><body><joint name='j'/><geom size='1'/></body></worldbody>
    <actuator><motor joint='j'/></actuator></mujoco>";

const ROOM: &str =
    "<mujoco><worldbody><body name='door' pos='2 0 1'><joint/><geom size='0.1'/></body></worldbody></mujoco>";

const SKELETON: &str =
    "HIERARCHY ROOT Hips { OFFSET 0 0 0 JOINT RightArm { OFFSET -1 3 0 JOINT RightForeArm {
    OFFSET -1 0 0 JOINT RightHand { OFFSET -1 0 0 End Site { OFFSET -0.3 0 0 } } } } }";

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Lets a table stand for each number, truth value or list of those, as a range or a choice does.
fn let_vary(schema: &mut Value) {
    let is_plain = ["number", "integer", "boolean", "array"].iter().any(|it| schema["type"] == *it);
    match schema {
        Value::Array(schemas) => schemas.iter_mut().for_each(let_vary),
        Value::Object(rules) => rules.iter_mut().filter(|it| it.0 != "default").for_each(|it| let_vary(it.1)),
        _ => {}
    }
    if is_plain && schema["items"]["type"] != "object" {
        schema["type"] = json!([schema["type"], "object"]);
    }
}

#[test]
fn the_generated_pages_are_up_to_date() {
    let mut schema = schema(&rabbitstew_builtin::kinds());
    for keys in [
        "world",
        "populations/additionalProperties/properties/body",
        "populations/additionalProperties/properties/cut",
    ] {
        let_vary(schema.pointer_mut(&format!("/properties/{keys}")).unwrap());
    }
    let pages = crate::reference::pages();
    for (name, text) in
        pages.clone().into_iter().chain([("study.schema.json".into(), format!("{schema:#}\n"))])
    {
        let path = root().join("docs").join(&name);
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&path, &text).unwrap();
        }
        assert!(
            fs::read_to_string(&path).unwrap() == text,
            "{name} is stale; run this test with UPDATE_DOCS=1"
        );
    }
    for name in fs::read_dir(root().join("docs/keys")).unwrap().map(|it| it.unwrap().file_name()) {
        assert!(pages.contains_key(&format!("keys/{}", name.display())), "delete {name:?}");
    }
}

#[test]
fn the_code_in_the_manual_is_that_of_the_example() {
    let files = fs::read_dir(root().join("examples/extension/src")).unwrap();
    let example: String = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let page = fs::read_to_string(root().join("docs/extending.md")).unwrap();
    let blocks: Vec<&str> = page.split("```rust\n").skip(1).filter_map(|it| it.split("```").next()).collect();
    assert!(blocks.len() >= 4 && blocks.iter().all(|block| example.contains(block)));
}

#[test]
fn every_study_and_body_in_the_manual_is_valid() {
    let pages = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut found = 0;
    for page in
        pages.chain([root().join("README.md")]).filter(|page| page.extension().is_some_and(|it| it == "md"))
    {
        for block in fs::read_to_string(&page).unwrap().split("```toml\n").skip(1) {
            let (folder, mut text) = (tempfile::tempdir().unwrap(), block.split("```").next().unwrap());
            fs::write(folder.path().join("ant.xml"), ROBOT).unwrap();
            fs::write(folder.path().join("robot.xml"), ROBOT).unwrap();
            fs::write(folder.path().join("hero.bvh"), SKELETON).unwrap();
            fs::write(folder.path().join("room.xml"), ROOM).unwrap();
            if text.contains("[bones.") {
                fs::write(folder.path().join("body.toml"), text).unwrap();
                text = "world.kind = 'reach'\npopulations.a = { body = { kind = 'figure', path = 'body.toml' }, brain.kind = 'dense' }";
            }
            if text.contains("[nodes.") {
                fs::write(folder.path().join("body.toml"), text).unwrap();
                text = "world.kind = 'walk'\npopulations.a = { body = { kind = 'file', path = 'body.toml' }, brain.kind = 'dense' }";
            }
            let source =
                Source::parse(text, &folder.path().join(page.file_name().unwrap()), "example").unwrap();
            // Python's own tests run those.
            if !source.names_python(&rabbitstew_builtin::kinds()) {
                Study::new(&source, &rabbitstew_builtin::kinds()).map(drop).unwrap();
            }
            found += 1;
        }
    }
    assert!(found >= 2);
}
