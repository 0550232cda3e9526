//! An empty folder to work in.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

/// A contest that takes about a second.
pub(crate) const SMALL: &str = "run contest --generations 7 --set world.seconds=2 --set world.warm_up=2 \
    --set populations.*.search={kind='sims'} --set populations.*.pairing.solo=0 \
    --set populations.holistic.size=10 --set populations.conventional.size=8 --set champions.every=3 \
    --set analysis.trials=4 --set analysis.milestones=3 --set analysis.audit=false";

/// One small population, which each test adds to. It takes a tenth of a second.
pub(crate) const TINY: &str = r#"
generations = 6
world = { kind = "contest", seconds = 1, warm_up = 3, start_distance = 1 }
analysis = { trials = 2, milestones = 2, audit = false }

[populations.a]
size = 6
body = { kind = "pioneer" }
brain = { kind = "recurrent" }
"#;

pub(crate) struct Desk(tempfile::TempDir);

pub(crate) struct Reply {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

fn reply(command: &mut Command) -> Reply {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Reply { code: output.status.code(), out, err }
}

impl Desk {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The rows of a table, each by its headings.
    pub(crate) fn table(&self, name: &str) -> Vec<BTreeMap<String, String>> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    /// One column of a table, as numbers.
    pub(crate) fn numbers(&self, table: &str, column: &str) -> Vec<f64> {
        self.table(table).iter().map(|row| row[column].parse().unwrap()).collect()
    }

    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rabbitstew"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command
    }

    pub(crate) fn attempt(&self, line: &str) -> Reply {
        reply(&mut self.command(line))
    }

    pub(crate) fn ok(&self, line: &str) -> Reply {
        let reply = self.attempt(line);
        assert_eq!(reply.code, Some(0), "{line}\n{}", reply.err);
        reply
    }

    /// Checks that a command is refused in one line with these words, and that it changes no file.
    pub(crate) fn refuses(&self, line: &str, words: &str) {
        let (before, reply) = (self.files(""), self.attempt(line));
        assert!(
            reply.code == Some(2) && reply.err.contains(words),
            "{line}\n{:?}: {}",
            reply.code,
            reply.err
        );
        assert!(reply.out.is_empty() && reply.err.lines().count() == 1, "{}", reply.err);
        assert!(self.files("") == before, "{line} changed a file");
    }

    /// Runs a study whole on one thread, and in two halves on two. Checks that they leave the same files, and
    /// that those can be verified. The whole is in the folder `whole`.
    pub(crate) fn runs_alike_when_resumed(&self, line: &str, generations: u32) {
        for folder in ["whole", "halves"] {
            fs::remove_dir_all(self.path(folder)).ok();
        }
        let line = format!("{line} --set champions.every={}", generations / 2);
        self.ok(&format!("{line} --generations {generations} --out whole --threads 1"));
        for generations in [generations / 2, generations] {
            self.ok(&format!("{line} --generations {generations} --out halves --threads 2"));
        }
        assert!(self.results("whole") == self.results("halves"), "{line}");
        self.ok("verify halves");
    }

    /// Runs a command whose files may grow to only so many kilobytes, as on a disk that fills up.
    #[cfg(unix)]
    pub(crate) fn attempt_with_room(&self, line: &str, kilobytes: u32) -> Reply {
        let script = format!("trap '' XFSZ; ulimit -f {}; exec \"$0\" \"$@\"", 2 * kilobytes);
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_rabbitstew")]).args(line.split_whitespace());
        reply(shell.current_dir(self.0.path()))
    }

    /// Starts a run, and returns once it has stored a generation.
    pub(crate) fn start(&self, line: &str) -> Child {
        let mut child = self.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines();
        lines.find(|line| line.as_ref().unwrap().contains("trials/s"));
        child
    }

    /// The data behind the report of a results folder.
    pub(crate) fn report(&self, folder: &str) -> Value {
        let root = self.path(folder);
        let study = study::study_in(&root, &builtin::kinds()).unwrap();
        let report = report::Report::of(study::Results { study: &study, root: &root }).unwrap();
        serde_json::from_str::<Value>(&report.to_json().unwrap()).unwrap()["report"].take()
    }

    /// Every file under a folder, by its path from there.
    pub(crate) fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let (root, mut found) = (self.path(folder), BTreeMap::new());
        let mut pending = vec![root.clone()];
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            } else {
                found.insert(
                    path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/"),
                    fs::read(path).unwrap(),
                );
            }
        }
        found
    }

    /// The files of a results folder that are derived from its runs.
    pub(crate) fn results(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        self.files(folder).into_iter().filter(|(name, _)| !name.starts_with("runs/")).collect()
    }
}
