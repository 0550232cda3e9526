//! No command loses a file of the user's or opens it to others, and no run counts twice.

use std::fs;

use report::viewer::Viewer;

use crate::desk::{Desk, TINY};

const BALL: &str = r#"<mujoco><worldbody><body><freejoint/><geom size="0.1"/></body></worldbody></mujoco>"#;
const RECORD: &str = "simulate ball.xml --seconds 0.1 --record";
const CONTROLS: &str = "time,hip,knee\n0,0.5,0\n1.5,-0.5,1\n";

/// A desk with a scene, and a study that has been run into `r`.
fn with_results() -> Desk {
    let desk = Desk::new();
    desk.write("ball.xml", BALL);
    desk.write("s.toml", TINY);
    desk.ok("run s.toml --out r");
    desk
}

fn set_read_only(desk: &Desk, name: &str) {
    let mut permissions = fs::metadata(desk.path(name)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(desk.path(name), permissions).unwrap();
}

/// Changes one bit, and neither the length nor the time of the file.
fn edit(desk: &Desk, name: &str) -> Vec<u8> {
    let (path, mut bytes) = (desk.path(name), fs::read(desk.path(name)).unwrap());
    let (time, middle) = (fs::metadata(&path).unwrap().modified().unwrap(), bytes.len() / 2);
    bytes[middle] ^= 1;
    desk.write(name, &bytes);
    fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    bytes
}

#[test]
#[cfg(unix)]
fn every_output_replaces_only_itself_as_it_was_written_unless_forced() {
    let desk = with_results();
    let formats = ["csv", "json", "glb", "gltf", "bvh", "xml", "urdf"].into_iter();
    let formats = formats.chain(Viewer::get().map(|_| "html"));
    let exports = formats.map(|it| ("export r/champions/a-r1.json -o", format!("out.{it}")));
    for (command, name) in exports.chain([(RECORD, "recorded.json".into())]) {
        let line = format!("{command} {name}");
        desk.write(&name, CONTROLS);
        desk.refuses(&line, "is not marked as written by Rabbitstew, and would be lost");
        desk.ok(&format!("{line} --force"));
        desk.ok(&line);

        let edited = edit(&desk, &name);
        desk.refuses(&line, "has been changed or renamed since Rabbitstew wrote it");
        desk.ok(&format!("{line} --force"));
        assert!(fs::read(desk.path(&name)).unwrap() != edited);

        set_read_only(&desk, &name);
        desk.refuses(&line, "is read-only");
        fs::rename(desk.path(&name), desk.path(&format!("kept-{name}"))).unwrap();
        set_mode(&desk, &format!("kept-{name}"), 0o644);
        desk.refuses(&format!("{command} kept-{name}"), "has been changed or renamed");
    }
    desk.write("empty.json", "");
    desk.ok(&format!("{RECORD} empty.json"));
    desk.refuses("export empty.json -o empty.json --force", "is an input, and would be lost");
}

#[cfg(unix)]
fn set_mode(desk: &Desk, name: &str, mode: u32) {
    fs::set_permissions(desk.path(name), std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
}

#[test]
#[cfg(unix)]
fn a_file_that_is_replaced_keeps_its_mode_and_its_group() {
    use std::os::unix::fs::{MetadataExt, chown};

    let desk = with_results();
    desk.ok(&format!("{RECORD} log.json"));
    let names = ["log.json", "r/study.toml", "r/generations.csv", "r/champions/a-r1.json"];
    for (name, mode) in names.into_iter().zip([0o600, 0o640, 0o600, 0o666]) {
        set_mode(&desk, name, mode);
        // Unless this is root, the group stays the user's own.
        chown(desk.path(name), None, Some(4242)).ok();
    }
    let access = || names.map(|name| fs::metadata(desk.path(name)).map(|it| (it.mode(), it.gid())).unwrap());
    let (before, contents) = (access(), names.map(|name| desk.read(name)));
    desk.ok("simulate ball.xml --seconds 0.2 --record log.json");
    desk.ok("run s.toml --out r --generations 8");
    assert_eq!(access(), before);
    assert!(names.iter().zip(contents).all(|(name, old)| desk.read(name) != old));
}

#[test]
#[cfg(unix)]
fn an_output_is_written_through_a_link_and_a_results_folder_is_not() {
    use std::os::unix::fs::symlink;

    let desk = with_results();
    desk.write("site/mine.json", "{}");
    symlink("site/mine.json", desk.path("link.json")).unwrap();
    desk.refuses(&format!("{RECORD} link.json"), "would be lost");
    desk.ok(&format!("{RECORD} link.json --force"));
    desk.ok(&format!("{RECORD} link.json"));
    assert!(desk.path("link.json").is_symlink() && desk.json("site/mine.json")["frames"].is_array());

    fs::rename(desk.path("r/generations.csv"), desk.path("site/table.csv")).unwrap();
    symlink("../site/table.csv", desk.path("r/generations.csv")).unwrap();
    desk.ok("run s.toml --out r --generations 8");
    assert_eq!((desk.table("site/table.csv").len(), desk.table("r/generations.csv").len()), (6, 8));
    assert!(desk.path("r/generations.csv.~1~").is_symlink());

    symlink("nothing", desk.path("broken.json")).unwrap();
    assert!(desk.attempt(&format!("{RECORD} broken.json --force")).err.contains("is a broken link"));
    assert!(std::process::Command::new("mkfifo").arg(desk.path("pipe.json")).status().unwrap().success());
    assert!(desk.attempt(&format!("{RECORD} pipe.json --force")).err.contains("is a device or a pipe"));
}

#[test]
fn what_the_user_has_changed_in_a_results_folder_becomes_a_backup() {
    let desk = with_results();
    desk.ok("run s.toml --out whole --generations 8");
    desk.write("r/study.toml", desk.read("r/study.toml") + "# Why I chose these settings\n");
    desk.write("r/champions/notes.txt", "mine");
    // The last replay is taken away when the study goes on, and the other files are replaced.
    let edited = ["outcomes.csv", "report.html", "champions/a-r1.json", "replays/a-r1-g0006.json"];
    edited.iter().for_each(|name| drop(edit(&desk, &format!("r/{name}"))));
    set_read_only(&desk, "r/generations.csv");
    let before = desk.results("r");

    let warnings = desk.ok("run s.toml --out r --generations 7").err;
    assert!(!desk.ok("run s.toml --out r --generations 8").err.contains("warning: r/"));
    let mut after = desk.results("r");
    for name in edited.into_iter().chain(["study.toml", "generations.csv"]) {
        assert!(after.remove(&format!("{name}.~1~")).as_ref() == Some(&before[name]), "{name}");
        assert!(warnings.contains(&format!("{name}.~1~")), "{warnings}");
    }
    assert_eq!(after.remove("champions/notes.txt").unwrap(), b"mine");
    assert!(after == desk.results("whole"));

    let [again, comparisons] = ["r/outcomes.csv", "r/comparisons.csv"].map(|name| edit(&desk, name));
    desk.ok("report r");
    let after = desk.results("r");
    assert!(after["outcomes.csv.~1~"] == before["outcomes.csv"] && after["outcomes.csv.~2~"] == again);
    assert!(after["comparisons.csv.~1~"] == comparisons);
}

#[test]
fn a_copy_of_a_results_folder_goes_on_with_no_backups_and_no_leftovers() {
    let desk = with_results();
    desk.files("r").iter().for_each(|(name, bytes)| desk.write(&format!("copy/{name}"), bytes));
    desk.write("copy/.rabbitstew-killed.partial", "condition,");
    desk.write("copy/replays/.rabbitstew-killed.partial", "{");
    desk.ok("run s.toml --out copy --generations 8");
    desk.ok("run s.toml --out whole --generations 8");
    assert!(desk.results("copy") == desk.results("whole"));
    assert!(desk.files("copy/runs/.receipts") == desk.files("whole/runs/.receipts"));
}

#[test]
fn an_edited_slurm_script_becomes_a_backup() {
    let desk = Desk::new();
    let edited = desk.ok("run ball --out r --slurm --print").out + "# module load gcc\n";
    desk.write("r/slurm/job.sh", &edited);
    let script = desk.ok("run ball --out r --slurm --print").out;
    assert_eq!([desk.read("r/slurm/job.sh"), desk.read("r/slurm/job.sh.~1~")], [script, edited]);
}

#[test]
fn a_run_under_the_name_of_another_is_refused() {
    let desk = Desk::new();
    desk.write("s.toml", format!("replicates = 2\nsweep.\"world.seconds\" = [1, 2]\n{TINY}"));
    desk.ok("run s.toml --out r");
    let runs = desk.files("r/runs");
    for name in ["world.seconds=1-r2.sqlite", "world.seconds=2-r1.sqlite"] {
        desk.write(&format!("r/runs/{name}"), &runs["world.seconds=1-r1.sqlite"]);
        let job = "run r/study.toml --out r --job 1/1";
        for line in ["run s.toml --out r", "run s.toml --out r --slurm --print", job, "report r", "verify r"]
        {
            desk.refuses(line, &format!("{name}: is a copy of world.seconds=1-r1.sqlite"));
        }
        desk.write(&format!("r/runs/{name}"), &runs[name]);
    }
    desk.ok("report r");
}
