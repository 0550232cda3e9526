//! `check` estimates memory, and `run` refuses what cannot fit. The kernel's own limits tell what does fit.

use crate::desk::Desk;

/// Each genome has some 70,000 numbers.
const LARGE_BRAINS: &str = r#"
generations = 1
world = { kind = "walk", seconds = 0.1 }
analysis = { trials = 1, audit = false }
populations.p = { size = 2, body.kind = "pioneer", brain = { kind = "recurrent", hidden = 256 } }
"#;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", LARGE_BRAINS);
    desk
}

#[test]
fn what_no_computer_holds_is_told_by_check_and_refused_by_run() {
    let (desk, huge) = (
        desk(),
        "s.toml --set populations.p.size=100000 --set populations.p.brain={kind='dense',hidden=[256,256,256,256,256,256,256,256]} --set populations.p.search.kind=tournament",
    );
    let said = desk.ok(&format!("check {huge}")).out;
    assert!(said.contains(" TB of memory") && said.contains("`run` would refuse it here"), "{said}");
    desk.refuses(&format!("run {huge}"), "give it smaller populations or smaller brains");
    assert!(!desk.path("results").exists());

    let said = String::from_utf8(
        desk.command("check s.toml").env("RAYON_NUM_THREADS", "7").output().unwrap().stdout,
    )
    .unwrap();
    assert!(said.contains(" MB of memory on 7 threads.") && !said.contains("refuse"), "{said}");
}

#[test]
fn check_estimates_for_the_threads_or_the_jobs_that_run_would_have() {
    let desk = desk();
    let megabytes = |flags: &str, words: &str| -> f64 {
        let said = desk.ok(&format!("check s.toml --replicates 8 --set populations.p.size=20 {flags}")).out;
        assert!(said.contains(words), "{said}");
        said.split("needs about ").nth(1).unwrap().split(" MB").next().unwrap().parse().unwrap()
    };
    let one = megabytes("--threads 1 --out out --across-revisions", "on 1 core");
    assert!(megabytes("--threads 8", "on 8 threads") > 4.0 * one);
    assert_eq!(megabytes("--slurm", "A job needs"), one);
    assert!(!desk.path("out").exists());
}

#[cfg(target_os = "linux")]
mod limited {
    use std::process::Command;

    use super::{Desk, desk};

    /// The exit code and the messages of a command that `ulimit` gives so many megabytes.
    fn attempt(desk: &Desk, flag: &str, megabytes: u32, line: &str) -> (Option<i32>, String) {
        let script = format!("ulimit -c 0; ulimit {flag} {}; exec \"$0\" \"$@\" 2>&1", 1024 * megabytes);
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_rabbitstew")]).args(line.split_whitespace());
        let output = shell.current_dir(desk.path("")).output().unwrap();
        (output.status.code(), String::from_utf8_lossy(&output.stdout).into_owned())
    }

    #[test]
    fn a_run_that_is_refused_for_its_threads_fits_on_those_that_it_is_told() {
        let (desk, line) = (desk(), "run s.toml --set populations.p.size=20 --replicates 4 --out out");
        let (code, said) = attempt(&desk, "-d", 190, &format!("{line} --threads 4"));
        assert!(code == Some(2) && said.contains("more than the 190 MB that `ulimit -d` allows"), "{said}");
        assert!(said.contains("with --threads 1 it needs") && !desk.path("out").exists(), "{said}");
        let (code, said) = attempt(&desk, "-d", 190, &format!("{line} --threads 1"));
        assert_eq!(code, Some(0), "{said}");
    }

    #[test]
    fn jobs_are_submitted_from_a_small_computer_and_each_is_held_to_its_own_limit() {
        let desk = desk();
        let (code, said) =
            attempt(&desk, "-v", 1000, "run s.toml --set populations.p.size=2000 --out out --slurm --print");
        assert_eq!(code, Some(0), "{said}");
        let before = desk.files("out");
        let (code, said) = attempt(&desk, "-v", 1000, "run out/study.toml --out out --job 1/1");
        assert!(code == Some(2) && said.contains("that `ulimit -v` allows"), "{said}");
        assert!(desk.files("out") == before);
    }

    #[test]
    fn a_swarm_that_cannot_fit_is_checked_without_playing_it() {
        let line = "check flock --set world.robots=4000000 --set world.size=[8000,8000]";
        let (code, said) = attempt(&desk(), "-v", 1000, line);
        assert!(code == Some(0) && said.contains("give it fewer robots in a trial"), "{said}");
    }
}
