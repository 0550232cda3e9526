//! What `--slurm`, `--job` and `--dask` do where there is no cluster. Python's tests start real ones.

use std::process::Command;

use crate::desk::{Desk, TINY};

#[cfg(unix)]
#[test]
fn the_printed_script_runs_each_job_and_then_only_those_that_are_left() {
    let desk = Desk::new();
    desk.write("s.toml", TINY.replace("trials = 2", "trials = 2, panel = 2"));
    let line =
        "run s.toml --replicates 6 --out it's$HOME --slurm --print -- --time 5 --comment=a#b --array=%2";
    let script = desk.ok(line).out;
    assert!(
        script.contains("#SBATCH --array=1-6%2\n")
            && script.contains("#SBATCH --time 5\n#SBATCH \"--comment=a#b\"\n")
    );
    let job = |number: &str| {
        let output =
            Command::new("sh").args(["-c", &script]).env("SLURM_ARRAY_TASK_ID", number).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    };
    ["1", "2", "4"].into_iter().for_each(job);
    assert!(desk.ok("report it's$HOME").out.contains("Not finished: replicates 3, 5–6.\n"));
    assert!(desk.ok(line).out.contains("#SBATCH --array=3,5-6%2\n"));
    ["6", "3", "5"].into_iter().for_each(job);

    desk.ok("run s.toml --replicates 6 --out here");
    let mut results = desk.results("it's$HOME");
    results.remove("slurm/job.sh").unwrap();
    assert!(results == desk.results("here"));
}

/// Builds a library that makes `flock(2)` always succeed, as it does between the nodes of GPFS.
#[cfg(target_os = "linux")]
fn node_local_flock(desk: &Desk) -> std::path::PathBuf {
    desk.write("flock.c", "int flock(int descriptor, int operation) { return 0; }\n");
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-o", "flock.so", "flock.c"]).current_dir(desk.path(""));
    assert!(compiler.status().unwrap().success());
    desk.path("flock.so")
}

/// The first pair does the work. Later pairs find their runs complete, so both jobs go straight to the tables.
#[cfg(target_os = "linux")]
#[test]
fn jobs_that_end_together_on_two_nodes_leave_the_tables_of_an_unbroken_run() {
    let desk = Desk::new();
    let library = node_local_flock(&desk);
    desk.write("s.toml", format!("replicates = 2\n{TINY}"));
    desk.ok("run s.toml --out whole");
    desk.ok("run s.toml --out r --slurm --print");
    std::fs::remove_dir_all(desk.path("r/slurm")).unwrap();
    let whole = desk.results("whole");
    let job = |number: u32| {
        let mut command = desk.command(&format!("run r/study.toml --out r --threads 1 --job {number}/2"));
        let output = command.env("LD_PRELOAD", &library).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    };
    for pair in 1..=50 {
        std::thread::scope(|scope| [1, 2].map(|number| drop(scope.spawn(move || job(number)))));
        assert!(desk.results("r") == whole, "pair {pair}");
        for table in whole.keys().filter(|name| name.ends_with(".csv")) {
            std::fs::remove_file(desk.path("r").join(table)).unwrap();
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_in_use_is_refused_on_another_node() {
    let desk = Desk::new();
    let library = node_local_flock(&desk);
    desk.write("s.toml", TINY);
    let mut run = desk.start("run s.toml --out r --generations 100000");
    let others = ["run s.toml --out r --generations 1", "run r/study.toml --out r --job 2/2"]
        .map(|line| desk.command(line).env("LD_PRELOAD", &library).output().unwrap());
    run.kill().unwrap();
    run.wait().unwrap();
    for other in others {
        assert!(
            String::from_utf8_lossy(&other.stderr).contains("another run is using this folder"),
            "{other:?}"
        );
    }
}

#[test]
fn what_cannot_be_submitted_is_refused_before_any_folder_is_made() {
    let desk = Desk::new();
    desk.refuses("run ball --slurm --print -- time=5", "is no option of sbatch");
    desk.refuses("run ball --slurm --print -- --array=1-30%5", "would leave out runs");
    desk.refuses("run ball --slurm --print --out a\"b", "a Slurm script cannot hold");
    for (line, words) in [
        ("run ball --out r --job 3/2", "from 1/20 to 20/20"),
        ("run ball --slurm", "there is no sbatch here"),
        ("run ball --dask 127.0.0.1:1", "needs the Python package"),
    ] {
        let output = desk.command(line).env("PATH", desk.path("")).output().unwrap();
        assert!(output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(words));
    }
    assert!(desk.files("").is_empty());
}

#[test]
fn a_job_takes_only_the_study_that_its_folder_holds() {
    let desk = Desk::new();
    desk.write("s.toml", TINY);
    desk.refuses("run s.toml --out r --job 1/1", "r: no such folder");
    desk.ok("run s.toml --out r --slurm --print");
    desk.write("other.toml", format!("seed = 5\n{TINY}"));
    desk.refuses("run other.toml --out r --job 1/1", "is not the study in this folder");
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_and_flags() {
    let desk = Desk::new();
    desk.write("complete.sh", desk.ok("completions bash").out);
    let completed = |words: &str| {
        let ask = r#"COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _rabbitstew rabbitstew "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}""#;
        let script = format!(". ./complete.sh; COMP_WORDS=({words}); {ask}; echo \"${{COMPREPLY[@]}}\"");
        String::from_utf8(
            Command::new("bash").args(["-c", &script]).current_dir(desk.path("")).output().unwrap().stdout,
        )
        .unwrap()
    };
    assert_eq!(completed("rabbitstew ver"), "verify\n");
    assert_eq!(completed("rabbitstew run --repl"), "--replicates\n");
}
