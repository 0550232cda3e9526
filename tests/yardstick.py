"""One study, which must give the same bytes however it is run, and ways to watch it being run."""

import subprocess
import time

STUDY = """
replicates = 2
generations = 10
world = { kind = "contest", seconds = 3, warm_up = 2 }
analysis = { trials = 4, milestones = 2, audit = false }
champions = { every = 4, top = 1 }
records.snapshots = [3]
sweep."world.start_distance" = [1.5, 2]

[populations.grown]
size = 12
body.kind = "graph"
brain.kind = "neural-graph"
pairing = { kind = "hall-of-fame", opponents = 2 }

[populations.designed]
size = 12
body.kind = "pioneer"
brain.kind = "recurrent"
pairing = { kind = "random-pairs", opponents = 2 }
founders = ["seed/champions/designed-r1.json"]
"""


def prepare(binary, folder):
    """Writes the study in a folder, with the file that it names, and gives its path."""
    study = folder / "yardstick.toml"
    (folder / "seed.toml").write_text(STUDY.replace("founders =", "#").replace("sweep.", "#"))
    command = [binary, "run", "seed.toml", "--out=seed", "--generations=1", "--replicates=1"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    study.write_text(STUDY)
    return study


def expected(binary, tmp_path):
    """What the command line writes on this machine. All the tests share it."""
    folder = tmp_path.parent / "yardstick"
    if not (folder / "local/report.html").exists():
        folder.mkdir(exist_ok=True)
        command = [binary, "run", prepare(binary, folder), "--out", folder / "local"]
        subprocess.run(command, check=True, capture_output=True)
    return published(folder / "local")


def published(folder):
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    named = {path.relative_to(folder).as_posix(): path for path in files}
    return {
        name: path.read_bytes() for name, path in named.items() if not name.startswith(("runs/", "slurm/"))
    }


def differences(folder, wanted):
    found = published(folder)
    assert {"generations.csv", "outcomes.csv", "comparisons.csv", "report.html"} <= wanted.keys()
    return sorted(name for name in found.keys() | wanted.keys() if found.get(name) != wanted.get(name))


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.02)
    return found
