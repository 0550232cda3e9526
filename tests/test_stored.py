"""What users stored with Python of their own opens whole. The Rust tests have the stored studies that need no Python."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rabbitstew

STUDIES = sorted(Path(__file__).parent.glob("stored/*/*"))


@pytest.mark.parametrize("study", STUDIES, ids=lambda it: f"{it.parent.name}/{it.name}")
def test_a_stored_study_with_python_plays_its_champion_and_goes_on(study, tmp_path):
    shutil.copytree(study, tmp_path, dirs_exist_ok=True)
    before = rabbitstew.Results(tmp_path / "results").generations["best"].tolist()
    [champion] = (tmp_path / "results/champions").iterdir()
    assert len(rabbitstew.Champion(champion, run_python=True).evaluate(trials=2).scores) == 2

    for line in [
        "run study.toml --out results --generations 6 --across-revisions",
        "verify results --run-python",
    ]:
        subprocess.run([sys.executable, "-m", "rabbitstew", *line.split()], cwd=tmp_path, check=True)
    after = rabbitstew.Results(tmp_path / "results").generations["best"].tolist()
    assert len(after) == 6 and after[: len(before)] == before
