//! Bundles `web/` into pages in `OUT_DIR`. If that cannot be done, they are left empty and the rest of
//! Rabbitstew still builds. A released package has them ready in `pages/`, and needs no Node.js.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const MANIFESTS: [&str; 2] = ["package.json", "package-lock.json"];
const SOURCES: [&str; 3] = ["bundle.js", "tsconfig.json", "src"];
const PAGES: [&str; 2] = ["viewer.html", "report.html"];

fn main() -> io::Result<()> {
    let (ready, out) = (Path::new("pages"), PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it")));
    if ready.is_dir() {
        println!("cargo::rerun-if-changed=pages");
        return PAGES.into_iter().try_for_each(|page| copy(&ready.join(page), &out.join(page)));
    }
    for name in MANIFESTS.iter().chain(&SOURCES) {
        println!("cargo::rerun-if-changed=web/{name}");
    }
    if let Err(error) = bundle(&out.join("web"), &out) {
        println!("cargo::warning=Building without the web pages, which need Node.js 20 or later and npm.");
        println!("cargo::warning=Studies will run, but there will be no viewer and no report.html.");
        error.to_string().lines().take(12).for_each(|line| println!("cargo::warning={line}"));
        PAGES.into_iter().try_for_each(|page| fs::write(out.join(page), ""))?;
    }
    Ok(())
}

/// Works on a copy, because a build may write only to `OUT_DIR`.
fn bundle(stage: &Path, out: &Path) -> io::Result<()> {
    let (web, installed) = (Path::new("web"), stage.join("installed.json"));
    fs::remove_dir_all(stage.join("src")).ok();
    fs::create_dir_all(stage)?;
    for name in MANIFESTS.iter().chain(&SOURCES) {
        copy(&web.join(name), &stage.join(name))?;
    }
    let lock = fs::read(web.join("package-lock.json"))?;
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
        let flags = ["--omit=dev", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"];
        run(Command::new(npm).arg("ci").args(flags).current_dir(stage))?;
        fs::write(&installed, lock)?;
    }
    run(Command::new("node").arg("bundle.js").arg(out).current_dir(stage))
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::write(to, fs::read(from)?);
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.try_for_each(|entry| entry.and_then(|it| copy(&it.path(), &to.join(it.file_name()))))
}

fn run(command: &mut Command) -> io::Result<()> {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|error| io::Error::other(format!("{program}: {error}")))?;
    if output.status.success() {
        return Ok(());
    }
    Err(io::Error::other(format!("{program} failed: {}", String::from_utf8_lossy(&output.stderr))))
}
