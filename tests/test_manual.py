"""The commands that the manual shows work: each page's in order, in an empty folder, with its studies made small.

A block whose first line is a comment with a file's name is saved first. All is confined, since pages use fixed ports, Dask and ROS.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import gymnasium
import namespace
import pytest
from yardstick import wait_for

ROOT = Path(__file__).parent.parent
PAGES = [
    page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if "```sh" in page.read_text()
]

# These build, install or time the product, or leave this computer. No other command may be left out.
LEFT_OUT = (
    "cargo build ",
    "cargo install ",
    "cargo run --release ",
    "scripts/",
    "target/venv/bin/python benches/",
    "python benches/",
    "cd crates/report/web && node bench.js ",
    "unshare ",
    "ip link set lo up",
    "ssh ",
)

# What a page takes for granted.
GIVEN = {
    "README.md": ["rabbitstew run contest"],
    "audit.md": ["rabbitstew run contest"],
    "clusters.md": ["rabbitstew init mine"],
    "commands.md": ["rabbitstew run forage-evolved"],
    "ros.md": [
        "rabbitstew run forage-evolved",
        "cp results/forage-evolved/champions/evolved-r1.json champion.json",
    ],
    "your-robot.md": [
        "rabbitstew run damage",
        "rabbitstew export results/damage/champions/intact-r1.json -o robot.xml",
    ],
}

SMALL = {
    "world.seconds": 0.5,
    "populations.*.size": 10,
    "analysis.trials": 2,
    "analysis.milestones": 0,
    "analysis.audit": "false",
}
SERVERS = ("view", "drive", "watch")


def small(words):
    """Keys that a study sweeps or has no use for stay as they are, and `check` tells which those are."""
    place = 3 if words[1] == "ros" else 2
    if words[1] not in ("run", "serve", "ros") or words[place].endswith(".json"):
        return words
    sizes = {"--replicates": "2" if "--replicates" in words else "1", "--generations": "2"}
    if any("snapshots=" in word for word in words):
        del sizes["--generations"]
    words = [sizes.get(flag, word) for flag, word in zip(["", *words], words, strict=False)]
    flags = [f"{flag}={size}" for flag, size in sizes.items() if flag not in words]
    is_soft = Path(words[place]).name.startswith("soft")
    for key, value in (SMALL | {"populations.*.learning.steps": 512} if is_soft else SMALL).items():
        check = ["rabbitstew", "check", words[place], f"--set={key}={value}"]
        if (
            key not in " ".join(words)
            and subprocess.run(check, capture_output=True, check=False).returncode == 0
        ):
            flags.append(check[-1])
    if "--slurm" in words:
        flags.append("--print")
    return [*words[: place + 1], *flags, *words[place + 1 :]]


def carry_out(line):
    print(f"$ {line}", flush=True)
    words = shlex.split(line, comments=True)
    is_behind = words[-1] == "&"
    words = words[:-1] if is_behind else words
    if words[0] == "rabbitstew":
        words = small(words)
    if is_behind or words[1] in SERVERS or "--network" in words:
        start(words)
    else:
        subprocess.run(words, check=True)


def start(words):
    """Waits for a server's first words. The namespace ends it."""
    output = Path(f"output-{len(os.listdir())}")
    server = subprocess.Popen(words, stdout=output.open("w"), stderr=subprocess.STDOUT)
    address = r"http://127\.0\.0\.1:\d+/\w+/" if words[1] in SERVERS else "\n"
    wait_for(lambda: re.search(address, output.read_text()) or server.poll() is not None)
    assert server.poll() is None and "error" not in output.read_text(), output.read_text()
    if words[1] in SERVERS:
        page = build_opener(ProxyHandler({})).open(re.search(address, output.read_text())[0])
        assert b"<title>" in page.read()


@namespace.confined
def follow(binary, folder):
    os.environ["PATH"] = os.pathsep.join(
        [str(Path(binary).parent), str(Path(sys.executable).parent), os.environ["PATH"]]
    )
    for name in ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY"):
        os.environ.pop(name, None)
    [page] = folder.glob("*.md")
    blocks = re.findall(r"```(\w+)\n(.*?)```", page.read_text(), re.DOTALL)
    for _, text in blocks:
        if name := re.match(r"# ([\w-]+\.\w+)\n", text):
            Path(name[1]).write_text(text)
    lines = [
        line
        for language, text in blocks
        if language == "sh"
        for line in text.replace("\\\n", "").splitlines()
    ]
    for line in [*GIVEN.get(page.name, []), *lines]:
        if line and not line.startswith(LEFT_OUT):
            carry_out(line)


@pytest.mark.skipif(not namespace.is_possible(), reason="it needs a network namespace")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_commands_work(page, binary, tmp_path):
    shutil.copy(page, tmp_path)
    shutil.copy(Path(gymnasium.__file__).parent / "envs/mujoco/assets/ant.xml", tmp_path)
    for name in ("benches", "examples"):
        (tmp_path / name).symlink_to(ROOT / name)
    follow(binary, tmp_path)
