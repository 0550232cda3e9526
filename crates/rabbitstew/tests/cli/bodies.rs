//! A body from a file is the body that it describes, wherever its results go.

use crate::desk::Desk;

const WORM: &str = r#"# Größe: drei Glieder
[nodes.segment]
size = [0.3, 0.1, 0.1]
connections = [{ to = "segment", recursion = 2 }]
"#;

const STUDY: &str = r#"
world = { kind = "walk", seconds = 1 }
analysis = { trials = 2, audit = false }
populations.a = { size = 6, body = { kind = "file", path = "my worm.toml" }, brain.kind = "oscillator" }
"#;

fn with_worm() -> Desk {
    let desk = Desk::new();
    desk.write("in/s.toml", STUDY);
    desk.write("in/my worm.toml", WORM);
    desk
}

#[test]
fn results_and_champions_need_the_body_file_no_more() {
    let desk = with_worm();
    desk.runs_alike_when_resumed("run in/s.toml", 4);
    assert_eq!(desk.numbers("whole/outcomes.csv", "parts"), [3.0]);
    desk.write("in/my worm.toml", WORM.replace("0.3", "0.4"));
    desk.refuses(
        "run in/s.toml --generations 4 --set champions.every=2 --out whole",
        "holds a different study",
    );
    std::fs::remove_dir_all(desk.path("in")).unwrap();
    desk.ok("run whole/study.toml --out again");
    assert!(desk.results("whole") == desk.results("again"));
    desk.write("alone.json", desk.read("whole/champions/a-r1.json"));
    assert_eq!(desk.ok("export alone.json -o t.json").err, "");
}

#[test]
fn a_body_file_reads_the_same_however_it_was_saved() {
    let desk = with_worm();
    let saved: [Vec<u8>; 4] = [
        WORM.into(),
        format!("\u{feff}{}", WORM.replace('\n', "\r\n")).into(),
        format!("\u{feff}{WORM}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        WORM.replace("= 2", "= 2.0").replace("drei", "3").into(),
    ];
    for (index, bytes) in saved.into_iter().enumerate() {
        desk.write("in/my worm.toml", bytes);
        desk.ok(&format!("run in/s.toml --generations 2 --out {index}"));
        assert!(
            ["generations.csv", "study.toml"]
                .iter()
                .all(|it| desk.read(&format!("{index}/{it}")) == desk.read(&format!("0/{it}")))
        );
    }
}

#[test]
fn a_path_is_from_the_study_and_may_have_accents_spaces_and_backslashes() {
    let desk = with_worm();
    desk.write("mes corps/ver à soie.TOML", WORM);
    desk.write("in/typed.toml", STUDY.replace(r#""my worm.toml""#, r"'..\mes corps\ver à soie.TOML'"));
    desk.ok("run in/s.toml --generations 2 --out clean");
    desk.ok("run in/typed.toml --generations 2 --out typed");
    assert_eq!(desk.read("typed/generations.csv"), desk.read("clean/generations.csv"));
}

#[test]
fn a_fault_in_a_body_file_is_named_with_its_line() {
    let desk = with_worm();
    for (old, new, words) in [
        ("size", "sise", "my worm.toml:3: unknown key \"sise\"; did you mean \"size\"?"),
        ("0.3", "300", "my worm.toml:3: a value in size must be from"),
        ("to = \"segment\"", "to = \"segmnet\"", "my worm.toml:4: there is no node \"segmnet\""),
        (WORM, "<mujoco/>", "my worm.toml:1: <mujoco>: a brain would have nothing to drive"),
        (WORM, "{}", "is not a champion"),
    ] {
        desk.write("in/my worm.toml", WORM.replace(old, new));
        desk.refuses("run in/s.toml", words);
    }
    desk.refuses("run in/s.toml --set populations.a.body.path=none.toml", "none.toml: cannot be read");
    desk.refuses("run in/s.toml --set populations.a.body={kind='file'}", "needs the key \"path\"");
}

#[test]
fn a_champions_body_gets_a_new_brain() {
    let desk = with_worm();
    desk.ok("run walk --generations 2 --set world.seconds=1 --set analysis.audit=false --out old");
    desk.ok("run in/s.toml --generations 2 --set populations.a.body.path=../old/champions/walkers-r1.json --out new --set records.snapshot_every=1");
    let body = &desk.table("old/lineage.csv").pop().unwrap()["body"];
    assert!(desk.table("new/snapshots.csv").iter().all(|row| row["body"] == *body));
    desk.ok("verify new");
    desk.ok(
        "run in/s.toml --generations 1 --set populations.a.body.path=../new/champions/a-r1.json --out newer",
    );
    assert!(
        desk.files("newer/bodies")
            .into_values()
            .eq([desk.read("old/champions/walkers-r1.json").into_bytes()])
    );
}

#[test]
fn genes_set_the_number_of_a_caterpillars_parts() {
    let desk = Desk::new();
    let body = "--set populations.caterpillar.body.evolve={parts=[2,7],length=[0.25,2.5]}";
    desk.runs_alike_when_resumed(&format!("run caterpillar {body} --set world.seconds=0.5 --set records.snapshots=[1] --set analysis.audit=false"), 2);
    let parts = desk.numbers("whole/snapshots.csv", "parts");
    assert!(
        (2..=7).all(|count| parts.contains(&count.into())) && parts.iter().all(|it| (2.0..=7.0).contains(it))
    );
}
