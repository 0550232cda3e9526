//! Bad input gets one clear line and exit code 2, before any work, and nothing is lost.

use crate::desk::{Desk, SMALL, TINY};

#[test]
fn a_bad_study_is_refused_before_a_folder_is_made() {
    let desk = Desk::new();
    desk.write("typo.toml", "[world]\nkind = \"contest\"\nsecnds = 3\n");
    desk.write("huge.toml", "#".repeat(2 << 20));
    desk.refuses("run typo.toml", "typo.toml:3: unknown key \"secnds\"; did you mean \"seconds\"?");
    desk.refuses("check huge.toml", "larger than the limit of 1 MB");
    desk.refuses("run contets", "did you mean \"contest\"?");
    desk.refuses("run missing.toml", "missing.toml: cannot be read: No such file");
    desk.refuses("run contest --set populations.holistic.size=0", "size must be from 1");
    desk.refuses("run contest --generations 0", "--generations 0: generations must be from 1");
    desk.refuses("run contest --seed -1", "--seed -1: seed must be from 0");
    desk.refuses("init typo", "typo.toml: already exists");
    assert_eq!(desk.attempt("run contest --threads 0").code, Some(2));
    assert!(!desk.path("results").exists());
}

#[test]
fn a_study_reads_the_same_however_it_was_saved() {
    let desk = Desk::new();
    let text = "# Größe\n[world]\nkind = \"contest\"\n[populations.'größe']\nbody.kind = \"pioneer\"\nbrain.kind = \"recurrent\"\n";
    let saved: [Vec<u8>; 5] = [
        text.into(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.chars().map(|letter| letter as u8).collect(),
        text.replace('\n', "\r").replace(' ', "\u{a0}").into(),
    ];
    for bytes in saved {
        desk.write("s.toml", bytes);
        assert!(desk.ok("check s.toml").out.contains("größe: 60 robots"));
    }
}

#[test]
fn a_folder_that_cannot_be_used_is_refused() {
    let desk = Desk::new();
    desk.write("file", "mine");
    desk.write("mine/study.toml", "# precious");
    desk.write("mine/runs/other.sqlite", "");
    desk.refuses(&format!("{SMALL} --out file"), "file: cannot hold results");
    desk.refuses(&format!("{SMALL} --out file/below"), "cannot hold results");
    desk.refuses(&format!("{SMALL} --out mine"), "its study.toml would be overwritten");
}

#[test]
fn a_different_or_shorter_study_in_the_same_folder_is_refused() {
    let desk = Desk::new();
    desk.ok(&format!("{SMALL} --replicates 2"));
    desk.refuses(&format!("{SMALL} --replicates 2 --seed 9"), "seed was 1, and is now 9");
    desk.refuses(
        &format!("{SMALL} --replicates 2 --set populations.holistic.body.mass=5"),
        "populations.holistic.body.mass was 9.0, and is now 5.0",
    );
    desk.refuses(SMALL, "already holds 2 replicates");
    desk.refuses(
        &SMALL.replace("--generations 7", "--generations 6 --replicates 2"),
        "already holds 7 generations",
    );
}

#[test]
fn a_damaged_run_is_named_and_left_alone() {
    let (desk, name) = (Desk::new(), "r/runs/default-r1.sqlite");
    desk.ok(&format!("{SMALL} --out r"));
    let whole = std::fs::read(desk.path(name)).unwrap();
    for damaged in [
        &whole[..whole.len() / 2],
        &b"not a database, but long enough to be taken for the start of one".repeat(9),
    ] {
        desk.write(name, damaged);
        desk.refuses(&format!("{SMALL} --out r"), "default-r1.sqlite: is damaged");
    }
}

#[test]
fn going_on_with_another_engines_run_needs_a_flag_and_is_recorded() {
    let (desk, longer) = (Desk::new(), SMALL.replace("--generations 7", "--generations 8 --out r"));
    desk.ok(&format!("{SMALL} --out r"));
    let run = rusqlite::Connection::open(desk.path("r/runs/default-r1.sqlite")).unwrap();
    run.execute("UPDATE generations SET engine = 0", []).unwrap();
    desk.ok(&format!("{SMALL} --out r"));
    assert!(
        desk.ok("export r/champions/holistic-r1.json -o old.json")
            .err
            .contains("engine revision 0 scored this champion")
    );
    desk.refuses(&longer, "--across-revisions");
    desk.refuses(&format!("{SMALL} --out r --replicates 2"), "--across-revisions");
    desk.ok(&format!("{longer} --across-revisions"));
    let changed_at =
        run.query_row("SELECT min(generation) FROM generations WHERE engine > 0", [], |row| row.get(0));
    assert_eq!(changed_at, Ok(8));
}

#[test]
fn a_folder_that_has_lost_its_runs_still_belongs_to_its_study() {
    let desk = Desk::new();
    desk.ok(&format!("{SMALL} --out r"));
    let before = desk.results("r");
    std::fs::remove_file(desk.path("r/runs/default-r1.sqlite")).unwrap();
    desk.refuses(&format!("{SMALL} --out r --seed 5"), "seed was 1, and is now 5");
    desk.ok(&format!("{SMALL} --out r"));
    assert!(desk.results("r") == before);
}

#[test]
fn a_folders_own_study_file_can_be_edited_and_run_and_is_left_as_it_is() {
    let desk = Desk::new();
    desk.ok(&format!("{SMALL} --out r"));
    let edited = desk.read("r/study.toml").replace("generations = 7", "generations = 8 # one more");
    desk.write("r/study.toml", &edited);
    desk.ok("run r/study.toml --out r");
    assert_eq!((desk.read("r/study.toml"), desk.table("r/generations.csv").len()), (edited, 16));
}

#[test]
fn a_run_from_before_a_setting_existed_goes_on_with_its_default() {
    let desk = Desk::new();
    desk.ok(&format!("{SMALL} --out r"));
    let run = rusqlite::Connection::open(desk.path("r/runs/default-r1.sqlite")).unwrap();
    assert_eq!(run.execute("UPDATE run SET study = json_remove(study, '$.world.gravity')", []), Ok(1));
    assert!(desk.ok(&format!("{SMALL} --out r")).err.contains("already finished"));
}

#[test]
fn a_champion_that_was_pasted_or_retyped_is_refused_in_a_champions_words() {
    let (desk, champion) = (Desk::new(), include_str!("../../gallery/push.json"));
    desk.write("fenced.json", format!("```json\n{champion}```\n"));
    desk.refuses("export fenced.json -o log.json", "fenced.json:1: this is not JSON");
    desk.write("point.json", champion.replace(r#""format":1,"#, r#""format":1.0,"#));
    desk.refuses("export point.json -o log.json", "expected u32");
    desk.write("capital.json", champion.replace(r#""seed":"#, r#""Seed":"#));
    desk.refuses("export capital.json -o log.json", "`seed`");
    desk.write("deep.json", format!("{{\"genome\":{}{}}}", "[".repeat(200), "]".repeat(200)));
    desk.refuses("export deep.json -o log.json", "recursion limit");
}

#[test]
fn a_slip_in_typing_a_study_is_told_what_to_write() {
    let desk = Desk::new();
    let deep = format!("seconds = {}{}", "[".repeat(81), "]".repeat(81));
    for (line, words) in [
        ("seconds = 2,5", "write decimals with a point"),
        ("terrain = { kind = 'steps', rise = 0,05 }", "write decimals with a point"),
        ("fitness = “forward”", "use straight quotes"),
        (r#"image = "C:\Users\me\map.png""#, "write / for \\"),
        (r#"image = "maps\my.png""#, "write / for \\"),
        (r#"image = "maps\new.png""#, "a backslash began an escape"),
        ("[populations.größe]", "put a name with accents or spaces in quotes"),
        ("[populations.my robots]", "put a name with accents or spaces in quotes"),
        (&deep, "recursion"),
    ] {
        desk.write("s.toml", format!("[world]\nkind = 'forage'\n{line}\n"));
        desk.refuses("check s.toml", "s.toml:3: ");
        desk.refuses("check s.toml", words);
    }
}

#[test]
fn capitals_in_mjcf_are_named_as_the_cause() {
    let desk = Desk::new();
    for (geom, words) in [
        ("<Geom size='1'/>", "without capitals"),
        ("<geom type='Sphere' size='1'/>", "did you mean \"sphere\"?"),
    ] {
        desk.write("s.xml", format!("<mujoco><worldbody>{geom}</worldbody></mujoco>"));
        desk.refuses("simulate s.xml --seconds 0", words);
    }
}

#[test]
fn what_is_ours_and_no_study_is_named_with_what_to_do() {
    let desk = Desk::new();
    desk.write("s.toml", TINY);
    desk.ok("run s.toml --generations 1 --set records.snapshots=[1] --out out");
    let first = |folder: &str| {
        format!("{folder}/{}", desk.files(folder).keys().find(|it| !it.starts_with('.')).unwrap())
    };
    let champion = first("out/champions");
    for name in ["robot.xml", "robot.urdf", "bout.glb", "bout.bvh", "bout.json"] {
        desk.ok(&format!("export {champion} -o {name}"));
    }
    desk.write("body.toml", "[nodes.trunk]\n");
    desk.write("figure.toml", "[bones.hip]\n");
    desk.write("study.json", r#"{"world": {"kind": "walk"}}"#);
    desk.write("large.json", format!("{{\"frames\": [{}]}}", " ".repeat(2 << 20)));
    let resuming = "give out/study.toml instead, and to go on with its runs add --out out";
    for (path, words) in [
        (&*champion, "is a champion, not a study; watch it with `rabbitstew view`"),
        (&first("out/snapshots"), "is a snapshot"),
        ("bout.json", "is a replay"),
        ("large.json", "is a replay"),
        ("study.json", "is JSON, and a study is TOML"),
        ("robot.xml", "`rabbitstew simulate`"),
        ("robot.urdf", "kind = \"file\""),
        ("body.toml", "kind = \"file\""),
        ("figure.toml", "kind = \"figure\""),
        ("bout.bvh", "kind = \"figure\""),
        ("bout.glb", "is an animation"),
        ("out/report.html", "open it in a browser"),
        ("out", resuming),
        ("out/outcomes.csv", resuming),
        ("out/runs/default-r1.sqlite", resuming),
        ("out/champions", "is a folder"),
    ] {
        desk.refuses(&format!("run {path}"), words);
    }
    desk.ok("run out/study.toml --out out");
}
